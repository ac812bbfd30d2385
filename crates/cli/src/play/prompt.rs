//! The prompt: line editing, history, and completion of moves and commands.

use std::io::ErrorKind;

use anyhow::Result;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

pub struct Prompt(Editor<Words, DefaultHistory>);

impl Prompt {
    pub fn new() -> Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        Ok(Self(Editor::with_config(config.build())?))
    }

    /// The next line, or `None` after Ctrl-C or at the end of the input.
    pub fn ask(&mut self, question: &str, words: Vec<String>) -> Result<Option<String>> {
        self.0.set_helper(Some(Words(words)));
        match self.0.readline(question) {
            Ok(line) => Ok(Some(line.trim_start_matches('\u{feff}').trim().into())),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            // A line that is not UTF-8 is a slip like any other, and must not end the game.
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Ok(Some(char::REPLACEMENT_CHARACTER.into()))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// What Tab may complete a line to.
struct Words(Vec<String>);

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
