//! The drawing rules that depend on a game's past. Tables and transpositions know nothing of them.

use merels_core::{Game, Position};

use crate::rating::{self, Rating};

/// What the past of the searched game means for the positions below its root.
pub(crate) struct Draws {
    /// The positions that have stood twice, and draw when they come again.
    twice: Vec<Position>,
    quiet_limit: u32,
}

impl Draws {
    pub(crate) fn of(game: &Game) -> Self {
        let mut seen = std::collections::HashSet::new();
        let reversible = game.positions().iter().rev().take(game.quiet_plies() as usize + 1);
        Self {
            twice: reversible.filter(|&position| !seen.insert(position)).copied().collect(),
            quiet_limit: game.rules().draw_after().map_or(u32::MAX, |plies| plies.get().into()),
        }
    }

    /// Whether the rules end the game in a draw at a live position, after so many quiet plies.
    #[inline(always)]
    pub(crate) fn end(&self, position: &Position, quiet: u32) -> bool {
        quiet >= self.quiet_limit || self.twice.contains(position)
    }

    /// The plies that may still be played with no placing and no capture.
    #[inline(always)]
    pub(crate) fn plies_left(&self, quiet: u32) -> u32 {
        self.quiet_limit.saturating_sub(quiet)
    }

    /// Whether a win or loss that was proved with no regard to the past holds at `ply` too.
    ///
    /// The shortest win repeats no position, so only those that have already stood twice can spoil
    /// it, and they are out of reach after a placing or a capture.
    #[inline(always)]
    pub(crate) fn allow(&self, proof: Rating, ply: usize, quiet: u32) -> bool {
        let may_repeat = !self.twice.is_empty() && quiet as usize >= ply;
        !may_repeat && rating::plies(proof) as u32 <= self.plies_left(quiet)
    }
}
