//! The placing phase: backward induction, one table after another.
//!
//! A vector holds 32 positions that differ only on one of the board's squares ([`ring`]). Whichever
//! side places or loses a man, and wherever, that is a load and a shuffle for all 32. So no entry
//! needs a far access of its own.

mod convert;
mod links;
mod order;
mod ring;

use merels_core::Rules;
use merels_core::cpu::{Bits, Vector};
use merels_tables::Material;
use merels_tables::raw::Grade;
use rayon::prelude::*;

pub(crate) use self::convert::{into_blocks, into_runs};
use self::links::{Change, Links, Summary};
use self::order::{Order, mover};
use self::ring::LANES;
use crate::BuildError;

const BEST: Vector = [Grade::BEST.0; LANES];

/// The bytes of a table in runs.
pub(crate) fn runs_len(rules: &Rules, material: Material) -> usize {
    Order::new(rules, material).len()
}

/// For each position of `next`, the worst grade that taking one of its mover's men leaves him.
/// `smaller` is the table after that capture.
pub(crate) fn capture(
    cpu: impl Bits,
    rules: &Rules,
    next: Material,
    smaller: &[Grade],
    captured: &mut [Grade],
) {
    let (after, change) =
        (Material { mover: next.mover - 1, ..next }, Change { side: mover(next), adds: false });
    let empty = Capture { loose: BEST, any: BEST, has_loose: [0; LANES] };
    apply(cpu, rules, [next, after], change, [smaller], empty, captured, |_| false);
}

/// The table in which the side to move places a man. `successors` has the enemy's grades after
/// a quiet placing, and those after closing a mill.
pub(crate) fn place(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    successors: [&[Grade]; 2],
    table: &mut [Grade],
) -> Result<(), BuildError> {
    let (tables, change) =
        ([material, material.after_move()], Change { side: mover(material), adds: true });
    let longest = Grade::ending_in(Grade::MAX_PLIES as u8).0;
    let too_long = apply(
        cpu,
        rules,
        tables,
        change,
        successors,
        Worst(BEST),
        table,
        #[inline(always)]
        |replies| {
            replies.iter_mut().fold(false, |found, grade| {
                found | (std::mem::replace(grade, Grade(*grade).before().0) == longest)
            })
        },
    );
    if too_long { Err(BuildError::TooLong(material)) } else { Ok(()) }
}

/// Fills a table with the summaries of a change that leads from one material to another. `then` gets
/// each section while it is in cache, and the result is whether it was ever true.
#[allow(clippy::too_many_arguments)]
fn apply<const N: usize>(
    cpu: impl Bits,
    rules: &Rules,
    materials: [Material; 2],
    change: Change,
    tables: [&[Grade]; N],
    empty: impl Summary + Sync,
    result: &mut [Grade],
    then: impl Fn(&mut [u8]) -> bool + Sync,
) -> bool {
    let ([from, to], tables) =
        (materials.map(|it| Order::new(rules, it)), tables.map(bytemuck::cast_slice));
    let links: Vec<_> =
        from.sections.par_iter().map(|it| Links::new(rules.board(), change, it, &to)).collect();
    let groups = from.groups(result).map(|group| {
        group.sections.into_iter().fold(false, |found, (number, section)| {
            found
                | cpu.run(
                    #[inline(always)]
                    || {
                        links[number].fill(cpu, group.white, tables, empty, section);
                        then(section.as_flattened_mut())
                    },
                )
        })
    });
    groups.reduce(|| false, |one, other| one | other)
}

/// The worst grade that a placing leaves to the enemy.
#[derive(Clone, Copy)]
struct Worst(Vector);

impl Summary for Worst {
    #[inline(always)]
    fn add(&mut self, cpu: impl Bits, _: Vector, grades: Vector) {
        self.0 = cpu.least(self.0, grades);
    }

    #[inline(always)]
    fn finish(self, _: impl Bits) -> Vector {
        self.0
    }
}

/// The worst grade after taking a man outside mills, or any man if there is none such.
#[derive(Clone, Copy)]
struct Capture {
    loose: Vector,
    any: Vector,
    has_loose: Vector,
}

impl Summary for Capture {
    #[inline(always)]
    fn add(&mut self, cpu: impl Bits, outside_mills: Vector, grades: Vector) {
        self.loose = cpu.least(self.loose, cpu.select(outside_mills, grades, BEST));
        self.any = cpu.least(self.any, grades);
        self.has_loose = cpu.or(self.has_loose, outside_mills);
    }

    #[inline(always)]
    fn finish(self, cpu: impl Bits) -> Vector {
        cpu.select(self.has_loose, self.loose, self.any)
    }
}
