//! `merels repertoire`.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use merels::Side;
use merels::coach::{Checked, Coach, DrillLine, Repertoire};
use merels::records::numbered_line;

use super::{brief_search, keep_input_free, one_of, why};
use crate::asking::Answer;
use crate::context::Context;
use crate::output::BOLD;
use crate::prompt::Prompt;
use crate::{board, games, output};

const EXAMPLES: &str = "\
Examples:
  merels repertoire lines.pgn                       every unsound move, with its reason
  merels repertoire lines.pgn --side black --drill";

/// Check a repertoire for unsound moves, and drill it
///
/// A repertoire is a PGN with variations. All of its side lines count, however deeply they nest.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The record; - is standard input
    file: PathBuf,
    /// Your side, whose moves alone are checked [default: check both, and drill White]
    #[arg(long, ignore_case = true, value_parser = one_of(&[Side::White, Side::Black], side_name))]
    side: Option<Side>,
    /// After the check, play the sound lines from memory until each has gone without a slip
    #[arg(long, conflicts_with = "json")]
    drill: bool,
    /// Makes the order of the drill repeatable
    #[arg(long, value_name = "N", requires = "drill")]
    seed: Option<u64>,
}

fn side_name(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    keep_input_free(args.drill && args.file == std::path::Path::new("-"))?;
    let mut repertoire = Repertoire::default();
    games::for_each(&args.file, context, |_, record, _| Ok(repertoire.add(&record)?))?;
    let engine = context.prepared(*repertoire.rules().unwrap_or(&context.rules))?;
    let waiting = output::spinner();
    let progress = |share: f64| waiting.set_message(format!("{:.0}% checked", 100.0 * share));
    let checked = Coach::new(&engine).check(&repertoire, args.side, &brief_search(), progress)?;
    drop(waiting);
    if context.json {
        return output::print_json(&checked);
    }
    output::print(report(&checked))?;
    if checked.unproved > 0 {
        let (count, build) = (checked.unproved, engine.build_command(None));
        output::print(format!("{count} are not proved either way. Tables would tell: {build}"))?;
    }
    if args.drill { drill(checked.lines, args.seed) } else { Ok(()) }
}

fn report(Checked { rules, moves, unsound, .. }: &Checked) -> String {
    let faults = unsound.iter().map(|fault| {
        let (line, mut before) =
            (numbered_line(&fault.line, 0, fault.line.moves()), fault.line.clone());
        before.undo();
        format!(
            "{BOLD}{}??{BOLD:#}\n\n{}\n\n",
            output::wrap(&line),
            why::picture(&before, &fault.why)
        )
    });
    format!(
        "{}Moves checked under {rules}: {moves}. Unsound: {}.",
        String::from_iter(faults),
        unsound.len()
    )
}

fn drill(mut lines: Vec<DrillLine>, seed: Option<u64>) -> Result<()> {
    ensure!(!lines.is_empty(), "there is no sound move of this side to drill");
    seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed).shuffle(&mut lines);
    let (count, mut open, mut prompt) = (lines.len(), VecDeque::from(lines), Prompt::new()?);
    output::print("Type your moves, or quit.")?;
    while let Some(line) = open.front() {
        output::print(format!("\n{BOLD}Line {} of {count}{BOLD:#}", count - open.len() + 1))?;
        match recite(line, &mut prompt)? {
            Some(true) => {
                output::print("The line is learnt.")?;
                open.pop_front();
            }
            Some(false) => {
                output::print("The line ends here. It will come again.")?;
                open.rotate_left(1);
            }
            None => break,
        }
    }
    output::print(format!("\n{} of {count} lines learnt.", count - open.len()))
}

/// Whether a line went without a slip, unless the user has left.
fn recite(line: &DrillLine, prompt: &mut Prompt) -> Result<Option<bool>> {
    let (mut game, mut is_clean) = (line.game.clone(), true);
    while game.undo().is_some() {}
    for (&expected, answers) in line.game.moves().iter().zip(&line.answers) {
        if let Some(answers) = answers {
            output::print(format!("\n{}\n", board::draw_game(&game)))?;
            loop {
                let Answer::Move(played) = prompt.ask_move(&game, &[])? else { return Ok(None) };
                if played == expected {
                    break;
                }
                let word = if answers.contains(&played) { "also" } else { "not" };
                is_clean &= answers.contains(&played);
                let [played, expected] = [played, expected].map(|it| it.to_text(game.rules()));
                output::print(format!("{played} is {word} in your repertoire. Play {expected}."))?;
            }
        }
        game.play(expected)?;
    }
    Ok(Some(is_clean))
}
