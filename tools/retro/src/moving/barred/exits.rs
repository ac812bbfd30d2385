//! Exits: for each position, its best move that captures, and so leaves the table.

use merels_core::cpu::Bits;
use merels_core::{Army, Points, Slide};
use merels_tables::raw::{Block, Closing, Grade, binomial, subsets};

use crate::moving::Frame;
use crate::moving::captures::{Captures, Remnant, reset};

/// Values the exits of a table.
pub(super) struct Exits<'a> {
    frame: &'a Frame,
    captures: Captures<'a>,
    /// The sets of men that a closing leaves free to stand anywhere.
    loose: Vec<u32>,
}

/// What is known of the exits of each open row of one block. A thread keeps one and reuses it.
#[derive(Default)]
pub(super) struct BlockExits {
    /// The number of moves that close a mill.
    pub(super) count: Vec<u8>,
    /// The grade of the best of them, or [`Grade::NONE`].
    pub(super) best: Vec<Grade>,
    /// That move, and the grade of the best of the others.
    runner_up: Vec<(Option<Slide>, Grade)>,
    /// The movers that can make one closing, their men after it, and the best reply left to the enemy.
    before: Vec<Points>,
    after: Vec<Points>,
    replies: Vec<Grade>,
}

impl BlockExits {
    /// The best exit of an open row when one of its closing moves is barred.
    #[inline(always)]
    pub(super) fn best_without(&self, row: usize, bar: Option<Slide>) -> Grade {
        let (best, second) = self.runner_up[row];
        if best == bar { second } else { self.best[row] }
    }
}

impl<'a> Exits<'a> {
    pub(super) fn new(frame: &'a Frame, smaller: Option<&'a [Grade]>) -> Self {
        let bound = if frame.flies { 2 } else { 3 };
        let loose =
            subsets(frame.layout.block(0).free.len() - bound, frame.layout.other_men() - bound);
        Self { frame, captures: Captures::new(frame, smaller), loose: loose.collect() }
    }

    /// Fills `exits` for one block.
    ///
    /// It goes closing by closing, since a loop over each row's captures would mispredict at every
    /// row.
    #[inline(always)]
    pub(super) fn scan(&self, cpu: impl Bits, block: &Block, exits: &mut BlockExits) {
        let layout = &self.frame.layout;
        reset(&mut exits.count, block.open_rows, 0);
        reset(&mut exits.best, block.open_rows, Grade::NONE);
        reset(&mut exits.runner_up, block.open_rows, (None, Grade::NONE));
        let remnants = self.captures.remnants(block.army());
        // A man that takes the target of the waiting side's bar lifts the bar.
        let lifted = block
            .bar
            .map(|bar| (bar.to, self.captures.remnants(Army { bar: None, ..block.army() })));

        let closings = layout.closings();
        for (number, closing) in closings.each(closings.avoiding(block.men)) {
            if !block.free.contains_all(closing.men()) {
                continue;
            }
            self.list_movers(cpu, block, (number, closing), exits);
            let lifted = lifted.as_ref().filter(|(target, _)| *target == closing.to);
            self.find_replies(cpu, lifted.map_or(&remnants, |(_, remnants)| remnants), exits);
            for (&men, reply) in exits.before.iter().zip(&exits.replies) {
                let row = layout.ranks().rank(cpu.extract(men.bits(), block.free.bits()));
                let (grade, best) = (reply.before(), exits.best[row]);
                let (slide, second) = &mut exits.runner_up[row];
                *slide = if grade > best { Some(closing.slide(men)) } else { *slide };
                *second = grade.min(best).max(*second);
                exits.best[row] = best.max(grade);
                exits.count[row] += 1;
            }
        }
    }

    #[inline(always)]
    fn list_movers(
        &self,
        cpu: impl Bits,
        block: &Block,
        (number, closing): (usize, &Closing),
        exits: &mut BlockExits,
    ) {
        let (closings, room) = (self.frame.layout.closings(), block.free - closing.points());
        let loose = &self.loose
            [..binomial(room.len(), self.frame.layout.other_men() - closing.men().len())];
        exits.before.clear();
        exits.before.extend(
            loose
                .iter()
                .map(|&set| closing.men() | Points::from_bits(cpu.deposit(set, room.bits()))),
        );
        // A slide that closes two mills is one move.
        for (_, earlier) in
            closings.each(closings.ending_on(closing.to.into()) & ((1 << number) - 1))
        {
            if closing.from.is_some() && earlier.from == closing.from {
                exits.before.retain(|men| !men.contains_all(earlier.pair));
            }
        }
        exits.after.clear();
        exits.after.extend(exits.before.iter().map(|&men| match closing.from {
            Some(from) => (men - from) | closing.to,
            None => closing.pair | closing.to,
        }));
    }

    #[inline(always)]
    fn find_replies(&self, cpu: impl Bits, remnants: &[Remnant<'_>], exits: &mut BlockExits) {
        self.captures.replies(cpu, remnants, &exits.after, &mut exits.replies);
        // A man that also left a mill may not go back, which is another row.
        let moves = exits.before.iter().zip(&exits.after);
        for ((&before, &men), reply) in moves.zip(&mut exits.replies) {
            if let bar @ Some(_) = super::bar_after(self.frame.layout.board(), before, men) {
                *reply = self.captures.reply(cpu, remnants, &Army { men, hand: 0, bar });
            }
        }
    }
}
