//! `merels uci`: the engine protocol, on standard input and output.

use std::io;

use anyhow::Result;
use merels::records::SanmillRules;
use merels_uci::{Dialect, Server};

use crate::context::Context;
use crate::{board, interrupt, mend};

const EXAMPLES: &str = "\
Examples:
  merels uci --rules standard
  merels uci --sanmill

Then type, for instance:
  position startpos moves d2 d6
  go movetime 500";

/// Speak UCI with Morris moves, for match runners and programs that drive Sanmill's engine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Start in Sanmill's dialect, and under its default rules unless --rules is given
    #[arg(long)]
    sanmill: bool,
    /// Start with the option UseTables off
    #[arg(long)]
    no_db: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    interrupt::guard(&context.engine)?;
    let server = Server::new(&context.engine)
        .with_dialect(if args.sanmill { Dialect::Sanmill } else { Dialect::Merels })
        .with_sanmill_rules(context.rules_for_record(Some(SanmillRules::usual())))
        .with_tables(!args.no_db)
        .with_drawing(board::draw_game)
        .with_mends(mend::of);
    Ok(server.run(io::stdin(), anstream::stdout())?)
}
