//! The prompt: line editing, history, and completion of moves and commands.

use std::io::{self, BufReader, ErrorKind, IsTerminal, Stdin};

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use merels_uci::read_line;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

/// Room for a command with the path of a file.
const LONGEST_LINE: usize = 4096;

pub enum Prompt {
    Terminal(Box<Editor<Words, DefaultHistory>>),
    /// The editor would read such a line to its end, however long.
    Pipe(BufReader<DecodeReaderBytes<Stdin, Vec<u8>>>),
}

impl Prompt {
    pub fn new() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe(BufReader::new(DecodeReaderBytes::new(io::stdin()))));
        }
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        Ok(Self::Terminal(Box::new(Editor::with_config(config.build())?)))
    }

    /// The next line, or `None` after Ctrl-C or at the end of the input.
    pub fn ask(&mut self, question: &str, words: Vec<String>) -> Result<Option<String>> {
        let line = match self {
            Self::Pipe(input) => read_line(input, LONGEST_LINE)?,
            Self::Terminal(editor) => {
                editor.set_helper(Some(Words(words)));
                edited(editor.readline(question))?
            }
        };
        Ok(line.map(|line| line.trim_start_matches('\u{feff}').trim().into()))
    }
}

fn edited(line: rustyline::Result<String>) -> Result<Option<String>> {
    match line {
        Ok(line) => {
            ensure!(line.len() <= LONGEST_LINE, "a line may have at most {LONGEST_LINE} bytes");
            Ok(Some(line))
        }
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        // A line that is not UTF-8 is a slip like any other, and must not end the game.
        Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
            Ok(Some(char::REPLACEMENT_CHARACTER.into()))
        }
        Err(error) => Err(error.into()),
    }
}

/// What Tab may complete a line to.
pub struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line[..cursor].trim_start().to_lowercase();
        Ok((0, self.0.iter().filter(|word| word.starts_with(&typed)).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}
