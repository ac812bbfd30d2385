//! Solving tables of the no-return variation, by counting each position's moves not yet refuted.
//!
//! A quiet move keeps the waiting side's bar unless it takes the bar's target, and it gives the
//! mover a bar if it leaves a mill. The mover's own bar forbids only a capture, so all bars of the
//! same men have the same quiet moves.

mod cells;
mod exits;
mod forward;
mod sweep;
mod turn;

use std::sync::Arc;

use merels_core::cpu::{Bits, prefetch};
use merels_core::{Board, Points, Slide};
use merels_tables::raw::{Block, Grade};
use rayon::prelude::*;

use self::cells::Level;
use self::exits::{BlockExits, Exits};
pub(super) use self::forward::look_ahead;
use self::sweep::Sweep;
use self::turn::turn;
use super::Frame;
use super::levels::{self, Chunk, Inbox, Outbox};
use super::schedule::Scheduler;
use crate::grades::Grades;
use crate::{BuildError, chunks};

/// The blocks in a chunk. Their cells fit in the second-level cache.
const LANES: usize = 16;

/// The bar of a side whose move turned its men from `before` into `after`.
#[inline(always)]
fn bar_after(board: &Board, before: Points, after: Points) -> Option<Slide> {
    let left = (board.in_mills(before) - after).next()?;
    Some(Slide { from: (after - before).next()?, to: left })
}

/// A chunk's blocks and their cells.
struct Run<'a> {
    frame: &'a Frame,
    /// Its first block, and the index of that block's first entry.
    first: usize,
    start: usize,
    cells: &'a mut [u8],
    /// The cells solved too late to hold their level.
    late: Vec<(usize, Grade)>,
}

/// As [`super::solve`].
pub(super) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<Arc<Grades>>>,
    report: &(dyn Fn(f64) + Sync),
) -> Result<Vec<Grades>, BuildError> {
    let tables = frames.iter().map(|frame| Grades::new(frame.layout.entries()));
    let mut tables = tables.collect::<Result<Vec<_>, _>>()?;
    let mut runs = Vec::new();
    for ((frame, grades), smaller) in frames.iter().zip(&mut tables).zip(smaller) {
        let exits = Exits::new(frame, smaller.as_ref().map(|grades| &grades[..]));
        let open = |(found, scheduler): &mut (BlockExits, Scheduler), chunk| {
            let run = cpu.run(
                #[inline(always)]
                || Run::open(cpu, frame, chunk, &exits, found, scheduler),
            );
            ((cpu, run), scheduler.finish())
        };
        let chunks = chunks::split(&frame.layout, grades, LANES);
        runs.push(chunks.into_par_iter().map_init(Default::default, open).collect::<Vec<_>>());
    }
    levels::run(frames, &mut runs, report)?;
    runs.into_par_iter().flatten().for_each(|((_, Run { cells, late, .. }), _)| {
        cpu.run(|| cells.iter_mut().for_each(|cell| *cell = cells::close(*cell).0));
        late.into_iter().for_each(|(cell, grade)| cells[cell] = grade.0);
    });
    frames.iter().zip(tables).map(|(frame, grades)| turn(cpu, frame, &grades)).collect()
}

impl<'a> Run<'a> {
    /// Counts every position's moves, and schedules its exits.
    #[inline(always)]
    fn open(
        cpu: impl Bits,
        frame: &'a Frame,
        chunk: chunks::Chunk<'a>,
        exits: &Exits<'_>,
        found: &mut BlockExits,
        scheduler: &mut Scheduler,
    ) -> Self {
        let (first, start, cells) =
            (chunk.blocks.start, chunk.start, bytemuck::cast_slice_mut(chunk.grades));
        let mut run = Self { frame, first, start, cells, late: Vec::new() };
        for (lane, block) in chunk.blocks.map(|number| frame.layout.block(number)).enumerate() {
            exits.scan(cpu, &block, found);
            run.open_block(cpu, lane, &block, found, scheduler);
        }
        run
    }

    #[inline(always)]
    fn open_block(
        &mut self,
        cpu: impl Bits,
        lane: usize,
        block: &Block,
        exits: &mut BlockExits,
        scheduler: &mut Scheduler,
    ) {
        let (frame, layout, stuck) = (self.frame, &self.frame.layout, self.frame.stuck());
        let (cells, room) =
            (&mut self.cells[block.start - self.start..], layout.board().points() - block.men);
        let mut open = |row: usize, quiet_moves: u8, exit: Grade, packed: u32| {
            let (cell, exit) = cells::open(quiet_moves, exit, stuck);
            cells[row] = cell;
            scheduler.extend([(packed, exit)].into_iter());
        };
        for (row, men) in frame.movers(cpu, block).enumerate() {
            // From here on the count is of the moves that close no mill.
            exits.count[row] = frame.edges.count(frame.flies, men, room - men) - exits.count[row];
            open(row, exits.count[row], exits.best[row], sweep::pack(cpu, lane, block, men, None));
        }
        layout.for_each_barred(
            cpu,
            block,
            #[inline(always)]
            |row, closing, mover| {
                let unbarred =
                    layout.ranks().rank(cpu.extract(mover.men.bits(), block.free.bits()));
                let packed = sweep::pack(cpu, lane, block, mover.men, Some(closing));
                open(row, exits.count[unbarred], exits.best_without(unbarred, mover.bar), packed);
            },
        );
    }
}

impl<C: Bits> Chunk for (C, Run<'_>) {
    type Scratch = ();

    fn advance(&mut self, inbox: Inbox<'_>, _: &mut Self::Scratch, twin: &mut Outbox) -> usize {
        let (cpu, run, level) = (self.0, &mut self.1, &Level::new(inbox.plies));
        // Where most cache lines will be hit, it is quicker to stream them all in first.
        if inbox.len() * 1024 > run.cells.len() {
            run.cells.chunks(64).for_each(|line| prefetch(line.as_ptr()));
        }
        let mut sweep = Sweep { cpu, run, level, twin, solved: 0 };
        cpu.run(
            #[inline(always)]
            || {
                for &position in inbox.due {
                    sweep.take_exit(position);
                }
                for &letter in inbox.letters.iter().copied().flatten() {
                    sweep.take_back(letter);
                }
            },
        );
        sweep.solved
    }
}
