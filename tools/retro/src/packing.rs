//! Between a table's grades and its file's pieces.

use std::io;

use merels_core::cpu;
use merels_tables::raw::{
    Counts, Grade, Layout, PIECE, Packed, Packer, Table, Unpacker, values_hash,
};
use merels_tables::{Fault, Material, TableError};
use rayon::prelude::*;

use crate::BuildError;
use crate::grades::Grades;

/// Packs a table. The moving phase keeps only its losses.
pub(crate) fn pack(material: Material, grades: &[Grade]) -> io::Result<Vec<Packed>> {
    let pack_run = |run: &[Grade]| {
        let mut packer = Packer::new()?;
        let pack = |piece| {
            cpu::tuned(
                #[inline(always)]
                || packer.pack(piece, !material.is_moving()),
            )
        };
        run.chunks(PIECE).map(pack).collect::<io::Result<Vec<_>>>()
    };
    let runs = grades.par_chunks(64 * PIECE).map(pack_run).collect::<io::Result<Vec<_>>>()?;
    Ok(runs.into_iter().flatten().collect())
}

/// What a file holds, in which the wins of the moving phase read as draws.
pub(crate) fn unpack(table: &Table) -> Result<Grades, BuildError> {
    let mut grades = Grades::new(table.layout().entries())?;
    let pieces = grades.par_chunks_mut(PIECE).enumerate();
    pieces.try_for_each_init(Unpacker::default, |unpacker, (number, grades)| {
        let piece = table.unpack(number, unpacker)?;
        cpu::tuned(
            #[inline(always)]
            || piece.expand(grades),
        );
        Ok::<(), TableError>(())
    })?;
    Ok(grades)
}

/// Checks the checksum of every piece.
pub(crate) fn check_sums(table: &Table) -> Result<(), TableError> {
    (0..table.pieces()).into_par_iter().try_for_each(|piece| table.packed(piece).map(drop))
}

/// Checks that every piece unpacks, and that they have the hash that the header gives.
pub(crate) fn check_hash(table: &Table) -> Result<(), TableError> {
    let hash = |unpacker: &mut Unpacker, piece| Ok(table.unpack(piece, unpacker)?.hash());
    let hashes = (0..table.pieces()).into_par_iter().map_init(Unpacker::default, hash);
    let hash = values_hash(hashes.collect::<Result<Vec<u64>, TableError>>()?.into_iter());
    let wrong =
        || table.error(Fault::Wrong("its values do not have the hash in its header".into()));
    (hash == table.info().hash()).then_some(()).ok_or_else(wrong)
}

/// Counts a table's raw positions without a bar, by value.
pub(crate) fn count(layout: &Layout, grades: &[Grade]) -> Counts {
    const RUN: usize = 64;
    let classes = layout.classes().leaders().len();
    let count_run = |first: usize| {
        let blocks = (first..classes.min(first + RUN)).map(|class| layout.block(class));
        tally(
            blocks.map(|block| (&grades[block.start..][..block.open_rows], layout.weight(&block))),
        )
    };
    let tally = (0..classes).into_par_iter().step_by(RUN).map(count_run).reduce(|| [0; 256], add);
    let of = |grade: Grade| tally[usize::from(grade.0)];
    let mut by_plies: Vec<u64> =
        (0..=Grade::MAX_PLIES as u8).map(Grade::ending_in).map(of).collect();
    by_plies.truncate(by_plies.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
    Counts { draws: of(Grade::DRAW), by_plies }
}

/// How often each grade occurs in some runs, each with a weight.
pub(crate) fn tally<'a>(runs: impl Iterator<Item = (&'a [Grade], u64)>) -> [u64; 256] {
    // Four tallies, so that a run of one grade does not wait on a single counter.
    let mut tallies = [[0u64; 256]; 4];
    for (grades, weight) in runs {
        let (quads, rest) = grades.as_chunks::<4>();
        for quad in quads {
            tallies
                .iter_mut()
                .zip(quad)
                .for_each(|(tally, grade)| tally[usize::from(grade.0)] += weight);
        }
        rest.iter().for_each(|grade| tallies[0][usize::from(grade.0)] += weight);
    }
    tallies.into_iter().fold([0; 256], add)
}

fn add(one: [u64; 256], other: [u64; 256]) -> [u64; 256] {
    std::array::from_fn(|grade| one[grade] + other[grade])
}
