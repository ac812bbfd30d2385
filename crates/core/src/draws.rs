//! The drawing rules that depend on a game's past. Tables and transpositions know nothing of them.

use std::collections::HashSet;

use crate::{Game, Position};

/// What a game's past means for the positions that may follow it.
#[derive(Clone, Debug)]
pub struct Draws {
    twice: Vec<Position>,
    quiet_limit: u32,
}

impl Draws {
    /// The drawing rules as they stand in the game's present position.
    pub fn of(game: &Game) -> Self {
        let mut seen = HashSet::new();
        Self {
            twice: game.recurrable().filter(|&position| !seen.insert(position)).copied().collect(),
            quiet_limit: game.rules().draw_after().map_or(u32::MAX, |plies| plies.get().into()),
        }
    }

    /// The positions that have stood twice, and draw when they come again.
    pub fn twice(&self) -> &[Position] {
        &self.twice
    }

    /// Whether the rules end the game in a draw at a live position, after so many quiet plies.
    #[inline(always)]
    pub fn end(&self, position: &Position, quiet: u32) -> bool {
        quiet >= self.quiet_limit || self.twice.contains(position)
    }

    /// The plies that may still be played with no placing and no capture.
    #[inline(always)]
    pub fn plies_left(&self, quiet: u32) -> u32 {
        self.quiet_limit.saturating_sub(quiet)
    }

    /// Whether they are sure to leave alone a win of so many `plies`, proved with no regard to the
    /// past, from a position that comes `ply` plies from now with a count of `quiet` plies.
    ///
    /// The shortest win repeats no position, so only one that has already stood twice can spoil it,
    /// if it is one that the win `may_pass`. All are out of reach after a placing or a capture.
    #[inline(always)]
    pub fn spare(
        &self,
        plies: u32,
        ply: usize,
        quiet: u32,
        may_pass: impl FnMut(&Position) -> bool,
    ) -> bool {
        let may_repeat = quiet as usize >= ply && self.twice.iter().any(may_pass);
        !may_repeat && plies <= self.plies_left(quiet)
    }
}
