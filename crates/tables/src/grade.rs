//! A value in one byte.

use bytemuck::{Pod, Zeroable};
use merels_core::Value;

/// A value as a byte that is greater when it is better for the side to move.
///
/// Losses in 0, 2, … 252 plies are 1 to 127, a draw is 128, and wins in 253, 251, … 1 plies are 129
/// to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Grade(pub u8);

impl Grade {
    /// No value. It is worse than every value.
    pub const NONE: Self = Self(0);
    /// A lost game.
    pub const LOST: Self = Self(1);
    /// A draw.
    pub const DRAW: Self = Self(128);
    /// A win in one ply, the best value.
    pub const BEST: Self = Self(255);
    /// The longest distance that may be stored. A win in one ply more has no grade before it.
    pub const MAX_PLIES: usize = 252;

    /// The loss (even) or win (odd) in so many plies, at most [`Grade::MAX_PLIES`].
    #[inline(always)]
    pub const fn ending_in(plies: u8) -> Self {
        Self(if plies.is_multiple_of(2) { 1 + plies / 2 } else { 255 - plies / 2 })
    }

    /// The plies to the end of a win or a loss.
    #[inline(always)]
    pub const fn plies(self) -> u8 {
        if self.is_loss() { self.0.wrapping_sub(1).wrapping_mul(2) } else { !self.0 << 1 | 1 }
    }

    /// Whether the side to move loses.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < Self::DRAW.0
    }

    /// As [`Value::before`].
    #[must_use]
    #[inline(always)]
    pub const fn before(self) -> Self {
        Self(self.0.wrapping_neg() + (self.0 > Self::DRAW.0) as u8)
    }

    /// The value that it stands for.
    #[inline]
    pub fn value(self) -> Value {
        match self {
            Self::DRAW => Value::Draw,
            _ if self.is_loss() => Value::Loss(self.plies().into()),
            _ => Value::Win(self.plies().into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grades_follow_values() {
        for plies in 0..=Grade::MAX_PLIES as u8 {
            let grade = Grade::ending_in(plies);
            assert_eq!(grade.value().plies(), Some(plies.into()));
            assert_eq!(grade.before().value(), grade.value().before());
        }
        assert_eq!(Grade::DRAW.before(), Grade::DRAW);
        assert!((1..255).all(|code| Grade(code).value() < Grade(code + 1).value()));
    }
}
