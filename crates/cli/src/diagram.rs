//! `merels diagram`: a position as an SVG picture or as a Sanmill FEN.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context as _, Result, bail, ensure};
use merels::records::Diagram;
use merels::{Game, Request};

use crate::context::Context;
use crate::input::PositionArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  merels diagram \"a1,d1,g4/a7,b4,d7 w 0 0\" > position.svg
  merels diagram --moves \"d2 d6\" --values -o opening.svg
  merels positions game.pgn | merels diagram - -o game.svg
  merels diagram --fen - < positions.txt";

/// The most positions that one picture holds.
const MOST_DRAWN: usize = 1000;

/// Draw a position or a list of them as SVG, or print them as Sanmill FENs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: PositionArgs,
    /// Write the picture to this file, and print the FEN
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the FEN in place of the picture
    #[arg(long)]
    fen: bool,
    /// Show each move's value
    #[arg(long)]
    values: bool,
    /// Seconds of search for values that no table gives
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = crate::input::seconds)]
    time: Duration,
    /// The text under the board [default: the rules, the side to move and the men in hand]
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let is_grid = args.input.is_batch() && (args.output.is_some() || !(args.fen || context.json));
    let mut grid = Vec::new();
    let engine = args.values.then(|| context.prepared(context.rules)).transpose()?;
    let reading = args.input.for_each_game(context.rules, |game| {
        if grid.len() == MOST_DRAWN {
            // Only an error of input or output ends a list.
            bail!(io::Error::other(format!("a picture holds at most {MOST_DRAWN} positions")));
        }
        let mut diagram = Diagram::new(game.position(), game.rules())
            .with_last_move(game.moves().last().copied());
        if let Some(caption) = &args.caption {
            diagram = diagram.with_caption(caption);
        }
        if let Some(engine) = &engine {
            let request = Request::new().all_lines().search_time(args.time);
            let lines = engine.analyse(game, &request, |_| {})?.lines;
            diagram = diagram.with_scores(lines.iter().map(|line| (line.first, line.score)));
        }
        if is_grid {
            grid.push(diagram);
            return Ok(());
        }
        print(args, context, game, &diagram.to_svg())
    });
    match &args.output {
        _ if grid.is_empty() => {}
        Some(path) => write(path, &Diagram::grid(&grid))?,
        None => output::print(Diagram::grid(&grid).trim_end())?,
    }
    reading
}

fn write(path: &Path, svg: &str) -> Result<()> {
    fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))
}

fn print(args: &Args, context: &Context, game: &Game, svg: &str) -> Result<()> {
    let (position, rules) = (game.position(), game.rules());
    let fen = position.to_fen(rules, game.quiet_plies());
    if let Some(path) = &args.output {
        write(path, svg)?;
    }
    if context.json {
        return output::print_json(&serde_json::json!({
            "rules": rules.to_string(),
            "position": position.to_text(rules),
            "fen": fen,
            "svg": (!args.fen).then_some(svg),
        }));
    }
    if !args.fen && args.output.is_none() {
        return output::print(svg.trim_end());
    }
    if fen.is_some() && position.mover().bar.or(position.waiter().bar).is_some() {
        output::note("warning: a FEN has no place for the barred move");
    }
    match fen {
        Some(fen) => output::print(fen),
        None => {
            ensure!(!args.fen, "a Sanmill FEN describes 24 points, which {rules} does not have");
            Ok(())
        }
    }
}
