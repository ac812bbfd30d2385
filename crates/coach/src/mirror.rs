//! Telling that two positions are the same up to symmetry.

use merels_engine::{Army, Position, Rules};

/// A position without its colours.
pub(crate) fn armies(position: &Position) -> [Army; 2] {
    [*position.mover(), *position.waiter()]
}

/// What a position shares with its mirror images, and with their colours swapped.
pub(crate) fn canonical(position: &Position, rules: &Rules) -> [Army; 2] {
    let images = rules.board().symmetries().iter().map(|it| armies(&position.mapped(it)));
    images.fold(armies(position), Ord::min)
}

/// The same, among the positions of any rules.
pub(crate) fn identity(position: &Position, rules: &Rules) -> (String, [Army; 2]) {
    (rules.to_string(), canonical(position, rules))
}
