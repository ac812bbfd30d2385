//! How solved positions reach the twin table.
//!
//! Each thread has its own box for each chunk, so posting takes no lock and no atomic, and writes
//! memory in order. The chunk's owner reads every thread's box at the next level.

use merels_core::Points;
use merels_tables::raw::Layout;

/// A position within a chunk: its block there, its *lane*, above the men that stand in its row.
#[derive(Clone, Copy, Default)]
pub(super) struct Letter(pub(super) u32);

impl Letter {
    /// The most blocks in a chunk.
    pub(super) const LANES: usize = 128;
    /// Under no-return: the men are those before the move, since the bar tells which move it was.
    pub(super) const TAKEN_BACK: u32 = 1 << 24;

    #[inline(always)]
    pub(super) fn new(lane: usize, men: u32) -> Self {
        Self((lane as u32) << 25 | men)
    }

    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        (self.0 >> 25) as usize
    }

    #[inline(always)]
    pub(super) fn men(self) -> Points {
        Points::from_bits(self.0)
    }
}

/// The number of blocks in each chunk of a table: a power of two, with cells that fit in the
/// second-level cache, and with chunks enough for many threads.
pub(super) fn chunk_size(layout: &Layout) -> usize {
    let most = if layout.has_bars() { super::barred::LANES } else { Letter::LANES };
    let fitting = (320 << 10) / layout.entries().div_ceil(layout.blocks()).max(1);
    1 << fitting.min(layout.blocks() / 128).clamp(1, most).ilog2()
}

/// One thread's letters to the chunks of one table.
pub(super) struct Outbox {
    chunk_bits: u32,
    boxes: Vec<Vec<u32>>,
}

impl Outbox {
    pub(super) fn new(layout: &Layout) -> Self {
        let size = chunk_size(layout);
        Self { chunk_bits: size.ilog2(), boxes: vec![Vec::new(); layout.blocks().div_ceil(size)] }
    }

    #[inline(always)]
    pub(super) fn post(&mut self, block: usize, men: u32) {
        let letter = Letter::new(block & ((1 << self.chunk_bits) - 1), men);
        self.boxes[block >> self.chunk_bits].push(letter.0);
    }

    pub(super) fn letters(&self, chunk: usize) -> &[u32] {
        &self.boxes[chunk]
    }

    /// Empties it. Boxes stay allocated only while they are well used.
    pub(super) fn clear(&mut self) {
        for letters in &mut self.boxes {
            if letters.capacity() > 4 * letters.len() + 1024 {
                *letters = Vec::new();
            }
            letters.clear();
        }
    }
}
