//! Solving tables without bars, as bitmaps over 256 blocks at once.
//!
//! A row is the same set of free points in every block, so the blocks of a *tile* are the lanes of a
//! vector, and a move is an AND and an OR between two rows. There are no counters: a position is won
//! when a move reaches a loss, and lost when no move escapes the wins.

mod distances;
mod send;
mod slabs;
mod spread;
mod tile;
mod walk;
mod word;

use merels_core::cpu::Bits;
use merels_tables::raw::Grade;
use rayon::prelude::*;

use self::tile::Tile;
use self::word::LANES;
use super::captures::Captures;
use super::mill_rows::MillRows;
use super::schedule::{Schedule, Scheduler};
use super::{Frame, levels};
use crate::BuildError;
use crate::watch::Watch;

/// Indexes the two words that a row has as a successor: after a quiet move, and after closing a mill.
const QUIET: usize = 0;
const CLOSING: usize = 1;

/// A position in a tile, and a message to it: its row above its lane.
#[inline(always)]
fn spot(row: usize, lane: usize) -> u32 {
    (row * LANES + lane) as u32
}

#[inline(always)]
fn row_and_lane(spot: u32) -> (usize, usize) {
    (spot as usize / LANES, spot as usize % LANES)
}

/// Works out the `grades` of a table and its twin, or of a table that is its own. `smaller` holds, for
/// each, the table after a capture.
pub(super) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<&[Grade]>>,
    grades: &mut [&mut [Grade]],
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    // Messages reach a table in the order of the twin's file, so each table has its twin's grades.
    let grades = grades.par_iter_mut().rev();
    let tables = frames.par_iter().zip(smaller).zip(grades).map(|((frame, smaller), grades)| {
        let captures = Captures::new(frame, smaller);
        let parts = grades.par_chunks_mut(LANES * frame.layout.open_rows()).with_max_len(1);
        let tile = |(number, grades)| {
            let first = number * LANES;
            watch.go_on()?;
            Ok(Tile::new(cpu, frame, first, schedule(cpu, frame, &captures, first), grades))
        };
        parts.enumerate().map(tile).collect()
    });
    let mut tables: Vec<Vec<_>> = tables.collect::<Result<_, BuildError>>()?;
    levels::run(frames, &mut tables, watch)?;
    tables.into_par_iter().flatten().for_each_init(Vec::new, |copy, tile| tile.finish(copy));
    Ok(())
}

/// Files the captures of the tile that begins at block `first`, each under the level of its best.
fn schedule(cpu: impl Bits, frame: &Frame, captures: &Captures<'_>, first: usize) -> Schedule {
    let (mut rows, mut scheduler) = (MillRows::new(frame), Scheduler::default());
    for (lane, number) in (first..frame.layout.blocks()).take(LANES).enumerate() {
        let block = frame.layout.block(number);
        cpu.run(
            #[inline(always)]
            || {
                let replies = rows.replies(cpu, captures, &block);
                let exit = |(row, reply)| (spot(row, lane), frame.scale.before_reset(reply));
                scheduler.extend(replies.map(exit));
            },
        );
    }
    scheduler.finish()
}
