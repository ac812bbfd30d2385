//! An engine and solver for Nine Men's Morris and its family.

mod analyze;
mod asking;
mod bench;
mod board;
mod coach;
mod context;
mod db;
mod diagram;
mod games;
mod input;
mod interrupt;
mod list;
mod mend;
mod output;
mod perft;
mod play;
mod positions;
mod prompt;
mod review;
mod rules;
mod serve;
mod solve;
mod uci;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::context::{Context, GlobalArgs};

const EXAMPLES: &str = "\
Examples:
  merels analyze                          the best first moves
  merels analyze --moves \"d2 d6 f4\"       the best replies to an opening
  merels puzzles                          puzzles to solve, each one proved
  merels rules                            the games and their boards
  merels help analyze                     more about one command";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  source <(merels completions bash)
  merels completions fish > ~/.config/fish/completions/merels.fish";

/// An engine and solver for Nine Men's Morris and its family
#[derive(Parser)]
#[command(name = "merels", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Args),
    Solve(solve::Args),
    Db(db::Args),
    Review(review::Args),
    Play(play::Args),
    #[command(flatten)]
    Coach(coach::Command),
    Serve(serve::Args),
    Positions(positions::Args),
    Diagram(diagram::Args),
    Rules(rules::Args),
    Uci(uci::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
}

fn main() -> ExitCode {
    match run(parse_arguments()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse_arguments() -> Cli {
    let words = || std::env::args_os().map(shield_position);
    Cli::try_parse_from(words()).unwrap_or_else(|error| {
        // A usage error quotes the word at fault, so it is made anew from harmless words.
        let harmless =
            words().map(|word| word.to_str().map_or(word.clone(), |it| spell_out(it).into()));
        Cli::try_parse_from(harmless).err().unwrap_or(error).exit()
    })
}

/// The word with an escape, such as `\u{202e}`, for each character that is not printable.
fn spell_out(word: &str) -> String {
    let spell = |c: char| match merels::printable(&c.to_string()) {
        kept if kept.is_empty() => c.escape_unicode().to_string(),
        kept => kept,
    };
    word.chars().map(spell).collect()
}

fn run(cli: Cli) -> Result<()> {
    let context = Context::new(cli.global)?;
    match cli.command {
        Command::Analyze(args) => analyze::run(&args, &context),
        Command::Solve(args) => solve::run(&args, &context),
        Command::Review(args) => review::run(&args, &context),
        Command::Play(args) => play::run(&args, &context),
        Command::Coach(command) => coach::run(&command, &context),
        Command::Positions(args) => positions::run(&args, &context),
        Command::Serve(args) => serve::run(&args, &context),
        Command::Diagram(args) => diagram::run(&args, &context),
        Command::Uci(args) => uci::run(&args, &context),
        Command::Db(args) => db::run(&args, &context),
        Command::Rules(args) => rules::run(&args, &context),
        Command::Bench(args) => bench::run(&args, &context),
        Command::Perft(args) => perft::run(&args, &context),
        Command::Completions { shell } => print_completions(shell),
    }
}

/// Puts a space before a position that begins with a hyphen, as ours and Malom's may, so that it is
/// not read as a flag. Letting any hyphen through would turn misspelt flags into positions.
fn shield_position(word: OsString) -> OsString {
    let is_position = |text: &&str| ["-/", "- ", "-1,"].iter().any(|start| text.starts_with(start));
    word.to_str().filter(is_position).map_or(word.clone(), |text| format!(" {text}").into())
}

fn print_completions(shell: Shell) -> Result<()> {
    // The generator panics if it cannot write, so it is kept away from pipes.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "merels", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
