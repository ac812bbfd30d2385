//! A cell: the one byte that a position has while its table is solved.
//!
//! Below [`SOLVED`] it counts the quiet moves not yet refuted, plus one for all exits together.
//! From there on it holds the level at which the position was solved.

use merels_tables::raw::Grade;

/// More than any position's moves: three men fly to at most eighteen points.
const SOLVED: u8 = 64;
/// Cells cannot tell this level from later ones. Few positions are that late, and a list keeps them.
const LATE: u8 = u8::MAX - SOLVED;

/// The first cell of a position and the exit that it waits for, given its quiet moves and best exit.
/// A position with no move at all gets `stuck` as an exit.
#[inline(always)]
pub(super) fn open(quiet_moves: u8, exit: Grade, stuck: Grade) -> (u8, Grade) {
    let exit = if quiet_moves == 0 && exit == Grade::NONE { stuck } else { exit };
    (quiet_moves + u8::from(exit != Grade::NONE), exit)
}

/// The grade of a cell once the last level is done.
#[inline(always)]
pub(super) fn close(cell: u8) -> Grade {
    if cell < SOLVED { Grade::DRAW } else { Grade::ending_in(cell.wrapping_sub(SOLVED)) }
}

/// The positions won or lost in so many plies.
pub(super) struct Level {
    pub(super) plies: u8,
    /// One move wins, but a loss takes the last move refuted.
    solves_up_to: u8,
}

impl Level {
    pub(super) fn new(plies: u8) -> Self {
        Self { plies, solves_up_to: if plies.is_multiple_of(2) { 1 } else { SOLVED - 1 } }
    }

    pub(super) fn is_late(&self) -> bool {
        self.plies > LATE
    }

    /// Notes that one of a position's moves ends the game at this level. True if that solves it.
    #[inline(always)]
    pub(super) fn strike(&self, cell: &mut u8) -> bool {
        let solved = *cell <= self.solves_up_to;
        *cell =
            if solved { SOLVED + self.plies.min(LATE) } else { *cell - u8::from(*cell < SOLVED) };
        solved
    }
}
