//! Between a file's order and runs. A file's blocks fix the side to move, as a turned order does.

use std::collections::BTreeMap;

use merels_core::Points;
use merels_core::cpu::{Bits, Vector};
use merels_tables::Material;
use merels_tables::raw::{Grade, Layout, Table, subsets};

use super::Passes;
use super::order::{Group, Order, Section};
use super::ring::{LANES, RING};
use super::view::Back;

/// The runs that are written to all of a group's blocks while they are in the nearest cache.
const BATCH: usize = 32;

/// Where one of the ring's states is in the file, but for the waiting side's men on the rest.
struct Source {
    start: u32,
    free: u32,
    /// That side's men on the ring, under the symmetry that leads to the block.
    waiter: u32,
    symmetry: u32,
}

/// A block's men, and its entries.
type Block<'a> = (Points, &'a mut [Grade]);

impl<C: Bits> Passes<'_, C> {
    /// Puts a table from its file's order into turned runs. Positions with a bar are left out.
    pub(crate) fn blocks_to_turned(
        &self,
        material: Material,
        blocks: &[Grade],
        turned: &mut [Grade],
    ) {
        let (cpu, order) = (self.cpu, Order::turned(self.rules, material));
        let layout = Table::layout_of(self.rules, material);
        self.each(8 * order.len(), order.cut(turned), |_, (group, vectors)| {
            cpu.run(
                #[inline(always)]
                || gather_group(cpu, (&order, group), &layout, blocks, vectors),
            );
        });
    }

    /// Puts a table from turned runs into runs.
    pub(crate) fn turned_to_runs(&self, material: Material, turned: &[Grade], runs: &mut [Grade]) {
        let orders = [&Order::turned(self.rules, material), &Order::new(self.rules, material)];
        self.each(runs.len(), orders[1].cut(runs), |scratch, (group, vectors)| {
            self.cpu.run(
                #[inline(always)]
                || {
                    vectors.copy_from_slice(scratch.view.load(
                        self.cpu,
                        orders,
                        turned,
                        group,
                        Back::Unchanged,
                    ))
                },
            );
        });
    }

    /// Puts a table from runs into its file's order.
    pub(crate) fn runs_to_blocks(&self, material: Material, runs: &[Grade], blocks: &mut [Grade]) {
        let orders = [&Order::new(self.rules, material), &Order::turned(self.rules, material)];
        let (cpu, layout) = (self.cpu, Table::layout_of(self.rules, material));
        let mut groups = BTreeMap::<_, Vec<Block<'_>>>::new();
        let leaders = layout.classes().leaders().iter().copied();
        for block in leaders.zip(blocks.chunks_mut(layout.open_rows())) {
            groups.entry(block.0 & orders[1].split.rest).or_default().push(block);
        }
        self.each(2 * runs.len(), Vec::from_iter(groups), |scratch, (men, mut blocks)| {
            let (group, _) = orders[1].group(men);
            let view = cpu.run(
                #[inline(always)]
                || scratch.view.load(cpu, orders, runs, group, Back::Unchanged),
            );
            for section in orders[1].sections(group) {
                cpu.run(
                    #[inline(always)]
                    || scatter_section(cpu, (orders[1], section), &layout, view, &mut blocks),
                );
            }
        });
    }
}

#[inline(always)]
fn gather_group(
    cpu: impl Bits,
    (order, group): (&Order, Group),
    layout: &Layout,
    blocks: &[Grade],
    vectors: &mut [Vector],
) {
    let (split, symmetries, ranks) = (order.split, layout.board().symmetries(), layout.ranks());
    let mut sources = Vec::new();
    for section in order.sections(group) {
        let mut used = [false; 16];
        sources.clear();
        for &[mover, waiter] in &section.states.all {
            let orbit = layout.classes().orbit(group.fixed | split.men(mover));
            let (block, symmetry) = (layout.block(orbit.class), orbit.symmetry as u32);
            let waiter = symmetries[orbit.symmetry].points(split.men(waiter)).bits();
            let (start, free) = (block.start as u32, block.free.bits());
            sources.push(Source { start, free, waiter, symmetry });
            used[orbit.symmetry] = true;
        }
        let used: Vec<usize> = (0..used.len()).filter(|&symmetry| used[symmetry]).collect();
        let runs = vectors[section.span()].as_flattened_mut().chunks_mut(sources.len());
        let mut images = [0; 16];
        for (run, waiter) in runs.zip(section.men(cpu, group.free)) {
            for &symmetry in &used {
                images[symmetry] = symmetries[symmetry].points(waiter).bits();
            }
            for (grade, source) in run.iter_mut().zip(&sources) {
                let waiter = images[source.symmetry as usize % 16] | source.waiter;
                *grade =
                    blocks[source.start as usize + ranks.rank(cpu.extract(waiter, source.free))].0;
            }
        }
    }
}

/// Writes a section to the blocks that have the same men on the rest.
///
/// The ring's bits are all on one side of the rest's, so a row is a sum of one part for each.
#[inline(always)]
fn scatter_section(
    cpu: impl Bits,
    (order, section): (&Order, &Section),
    layout: &Layout,
    view: &[Vector],
    blocks: &mut [Block<'_>],
) {
    let (split, [fixed, other]) = (order.split, section.on_ring);
    let (group, turn) = order.group(blocks[0].0 & split.rest);
    let row = |fixed: Points, men: Points| {
        layout.ranks().rank(cpu.extract(men.bits(), (split.board.points() - fixed).bits()))
    };
    let sets: Vec<u32> = subsets(RING - fixed, other).collect();
    let on_ring = |fixed: Points, set: u32| {
        Points::from_bits(cpu.deposit(set, (split.men(u8::MAX) - fixed).bits()))
    };
    let (first, mut runs, mut lanes) = (blocks[0].0, Vec::new(), Vec::new());
    for men in section.men(cpu, split.rest - first) {
        let run = section.run(cpu, group.free, turn.symmetry.points(men));
        runs.push((run * LANES, row(first, men | on_ring(first, sets[0]))));
    }
    let rest = section.men(cpu, split.rest - first).next().expect("a section has a run");
    let rows: Vec<usize> =
        sets.iter().map(|&set| row(first, rest | on_ring(first, set)) - runs[0].1).collect();
    for &(fixed, _) in &*blocks {
        for &set in &sets {
            let state =
                [fixed, on_ring(fixed, set)].map(|it| split.on_ring(turn.symmetry.points(it)));
            lanes.push(split.lane(state));
        }
    }
    let view = view.as_flattened();
    for runs in runs.chunks(BATCH) {
        for ((_, block), lanes) in blocks.iter_mut().zip(lanes.chunks(sets.len())) {
            for (&lane, &offset) in lanes.iter().zip(&rows) {
                let (view, block) = (&view[lane..], &mut block[offset..]);
                for &(run, row) in runs {
                    block[row] = Grade(view[run]);
                }
            }
        }
    }
}
