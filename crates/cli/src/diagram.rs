//! `merels diagram`: a position as an SVG picture or as a Sanmill FEN.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use merels::records::Diagram;
use merels::{Game, Request};

use crate::context::Context;
use crate::input::PositionArgs;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  merels diagram \"a1,d1,g4/a7,b4,d7 w 0 0\" > position.svg
  merels diagram --moves \"d2 d6\" --values -o opening.svg
  merels diagram --fen - < positions.txt";

/// Draw a position as SVG, or print it as a Sanmill FEN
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
    let one_picture = args.output.is_some() || !(args.fen || context.json);
    ensure!(
        !(args.input.is_batch() && one_picture),
        "a picture holds one position: for a list, use --fen or --json, without --output"
    );
    let engine = args.values.then(|| context.prepared(context.rules)).transpose()?;
    args.input.for_each_game(context.rules, |game| {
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
        print(args, context, game, &diagram.to_svg())
    })
}

fn print(args: &Args, context: &Context, game: &Game, svg: &str) -> Result<()> {
    let (position, rules) = (game.position(), game.rules());
    let fen = position.to_fen(rules, game.quiet_plies());
    if let Some(path) = &args.output {
        fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))?;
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
