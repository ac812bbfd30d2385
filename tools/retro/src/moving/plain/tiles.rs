//! Tables in *tiles*: 32 blocks interleaved, so that a row of grades is one vector.

use std::ops::Range;

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Layout};
use rayon::prelude::*;

use super::figures::Figures;
use super::transpose::LANES;

/// One row of a tile: grades, or a mask with all ones in some lanes.
pub(super) type Lanes = [u8; LANES];

/// The bytes of a table in tiles.
pub(super) fn entries(layout: &Layout) -> usize {
    layout.blocks().next_multiple_of(LANES) * layout.open_rows()
}

/// Each tile with its blocks. The last may have lanes to spare, which hold nothing of meaning.
pub(super) fn tiles<'a, Row: bytemuck::Pod + Send>(
    layout: &Layout,
    grades: &'a mut [Grade],
) -> impl IndexedParallelIterator<Item = (Range<usize>, &'a mut [Row])> {
    let blocks = layout.blocks();
    let tiles = bytemuck::cast_slice_mut(grades).par_chunks_mut(layout.open_rows()).enumerate();
    tiles.map(move |(tile, rows)| (tile * LANES..blocks.min((tile + 1) * LANES), rows))
}

/// Some of the board's figures, among the free points of a tile's blocks.
pub(super) fn figures(
    cpu: impl Bits,
    layout: &Layout,
    blocks: Range<usize>,
    figures: &[Points],
) -> Vec<Figures<Lanes>> {
    let free: Vec<Points> = blocks.map(|number| layout.block(number).free).collect();
    Figures::gather(cpu, figures, &free, |mask: &mut Lanes, lane| mask[lane] = u8::MAX)
}

/// A vector, lane by lane. The compiler makes single instructions of these loops.
#[inline(always)]
pub(super) fn lanes<T: Copy + Default>(lane: impl Fn(usize) -> T) -> [T; LANES] {
    let mut vector = [T::default(); LANES];
    for (index, element) in vector.iter_mut().enumerate() {
        *element = lane(index);
    }
    vector
}
