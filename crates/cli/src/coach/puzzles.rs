//! `merels puzzles`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use merels::coach::{Coach, CoachError, Kind, Order, Phase, Puzzle, Setter, sheet};
use merels::records::numbered_line;
use merels::{Engine, Game, Level, Value};

use super::{bare, brief_search, keep_input_free, marks, one_of, paragraphs};
use crate::asking::Answer;
use crate::context::Context;
use crate::output::BOLD;
use crate::prompt::Prompt;
use crate::{board, games, input, output};

const EXAMPLES: &str = "\
Examples:
  merels puzzles                                  solve ten in the terminal
  merels puzzles --theme double-threat --phase placing --difficulty 3
  merels puzzles --from my-games.pgn              your own blunders
  merels puzzles --count 12 --seed 7 --sheet sheet.html";

const COUNT: usize = 10;
const MOST: u64 = 100_000;
const COMMANDS: [&str; 2] = ["hint", "answer"];

/// Make puzzles, and solve them or print them
///
/// Every move's outcome is proved, and every move that keeps the win or the draw is accepted.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many [default: 10, or all that a file has]
    #[arg(long, value_name = "N", value_parser = input::up_to::<usize>(MOST))]
    count: Option<usize>,
    /// The same seed and tables give the same puzzles [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only puzzles about this
    #[arg(long, ignore_case = true, value_parser = one_of(Kind::ALL, Kind::name))]
    theme: Option<Kind>,
    /// Only puzzles of this phase; in an ending a side has at most four men
    #[arg(long, ignore_case = true, value_parser = one_of(Phase::ALL, Phase::name))]
    phase: Option<Phase>,
    /// Only puzzles that this is the lowest level to solve, from 1 to 7
    #[arg(long, value_name = "LEVEL")]
    difficulty: Option<Level>,
    /// Take them from the blunders in this record
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Write a page of HTML to print, with the answers apart, and ask nothing
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
}

type Puzzles = Box<dyn Iterator<Item = Result<Puzzle>>>;

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let is_asking = !context.json && args.sheet.is_none();
    keep_input_free(is_asking && args.from.as_ref().is_some_and(|path| path == "-"))?;
    let mut order = Order::default();
    (order.theme, order.phase, order.difficulty) = (args.theme, args.phase, args.difficulty);
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let setter = |engine: &Engine| Coach::new(engine).puzzles(order, seed);
    let (puzzles, count, reading): (Puzzles, _, _) = match &args.from {
        Some(path) => {
            let (found, reading) =
                blunders(path, args.count.unwrap_or(usize::MAX), context, setter(&context.engine))?;
            let count = found.len();
            (Box::new(found.into_iter().map(Ok)), count, reading)
        }
        None => {
            if args.seed.is_none() && !context.json {
                output::note(format_args!("These are the puzzles of --seed {seed}."));
            }
            let engine = context.prepared(context.rules)?;
            let (count, mend) = (args.count.unwrap_or(COUNT), mend(context));
            let made = setter(&engine).take(count).map(move |puzzle| match puzzle {
                Err(error @ CoachError::NoPuzzle) => Err(anyhow!("{error}; {mend}")),
                puzzle => puzzle.map_err(bare),
            });
            (Box::new(made), count, Ok(()))
        }
    };
    if is_asking {
        ask_all(puzzles, count)?
    } else {
        print_all(puzzles, args, context)?
    }
    reading
}

fn mend(context: &Context) -> String {
    match context.engine.is_complete() {
        true => "ask for another theme, phase or difficulty".into(),
        false => {
            format!("ask for others, or build tables with `{}`", context.engine.build_command(None))
        }
    }
}

/// The puzzles in a file, and whether all of its games could be read.
fn blunders(
    path: &Path,
    most: usize,
    context: &Context,
    mut setter: Setter,
) -> Result<(Vec<Puzzle>, Result<()>)> {
    let mut puzzles = Vec::new();
    let reading = games::for_each(path, context, |number, record, progress| {
        let rules = *record.game().rules();
        if puzzles.len() >= most {
            return Ok(());
        }
        progress.set_message(format!("game {number}, {} puzzles", puzzles.len()));
        let engine = progress.suspend(|| context.prepared(rules))?;
        let review = engine.review(record, &brief_search(), |_| {})?;
        puzzles.extend(setter.blunders(&review).map_err(bare)?);
        Ok(())
    });
    if puzzles.is_empty() {
        reading?;
        anyhow::bail!(
            "no such blunder was found whose alternatives can all be proved; {}",
            mend(context)
        );
    }
    puzzles.truncate(most);
    Ok((puzzles, reading))
}

fn print_all(puzzles: Puzzles, args: &Args, context: &Context) -> Result<()> {
    let (mut kept, waiting) = (Vec::new(), output::spinner());
    for puzzle in puzzles {
        let puzzle = puzzle?;
        if context.json {
            waiting.suspend(|| output::print_json(&puzzle))?;
        }
        kept.extend(args.sheet.is_some().then_some(puzzle));
    }
    drop(waiting);
    let Some(path) = &args.sheet else { return Ok(()) };
    if path == "-" {
        ensure!(!context.json, "choose one of --sheet - and --json");
        return output::print(sheet(&kept).trim_end());
    }
    fs::write(path, sheet(&kept)).with_context(|| format!("cannot write {}", path.display()))?;
    output::note(format_args!("Open {} in a browser, and print it.", path.display()));
    Ok(())
}

fn ask_all(mut puzzles: Puzzles, count: usize) -> Result<()> {
    let (mut prompt, mut tried, mut solved) = (Prompt::new()?, 0, 0);
    output::print("Type a move, or hint, answer or quit.")?;
    loop {
        let waiting = output::spinner();
        let Some(puzzle) = puzzles.next().transpose()? else { break };
        drop(waiting);
        let (number, level) = (tried + 1, puzzle.difficulty.number());
        output::print(format!("\n{BOLD}Puzzle {number} of {count}{BOLD:#}, difficulty {level}"))?;
        let Some(is_clean) = ask(&puzzle, &mut prompt)? else { break };
        (tried, solved) = (number, solved + usize::from(is_clean));
    }
    output::print(format!("\n{solved} of {tried} solved at the first try."))
}

/// Whether the first try solved it, unless the user has left.
fn ask(puzzle: &Puzzle, prompt: &mut Prompt) -> Result<Option<bool>> {
    let game = Game::from_position(puzzle.rules, puzzle.position);
    output::print(format!("\n{}\n\n{}", board::draw_game(&game), puzzle.task()))?;
    let mut is_clean = true;
    let verdict = loop {
        match prompt.ask_move(&game, &COMMANDS)? {
            Answer::Move(played) if puzzle.solutions.contains(&played) => break "Solved! ",
            Answer::Move(played) => {
                let aim = if puzzle.value == Value::Draw { "hold" } else { "win" };
                output::print(format!(
                    "{} does not {aim}. Try again.",
                    played.to_text(&puzzle.rules)
                ))?;
                is_clean = false;
            }
            Answer::Command("hint", _) => output::print(puzzle.hint())?,
            Answer::Command(..) => break "",
            Answer::Quit => return Ok(None),
        }
    };
    let mut parts = vec![
        format!("\n{}\n", board::draw_marked(&game, marks(&puzzle.reasons))),
        format!("{BOLD}{}{BOLD:#}", output::wrap(&format!("{verdict}{}", puzzle.answer()))),
    ];
    parts.extend(paragraphs(&game, 0, puzzle.mistake, &puzzle.reasons));
    parts.push(output::wrap(&format!("Best play: {}", numbered_line(&game, 0, &puzzle.line))));
    output::print(parts.join("\n"))?;
    Ok(Some(is_clean && !verdict.is_empty()))
}
