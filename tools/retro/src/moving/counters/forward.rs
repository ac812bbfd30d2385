//! One ply of look-ahead over a table with bars.

use merels_core::cpu::Bits;
use merels_core::{Army, Points};
use merels_tables::raw::{Block, Grade, binomial, subsets};
use rayon::prelude::*;

use super::sides::{Segment, bar_after};
use super::turn::{self, Moves};
use crate::grades::Grades;
use crate::moving::Frame;
use crate::{BuildError, chunks};

/// Finds the grade of each position's best move, given the twin's grades and those of its best `exits`.
pub(in crate::moving) fn look_ahead(
    cpu: impl Bits,
    frame: &Frame,
    twin: &[Grade],
    exits: &[Grade],
    best: &mut [Grade],
) -> Result<(), BuildError> {
    let (layout, stuck) = (&frame.layout, frame.stuck());
    let room = layout.block(0).free.len() - 1;
    let sets = (0..layout.other_men()).map(|men| subsets(room, men).collect()).collect();
    let moves = QuietMoves { cpu, frame, twin, ways: frame.ways(), sets };
    // The mover's bar does not change its quiet moves, so they take the rows with no bar.
    let mut quiet = Grades::new(layout.entries())?;
    chunks::split(layout, &mut quiet, 4).into_par_iter().for_each_init(Vec::new, |rows, chunk| {
        for block in chunk.blocks.map(|number| layout.block(number)) {
            let best = &mut chunk.grades[block.start - chunk.start..][..block.open_rows];
            cpu.run(
                #[inline(always)]
                || moves.outside_mills(&block, rows, best),
            );
            cpu.run(
                #[inline(always)]
                || {
                    moves.out_of_mills(&block, best);
                    moves.onto_target(&block, best);
                },
            );
        }
    });
    turn::best(cpu, frame, Moves::Quiet(&quiet), best);
    best.par_chunks_mut(1 << 20).zip(exits.par_chunks(1 << 20)).for_each(|(best, exits)| {
        for (best, &exit) in best.iter_mut().zip(exits) {
            *best = Some(exit.max(*best)).filter(|&it| it != Grade::NONE).unwrap_or(stuck);
        }
    });
    Ok(())
}

/// Raises a block's grades to those of its quiet moves, one way at a time, so that no loop depends on a
/// position. The twin's file fixes the side that waits here, and has the same blocks.
struct QuietMoves<'a, C> {
    cpu: C,
    frame: &'a Frame,
    twin: &'a [Grade],
    ways: Vec<Points>,
    /// The sets of men that stand still, by their number.
    sets: Vec<Vec<u32>>,
}

impl<C: Bits> QuietMoves<'_, C> {
    /// The sets of so many men on some points.
    #[inline(always)]
    fn sets(&self, room: u32, men: usize) -> impl Iterator<Item = u32> {
        self.sets[men][..binomial(room.count_ones() as usize, men)].iter().map(
            #[inline(always)]
            move |&set| self.cpu.deposit(set, room),
        )
    }

    #[inline(always)]
    fn raise(&self, block: &Block, men: Points, successor: usize, best: &mut [Grade]) {
        let row = self.frame.layout.ranks().rank(self.cpu.extract(men.bits(), block.free.bits()));
        best[row] = self.twin[successor].before().max(best[row]);
    }

    /// The moves that neither leave a mill nor close one. They can be made both ways.
    #[inline(always)]
    fn outside_mills(&self, block: &Block, rows: &mut Vec<u32>, best: &mut [Grade]) {
        let (board, ranks) = (self.frame.layout.board(), self.frame.layout.ranks());
        // For each row, the grade of a move into it above its men in mills.
        rows.resize(best.len(), 0);
        let (rows, movers) = (&mut rows[..best.len()], self.frame.movers(self.cpu, block));
        for ((row, men), grade) in rows.iter_mut().zip(movers).zip(&self.twin[block.start..]) {
            *row = u32::from(grade.before().0) << 24 | board.in_mills(men).bits();
        }
        let still = self.frame.layout.other_men() - 1;
        for way in self.ways.iter().filter(|&&way| block.free.contains_all(way)) {
            let ends = self.cpu.extract(way.bits(), block.free.bits());
            let (way, end) = (way.bits(), ends & ends.wrapping_neg());
            let (below, above) = (end.ilog2() as usize, ((1 << block.free.len()) - end) ^ ends);
            // Rows that differ only in the men below both ends lie side by side.
            for low in 0..=below.min(still) {
                let len = binomial(below, low);
                for high in self.sets(above, still - low) {
                    let men = high | ((1 << low) - 1);
                    let (one, other) = (ranks.rank(men | end), ranks.rank(men | ends ^ end));
                    let (before, after) = best.split_at_mut(other);
                    let grades = before[one..][..len].iter_mut().zip(&mut after[..len]);
                    let moves = rows[one..][..len].iter().zip(&rows[other..][..len]);
                    for ((one, other), (back, there)) in grades.zip(moves) {
                        let counts = u32::from((there | back) & way == 0).wrapping_neg();
                        *one = Grade(((there & counts) >> 24) as u8).max(*one);
                        *other = Grade(((back & counts) >> 24) as u8).max(*other);
                    }
                }
            }
        }
    }

    /// The moves that leave a mill, and so bar the way back. One leads to each row with a bar.
    #[inline(always)]
    fn out_of_mills(&self, block: &Block, best: &mut [Grade]) {
        let layout = &self.frame.layout;
        for segment in Segment::all(layout, block, &self.frame.loose_rows) {
            let earlier = Vec::from_iter(layout.closings().earlier_pairs(segment.number));
            for (row, men) in segment.rows(self.cpu) {
                let bar = segment.closing.slide(men);
                let is_used = !earlier.iter().any(|&pair| men.contains_all(pair));
                if is_used && !layout.board().completions(men).contains(bar.from) {
                    self.raise(block, (men - bar.from) | bar.to, block.start + row, best);
                }
            }
        }
    }

    /// The moves onto the target of the waiter's bar. They lead to its block with no bar.
    #[inline(always)]
    fn onto_target(&self, block: &Block, best: &mut [Grade]) {
        let (layout, Some(bar)) = (&self.frame.layout, block.bar) else { return };
        let (board, unbarred) =
            (layout.board(), layout.block(layout.classes().orbit(block.men).class));
        let origins = if self.frame.flies { block.free } else { board.neighbours(bar.to) };
        for from in origins & block.free {
            let others = self.sets((block.free - from).bits(), layout.other_men() - 1);
            for others in others.map(Points::from_bits) {
                if !board.completions(others).contains(bar.to) {
                    let (before, men) = (others | from, others | bar.to);
                    let after = Army { men, hand: 0, bar: bar_after(board, before, men) };
                    let row = layout.row(self.cpu, &unbarred, &after);
                    let row = row.expect("the bars have different targets");
                    self.raise(block, before, unbarred.start + row, best);
                }
            }
        }
    }
}
