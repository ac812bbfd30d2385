//! The answering end.
//!
//! One thread reads commands and queues them for a [`Session`], which obeys them in order. Only
//! `stop`, `ponderhit`, `quit` and `isready` jump the queue, so that they work during a search.

mod go;
mod info;
mod options;
mod position;
mod session;
mod signals;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use encoding_rs_io::DecodeReaderBytes;
use merels_engine::{Engine, Error, Game, Rules, printable};

use self::options::Options;
pub(crate) use self::options::number;
pub use self::options::{MOST_HASH, MOST_THREADS};
use self::session::Session;
use self::signals::Signals;
use crate::{Dialect, read_line};

/// The most bytes in a line, without its ending: room for a game of a hundred thousand plies.
pub const LONGEST_COMMAND: usize = 1 << 20;

const COMMANDS: [&str; 12] = [
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
    "debug",
    "register",
];

/// An engine that answers the protocol's commands.
pub struct Server {
    options: Options,
    draw: fn(&Game) -> String,
    mend: fn(&Error) -> Option<String>,
}

impl Server {
    /// A server in our dialect, whose options start as this engine has them.
    pub fn new(engine: &Engine) -> Self {
        let draw = |game: &Game| game.position().to_text(game.rules());
        Self { options: Options::new(engine), draw, mend: |_| None }
    }

    /// Starts in this dialect.
    #[must_use]
    pub fn with_dialect(mut self, dialect: Dialect) -> Self {
        self.options.set_dialect(dialect);
        self
    }

    /// Has Sanmill's options change these rules, in place of its usual ones.
    #[must_use]
    pub fn with_sanmill_rules(mut self, rules: Rules) -> Self {
        self.options.sanmill_rules = rules;
        self
    }

    /// Starts with the option `UseTables` as given.
    #[must_use]
    pub fn with_tables(mut self, use_tables: bool) -> Self {
        self.options.use_tables = use_tables;
        self
    }

    /// Answers `d` with this picture of the game, in place of the position's text.
    #[must_use]
    pub fn with_drawing(self, draw: fn(&Game) -> String) -> Self {
        Self { draw, ..self }
    }

    /// Follows each of the engine's errors with this advice on what to do about it.
    #[must_use]
    pub fn with_mends(self, mend: fn(&Error) -> Option<String>) -> Self {
        Self { mend, ..self }
    }

    /// Obeys commands until `quit` or the end of the input. A wrong one is refused in the output.
    ///
    /// # Errors
    /// If the input or the output fails, or a line is longer than [`LONGEST_COMMAND`].
    pub fn run(
        self,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<()> {
        let (output, (queue, commands)) = (Output(Arc::new(Mutex::new(output))), mpsc::channel());
        let mut session = Session::new(self, output.clone());
        // If the output fails it is not joined, since it may be waiting for input that never comes.
        let reader = thread::spawn(move || read_commands(input, &queue, &output));
        commands.into_iter().try_for_each(|command| session.obey(command))?;
        reader.join().expect("the reader does not panic")
    }
}

#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    fn say(&self, text: &str) -> io::Result<()> {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all(format!("{text}\n").as_bytes())?;
        output.flush()
    }
}

/// A line of input, waiting for its turn.
struct Command {
    word: String,
    rest: String,
    received: Instant,
    /// What comes after it.
    signals: Arc<Signals>,
    /// Held by each `go` until it is answered, so that the reader can tell if one is under way.
    ticket: Option<Arc<()>>,
}

fn read_commands(input: impl Read, queue: &Sender<Command>, output: &Output) -> io::Result<()> {
    let mut input = BufReader::new(DecodeReaderBytes::new(input));
    let searches = Arc::new(());
    // Those of each `go` that is not yet answered.
    let mut open: Vec<Arc<Signals>> = Vec::new();
    let ending = loop {
        let line = match read_line(&mut input, LONGEST_COMMAND) {
            Ok(Some(line)) => printable(&line.replace(char::is_whitespace, " ")),
            ending => break ending.map(drop),
        };
        open.retain(|signals| Arc::strong_count(signals) > 1);
        let (word, rest) = split_command(&line);
        match word.as_str() {
            "" => {}
            "quit" => break Ok(()),
            "stop" => open.drain(..).for_each(|signals| signals.halt()),
            "ponderhit" => open.iter().for_each(|signals| signals.hit()),
            "isready" if Arc::strong_count(&searches) > 1 => {
                if let Err(error) = output.say("readyok") {
                    break Err(error);
                }
            }
            _ => {
                let (signals, received) = (Arc::<Signals>::default(), Instant::now());
                let ticket = (word == "go").then(|| Arc::clone(&searches));
                open.extend(ticket.as_ref().map(|_| Arc::clone(&signals)));
                if queue.send(Command { word, rest, received, signals, ticket }).is_err() {
                    break Ok(());
                }
            }
        }
    };
    open.iter().for_each(|signals| signals.halt());
    ending
}

/// The first word that is a command, in lower case, and what follows it. The protocol says to skip
/// any unknown word before it. Where there is none, the first word stands in, to be refused.
fn split_command(line: &str) -> (String, String) {
    let words = Vec::from_iter(line.split_whitespace());
    let is_command = |word: &&str| COMMANDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    let mut words = words[words.iter().position(is_command).unwrap_or(0)..].iter().copied();
    (words.next().unwrap_or_default().to_ascii_lowercase(), Vec::from_iter(words).join(" "))
}

/// Splits words at the first that is `keyword`, in either letter case, and leaves that one out.
fn split_at_word<'a, 'b>(words: &'a [&'b str], keyword: &str) -> (&'a [&'b str], &'a [&'b str]) {
    match words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(index) => (&words[..index], &words[index + 1..]),
        None => (words, &[]),
    }
}
