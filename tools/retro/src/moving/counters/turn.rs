//! The best exit or quiet move of each position, in the order of the table's file.
//!
//! There the blocks of a class are a mover with no bar and with each of its bars, and each bar is one
//! of its exits. A barred block's rows are those of the first block that leave its target empty.

use merels_core::cpu::{Bits, prefetch};
use merels_core::{Army, Points, Slide};
use merels_tables::raw::{Block, Grade, Layout, subsets};
use rayon::prelude::*;

use super::classes::{Class, split};
use super::sides::{Segment, Side, bar_after};
use crate::moving::Frame;
use crate::moving::captures::reset;
use crate::moving::list::List;

/// The grades of some moves, in the frame's order.
#[derive(Clone, Copy)]
pub(super) enum Moves<'a> {
    /// The [`super::exits::replies`] to the exits.
    Exits(&'a [Grade]),
    /// The best quiet move of each row with no bar.
    Quiet(&'a [Grade]),
}

/// Finds the grade of each position's best one of some moves, or [`Grade::NONE`].
pub(super) fn best(cpu: impl Bits, frame: &Frame, moves: Moves<'_>, best: &mut [Grade]) {
    let turn = Turn::new(frame, moves);
    let classes = split(&frame.turned, best).into_par_iter();
    classes.for_each_init(Scratch::default, |scratch, class| turn.fill(cpu, class, scratch));
}

/// Where a row's waiting side has its block in the frame's order.
#[derive(Clone, Copy, Default)]
struct Waiter {
    /// The block with its bar, and the one without.
    blocks: [u32; 2],
    symmetry: u8,
}

#[derive(Default)]
struct Scratch {
    /// For each row of a class's first block: the waiter's men, and with them its bar's target.
    points: Vec<[Points; 2]>,
    waiters: Vec<Waiter>,
    /// The grades of its two best moves.
    best: Vec<[Grade; 2]>,
    rows: List<u32>,
    sources: List<u32>,
    exits: List<Grade>,
}

struct Turn<'a> {
    from: &'a Layout,
    to: &'a Layout,
    moves: Moves<'a>,
    open_rows: Vec<u32>,
    loose_rows: Vec<u32>,
    /// For each of the waiter's closings, its number under each symmetry.
    images: Vec<[u8; 16]>,
    /// For each class of waiters: the closings that it has a block for, and the first such block.
    bars: Vec<(u128, u32)>,
    /// For each block of `from`, its first entry and its free points.
    starts: Vec<[u32; 2]>,
}

impl<'a> Turn<'a> {
    fn new(frame: &'a Frame, moves: Moves<'a>) -> Self {
        let (from, to) = (&frame.layout, &frame.turned);
        let (closings, symmetries) = (to.closings(), to.board().symmetries());
        let images = closings.each(u128::MAX).map(|(_, closing)| {
            std::array::from_fn(|number| {
                let image = closing.mapped(&symmetries[number % symmetries.len()]);
                closings.each(u128::MAX).take_while(|&(_, it)| *it != image).count() as u8
            })
        });
        let bars = (0..from.classes().leaders().len()).into_par_iter().map(|class| {
            let number = |block: &Block| closings.find(block.men, block.bar?);
            let set = from
                .barred_blocks(class)
                .filter_map(|(_, block)| number(block))
                .fold(0, |set, (it, _)| set | 1 << it);
            (set, from.barred_blocks(class).next().map_or(0, |(first, _)| first as u32))
        });
        let starts = (0..from.blocks()).into_par_iter().map(|number| {
            let block = from.block(number);
            [u32::try_from(block.start).expect("no table is so large"), block.free.bits()]
        });
        Self {
            from,
            to,
            moves,
            open_rows: subsets(to.block(0).free.len(), to.other_men()).collect(),
            loose_rows: crate::moving::loose_rows(to),
            images: images.collect(),
            bars: bars.collect(),
            starts: starts.collect(),
        }
    }

    fn fill(&self, cpu: impl Bits, mut class: Class<'_>, scratch: &mut Scratch) {
        class.iter_mut().for_each(|(_, grades)| grades.fill(Grade::NONE));
        let ((first, grades), barred) = class.split_first_mut().expect("it has its leader's");
        let exits: Vec<Slide> = self.from.closings().slides(self.to.board(), first.men).collect();
        if !exits.is_empty() || matches!(self.moves, Moves::Quiet(_)) {
            cpu.run(
                #[inline(always)]
                || self.locate(cpu, first, scratch),
            );
            reset(&mut scratch.best, first.rows(), [Grade::NONE; 2]);
            match self.moves {
                Moves::Quiet(quiet) => cpu.run(
                    #[inline(always)]
                    || self.take_quiet(cpu, first, quiet, scratch),
                ),
                Moves::Exits(replies) => {
                    for (&exit, (_, grades)) in exits.iter().zip(&mut *barred) {
                        cpu.run(
                            #[inline(always)]
                            || self.take_exit(cpu, (first.men, exit), replies, scratch),
                        );
                        grades.copy_from_slice(&scratch.exits);
                    }
                }
            }
            for (block, grades) in barred {
                cpu.run(
                    #[inline(always)]
                    || bar_exit(block, grades, scratch),
                );
            }
            grades.iter_mut().zip(&scratch.best).for_each(|(grade, [best, _])| *grade = *best);
        }
        class.iter_mut().for_each(|(block, grades)| self.blank(cpu, block, grades));
    }

    /// Finds the waiter of each row.
    #[inline(always)]
    fn locate(&self, cpu: impl Bits, block: &Block, Scratch { points, waiters, .. }: &mut Scratch) {
        let classes = self.from.classes();
        points.resize(block.rows(), Default::default());
        waiters.resize(block.rows(), Waiter::default());
        for ((&set, points), waiter) in self.open_rows.iter().zip(&mut *points).zip(&mut *waiters) {
            let men = Points::from_bits(cpu.deposit(set, block.free.bits()));
            let orbit = classes.orbit(men);
            (*points, *waiter) = (
                [men; 2],
                Waiter { blocks: [orbit.class as u32; 2], symmetry: orbit.symmetry as u8 },
            );
        }
        for segment in Segment::all(self.to, block, &self.loose_rows) {
            // Closings that are the same move follow each other, and only the first has a block.
            let up_to = self.images[segment.number].map(|image| u128::MAX >> (127 - image));
            for (row, men) in segment.rows(cpu) {
                let orbit = classes.orbit(men);
                let (bars, first) = self.bars[orbit.class];
                let barred = first + (bars & up_to[orbit.symmetry]).count_ones() - 1;
                points[row] = [men, men | segment.closing.to];
                waiters[row] =
                    Waiter { blocks: [barred, orbit.class as u32], symmetry: orbit.symmetry as u8 };
            }
        }
    }

    #[inline(always)]
    fn open_index(&self, cpu: impl Bits, block: u32, mover: Side) -> usize {
        let [start, free] = self.starts[block as usize];
        start as usize + self.from.ranks().rank(cpu.extract(mover.men().bits(), free))
    }

    /// Gives each row the grade of its best quiet move.
    #[inline(always)]
    fn take_quiet(&self, cpu: impl Bits, block: &Block, quiet: &[Grade], scratch: &mut Scratch) {
        let Scratch { waiters, best, sources, .. } = scratch;
        let movers = Side::images(self.to.board(), self.from.closings(), block.army());
        sources.clear();
        sources.extend(
            waiters.iter(),
            #[inline(always)]
            |waiter| {
                let mover = movers[usize::from(waiter.symmetry % 16)];
                (self.open_index(cpu, waiter.blocks[0], mover) as u32, true)
            },
        );
        for (best, &source) in best.iter_mut().zip(&**sources) {
            *best = [quiet[source as usize]; 2];
        }
    }

    /// Offers a move to the rows that allow it, and lists its grades for the block that bars it.
    #[inline(always)]
    fn take_exit(
        &self,
        cpu: impl Bits,
        (before, Slide { from, to }): (Points, Slide),
        replies: &[Grade],
        scratch: &mut Scratch,
    ) {
        let Scratch { points, waiters, best, rows, sources, exits } = scratch;
        let (board, men) = (self.to.board(), (before - from) | to);
        let bar = bar_after(board, before, men);
        let movers = Side::images(board, self.from.closings(), Army { men, hand: 0, bar });
        rows.clear();
        rows.extend(points.iter().enumerate(), |(row, [men, _])| (row as u32, !men.contains(to)));
        sources.clear();
        sources.extend(
            rows.iter(),
            #[inline(always)]
            |&row| {
                // A man that takes the target of the waiter's bar lifts the bar.
                let (waiter, lifts) = (waiters[row as usize], points[row as usize][1].contains(to));
                let (source, mover) =
                    (waiter.blocks[usize::from(lifts)], movers[usize::from(waiter.symmetry % 16)]);
                let index = match bar {
                    None => self.open_index(cpu, source, mover),
                    Some(_) => {
                        let source = self.from.block(source as usize);
                        source.start
                            + self.from.barred_row(cpu, &source, mover.closing(), mover.men())
                    }
                };
                prefetch(replies.as_ptr().wrapping_add(index));
                (index as u32, true)
            },
        );
        exits.clear();
        exits.extend(
            rows.iter().zip(&**sources),
            #[inline(always)]
            |(&row, &source)| {
                let (grade, [first, second]) =
                    (replies[source as usize].before(), best[row as usize]);
                best[row as usize] = [first.max(grade), second.max(first.min(grade))];
                (grade, !points[row as usize][1].contains(to))
            },
        );
    }

    /// Makes draws of the unused rows: those of a move's second mill.
    fn blank(&self, cpu: impl Bits, block: &Block, grades: &mut [Grade]) {
        for segment in Segment::all(self.to, block, &self.loose_rows) {
            for pair in self.to.closings().earlier_pairs(segment.number) {
                let unused = segment.rows(cpu).filter(|(_, men)| men.contains_all(pair));
                unused.for_each(|(row, _)| grades[row] = Grade::DRAW);
            }
        }
    }
}

/// Turns the grades of the move that a block bars into those of the best other move.
#[inline(always)]
fn bar_exit(block: &Block, grades: &mut [Grade], Scratch { points, best, rows, .. }: &mut Scratch) {
    let target = block.bar.expect("the block is barred").to;
    rows.clear();
    rows.extend(points.iter().enumerate(), |(row, [_, taken])| {
        (row as u32, !taken.contains(target))
    });
    for (grade, &row) in grades.iter_mut().zip(&**rows) {
        let best = best[row as usize];
        *grade = best[usize::from(*grade == best[0])];
    }
}
