//! The levels after which a tile's messages were sent, which are the twin's grades.
//!
//! A byte for each message would be a cache miss for each. As bit planes, a crowded level is noted by
//! streaming over a few bitmaps. A sparse level is kept as its list. Eight planes are just as large as
//! the grades that they become, and wait in their place.

use bytemuck::cast;
use merels_core::cpu::Bits;
use merels_tables::raw::Grade;

use super::word::{LANES, Word};
use super::{QUIET, row_and_lane};
use crate::bits::bits;

const PLANES: usize = 8;
/// Rows that are turned into bytes at a time: a cache line of each block.
const BATCH: usize = 64;

/// For each position, one more than the level at which it was solved.
pub(super) struct Distances<'a> {
    rows: usize,
    /// The grades to be, one block after another.
    grades: &'a mut [Grade],
    /// Stands in for them, in a last tile whose blocks are too few to hold the planes.
    own: Vec<Word>,
    /// Plane `n` has bit `n` of the level, for the crowded ones. Only these have been cleared.
    planes: u8,
    lists: Vec<(u8, Vec<u32>)>,
}

impl<'a> Distances<'a> {
    pub(super) fn new(rows: usize, grades: &'a mut [Grade]) -> Self {
        let own = if grades.len() < LANES * rows { PLANES * rows } else { 0 };
        Self { rows, grades, own: vec![Word::NONE; own], planes: 0, lists: Vec::new() }
    }

    #[inline(always)]
    fn plane(&mut self, bit: usize) -> &mut [Word] {
        let planes = if self.own.is_empty() {
            bytemuck::cast_slice_mut(self.grades)
        } else {
            &mut *self.own
        };
        &mut planes[bit * self.rows..][..self.rows]
    }

    /// Notes the messages of a crowded level, which have been marked in `arrived`.
    #[inline(always)]
    pub(super) fn note_many(&mut self, cpu: impl Bits, level: u8, arrived: &[[Word; 2]]) {
        for bit in bits((level & !self.planes).into()) {
            self.plane(bit).fill(Word::NONE);
        }
        self.planes |= level;
        for bit in bits(level.into()) {
            for (noted, arrived) in self.plane(bit).iter_mut().zip(arrived) {
                // Left to itself, the compiler would make vectors across the rows.
                *noted = cast(cpu.or(cast(*noted), cast(arrived[QUIET])));
            }
        }
    }

    /// Notes the messages of a sparse level.
    pub(super) fn note_few(&mut self, level: u8, messages: &[&[u32]]) {
        self.lists.push((level, messages.concat()));
    }

    /// Writes the grades. `copy` is working memory.
    #[inline(always)]
    pub(super) fn write(mut self, copy: &mut Vec<Word>) {
        copy.clear();
        bits(self.planes.into()).for_each(|bit| copy.extend_from_slice(self.plane(bit)));
        let mut levels = [[[0; 8]; BATCH / 8]; LANES];
        for first in (0..self.rows).step_by(BATCH) {
            let rows = first..self.rows.min(first + BATCH);
            // Each square has the planes of eight rows, and then their eight bytes in each lane.
            let mut squares = [[Word::NONE; 64]; BATCH / 8];
            for (bit, plane) in bits(self.planes.into()).zip(copy.chunks(self.rows)) {
                let places = squares.as_flattened_mut()[bit..].iter_mut().step_by(PLANES);
                places.zip(&plane[rows.clone()]).for_each(|(place, &word)| *place = word);
            }
            for square in &mut squares {
                transpose(square);
            }
            for (lane, levels) in levels.iter_mut().enumerate() {
                for (levels, square) in levels.iter_mut().zip(&squares) {
                    *levels = square[lane % 64].0[lane / 64].to_le_bytes();
                }
            }
            for (block, levels) in self.grades.chunks_mut(self.rows).zip(&levels) {
                for (entry, &level) in block[rows.clone()].iter_mut().zip(levels.as_flattened()) {
                    *entry = grade(level);
                }
            }
        }
        for (level, messages) in &self.lists {
            for (row, lane) in messages.iter().copied().map(row_and_lane) {
                self.grades[lane * self.rows + row] = grade(*level);
            }
        }
    }
}

/// Makes bit `n` of word `m` bit `m` of word `n`, in each 64 lanes.
#[inline(always)]
fn transpose(square: &mut [Word; 64]) {
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(square: &mut [Word; 64]) {
        let lower = u64::MAX / ((1 << SIDE) + 1);
        for [upper_rows, lower_rows] in square.as_chunks_mut::<SIDE>().0.as_chunks_mut().0 {
            for (one, other) in upper_rows.iter_mut().zip(lower_rows) {
                let change = one.zip(*other, |one, other| (one >> SIDE ^ other) & lower);
                *one = one.zip(change, |one, change| one ^ change << SIDE);
                *other = other.zip(change, |other, change| other ^ change);
            }
        }
    }
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}

/// Zero is left to mean that no message came.
#[inline(always)]
fn grade(level: u8) -> Grade {
    if level == 0 { Grade::DRAW } else { Grade::ending_in(level.wrapping_sub(1)) }
}
