//! The placing phase: backward induction, one table after another.
//!
//! Blocks fix the waiting side. A placing adds the same free point to a row in every block, so 32
//! blocks are interleaved into a *tile*, and each step works on all of them as the lanes of a
//! vector.

mod mills;

use merels_core::Rules;
use merels_core::cpu::Bits;
use merels_tables::Material;
use merels_tables::raw::{Grade, Layout, Table, subsets};
use rayon::prelude::*;

use self::mills::TileMills;
use crate::BuildError;
use crate::grades::Grades;
use crate::tiles::{Lanes, entries, lanes, tiles};
use crate::transpose::{self, BATCH, Gather, LANES};

/// A row of a tile with two grades in each lane: the low byte if no man is taken, the high byte if one is.
type Choices = [u16; LANES];

fn layout(rules: &Rules, material: Material) -> Layout {
    Layout::open(rules, material.waiter, material.mover)
}

/// The bytes of a table in tiles.
pub(crate) fn tiled_len(rules: &Rules, material: Material) -> usize {
    entries(&layout(rules, material))
}

/// Turns a table from its file's order into tiles. Positions with a bar are left out.
pub(crate) fn into_tiles(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    grades: &[Grade],
) -> Result<Grades, BuildError> {
    let (to, from) = (layout(rules, material), Table::layout_of(rules, material));
    let gather = Gather::<_, 1>::new(&to, &from, grades);
    let mut tiled = Grades::new(entries(&to))?;
    tiles::<Lanes>(&to, &mut tiled).for_each(|(blocks, tile)| {
        cpu.run(
            #[inline(always)]
            || {
                gather.for_each_batch(cpu, blocks, |first, rows, sources| {
                    for (lane, sources) in sources.iter().enumerate() {
                        for (row, &source) in tile[first..][..rows.len()].iter_mut().zip(sources) {
                            row[lane] = grades[source as usize].0;
                        }
                    }
                });
            },
        );
    });
    Ok(tiled)
}

/// Turns a table from tiles into its file's order.
pub(crate) fn into_blocks(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    tiled: &[Grade],
) -> Result<Grades, BuildError> {
    let from = layout(rules, material);
    transpose::into_blocks::<LANES>(cpu, &Table::layout_of(rules, material), &from, tiled)
}

/// Pairs each position of the table after a placing with the best capture that could follow a mill.
/// One far access then brings both. `smaller` is the table after a capture, if there is one.
pub(crate) fn pair_with_captures(
    cpu: impl Bits,
    rules: &Rules,
    next: Material,
    (quiet, smaller): (&[Grade], Option<&[Grade]>),
    paired: &mut [Grade],
) {
    let layout = layout(rules, next);
    let free = layout.block(0).free.len();
    let rows: Vec<u32> = subsets(free, next.mover.into()).collect();
    let smaller = smaller.map(|grades| {
        let layout = Layout::open(rules, next.waiter, next.mover - 1);
        (bytemuck::cast_slice::<_, Lanes>(grades), layout)
    });
    let quiet = bytemuck::cast_slice::<_, Lanes>(quiet).par_chunks(layout.open_rows());
    tiles::<Choices>(&layout, paired).zip(quiet).for_each(|((blocks, tile), quiet)| {
        cpu.run(
            #[inline(always)]
            || {
                let mut mills = TileMills::new(cpu, &layout, blocks.clone());
                for ((choices, quiet), &row) in tile.iter_mut().zip(quiet).zip(&rows) {
                    let taken = match &smaller {
                        Some((grades, layout)) => {
                            let tile = &grades[blocks.start / LANES * layout.open_rows()..];
                            best_capture(&mut mills, row, |row| &tile[layout.ranks().rank(row)])
                        }
                        // With no man on the board a mill takes nothing; else it ends the game.
                        None if next.mover == 0 => *quiet,
                        None => [Grade::LOST.0; LANES],
                    };
                    *choices = lanes(|lane| u16::from(quiet[lane]) | u16::from(taken[lane]) << 8);
                }
            },
        );
    });
}

/// The worst grade that taking one of a row's men can leave to their owner.
#[inline(always)]
fn best_capture<'a>(mills: &mut TileMills, row: u32, remnant: impl Fn(u32) -> &'a Lanes) -> Lanes {
    // Over the men outside mills, over all men, and whether all are in mills. Kept in memory, since
    // the compiler would break vectors that it carries round a loop into single bytes.
    let least = &mut [[u8::MAX; LANES]; 3];
    mills.for_each_man(
        row,
        #[inline(always)]
        |man, in_mill| {
            let ([loose, any, all_in_mills], grades) =
                (std::hint::black_box(&mut *least), *remnant(row ^ man));
            *loose = lanes(|lane| loose[lane].min(grades[lane] | in_mill[lane]));
            *any = lanes(|lane| any[lane].min(grades[lane]));
            *all_in_mills = lanes(|lane| all_in_mills[lane].min(in_mill[lane]));
        },
    );
    let [loose, any, all_in_mills] = least;
    lanes(|lane| loose[lane].min(any[lane] | !all_in_mills[lane]))
}

/// The table in which the side to move places a man, from its successors as
/// [`pair_with_captures`] left them.
pub(crate) fn place(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    paired: &[Grade],
    table: &mut [Grade],
) -> Result<(), BuildError> {
    let (before, next) = (layout(rules, material), layout(rules, material.after_move()));
    let after = Layout::open(rules, material.waiter, material.mover + 1);
    let paired: &[u16] = bytemuck::cast_slice(paired);
    let gather = Gather::<_, LANES>::new(&after, &next, paired);
    let too_long = tiles::<Lanes>(&before, table).map(|(blocks, tile)| {
        cpu.run(
            #[inline(always)]
            || {
                let mut mills = TileMills::new(cpu, &after, blocks.clone());
                let mut batch = [[0; LANES]; BATCH];
                // First the worst grade that a placing leaves to the enemy.
                tile.fill([Grade::BEST.0; LANES]);
                gather.for_each_batch(
                    cpu,
                    blocks,
                    #[inline(always)]
                    |_, rows, sources| {
                        for (lane, sources) in sources.iter().enumerate() {
                            for (choices, &source) in batch[..rows.len()].iter_mut().zip(sources) {
                                choices[lane] = paired[source as usize];
                            }
                        }
                        for (&row, choices) in rows.iter().zip(&batch) {
                            take_back(&mut mills, row, choices, &before, tile);
                        }
                    },
                );
                let too_long = Grade::ending_in(Grade::MAX_PLIES as u8).0;
                tile.as_flattened_mut().iter_mut().fold(false, |found, grade| {
                    found | (std::mem::replace(grade, Grade(*grade).before().0) == too_long)
                })
            },
        )
    });
    match too_long.reduce(|| false, |one, other| one | other) {
        true => Err(BuildError::TooLong(material)),
        false => Ok(()),
    }
}

/// Offers a row to each row that is one placing before it.
#[inline(always)]
fn take_back(
    mills: &mut TileMills,
    row: u32,
    choices: &Choices,
    before: &Layout,
    tile: &mut [Lanes],
) {
    let quiet: Lanes = lanes(|lane| choices[lane] as u8);
    let change: Lanes = lanes(|lane| quiet[lane] ^ (choices[lane] >> 8) as u8);
    mills.for_each_man(
        row,
        #[inline(always)]
        |man, in_mill| {
            let worst = &mut tile[before.ranks().rank(row ^ man)];
            *worst = lanes(|lane| worst[lane].min(quiet[lane] ^ change[lane] & in_mill[lane]));
        },
    );
}
