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
    /// What each cell becomes when it is struck.
    struck: [u8; 256],
}

impl Level {
    pub(super) fn new(plies: u8) -> Self {
        let solves_up_to = if plies.is_multiple_of(2) { 1 } else { SOLVED - 1 };
        let struck = std::array::from_fn(|cell| match cell as u8 {
            cell @ SOLVED.. => cell,
            cell if cell <= solves_up_to => SOLVED + plies.min(LATE),
            cell => cell - 1,
        });
        Self { plies, solves_up_to, struck }
    }

    pub(super) fn is_late(&self) -> bool {
        self.plies > LATE
    }

    /// Notes that one of a position's moves ends the game at this level, and gives the old cell.
    #[inline(always)]
    pub(super) fn strike(&self, cell: &mut u8) -> u8 {
        std::mem::replace(cell, self.struck[usize::from(*cell)])
    }

    /// Whether a strike solves a position with this cell.
    #[inline(always)]
    pub(super) fn solves(&self, cell: u8) -> bool {
        cell <= self.solves_up_to
    }
}

/// The exits of a chunk's positions, each due at the level at which it ends the game.
#[derive(Default)]
pub(super) struct Schedule {
    /// The latest first, so that memory is given back as the levels go by.
    positions: Vec<u32>,
    /// By level, how many there are.
    due: Vec<u32>,
}

/// Collects a [`Schedule`]. A thread keeps one and reuses it.
#[derive(Default)]
pub(super) struct Scheduler {
    positions: Vec<u32>,
    exits: Vec<Grade>,
    len: usize,
}

impl Scheduler {
    /// Begins a chunk with so many cells.
    pub(super) fn begin(&mut self, cells: usize) {
        self.positions.resize(self.positions.len().max(cells), 0);
        self.exits.resize(self.positions.len(), Grade::NONE);
        self.len = 0;
    }

    /// Adds positions with their best exits. Those that never come due are dropped.
    #[inline(always)]
    pub(super) fn extend(&mut self, exits: impl Iterator<Item = (u32, Grade)>) {
        let (positions, grades, mut len) = (&mut *self.positions, &mut *self.exits, self.len);
        for (position, exit) in exits {
            (positions[len], grades[len]) = (position, exit);
            len += usize::from(exit.0 % Grade::DRAW.0 != 0);
        }
        self.len = len;
    }

    /// Sorts what was added by counting.
    pub(super) fn finish(&self) -> Schedule {
        let exits = &self.exits[..self.len];
        let mut counts = [0; 256];
        exits.iter().for_each(|exit| counts[usize::from(exit.0)] += 1);
        let mut due: Vec<u32> =
            (0..=253).map(|plies| counts[usize::from(Grade::ending_in(plies).0)]).collect();
        due.truncate(due.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));

        let (mut places, mut place) = ([0; 256], 0);
        for (plies, count) in due.iter().enumerate().rev() {
            places[usize::from(Grade::ending_in(plies as u8).0)] = place;
            place += count;
        }
        let mut positions = vec![0; self.len];
        for (&position, exit) in self.positions.iter().zip(exits) {
            let place = &mut places[usize::from(exit.0)];
            positions[*place as usize] = position;
            *place += 1;
        }
        Schedule { positions, due }
    }
}

impl Schedule {
    /// The number of levels up to its last exit.
    pub(super) fn levels(&self) -> usize {
        self.due.len()
    }

    /// The positions whose exit is due at this level, the earliest that it still holds.
    pub(super) fn due(&self, level: &Level) -> &[u32] {
        let count = self.due.get(usize::from(level.plies)).map_or(0, |&count| count as usize);
        &self.positions[self.positions.len() - count..]
    }

    /// Forgets them.
    pub(super) fn pass(&mut self, level: &Level) {
        self.positions.truncate(self.positions.len() - self.due(level).len());
        if self.positions.len() < self.positions.capacity() / 3 {
            self.positions = self.positions.clone();
        }
    }
}
