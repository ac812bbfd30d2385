//! The one scale on which alpha-beta compares proofs and estimates.
//!
//! ```text
//! -WIN ... -PROVED     -MAX_ESTIMATE ... 0 ... MAX_ESTIMATE     PROVED ... WIN
//!   proved losses             estimates and draws               proved wins
//! ```
//!
//! A win's rating falls by one for each ply between the root and the end of the game.

use merels_core::Value;

use crate::Score;

/// A point on the scale, for the side to move. It fits in 14 bits.
pub type Rating = i32;

pub(crate) const DRAW: Rating = 0;
pub(crate) const MAX_ESTIMATE: Rating = 4000;
pub(crate) const PROVED: Rating = 6000;
pub(crate) const WIN: Rating = 8000;
pub(crate) const INFINITE: Rating = WIN + 1;

/// What one man more is typically worth.
pub const MAN: Rating = 400;

pub(crate) fn is_decisive(rating: Rating) -> bool {
    rating.abs() >= PROVED
}

/// The plies to the end of the game that a decisive rating promises.
pub(crate) fn plies(rating: Rating) -> i32 {
    WIN - rating.abs()
}

/// The rating of a position's value, counted from that position.
pub(crate) fn of_value(value: Value) -> Rating {
    match value {
        Value::Win(plies) => WIN - Rating::from(plies),
        Value::Draw => DRAW,
        Value::Loss(plies) => Rating::from(plies) - WIN,
    }
}

/// Counts a rating from the root instead of from a position `ply` plies below it.
pub(crate) fn from_root(rating: Rating, ply: usize) -> Rating {
    if is_decisive(rating) { rating - rating.signum() * ply as Rating } else { rating }
}

/// The inverse of [`from_root`].
pub(crate) fn from_node(rating: Rating, ply: usize) -> Rating {
    if is_decisive(rating) { rating + rating.signum() * ply as Rating } else { rating }
}

/// What a rating found by alpha-beta shows without further proof.
pub(crate) fn to_score(rating: Rating) -> Score {
    let proved = |value| Score::Proved { value, plies_exact: false };
    match rating {
        PROVED.. => proved(Value::Win(plies(rating) as u16)),
        _ if rating <= -PROVED => proved(Value::Loss(plies(rating) as u16)),
        _ => Score::Estimate(rating * 100 / MAN),
    }
}
