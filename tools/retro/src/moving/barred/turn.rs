//! Changing which side a table's blocks fix, when its positions have bars.

use merels_core::cpu::{Bits, prefetch};
use merels_core::{Army, Points};
use merels_tables::raw::{Grade, subsets};
use rayon::prelude::*;

use super::LANES;
use crate::grades::Grades;
use crate::moving::Frame;
use crate::{BuildError, chunks};

/// Turns grades from a frame's order into its file's.
pub(super) fn turn(cpu: impl Bits, frame: &Frame, grades: &[Grade]) -> Result<Grades, BuildError> {
    let (to, from) = (&frame.turned, &frame.layout);
    let mut turned = Grades::new(to.entries())?;
    let open_rows: Vec<u32> = subsets(to.block(0).free.len(), to.other_men()).collect();
    chunks::split(to, &mut turned, LANES).into_par_iter().for_each(|chunk| {
        cpu.run(
            #[inline(always)]
            || {
                let mut sources = Vec::new();
                for block in chunk.blocks.map(|number| to.block(number)) {
                    // Unused rows keep a source that is out of range, and become draws.
                    sources.clear();
                    sources.resize(block.rows(), usize::MAX);
                    let mut find = |row: usize, other: Army| {
                        sources[row] = from.index(cpu, &other, &block.army()).unwrap_or(usize::MAX);
                        prefetch(grades.as_ptr().wrapping_add(sources[row]));
                    };
                    for (row, &set) in open_rows[..block.open_rows].iter().enumerate() {
                        let men = Points::from_bits(cpu.deposit(set, block.free.bits()));
                        find(row, Army { men, ..Army::default() });
                    }
                    to.for_each_barred(cpu, &block, |row, _, other| find(row, other));
                    let turned = &mut chunk.grades[block.start - chunk.start..];
                    for (grade, &source) in turned.iter_mut().zip(&sources) {
                        *grade = grades.get(source).copied().unwrap_or(Grade::DRAW);
                    }
                }
            },
        );
    });
    Ok(turned)
}
