//! `merels perft`: counting move sequences.

use std::time::Instant;

use anyhow::Result;
use merels::{Game, Position, Rules, perft};
use rayon::prelude::*;
use serde_json::{Map, json};

use crate::context::Context;
use crate::input::PositionArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  merels perft 6
  merels perft 4 \"a1,d1,g1/a7,b4,d7 w 0 0\" --rules standard --divide";

/// Count the move sequences of a given length, to test and time the move generator
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    /// Also print the count after each first move
    #[arg(long)]
    divide: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    args.position.for_each_game(context.rules, |game| answer(game, args, context))
}

fn answer(game: &Game, args: &Args, context: &Context) -> Result<()> {
    let (position, rules, depth) = (game.position(), game.rules(), args.depth);
    let started = Instant::now();
    let mut counts = divide(position, rules, depth);
    let nodes = if depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
    let seconds = started.elapsed().as_secs_f64();
    counts.retain(|_| args.divide);

    if context.json {
        let mut result = json!({
            "rules": rules.to_string(),
            "position": position.to_text(rules),
            "depth": depth,
            "nodes": nodes,
            "seconds": seconds,
        });
        if args.divide {
            let counts = counts.into_iter().map(|(played, count)| (played, count.into()));
            result["moves"] = Map::from_iter(counts).into();
        }
        return output::print_json(&result);
    }
    if !args.position.is_batch() {
        let rate = output::count((nodes as f64 / seconds) as u64);
        output::note(format_args!("{rules}, depth {depth}: {seconds:.3} s, {rate} leaves/s"));
    }
    for (played, count) in counts {
        output::print(format_args!("{played}\t{count}"))?;
    }
    output::print(nodes)
}

/// The count after each move, in alphabetical order.
fn divide(position: &Position, rules: &Rules, depth: u32) -> Vec<(String, u64)> {
    let Some(rest) = depth.checked_sub(1) else { return Vec::new() };
    let count = |played| perft(&position.play_unchecked(played, rules), rules, rest);
    let moves = position.moves(rules);
    let mut counts: Vec<_> =
        moves.par_iter().map(|&played| (played.to_text(rules), count(played))).collect();
    counts.sort_unstable();
    counts
}
