//! `merels uci`: the engine protocol.
//!
//! One thread reads commands and queues them for a [`Session`], which obeys them in order. Only
//! `stop`, `quit` and `isready` jump the queue, so that they work during a search.

mod go;
mod info;
mod options;
mod position;
mod sanmill;
mod session;

use std::io::{self, BufReader};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Thread};
use std::time::Instant;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytes;
use merels_analysis::Stop;

use self::options::Options;
use self::session::Session;
use crate::context::Context;
use crate::{input, output};

/// Room for a game of a hundred thousand plies.
const LONGEST_COMMAND: usize = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  merels uci --rules standard
  merels uci --sanmill

Then type, for instance:
  position startpos moves d2 d6
  go movetime 500";

/// Speak the Universal Chess Interface, for graphical boards and match runners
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

/// A line of input, waiting for its turn.
struct Command {
    word: String,
    rest: String,
    received: Instant,
    /// Raised by the first `stop` after it.
    stop: Stop,
    /// Held by each `go` until it is answered, so that the reader can tell if one is under way.
    ticket: Option<Arc<()>>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let (sender, commands) = mpsc::channel();
    let engine = thread::current();
    let reader = thread::spawn(move || read_commands(&sender, &engine));
    let mut session = Session::new(Options::new(args, context));
    commands.into_iter().try_for_each(|command| session.obey(command))?;
    reader.join().expect("the reader does not panic")
}

fn read_commands(queue: &Sender<Command>, engine: &Thread) -> Result<()> {
    let mut input = BufReader::new(DecodeReaderBytes::new(io::stdin()));
    let (mut stop, searches) = (Stop::new(), Arc::new(()));
    let halt = |stop: Stop| {
        stop.stop();
        engine.unpark();
    };
    let ending = loop {
        let line = match input::read_line(&mut input, LONGEST_COMMAND) {
            Ok(Some(line)) => line,
            ending => break ending.map(drop),
        };
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let word = word.to_ascii_lowercase();
        match word.as_str() {
            "" => {}
            "quit" => break Ok(()),
            "stop" | "ponderhit" => halt(std::mem::take(&mut stop)),
            "isready" if Arc::strong_count(&searches) > 1 => {
                if let Err(error) = output::print("readyok") {
                    break Err(error);
                }
            }
            _ => {
                let ticket = (word == "go").then(|| Arc::clone(&searches));
                let (rest, received) = (rest.trim().to_owned(), Instant::now());
                if queue.send(Command { word, rest, received, stop: stop.clone(), ticket }).is_err()
                {
                    break Ok(());
                }
            }
        }
    };
    halt(stop);
    ending
}

/// Splits words at the first that is `keyword`, in either letter case, and leaves that one out.
fn split_at_word<'a, 'b>(words: &'a [&'b str], keyword: &str) -> (&'a [&'b str], &'a [&'b str]) {
    match words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(index) => (&words[..index], &words[index + 1..]),
        None => (words, &[]),
    }
}
