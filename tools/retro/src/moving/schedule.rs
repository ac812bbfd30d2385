//! Captures, filed under the level at which each ends the game.

use merels_tables::raw::Grade;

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
    /// Adds positions with the grades of their captures. Those that never come due are dropped.
    #[inline(always)]
    pub(super) fn extend(&mut self, exits: impl ExactSizeIterator<Item = (u32, Grade)>) {
        if self.positions.len() < self.len + exits.len() {
            self.positions.resize(self.len + exits.len(), 0);
            self.exits.resize(self.len + exits.len(), Grade::NONE);
        }
        let (positions, grades, mut len) = (&mut *self.positions, &mut *self.exits, self.len);
        for (position, exit) in exits {
            (positions[len], grades[len]) = (position, exit);
            len += usize::from(exit.0 % Grade::DRAW.0 != 0);
        }
        self.len = len;
    }

    /// Sorts what was added by counting, and begins anew.
    pub(super) fn finish(&mut self) -> Schedule {
        let exits = &self.exits[..std::mem::take(&mut self.len)];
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
        let mut positions = vec![0; exits.len()];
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
    pub(super) fn due(&self, plies: u8) -> &[u32] {
        let count = self.due.get(usize::from(plies)).map_or(0, |&count| count as usize);
        &self.positions[self.positions.len() - count..]
    }

    /// Forgets them.
    pub(super) fn pass(&mut self, plies: u8) {
        self.positions.truncate(self.positions.len() - self.due(plies).len());
        if self.positions.len() < self.positions.capacity() / 3 {
            self.positions = self.positions.clone();
        }
    }
}
