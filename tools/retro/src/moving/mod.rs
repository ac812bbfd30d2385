//! The moving phase in its files' order: retrograde analysis of a table and its twin, level by level.
//!
//! While a table is solved its blocks fix the waiting side. A solved position is sent to the
//! twin's block that fixes its mover. All of its predecessors are in that block, so that is the
//! only far access. [`bitmaps`] finds them for 256 blocks at once; [`counters`] goes one by one, and
//! knows of bars.

mod bitmaps;
mod captures;
mod counters;
mod levels;
mod list;
mod mill_rows;
mod schedule;

use std::path::Path;

use merels_core::cpu::Bits;
use merels_core::{Points, Rules};
use merels_tables::raw::{Block, Grade, Layout, Scale, Table, subsets};
use merels_tables::{Material, graph};
use rayon::prelude::*;

use crate::edges::Edges;
use crate::kept::Kept;
use crate::step::Barred;
use crate::watch::Watch;
use crate::{BuildError, packing};

/// Solves a table without bars, and its twin. The inputs are the tables after a capture.
pub(crate) fn solve(
    cpu: impl Bits,
    (rules, material): (&Rules, Material),
    inputs: &[Kept<'_>],
    outputs: &mut [&mut [Grade]],
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    let (frames, smaller) = twins(rules, material, inputs);
    bitmaps::solve(cpu, &frames, smaller, outputs, watch)
}

/// Does a step on tables with bars.
pub(crate) fn with_bars(
    cpu: impl Bits,
    work: Barred,
    (folder, rules, material): (&Path, &Rules, Material),
    inputs: &[Kept<'_>],
    outputs: &mut [&mut [Grade]],
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    let (frame, input) = (|| Frame::new(rules, material), |nth: usize| inputs[nth].loaded());
    match work {
        Barred::Solve => {
            let (frames, smaller) = twins(rules, material, inputs);
            counters::solve(cpu, &frames, smaller, outputs, watch)
        }
        Barred::Exits => {
            counters::best_exits(cpu, &frame(), inputs.first().map(|it| it.loaded()), outputs[0])
        }
        Barred::LookAhead => counters::look_ahead(cpu, &frame(), input(0), input(1), outputs[0]),
        Barred::Read => {
            let unpack = |material| packing::unpack(&Table::open(folder, rules, material)?);
            counters::look_ahead(cpu, &frame(), &unpack(material.twin())?, input(0), outputs[0])?;
            packing::merge(&unpack(material)?, outputs[0]);
            Ok(())
        }
    }
}

/// A table and its twin, or a table that is its own. Each takes an input if a capture leads to a table.
fn twins<'a>(
    rules: &Rules,
    material: Material,
    inputs: &[Kept<'a>],
) -> (Vec<Frame>, Vec<Option<&'a [Grade]>>) {
    let (twins, mut inputs) = (graph::twins(material), inputs.iter().map(|it| it.loaded()));
    let smaller = twins.iter().map(|it| it.after_capture().and_then(|_| inputs.next()));
    (twins.par_iter().map(|&it| Frame::new(rules, it)).collect(), smaller.collect())
}

/// One table as the builder sees it, with blocks that fix the waiting side.
struct Frame {
    rules: Rules,
    scale: Scale,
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
    fn new(rules: &Rules, material: Material) -> Self {
        let layout = Layout::moving(rules, material.waiter, material.mover);
        Self {
            rules: *rules,
            scale: Scale::of(rules),
            material,
            turned: Layout::moving(rules, material.mover, material.waiter),
            edges: Edges::new(rules.board()),
            flies: graph::flies(rules, material),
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

    fn stuck(&self) -> Grade {
        graph::stuck(&self.rules, self.material)
    }

    /// How many levels ago the messages of this one were sent. Under a move limit each ply has a level
    /// of wins and then one of losses, so the news of a win waits for the next ply's losses.
    fn delay(&self, level: u8) -> u8 {
        if self.scale != Scale::Plain && level.is_multiple_of(2) { 3 } else { 1 }
    }

    /// What is unsolved after this level is a draw.
    fn last_level(&self) -> u8 {
        match self.scale {
            Scale::Plain => u8::MAX,
            Scale::Limited(plies) => 2 * plies,
        }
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
