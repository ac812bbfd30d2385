//! `merels openings`.

use anyhow::Result;
use merels::coach::{Branch, Coach, Openings, Replies};
use merels::records::numbered_line;
use merels::{Game, Rules};

use crate::context::Context;
use crate::input::{self, PositionArgs};
use crate::output::{self, BOLD, DIM};

const EXAMPLES: &str = "\
Examples:
  merels openings
  merels openings --moves \"d2 d6\" --plies 4 --width 2";

/// The column at which values begin, less the tree's own lines.
const NAME_WIDTH: usize = 16;

/// Show the tree of the first plies, and the soundest traps in it
///
/// Moves that are mirror images count as one. A trap is a line in which neither side gives up the
/// draw, and after which many replies lose.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: PositionArgs,
    /// The depth of the tree
    #[arg(long, value_name = "N", default_value = "3", value_parser = input::up_to::<u8>(8))]
    plies: u8,
    /// The moves to follow in each position, those that most replies lose to
    #[arg(long, value_name = "N", default_value = "4", value_parser = input::up_to::<usize>(24))]
    width: usize,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let coach = Coach::new(&context.prepared(context.rules)?);
    args.input.for_each_game(context.rules, |game| {
        let waiting = output::spinner();
        let tree = coach.openings(game, args.plies, args.width)?;
        drop(waiting);
        match context.json {
            true => output::print_json(&tree),
            false => output::print(report(game, &tree, args.width)),
        }
    })
}

fn report(game: &Game, tree: &Openings, width: usize) -> String {
    let (rules, side) = (&tree.rules, tree.position.side());
    let mut lines = vec![format!("{BOLD}Openings of {rules}{BOLD:#}, {side} to move\n")];
    draw(&tree.branches, None, width, rules, &mut lines);
    let traps = tree.traps();
    lines.push(format!("\n{BOLD}Sound traps{BOLD:#}"));
    lines.extend(traps.is_empty().then(|| "None so near: ask for more --plies.".into()));
    for trap in traps {
        let line = numbered_line(game, game.moves().len(), &trap.moves);
        lines.push(format!("{line:<32} {}", share(trap.replies)));
    }
    lines.join("\n")
}

/// Draws every move of the root, which has no `stem`, and the first few of other positions.
fn draw(
    branches: &[Branch],
    stem: Option<&str>,
    width: usize,
    rules: &Rules,
    lines: &mut Vec<String>,
) {
    let shown = &branches[..stem.map_or(usize::MAX, |_| width).min(branches.len())];
    for (index, branch) in shown.iter().enumerate() {
        let (twig, trunk) =
            if index + 1 == shown.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
        let name = stem.map_or_else(String::new, |stem| format!("{stem}{twig}"))
            + &branch.played.to_text(rules);
        let mirrors: String =
            branch.mirrors.iter().map(|it| format!(" = {}", it.to_text(rules))).collect();
        let (value, replies) = (branch.value, branch.replies.map(share).unwrap_or_default());
        let row = format!("{name:<NAME_WIDTH$} {value:<11} {replies:<21}");
        lines.push(if mirrors.is_empty() {
            row.trim_end().into()
        } else {
            format!("{row}{DIM}{mirrors}{DIM:#}")
        });
        let stem = stem.map_or_else(String::new, |stem| format!("{stem}{trunk}"));
        draw(&branch.branches, Some(&stem), width, rules, lines);
    }
}

fn share(replies: Replies) -> String {
    format!("{} of {} replies lose", replies.losing, replies.all)
}
