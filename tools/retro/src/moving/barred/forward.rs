//! One ply of look-ahead over a table with bars, position by position.

use merels_core::cpu::Bits;
use merels_core::{Army, Points};
use merels_tables::raw::{Block, Grade};
use rayon::prelude::*;

use super::exits::{BlockExits, Exits};
use super::{bar_after, turn};
use crate::grades::Grades;
use crate::moving::Frame;
use crate::{BuildError, chunks};

/// As [`crate::moving::look_ahead`].
pub(crate) fn look_ahead(
    cpu: impl Bits,
    frame: &Frame,
    twin: &[Grade],
    smaller: Option<&[Grade]>,
) -> Result<Grades, BuildError> {
    let (layout, exits, stuck) = (&frame.layout, Exits::new(frame, smaller), frame.stuck());
    let or_stuck = |grade| if grade == Grade::NONE { stuck } else { grade };
    let mut best = Grades::new(layout.entries())?;
    let chunks = chunks::split(layout, &mut best, 4).into_par_iter();
    chunks.for_each_init(BlockExits::default, |found, chunk| {
        cpu.run(
            #[inline(always)]
            || {
                for block in chunk.blocks.map(|number| layout.block(number)) {
                    exits.scan(cpu, &block, found);
                    let grades = &mut chunk.grades[block.start - chunk.start..];
                    let unbarred = layout.block(layout.classes().orbit(block.men).class);
                    for (grade, men) in grades.iter_mut().zip(frame.movers(cpu, &block)) {
                        *grade = best_quiet_move(cpu, frame, [&block, &unbarred], men, twin);
                    }
                    layout.for_each_barred(cpu, &block, |row, _, mover| {
                        let open =
                            layout.ranks().rank(cpu.extract(mover.men.bits(), block.free.bits()));
                        grades[row] =
                            or_stuck(grades[open].max(found.best_without(open, mover.bar)));
                    });
                    for (grade, &exit) in grades.iter_mut().zip(&found.best) {
                        *grade = or_stuck(exit.max(*grade));
                    }
                }
            },
        );
    });
    turn(cpu, frame, &best)
}

/// The twin's file fixes the side that waits here, so the successors are in the same block, or in
/// its fellow without the bar.
#[inline(always)]
fn best_quiet_move(
    cpu: impl Bits,
    frame: &Frame,
    [block, unbarred]: [&Block; 2],
    men: Points,
    twin: &[Grade],
) -> Grade {
    let (layout, board) = (&frame.layout, frame.layout.board());
    let (empty, gaps) = (unbarred.free - men, board.completions(men) - men);
    let mut best = Grade::NONE;
    frame.edges.for_each(
        frame.flies,
        men,
        empty,
        #[inline(always)]
        |ends| {
            let after = men ^ ends;
            if !(ends & gaps).is_empty() && !(ends & board.in_mills(after)).is_empty() {
                return;
            }
            let block = if block.free.contains_all(after) { block } else { unbarred };
            let bar = bar_after(board, men, after);
            let row = layout.row(cpu, block, &Army { men: after, hand: 0, bar });
            best = best
                .max(twin[block.start + row.expect("the bars have different targets")].before());
        },
    );
    best
}
