//! A proof or an estimate.

use std::fmt;

use crate::Value;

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

    /// A proved value with its true distance.
    pub fn exactly(value: Value) -> Self {
        Self::Proved { value, plies_exact: true }
    }

    /// Whether more search could change nothing.
    pub fn is_settled(self) -> bool {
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
