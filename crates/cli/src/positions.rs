//! `merels positions`: a file of records as a list that other commands read.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::context::Context;
use crate::{games, output};

const EXAMPLES: &str = "\
Examples:
  merels positions game.pgn | merels analyze -
  merels positions club.pgn --last | merels diagram - -o endings.svg
  merels positions club.pgn --unique | merels solve -";

/// List the positions of the games in a record, one a line
///
/// A comment before each game names its rules, which the next command must be given too.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The record; - is standard input
    file: PathBuf,
    /// Only the last position of each game
    #[arg(long)]
    last: bool,
    /// Leave out a position that has been listed already
    #[arg(long)]
    unique: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let mut seen = HashSet::new();
    games::for_each(&args.file, context, |number, record, progress| {
        let (game, rules) = (record.game(), record.game().rules());
        let mut lines =
            Vec::from_iter((!context.json).then(|| format!("# game {number}, {rules}")));
        let first = if args.last { game.moves().len() } else { 0 };
        for (ply, position) in game.positions().iter().enumerate().skip(first) {
            let (rules, position) = (rules.to_string(), position.to_text(rules));
            if args.unique && !seen.insert((rules.clone(), position.clone())) {
                continue;
            }
            lines.push(match context.json {
                true => json!({"game": number, "ply": ply, "rules": rules, "position": position})
                    .to_string(),
                false => position,
            });
        }
        progress.suspend(|| lines.iter().try_for_each(output::print))
    })
}
