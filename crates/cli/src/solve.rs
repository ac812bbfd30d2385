//! `merels solve`: true values, one line each.

use std::cmp::Reverse;
use std::fmt::Write as _;
use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use merels::{Engine, Error, Game, Move, Request, Stop, Value};
use serde::Serialize;

use crate::context::Context;
use crate::input::PositionArgs;
use crate::list::Sharing;
use crate::output;

/// How long to search where a drawing rule may come before the tables' win.
const SEARCH_TIME: Duration = Duration::from_secs(2);
/// Enough lines to spread the cost of a write and to keep many look-ups in flight.
const LONGEST_RUN: usize = 512;

const EXAMPLES: &str = "\
Examples:
  merels solve --rules six
  merels solve \"a1,d1,g4,d3/a7,b4,d7,e5 w 0 0\" --rules standard --all-moves
  merels solve - < positions.txt
  merels solve --no-openings";

/// Print a position's true value and its distance in plies, from the tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Add the value of each legal move, the best first
    #[arg(long)]
    all_moves: bool,
    /// Use no stored value of the placing phase: prove it by alpha-beta over the other tables
    #[arg(long)]
    no_openings: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let engine = context.prepared(context.rules)?;
    let engine = if args.no_openings { engine.without_openings() } else { engine };
    if !context.json && io::stdout().is_terminal() {
        output::note(format_args!("Values for the side to move, under {}:", context.rules));
    }
    let json_rules = context.json.then(|| context.rules.to_string());
    let mut solving = Solving { engine, all_moves: args.all_moves, json_rules };
    if args.position.is_batch() {
        solving.engine = solving.engine.with_threads(1);
        let sharing =
            Sharing { threads: context.threads, longest_run: LONGEST_RUN, stop: Stop::new() };
        return args
            .position
            .print_answers(context.rules, sharing, move |games| solving.answer(games));
    }
    let game = args.position.game(context.rules)?;
    let waiting = output::spinner().with_message("Solving");
    let answer = solving.answer(&[game]).remove(0)?;
    drop(waiting);
    output::print(answer)
}

struct Solving {
    engine: Engine,
    all_moves: bool,
    /// The name of the rules, if the answers are JSON.
    json_rules: Option<String>,
}

#[derive(Serialize)]
struct PositionJson<'a> {
    plies: Option<u16>,
    position: &'a str,
    rules: &'a str,
    value: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveJson>>,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: String,
    value: &'static str,
    plies: Option<u16>,
}

impl Solving {
    fn answer(&self, games: &[Game]) -> Vec<Result<String>> {
        let describe = |(game, value): (&Game, Result<Value, Error>)| {
            let (value, moves) = (value?, self.all_moves.then(|| self.move_values(game)));
            self.line(game, value, moves.transpose()?)
        };
        games.iter().zip(self.values(games)).map(describe).collect()
    }

    /// The positions are looked up together, unless a drawing rule may matter to any of them.
    fn values(&self, games: &[Game]) -> Vec<Result<Value, Error>> {
        if games.iter().all(has_no_past) {
            return self.engine.values(&Vec::from_iter(games.iter().map(|game| *game.position())));
        }
        let request = Request::new().search_time(SEARCH_TIME);
        games.iter().map(|game| self.engine.solve(game, &request)).collect()
    }

    fn move_values(&self, game: &Game) -> Result<Vec<(Move, Value)>> {
        if has_no_past(game) {
            return Ok(self.engine.move_values(game.position())?);
        }
        let mut moves = game.position().moves(game.rules());
        moves.retain(|_| game.outcome().is_none());
        let mut games = vec![game.clone(); moves.len()];
        games.iter_mut().zip(&moves).try_for_each(|(game, &played)| game.play(played))?;
        let pair =
            |(played, reply): (Move, Result<Value, _>)| reply.map(|it| (played, it.before()));
        let mut values: Vec<_> =
            moves.into_iter().zip(self.values(&games)).map(pair).collect::<Result<_, Error>>()?;
        values.sort_by_key(|&(_, value)| Reverse(value));
        Ok(values)
    }

    fn line(&self, game: &Game, value: Value, moves: Option<Vec<(Move, Value)>>) -> Result<String> {
        let (rules, mut line) = (game.rules(), game.position().to_text(game.rules()));
        if let Some(name) = &self.json_rules {
            let describe = |(played, value): (Move, Value)| MoveJson {
                r#move: played.to_text(rules),
                value: value.word(),
                plies: value.plies(),
            };
            return Ok(serde_json::to_string(&PositionJson {
                plies: value.plies(),
                position: &line,
                rules: name,
                value: value.word(),
                moves: moves.map(|moves| moves.into_iter().map(describe).collect()),
            })?);
        }
        push_value(&mut line, value, "\t")?;
        line.extend(moves.is_some().then_some('\t'));
        for (place, (played, value)) in moves.into_iter().flatten().enumerate() {
            line.extend([if place > 0 { " " } else { "" }, &played.to_text(rules)]);
            push_value(&mut line, value, ":")?;
        }
        Ok(line)
    }
}

/// Whether the tables' values are sure to stand, as no drawing rule can come into play.
fn has_no_past(game: &Game) -> bool {
    game.moves().is_empty() && game.rules().draw_after().is_none()
}

fn push_value(line: &mut String, value: Value, separator: &str) -> std::fmt::Result {
    line.extend([separator, value.word(), separator]);
    value.plies().map_or(Ok(()), |plies| write!(line, "{plies}"))
}
