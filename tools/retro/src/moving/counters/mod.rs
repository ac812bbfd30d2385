//! Solving tables, with bars or without, by counting each position's moves not yet refuted.
//!
//! A mover's own bar forbids only a capture, and captures lead to tables that are solved. So the
//! levels work out only the best *quiet* move, once for all of a mover's bars. Its letter reaches the
//! *family* of blocks that fix that mover, where each cell holds its best exit to begin with.

mod exits;
mod family;
mod forward;
mod member;
mod quiet;
mod run;
mod settled;
mod sides;
mod turn;

use std::sync::Arc;

use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Layout};
use rayon::prelude::*;

use self::family::families;
pub(super) use self::forward::look_ahead;
use self::quiet::Quiet;
use self::run::{MOST_FAMILIES, Run};
use super::schedule::Scheduler;
use super::{Frame, levels};
use crate::BuildError;
use crate::grades::Grades;
use crate::watch::Watch;

/// What all of a table's runs share.
struct Table<'a> {
    frame: &'a Frame,
    quiet: Quiet<'a>,
    /// The twin's runs have two to this power of families.
    twin_shift: u32,
}

/// The families in a run, as a power of two. A table with few has a run for each, to fill the cores.
fn run_shift(layout: &Layout) -> u32 {
    (layout.classes().leaders().len() / 512).clamp(1, MOST_FAMILIES).ilog2()
}

/// As [`super::solve`].
pub(super) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<Arc<Grades>>>,
    watch: Watch<'_>,
) -> Result<Vec<Grades>, BuildError> {
    let exits = frames.iter().zip(smaller).map(|(frame, smaller)| {
        let replies = exits::replies(cpu, frame, smaller.as_ref().map(|grades| &grades[..]))?;
        drop(smaller);
        turn::best_exits(cpu, frame, &replies, None)
    });
    let mut cells = exits.collect::<Result<Vec<_>, _>>()?;
    if frames[0].stuck() == Grade::DRAW {
        cells
            .iter_mut()
            .for_each(|cells| cells.par_iter_mut().for_each(|cell| *cell = Grade::DRAW));
        return Ok(cells);
    }
    let open_rows =
        |layout: &Layout| (0..layout.blocks()).map(|it| layout.block(it).open_rows).sum();
    let counts = frames.iter().map(|frame| Grades::new(open_rows(&frame.layout)));
    let mut counts = counts.collect::<Result<Vec<_>, _>>()?;
    let table =
        |frame| Table { frame, quiet: Quiet::new(frame), twin_shift: run_shift(&frame.turned) };
    let tables: Vec<Table<'_>> = frames.iter().map(table).collect();
    // A table's blocks fix the side that moves in the twin, so its runs have the twin's cells.
    let runs = tables.iter().zip(cells.iter_mut().rev()).zip(&mut counts);
    let mut runs: Vec<_> =
        runs.map(|((table, cells), counts)| open(cpu, table, cells, counts)).collect();
    levels::run(frames, &mut runs, watch)?;
    runs.into_par_iter().flatten().for_each(Run::finish);
    Ok(cells)
}

/// Cuts a table into runs.
fn open<'a, C: Bits>(
    cpu: C,
    table: &'a Table<'a>,
    cells: &'a mut [Grade],
    counts: &'a mut [Grade],
) -> Vec<Run<'a, C>> {
    let (layout, mut counts) = (&table.frame.layout, bytemuck::cast_slice_mut::<_, u8>(counts));
    let mut families = families(layout, cells).into_iter();
    let parts = std::iter::from_fn(|| {
        let run: Vec<_> = families.by_ref().take(1 << run_shift(layout)).collect();
        let counts =
            counts.split_off_mut(..run.iter().flatten().map(|(block, _)| block.open_rows).sum())?;
        (!run.is_empty()).then_some((run, counts))
    });
    let parts = parts.collect::<Vec<_>>().into_par_iter();
    parts
        .map_init(Scheduler::default, |scheduler, (run, counts)| {
            Run::new(cpu, table, run, counts, scheduler)
        })
        .collect()
}
