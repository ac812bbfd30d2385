//! The exact value of a position.

use std::cmp::Ordering;
use std::fmt;

/// What best play brings the side to move, with the plies to the end of the game.
///
/// Values are ordered by that side's liking: a short win is the greatest, a short loss the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A win in an odd number of plies.
    Win(u16),
    /// Neither side can force a win.
    Draw,
    /// A loss in an even number of plies. `Loss(0)` is a lost game.
    Loss(u16),
}

impl Value {
    /// The value of the move that reaches a position of this value, for the side that plays it.
    #[must_use]
    #[inline]
    pub fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// The plies to the end of the game, unless it is a draw.
    #[inline]
    pub fn plies(self) -> Option<u16> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Draw => "draw",
            Self::Loss(_) => "loss",
        }
    }

    #[inline]
    fn liking(self) -> i32 {
        match self {
            Self::Win(plies) => i32::MAX - i32::from(plies),
            Self::Draw => 0,
            Self::Loss(plies) => i32::MIN + i32::from(plies),
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.liking().cmp(&other.liking())
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies() {
            Some(plies) => f.pad(&format!("{} in {plies}", self.word())),
            None => f.pad(self.word()),
        }
    }
}
