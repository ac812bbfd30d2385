//! The rating of a position without search.

use std::marker::PhantomData;

use merels_core::{Army, Position, Rules};

use crate::rating::{MAN, Rating};

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a>(PhantomData<&'a ()>);

impl Evaluator<'_> {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn rate(self, position: &Position, rules: &Rules) -> Rating {
        count(position, rules)
    }
}

/// Weighs men, room to move and open mills.
#[inline(always)]
fn count(position: &Position, rules: &Rules) -> Rating {
    let (board, empty) = (rules.board(), position.empty(rules));
    let worth = |army: &Army| {
        let room = (board.adjacent(army.men) & empty).len() as Rating;
        let gaps = (board.completions(army.men) & empty).len() as Rating;
        army.total() as Rating * MAN + room * (MAN / 8) + gaps * (MAN / 8)
    };
    (worth(position.mover()) - worth(position.waiter())).clamp(-8 * MAN, 8 * MAN)
}
