//! The loop over levels, and the threads that share it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use merels_core::cpu::{Bits, prefetch};
use merels_tables::raw::Grade;
use rayon::prelude::*;

use super::cells::{self, Level, Schedule, Scheduler};
use super::exits::{BlockExits, Exits};
use super::mail::{Outbox, chunk_size};
use super::plain::{self, Batch, Lane};
use super::{Frame, barred};
use crate::grades::Grades;
use crate::{BuildError, chunks};

/// A chunk while its table is solved.
pub(super) struct Work<'a> {
    pub(super) frame: &'a Frame,
    /// Its first block.
    pub(super) first: usize,
    pub(super) lanes: Vec<Lane>,
    pub(super) cells: &'a mut [u8],
    /// The cells solved too late to hold their level.
    pub(super) late: Vec<(usize, Grade)>,
}

struct Task<'a> {
    work: Work<'a>,
    schedule: Schedule,
    table: usize,
    chunk: usize,
}

/// Solves a table and its twin, or a table that is its own. `smaller` holds, for each, the table
/// after a capture. The grades come in each frame's own order.
///
/// `report` hears the share of the positions solved so far.
pub(crate) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<std::sync::Arc<Grades>>>,
    report: &(dyn Fn(f64) + Sync),
) -> Result<Vec<Grades>, BuildError> {
    let tables = frames.iter().map(|frame| Grades::new(frame.layout.entries()));
    let mut tables = tables.collect::<Result<Vec<_>, _>>()?;
    let mut tasks = Vec::new();
    for (table, ((frame, grades), smaller)) in
        frames.iter().zip(&mut tables).zip(smaller).enumerate()
    {
        let exits = Exits::new(frame, smaller.as_ref().map(|grades| &grades[..]));
        tasks.extend(open(cpu, table, frame, grades, &exits));
    }
    run_levels(cpu, frames, &tasks, report)?;
    tasks.into_par_iter().for_each(|task| {
        let Work { cells, late, .. } = task.into_inner().expect("no thread panicked").work;
        cpu.run(|| cells.iter_mut().for_each(|cell| *cell = cells::close(*cell).0));
        late.into_iter().for_each(|(cell, grade)| cells[cell] = grade.0);
    });
    Ok(tables)
}

/// Counts every position's moves, and schedules its exits.
fn open<'a>(
    cpu: impl Bits,
    table: usize,
    frame: &'a Frame,
    grades: &'a mut [Grade],
    exits: &Exits<'_>,
) -> Vec<Mutex<Task<'a>>> {
    let chunks = chunks::split(&frame.layout, grades, chunk_size(&frame.layout));
    let open_chunk = |(found, scheduler): &mut (BlockExits, Scheduler),
                      (chunk, part): (usize, chunks::Chunk<'a>)| {
        let mut work = Work {
            frame,
            first: part.blocks.start,
            lanes: part.blocks.map(|block| Lane::new(frame, block, part.start)).collect(),
            cells: bytemuck::cast_slice_mut(part.grades),
            late: Vec::new(),
        };
        scheduler.begin(work.cells.len());
        cpu.run(
            #[inline(always)]
            || {
                for lane in 0..work.lanes.len() {
                    exits.scan(cpu, &frame.layout.block(work.first + lane), found);
                    match frame.layout.has_bars() {
                        false => plain::open(cpu, &mut work, lane, found, scheduler),
                        true => barred::open(cpu, &mut work, lane, found, scheduler),
                    }
                }
            },
        );
        Mutex::new(Task { work, schedule: scheduler.finish(), table, chunk })
    };
    chunks.into_par_iter().enumerate().map_init(Default::default, open_chunk).collect()
}

fn run_levels(
    cpu: impl Bits,
    frames: &[Frame],
    tasks: &[Mutex<Task<'_>>],
    report: &(dyn Fn(f64) + Sync),
) -> Result<(), BuildError> {
    // By thread, then by the table that the letters go to.
    let mail = || -> Vec<Vec<Outbox>> {
        let outboxes = |_| frames.iter().map(|frame| Outbox::new(&frame.layout)).collect();
        (0..rayon::current_num_threads()).into_par_iter().map(outboxes).collect()
    };
    let (mut arriving, mut leaving) = (mail(), mail());
    let scheduled = tasks.iter().map(|task| lock(task).schedule.levels()).max().unwrap_or(0);
    let entries: usize = frames.iter().map(|frame| frame.layout.entries()).sum();
    let mut total = 0;
    for plies in 0.. {
        let (level, next_task) = (Level::new(plies), AtomicUsize::new(0));
        let work_through = |outboxes: &mut Vec<Outbox>| {
            outboxes.iter_mut().for_each(Outbox::clear);
            let (mut batch, mut solved) = (Batch::new(), 0);
            while let Some(task) = tasks.get(next_task.fetch_add(1, Ordering::Relaxed)) {
                let task = &mut *lock(task);
                let twin = &mut outboxes[frames.len() - 1 - task.table];
                solved += advance(cpu, task, &level, &arriving, &mut batch, twin);
            }
            solved
        };
        let solved: usize = leaving.par_iter_mut().with_max_len(1).map(work_through).sum();
        if solved > 0 && usize::from(plies) > Grade::MAX_PLIES {
            return Err(BuildError::TooLong(frames[0].material));
        }
        if solved == 0 && usize::from(plies) + 1 >= scheduled {
            break;
        }
        total += solved;
        report(total as f64 / entries as f64);
        std::mem::swap(&mut arriving, &mut leaving);
    }
    Ok(())
}

/// Only one thread at a time takes a task, so this never waits.
fn lock<'a, 'b>(task: &'a Mutex<Task<'b>>) -> std::sync::MutexGuard<'a, Task<'b>> {
    task.lock().expect("no thread panicked")
}

/// Does one level in one chunk, and gives the number of positions solved.
fn advance(
    cpu: impl Bits,
    task: &mut Task<'_>,
    level: &Level,
    arriving: &[Vec<Outbox>],
    batch: &mut Batch,
    twin: &mut Outbox,
) -> usize {
    let Task { work, schedule, table, chunk } = task;
    let mail = || arriving.iter().map(|outboxes| outboxes[*table].letters(*chunk));
    let (due, letters) = (schedule.due(level), mail().map(<[u32]>::len).sum::<usize>());
    if due.len() + letters == 0 {
        return 0;
    }
    // Where most cache lines will be hit, it is quicker to stream them all in first.
    if (due.len() + 6 * letters) * 128 > work.cells.len() {
        work.cells.chunks(64).for_each(|line| prefetch(line.as_ptr()));
    }
    let solved = cpu.run(
        #[inline(always)]
        || match work.frame.layout.has_bars() {
            false => plain::advance(cpu, work, level, (due, mail()), batch, twin),
            true => barred::advance(cpu, work, level, (due, mail()), twin),
        },
    );
    schedule.pass(level);
    solved
}
