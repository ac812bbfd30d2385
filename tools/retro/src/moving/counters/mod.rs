//! Solving tables with bars, by counting each position's moves not yet refuted.
//!
//! A mover's own bar forbids only a capture, and captures lead to tables that are solved. So the
//! levels work out only the best *quiet* move, once for all of a mover's bars. Its message reaches the
//! class of blocks that fix that mover, where each entry holds its best exit to begin with.

mod block;
mod chunk;
mod classes;
mod exits;
mod forward;
mod quiet;
mod settled;
mod sides;
mod turn;

use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Layout};
use rayon::prelude::*;

use self::chunk::{ClassChunk, MOST_CLASSES};
use self::classes::split;
pub(super) use self::forward::look_ahead;
use self::quiet::Quiet;
use super::schedule::Scheduler;
use super::{Frame, levels};
use crate::BuildError;
use crate::grades::Grades;
use crate::watch::Watch;

/// What all of a table's chunks share.
struct Table<'a> {
    frame: &'a Frame,
    quiet: Quiet<'a>,
    /// The twin's chunks have two to this power of classes.
    twin_shift: u32,
}

/// The classes in a chunk, as a power of two. A table with few has a chunk for each, to fill the cores.
fn chunk_shift(layout: &Layout) -> u32 {
    (layout.classes().leaders().len() / 512).clamp(1, MOST_CLASSES).ilog2()
}

/// Finds the grade of each position's best exit, from the table after a capture, or [`Grade::NONE`].
pub(super) fn best_exits(
    cpu: impl Bits,
    frame: &Frame,
    smaller: Option<&[Grade]>,
    best: &mut [Grade],
) -> Result<(), BuildError> {
    turn::best(cpu, frame, turn::Moves::Exits(&exits::replies(cpu, frame, smaller)?), best);
    Ok(())
}

/// Works out the `entries` of a table and its twin. `smaller` holds, for each, the table after a capture.
pub(super) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<&[Grade]>>,
    entries: &mut [&mut [Grade]],
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    for ((frame, smaller), entries) in frames.iter().zip(smaller).zip(&mut *entries) {
        best_exits(cpu, frame, smaller, entries)?;
    }
    if frames[0].stuck() == Grade::DRAW {
        entries.iter_mut().for_each(|entries| entries.fill(Grade::DRAW));
        return Ok(());
    }
    let open_rows =
        |layout: &Layout| (0..layout.blocks()).map(|it| layout.block(it).open_rows).sum();
    let counts = frames.iter().map(|frame| Grades::new(open_rows(&frame.layout)));
    let mut counts = counts.collect::<Result<Vec<_>, _>>()?;
    let table =
        |frame| Table { frame, quiet: Quiet::new(frame), twin_shift: chunk_shift(&frame.turned) };
    let tables: Vec<Table<'_>> = frames.iter().map(table).collect();
    // A table's blocks fix the side that moves in the twin, so its chunks have the twin's entries.
    let chunks = tables.iter().zip(entries.iter_mut().rev()).zip(&mut counts);
    let mut chunks: Vec<_> =
        chunks.map(|((table, entries), counts)| open(cpu, table, entries, counts)).collect();
    levels::run(frames, &mut chunks, watch)?;
    chunks.into_par_iter().flatten().for_each(ClassChunk::finish);
    Ok(())
}

/// Cuts a table into chunks.
fn open<'a, C: Bits>(
    cpu: C,
    table: &'a Table<'a>,
    entries: &'a mut [Grade],
    counts: &'a mut [Grade],
) -> Vec<ClassChunk<'a, C>> {
    let (layout, mut counts) = (&table.frame.layout, bytemuck::cast_slice_mut::<_, u8>(counts));
    let mut classes = split(layout, entries).into_iter();
    let parts = std::iter::from_fn(|| {
        let chunk: Vec<_> = classes.by_ref().take(1 << chunk_shift(layout)).collect();
        let counts = counts
            .split_off_mut(..chunk.iter().flatten().map(|(block, _)| block.open_rows).sum())?;
        (!chunk.is_empty()).then_some((chunk, counts))
    });
    let parts = parts.collect::<Vec<_>>().into_par_iter();
    parts
        .map_init(Scheduler::default, |scheduler, (chunk, counts)| {
            ClassChunk::new(cpu, table, chunk, counts, scheduler)
        })
        .collect()
}
