//! `merels solve`: true values, one line each.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use merels_analysis::Request;
use merels_core::{Game, Value};
use serde_json::json;

use crate::context::Context;
use crate::input::PositionArgs;
use crate::output;

/// How long to search where a drawing rule may come before the tables' win.
const SEARCH_TIME: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Examples:
  merels solve --rules six
  merels solve \"a1,d1,g4,d3/a7,b4,d7,e5 w 0 0\" --rules standard
  merels solve - < positions.txt
  merels solve --no-openings";

/// Print a position's true value and its distance in plies, from the tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Use no stored value of the placing phase: prove it by alpha-beta over the other tables
    #[arg(long)]
    no_openings: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let database = context.database()?;
    let database = if args.no_openings { database.without_openings() } else { database };
    let mut analyser = context.analyser_with(&database);
    let request = Request::new().search_time(SEARCH_TIME);
    let mut heading = (!context.json && io::stdout().is_terminal())
        .then(|| format!("Values for the side to move, under {}:", context.rules));
    args.position.for_each_game(context.rules, |game| {
        let waiting =
            (!args.position.is_batch()).then(|| output::spinner().with_message("Solving"));
        let value = analyser.solve(game, &request)?;
        drop(waiting);
        heading.take().into_iter().for_each(output::note);
        print(game, value, context.json)
    })
}

fn print(game: &Game, value: Value, json: bool) -> Result<()> {
    let (position, word) = (game.position().to_text(game.rules()), value.word());
    if json {
        let (rules, plies) = (game.rules().to_string(), value.plies());
        let result = json!({ "rules": rules, "position": position, "value": word, "plies": plies });
        return output::print_json(&result);
    }
    let plies = value.plies().map_or_else(String::new, |plies| plies.to_string());
    output::print(format_args!("{position}\t{word}\t{plies}"))
}
