//! What a search has found.

use std::fmt;
use std::time::Duration;

use merels_core::{Move, Value};

/// How good a position or a move is for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// The outcome is certain, with the game's repetitions and quiet count taken into account.
    Proved {
        /// The outcome, and the plies within which a win or loss comes.
        value: Value,
        /// Whether those plies are the true distance, and not just an upper bound. True of a draw.
        plies_exact: bool,
    },
    /// A guess, in hundredths of a man.
    Estimate(i32),
}

impl Score {
    /// The proved value, if there is one.
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Proved { value, .. } => Some(value),
            Self::Estimate(_) => None,
        }
    }

    pub(crate) fn exactly(value: Value) -> Self {
        Self::Proved { value, plies_exact: true }
    }

    /// Whether more search could change nothing.
    pub(crate) fn is_settled(self) -> bool {
        matches!(self, Self::Proved { plies_exact: true, .. })
    }
}

/// `win in 17`, `draw`, `loss within 40` where the plies are only an upper bound, and for an
/// estimate the men that the side to move is thought to be ahead, as `+0.35`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Proved { value, plies_exact } => match value.plies() {
                Some(plies) if !plies_exact => format!("{} within {plies}", value.word()),
                _ => value.to_string(),
            },
            Self::Estimate(hundredths) => format!("{:+.2}", f64::from(hundredths) / 100.0),
        })
    }
}

/// A first move, with its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The first move.
    pub first: Move,
    /// What it brings the side that plays it. Plies count the move itself.
    pub score: Score,
    /// The principal variation, from the first move on. It ends where it meets a table.
    pub pv: Vec<Move>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The score of the position. It can be less sure than that of the best line: a move may be a
    /// proved draw while another might still win.
    pub score: Score,
    /// The best moves, best first. A finished game has none.
    pub lines: Vec<Line>,
    /// The last depth finished, in plies.
    pub depth: u32,
    /// The positions entered, on all threads.
    pub nodes: u64,
    /// The positions that the tables answered.
    pub table_hits: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    /// The move to play, unless the game is over.
    pub fn best(&self) -> Option<Move> {
        self.lines.first().map(|line| line.first)
    }
}
