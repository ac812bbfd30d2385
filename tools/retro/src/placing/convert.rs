//! Between a file's order and the placing phase's. White moves in every table that has a file.

use merels_core::cpu::Bits;
use merels_core::{Points, Rules};
use merels_tables::Material;
use merels_tables::raw::{Grade, Layout, Table, subsets};
use rayon::prelude::*;

use super::order::{Group, Order};
use super::ring::{LANES, RING};

/// Where one of the ring's states is in the file, but for Black's men on the rest.
struct Source {
    start: u32,
    free: u32,
    /// Black's men on the ring, under the symmetry that leads to the block.
    black: u32,
    symmetry: u32,
}

/// Turns a table from its file's order into runs. Positions with a bar are left out.
pub(crate) fn into_runs(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    (blocks, runs): (&[Grade], &mut [Grade]),
) {
    let (order, layout) = (Order::new(rules, material), Table::layout_of(rules, material));
    order.groups(runs).for_each(|group| {
        cpu.run(
            #[inline(always)]
            || gather_group(cpu, &order, &layout, blocks, group),
        );
    });
}

#[inline(always)]
fn gather_group(
    cpu: impl Bits,
    order: &Order,
    layout: &Layout,
    blocks: &[Grade],
    group: Group<'_>,
) {
    let (split, symmetries, ranks) = (order.split, layout.board().symmetries(), layout.ranks());
    let mut sources = Vec::new();
    for (number, vectors) in group.sections {
        let (sections, mut used) = (&order.sections[number], [false; 16]);
        sources.clear();
        for &[white, black] in &sections.states.0 {
            let orbit = layout.classes().orbit(group.white | split.men(white));
            let (block, symmetry) = (layout.block(orbit.class), orbit.symmetry as u32);
            let black = symmetries[orbit.symmetry].points(split.men(black)).bits();
            sources.push(Source {
                start: block.start as u32,
                free: block.free.bits(),
                black,
                symmetry,
            });
            used[orbit.symmetry] = true;
        }
        let used: Vec<usize> = (0..used.len()).filter(|&symmetry| used[symmetry]).collect();
        let (runs, mut images) = (vectors.as_flattened_mut().chunks_mut(sources.len()), [0; 16]);
        for (run, black) in runs.zip(sections.blacks(cpu, group.white)) {
            for &symmetry in &used {
                images[symmetry] = symmetries[symmetry].points(black).bits();
            }
            for (grade, source) in run.iter_mut().zip(&sources) {
                let black = images[source.symmetry as usize % 16] | source.black;
                *grade =
                    blocks[source.start as usize + ranks.rank(cpu.extract(black, source.free))].0;
            }
        }
    }
}

/// Turns a placing-phase table from runs into its file's order.
pub(crate) fn into_blocks(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    (runs, blocks): (&[Grade], &mut [Grade]),
) {
    let (order, layout) = (Order::new(rules, material), Table::layout_of(rules, material));
    let rows: Vec<u32> = subsets(layout.block(0).free.len(), material.waiter.into()).collect();
    let blocks = blocks.par_chunks_mut(rows.len()).zip(layout.classes().leaders());
    blocks.for_each(|(block, &white)| {
        cpu.run(
            #[inline(always)]
            || {
                let free = (layout.board().points() - white).bits();
                let blacks = rows.iter().map(|&row| Points::from_bits(cpu.deposit(row, free)));
                gather_block(cpu, &order, runs, white, block.iter_mut().zip(blacks));
            },
        );
    });
}

#[inline(always)]
fn gather_block<'a>(
    cpu: impl Bits,
    order: &Order,
    runs: &[Grade],
    white: Points,
    rows: impl Iterator<Item = (&'a mut Grade, Points)>,
) {
    let split = order.split;
    let (class, turn) = split.class(white & split.rest);
    let white = turn.symmetry.points(white);
    let white_on_ring = split.on_ring(white);
    let by_black: [_; RING + 1] =
        std::array::from_fn(|black| order.with([white_on_ring.count_ones() as usize, black]));
    for (grade, black) in rows {
        let black = turn.symmetry.points(black);
        let state = [white_on_ring, split.on_ring(black)];
        let sections = by_black[state[1].count_ones() as usize].expect("a position has a section");
        let run = sections.run(cpu, class, [white & split.rest, black & split.rest]);
        *grade = runs[run * LANES + split.lane(state)];
    }
}
