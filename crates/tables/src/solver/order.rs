//! The order in which the solver tries moves. It changes only the time.

use merels_core::{Move, MoveList, Position, Rules};

/// The legal moves, the likeliest to be best first. `proven` was best here before, and `killer` was
/// enough in the last position with these hands.
pub(super) fn moves(
    position: &Position,
    rules: &Rules,
    proven: Option<Move>,
    killer: Option<Move>,
) -> MoveList {
    let mut moves = position.moves(rules);
    moves.sort_by_cached_key(|&played| match Some(played) {
        played if played == proven => i32::MIN,
        same => -promise(position, played, rules) - 8 * i32::from(same == killer),
    });
    moves
}

/// A rough worth of the position after a move, for the side that plays it.
fn promise(position: &Position, played: Move, rules: &Rules) -> i32 {
    let board = rules.board();
    let own = (position.mover().men - played.from()) | played.to();
    let enemy = position.waiter().men - played.capture();
    let empty = board.points() - own - enemy;
    let gaps = |men| (board.completions(men) & empty).len() as i32;
    let room = |men| (board.adjacent(men) & empty).len() as i32;
    let captured = i32::from(played.capture().is_some());
    let ways = board.neighbours(played.to()).len() as i32;
    40 * captured + 12 * gaps(own) - 30 * gaps(enemy) + 4 * (room(own) - room(enemy)) + 7 * ways
}
