//! Changing which side a table's blocks fix, which costs a far access for each entry.

use merels_core::Points;
use merels_core::cpu::{Bits, Vector, prefetch};
use merels_tables::raw::{Grade, Layout, subsets};
use rayon::prelude::*;

use crate::grades::Grades;
use crate::{BuildError, chunks};

/// The blocks that are interleaved, so that a row of their grades is one vector.
pub(super) const LANES: usize = size_of::<Vector>();
/// Rows that are turned together. Neighbouring blocks read the same cache lines for them.
pub(super) const BATCH: usize = 128;

/// The images of a set under each symmetry.
#[inline(always)]
pub(super) fn images(layout: &Layout, men: Points) -> [u32; 16] {
    let mut images = [0; 16];
    for (image, symmetry) in images.iter_mut().zip(layout.board().symmetries()) {
        *image = symmetry.points(men).bits();
    }
    images
}

/// A table with interleaved blocks.
struct Source<'a> {
    layout: &'a Layout,
    grades: &'a [Grade],
    /// For each class: the index of its first row, and its free points.
    blocks: Vec<[u32; 2]>,
}

impl Source<'_> {
    /// Finds some `rows` of a block that fixes the other side, whose `images` are given.
    #[inline(always)]
    fn find(
        &self,
        cpu: impl Bits,
        free: Points,
        images: &[u32; 16],
        rows: &[u32],
        places: &mut [u32; BATCH],
    ) {
        let (classes, ranks) = (self.layout.classes(), self.layout.ranks());
        // Two short chains of look-ups overlap better than a long one.
        let mut fixed = [0; BATCH];
        for ((&row, class), fixed) in rows.iter().zip(&mut *places).zip(&mut fixed) {
            let orbit = classes.orbit(Points::from_bits(cpu.deposit(row, free.bits())));
            (*class, *fixed) = (orbit.class as u32, images[orbit.symmetry]);
        }
        for (place, &fixed) in places[..rows.len()].iter_mut().zip(&fixed) {
            let [start, free] = self.blocks[*place as usize];
            *place = start + (ranks.rank(cpu.extract(fixed, free)) * LANES) as u32;
            prefetch(self.grades.as_ptr().wrapping_add(*place as usize));
        }
    }
}

/// The interleaved grades of `from` in the order of `to`.
pub(super) fn into_blocks(
    cpu: impl Bits,
    to: &Layout,
    from: &Layout,
    grades: &[Grade],
) -> Result<Grades, BuildError> {
    let start = |class: usize| from.block(class - class % LANES).start + class % LANES;
    let blocks =
        (0..from.blocks()).map(|class| [start(class) as u32, from.block(class).free.bits()]);
    let source = Source { layout: from, grades, blocks: blocks.collect() };
    let rows: Vec<u32> = subsets(to.block(0).free.len(), to.other_men()).collect();
    let mut turned = Grades::new(to.entries())?;
    chunks::split(to, &mut turned, LANES).into_par_iter().for_each(|chunk| {
        let blocks = chunk.blocks.map(|number| to.block(number));
        let blocks: Vec<_> = blocks.map(|block| (block.free, images(to, block.men))).collect();
        let mut places = [[0; BATCH]; LANES];
        for (first, batch) in (0..).step_by(BATCH).zip(rows.chunks(BATCH)) {
            for ((free, images), places) in blocks.iter().zip(&mut places) {
                cpu.run(
                    #[inline(always)]
                    || source.find(cpu, *free, images, batch, places),
                );
            }
            for (block, places) in chunk.grades.chunks_mut(rows.len()).zip(&places) {
                for (grade, &place) in block[first..][..batch.len()].iter_mut().zip(places) {
                    *grade = grades[place as usize];
                }
            }
        }
    });
    Ok(turned)
}
