//! Exits: the captures that lead out of a table, into one that is solved already.

use merels_core::cpu::Bits;
use merels_core::{Army, Points, Slide, Symmetry};
use merels_tables::raw::{Block, Closing, Grade, Layout, binomial, subsets};

use super::Frame;

/// Values the exits of a table.
pub(super) struct Exits<'a> {
    frame: &'a Frame,
    /// The table after a capture, in its file's order, unless a capture ends the game.
    smaller: Option<(Layout, &'a [Grade])>,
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
    /// Under no-return: that move, and the grade of the best of the others.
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

/// The waiting side after one of its men is taken: its block in the smaller table.
struct Remnant<'a> {
    block: Block,
    symmetry: &'static Symmetry,
    grades: &'a [Grade],
}

impl<'a> Exits<'a> {
    pub(super) fn new(frame: &'a Frame, smaller: Option<&'a [Grade]>) -> Self {
        let layout =
            || Layout::moving(&frame.rules, frame.material.waiter - 1, frame.material.mover);
        let bound = if frame.flies { 2 } else { 3 };
        let loose =
            subsets(frame.layout.block(0).free.len() - bound, frame.layout.other_men() - bound);
        Self { frame, smaller: smaller.map(|grades| (layout(), grades)), loose: loose.collect() }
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
        if layout.has_bars() {
            reset(&mut exits.runner_up, block.open_rows, (None, Grade::NONE));
        }
        let remnants = self.remnants(block.army());
        // A man that takes the target of the waiting side's bar lifts the bar.
        let lifted =
            block.bar.map(|bar| (bar.to, self.remnants(Army { bar: None, ..block.army() })));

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
                if let Some((slide, second)) = exits.runner_up.get_mut(row) {
                    *slide = if grade > best { Some(closing.slide(men)) } else { *slide };
                    *second = grade.min(best).max(*second);
                }
                exits.best[row] = best.max(grade);
                exits.count[row] += 1;
            }
        }
    }

    #[inline(always)]
    fn remnants(&self, waiter: Army) -> Vec<Remnant<'a>> {
        let Some((layout, grades)) = &self.smaller else { return Vec::new() };
        let board = layout.board();
        let remnant = |taken| {
            let men = waiter.men - taken;
            let holds = |bar: &Slide| {
                men.contains(bar.from) && board.completions(men - bar.from).contains(bar.to)
            };
            let army = Army { men, hand: 0, bar: waiter.bar.filter(holds) };
            let (block, symmetry) = layout.locate(&army).expect("every side has a block");
            Remnant {
                block,
                symmetry: &board.symmetries()[symmetry],
                grades: &grades[block.start..],
            }
        };
        board.capturable(waiter.men).map(remnant).collect()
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
        let Some((layout, _)) = &self.smaller else {
            return reset(&mut exits.replies, exits.after.len(), Grade::LOST);
        };
        reset(&mut exits.replies, exits.after.len(), Grade::BEST);
        let ranks = layout.ranks();
        for &Remnant { block, symmetry, grades } in remnants {
            for (&men, reply) in exits.after.iter().zip(&mut exits.replies) {
                let row = ranks.rank(cpu.extract(symmetry.points(men).bits(), block.free.bits()));
                *reply = grades[row].min(*reply);
            }
        }
        if !layout.has_bars() {
            return;
        }
        // A man that also left a mill may not go back, which is another row.
        for ((&before, &men), reply) in
            exits.before.iter().zip(&exits.after).zip(&mut exits.replies)
        {
            if let bar @ Some(_) = super::barred::bar_after(layout.board(), before, men) {
                *reply = Grade::BEST;
                for Remnant { block, symmetry, grades } in remnants {
                    let row = layout.row(cpu, block, &Army { men, hand: 0, bar }.mapped(symmetry));
                    *reply = grades[row.expect("the bars have different targets")].min(*reply);
                }
            }
        }
    }
}

#[inline(always)]
fn reset<T: Clone>(list: &mut Vec<T>, len: usize, entry: T) {
    list.clear();
    list.resize(len, entry);
}
