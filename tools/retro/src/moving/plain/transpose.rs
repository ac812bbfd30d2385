//! Changing which side a table's blocks fix.
//!
//! Every move is local to a block that fixes the side that waits, so each table is worked out that
//! way and then turned round. This is the builder's one far access for each entry.

use std::ops::Range;

use merels_core::Points;
use merels_core::cpu::{Bits, prefetch};
use merels_tables::raw::{Grade, Layout, subsets};
use rayon::prelude::*;

use crate::grades::Grades;
use crate::{BuildError, chunks};

/// Blocks that are turned together. Neighbouring blocks read the same cache lines.
pub(super) const LANES: usize = 32;
/// Rows whose sources are all prefetched before the first is read.
pub(super) const BATCH: usize = 128;

/// Where each lane's rows of one batch are to be read.
pub(super) type Sources = [[u32; BATCH]; LANES];

/// The images of a set under each symmetry.
#[inline(always)]
pub(super) fn images(layout: &Layout, men: Points) -> [u32; 16] {
    let mut images = [0; 16];
    for (image, symmetry) in images.iter_mut().zip(layout.board().symmetries()) {
        *image = symmetry.points(men).bits();
    }
    images
}

/// Reads a table that fixes one side, for a layout that fixes the other. A block's rows stand
/// `STRIDE` entries apart there.
pub(super) struct Gather<'a, T, const STRIDE: usize> {
    to: &'a Layout,
    from: &'a Layout,
    entries: &'a [T],
    /// For each class of `from`: the index of its first row, and its free points.
    blocks: Vec<[u32; 2]>,
    rows: Vec<u32>,
}

impl<'a, T, const STRIDE: usize> Gather<'a, T, STRIDE> {
    pub(super) fn new(to: &'a Layout, from: &'a Layout, entries: &'a [T]) -> Self {
        let start = |class: usize| from.block(class - class % STRIDE).start + class % STRIDE;
        let block = |class| [start(class) as u32, from.block(class).free.bits()];
        let blocks = (0..from.classes().leaders().len()).map(block).collect();
        let rows = subsets(to.block(0).free.len(), to.other_men()).collect();
        Self { to, from, entries, blocks, rows }
    }

    /// Calls `take` with each batch of rows of up to [`LANES`] blocks: the first row's number, the
    /// rows as sets of free points, and their sources.
    #[inline(always)]
    pub(super) fn for_each_batch(
        &self,
        cpu: impl Bits,
        blocks: Range<usize>,
        mut take: impl FnMut(usize, &[u32], &Sources),
    ) {
        let lanes = blocks.map(|number| self.to.block(number));
        let lanes: Vec<_> = lanes.map(|block| (block.free, images(self.to, block.men))).collect();
        let mut sources = [[0; BATCH]; LANES];
        for (batch, rows) in self.rows.chunks(BATCH).enumerate() {
            for ((free, images), sources) in lanes.iter().zip(&mut sources) {
                cpu.run(
                    #[inline(always)]
                    || self.find_sources(cpu, *free, images, rows, sources),
                );
            }
            take(batch * BATCH, rows, &sources);
        }
    }

    #[inline(always)]
    fn find_sources(
        &self,
        cpu: impl Bits,
        free: Points,
        images: &[u32; 16],
        rows: &[u32],
        sources: &mut [u32; BATCH],
    ) {
        let (classes, ranks) = (self.from.classes(), self.from.ranks());
        let (blocks, entries) = (&*self.blocks, self.entries.as_ptr());
        // Two short chains of look-ups overlap better than a long one.
        let mut fixed = [0; BATCH];
        for ((&row, class), fixed) in rows.iter().zip(&mut *sources).zip(&mut fixed) {
            let orbit = classes.orbit(Points::from_bits(cpu.deposit(row, free.bits())));
            (*class, *fixed) = (orbit.class as u32, images[orbit.symmetry]);
        }
        for (source, &fixed) in sources[..rows.len()].iter_mut().zip(&fixed) {
            let [start, free] = blocks[*source as usize];
            *source = start + (ranks.rank(cpu.extract(fixed, free)) * STRIDE) as u32;
            prefetch(entries.wrapping_add(*source as usize));
        }
    }
}

/// The grades of `from` in the order of `to`. Positions with a bar are left out.
pub(super) fn into_blocks<const STRIDE: usize>(
    cpu: impl Bits,
    to: &Layout,
    from: &Layout,
    grades: &[Grade],
) -> Result<Grades, BuildError> {
    let gather = Gather::<_, STRIDE>::new(to, from, grades);
    let mut turned = Grades::new(to.entries())?;
    chunks::split(to, &mut turned, LANES).into_par_iter().for_each(|chunk| {
        cpu.run(
            #[inline(always)]
            || {
                gather.for_each_batch(cpu, chunk.blocks, |first, rows, sources| {
                    for (block, sources) in chunk.grades.chunks_mut(to.open_rows()).zip(sources) {
                        for (grade, &source) in block[first..][..rows.len()].iter_mut().zip(sources)
                        {
                            *grade = grades[source as usize];
                        }
                    }
                });
            },
        );
    });
    Ok(turned)
}
