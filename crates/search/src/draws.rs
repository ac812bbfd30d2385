//! The drawing rules, in the search's ratings.

use std::ops::Deref;

use merels_core::Game;

use crate::rating::{self, Rating};

pub(crate) struct Draws(merels_core::Draws);

impl Draws {
    pub(crate) fn of(game: &Game) -> Self {
        Self(merels_core::Draws::of(game))
    }

    /// Whether a win or loss that was proved with no regard to the past holds at `ply` too.
    #[inline(always)]
    pub(crate) fn allow(&self, proof: Rating, ply: usize, quiet: u32) -> bool {
        self.spare(rating::plies(proof) as u32, ply, quiet, |_| true)
    }
}

impl Deref for Draws {
    type Target = merels_core::Draws;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
