//! Why a game is refused, and what is merely odd about one.

use std::{fmt, io};

use merels_core::{IllegalMove, PositionError, Rules, RulesError};

use crate::{MAX_BYTES, MAX_NESTING, MAX_PLIES};

/// A message lists at most so many legal moves.
const LISTED_MOVES: usize = 30;

/// A game that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct RecordError {
    /// The line of the input, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: Box<Fault>,
}

/// What is wrong with a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A move of the main line is illegal or incomplete.
    #[error(
        "ply {ply} ({number} {text}) is illegal under {rules}: {reason}.{}{}",
        alternatives(legal),
        other_rules(allowed_by)
    )]
    #[non_exhaustive]
    Illegal {
        /// Its place in the game, from 1.
        ply: usize,
        /// Its move number, such as `21...`.
        number: String,
        /// The move as written.
        text: String,
        /// The rules in force.
        rules: Rules,
        /// What is wrong with it.
        reason: IllegalMove,
        /// The legal moves, those most like it first.
        legal: Vec<String>,
        /// Other rules under which the whole game is legal.
        allowed_by: Vec<Rules>,
    },
    /// A move of the main line may be legal by a rule of another program that we do not have.
    #[error(
        "ply {ply} ({number} {text}) cannot be followed, since we do not have {rule}. Without it, {reason}."
    )]
    #[non_exhaustive]
    LackingRule {
        /// Its place in the game, from 1.
        ply: usize,
        /// Its move number, such as `21...`.
        number: String,
        /// The move as written.
        text: String,
        /// The rule, or the settings that stand for it.
        rule: String,
        /// What is wrong with the move under the rules in force.
        reason: IllegalMove,
    },
    /// Another program's text is malformed or ambiguous.
    #[error("{0}")]
    Foreign(String),
    /// The `Rules` tag names no rules.
    #[error("the Rules tag is wrong: {0}")]
    Rules(RulesError),
    /// The start is no position under the rules in force.
    #[error("the starting position is wrong: {reason}.{}", other_rules(allowed_by))]
    #[non_exhaustive]
    Start {
        /// What is wrong with it.
        reason: PositionError,
        /// Other rules under which the whole game is legal.
        allowed_by: Vec<Rules>,
    },
    /// A tag is malformed.
    #[error("write a tag on one line as [Name \"value\"], not as {0}")]
    Tag(String),
    /// A comment swallows the rest of the game.
    #[error("the comment that opens here never closes: end it with }}")]
    OpenComment,
    /// The main line is longer than [`MAX_PLIES`].
    #[error("the game goes on past the limit of {MAX_PLIES} plies")]
    TooManyPlies,
    /// Variations lie deeper than [`MAX_NESTING`].
    #[error("variations are nested past the limit of {MAX_NESTING}")]
    TooDeep,
    /// One game's text is longer than [`MAX_BYTES`]. Reading stops here.
    #[error("one game's text goes on past the limit of {} MiB, so reading stops", MAX_BYTES >> 20)]
    TooLong,
    /// The input is not text. Reading stops here.
    #[error("this is not a text file: save the record as UTF-8 text")]
    NotText,
    /// The text holds no move and no position.
    #[error("there is no game here: give PGN, or moves such as 1. d2 d6 2. f4")]
    NoGame,
    /// The input cannot be read. Reading stops here.
    #[error("{0}")]
    Io(io::Error),
}

impl Fault {
    pub(crate) fn at(self, line: usize) -> RecordError {
        RecordError { line, fault: Box::new(self) }
    }
}

fn alternatives(legal: &[String]) -> String {
    let (listed, rest) = legal.split_at(legal.len().min(LISTED_MOVES));
    match (listed.len(), rest.len()) {
        (0, _) => String::new(),
        (_, 0) => format!(" Legal moves: {}.", listed.join(" ")),
        (_, more) => format!(" Legal moves: {} and {more} more.", listed.join(" ")),
    }
}

fn other_rules(allowed_by: &[Rules]) -> String {
    let flags: Vec<String> = allowed_by.iter().map(|rules| format!("--rules {rules}")).collect();
    match flags.is_empty() {
        true => String::new(),
        false => format!(" The whole game is legal with {}.", flags.join(" or ")),
    }
}

/// Something odd in a game that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The line of the input, from 1.
    pub line: usize,
    /// What is odd there.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}
