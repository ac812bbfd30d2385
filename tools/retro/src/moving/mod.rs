//! The moving phase: retrograde analysis of a table and its twin, level by level in plies.
//!
//! While a table is solved its blocks fix the waiting side. A solved position is sent to the
//! twin's block that fixes its mover. All of its predecessors are in that block, so that is the
//! only far access. [`bitmaps`] finds them for 256 blocks at once; [`counters`] goes one by one, and
//! knows of bars.

mod bitmaps;
mod captures;
mod counters;
mod edges;
mod levels;
mod list;
mod mill_rows;
mod schedule;

use std::sync::Arc;

use merels_core::cpu::Bits;
use merels_core::{Points, Rules};
use merels_tables::Material;
use merels_tables::raw::{Block, Grade, Layout, subsets};

use self::edges::Edges;
use crate::BuildError;
use crate::grades::Grades;
use crate::watch::Watch;

/// Solves a table and its twin, or a table that is its own. `smaller` holds, for each, the table
/// after a capture. All are in their files' order. `watch` hears the share solved so far.
pub(crate) fn solve(
    cpu: impl Bits,
    frames: &[Frame],
    smaller: Vec<Option<Arc<Grades>>>,
    watch: Watch<'_>,
) -> Result<Vec<Grades>, BuildError> {
    // Counters take about three times the work, but a thread can own a single block of them.
    let few_tiles = |frame: &Frame| 4 * bitmaps::tiles(frame) < rayon::current_num_threads();
    match frames[0].layout.has_bars() || frames.iter().any(few_tiles) {
        false => bitmaps::solve(cpu, frames, smaller, watch),
        true => counters::solve(cpu, frames, smaller, watch),
    }
}

/// The grade of each position's best forward move, given the twin's grades and those after a
/// capture. All are in their files' order.
///
/// From the stored losses it finds a table's wins; from all values it checks them.
pub(crate) fn look_ahead(
    cpu: impl Bits,
    frame: &Frame,
    twin: &[Grade],
    smaller: Option<&[Grade]>,
    watch: Watch<'_>,
) -> Result<Grades, BuildError> {
    match frame.layout.has_bars() {
        false => bitmaps::look_ahead(cpu, frame, twin, smaller, watch),
        true => counters::look_ahead(cpu, frame, twin, smaller),
    }
}

/// One table as the builder sees it, with blocks that fix the waiting side.
pub(crate) struct Frame {
    rules: Rules,
    material: Material,
    layout: Layout,
    /// The same with the sides changed: the order of this table's file, and of its twin's entries.
    turned: Layout,
    edges: Edges,
    /// Whether the side to move flies.
    flies: bool,
    /// The rows without a bar, as sets of free points. A block with fewer has the first of them.
    open_rows: Vec<u32>,
    /// Likewise for the rows of one bar.
    loose_rows: Vec<u32>,
}

/// The sets of the other side's men that a closing leaves free to stand anywhere.
fn loose_rows(layout: &Layout) -> Vec<u32> {
    let closing = &layout.closings()[0];
    let room = layout.block(0).free.len() - closing.points().len();
    subsets(room, layout.other_men() - closing.men().len()).collect()
}

impl Frame {
    pub(crate) fn new(rules: &Rules, material: Material) -> Self {
        let layout = Layout::moving(rules, material.waiter, material.mover);
        Self {
            rules: *rules,
            material,
            turned: Layout::moving(rules, material.mover, material.waiter),
            edges: Edges::new(rules.board()),
            flies: rules.flying() && material.mover == 3,
            open_rows: subsets(layout.block(0).free.len(), material.mover.into()).collect(),
            loose_rows: loose_rows(&layout),
            layout,
        }
    }

    /// The mover's men in each of a block's rows without a bar.
    #[inline(always)]
    fn movers(&self, cpu: impl Bits, block: &Block) -> impl ExactSizeIterator<Item = Points> {
        let free = block.free.bits();
        let rows = self.open_rows[..block.open_rows].iter();
        rows.map(
            #[inline(always)]
            move |&row| Points::from_bits(cpu.deposit(row, free)),
        )
    }

    /// The grade of a position with no legal move.
    fn stuck(&self) -> Grade {
        let men = usize::from(self.material.mover + self.material.waiter);
        let full = men == self.rules.board().points().len();
        if full && self.rules.full_board_draws() { Grade::DRAW } else { Grade::LOST }
    }

    /// Each two points between which the side to move can go.
    fn ways(&self) -> Vec<Points> {
        let board = self.layout.board();
        let from = |from| {
            let targets = if self.flies { board.points() } else { board.neighbours(from) };
            targets.filter(move |&to| to > from).map(move |to| Points::from(from) | to)
        };
        board.points().flat_map(from).collect()
    }
}
