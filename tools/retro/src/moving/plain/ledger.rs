//! The levels at which a tile's letters came, which are the twin's grades.
//!
//! A byte for each letter would be a cache miss for each. As bit planes, a crowded level is noted by
//! streaming over a few bitmaps.

use merels_tables::raw::Grade;

use super::word::{LANES, Word};

/// Rows that are turned into bytes at a time: a cache line of each block.
const BATCH: usize = 64;

/// For each position, the level at which its letter came, or zero. Plane `n` has bit `n` of them.
pub(super) struct Ledger {
    rows: usize,
    planes: Vec<Vec<Word>>,
}

impl Ledger {
    pub(super) fn new(rows: usize) -> Self {
        Self { rows, planes: Vec::new() }
    }

    /// The planes in which the letters of a level are to be set.
    pub(super) fn planes(&mut self, level: u8) -> impl Iterator<Item = &mut [Word]> {
        while usize::from(level) >> self.planes.len() != 0 {
            self.planes.push(vec![Word::NONE; self.rows]);
        }
        let planes = self.planes.iter_mut().enumerate();
        planes.filter(move |(bit, _)| level >> bit & 1 != 0).map(|(_, plane)| &mut **plane)
    }

    /// Writes the grades of the tile's blocks, one block after another.
    #[inline(always)]
    pub(super) fn write(&self, grades: &mut [Grade]) {
        let mut batch = [[Grade::DRAW; LANES]; BATCH];
        for first in (0..self.rows).step_by(BATCH) {
            let rows = first..self.rows.min(first + BATCH);
            for (row, grades) in rows.clone().zip(&mut batch) {
                *grades = self.grades(row);
            }
            for (lane, block) in grades.chunks_mut(self.rows).enumerate() {
                let place = (lane % 8 * (LANES / 8) + lane / 8) % LANES;
                for (grade, row) in block[rows.clone()].iter_mut().zip(&batch) {
                    *grade = row[place];
                }
            }
        }
    }

    /// The grades of a row: first every eighth lane from 0, then every eighth from 1, and so on.
    #[inline(always)]
    fn grades(&self, row: usize) -> [Grade; LANES] {
        const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
        let mut levels = [Word::NONE; 8];
        for plane in self.planes.iter().rev() {
            for (first, levels) in levels.iter_mut().enumerate() {
                *levels =
                    levels.zip(plane[row], |levels, bits| levels << 1 | bits >> first & LOW_BITS);
            }
        }
        let levels: [u8; LANES] = bytemuck::cast(levels.map(|word| word.0.map(u64::to_le)));
        let mut grades = [Grade::DRAW; LANES];
        for (grade, level) in grades.iter_mut().zip(levels) {
            *grade = if level == 0 { Grade::DRAW } else { Grade::ending_in(level.wrapping_sub(1)) };
        }
        grades
    }
}
