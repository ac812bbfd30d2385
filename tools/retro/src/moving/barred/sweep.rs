//! One level of one chunk, under no-return.

use merels_core::cpu::Bits;
use merels_core::{Army, Points, Slide};
use merels_tables::raw::{Block, Grade, Orbit};

use super::cells::Level;
use super::{LANES, Run, bar_after};
use crate::moving::levels::Outbox;

/// A letter has its lane in the top bits, and the men that have just moved in the low 24. This bit
/// says that they are given as before the move, since their bar tells which move it was.
const TAKEN_BACK: u32 = 1 << 24;

/// A scheduled position: its lane (4 bits), the closing that its mover may not make (7), and the
/// mover's men among the free points (21).
#[inline(always)]
pub(super) fn pack(
    cpu: impl Bits,
    lane: usize,
    block: &Block,
    men: Points,
    closing: Option<usize>,
) -> u32 {
    (lane << 28 | closing.unwrap_or(127) << 21) as u32 | cpu.extract(men.bits(), block.free.bits())
}

/// One level's work in one chunk.
pub(super) struct Sweep<'a, 'b, C> {
    pub(super) cpu: C,
    pub(super) run: &'a mut Run<'b>,
    pub(super) level: &'a Level,
    pub(super) twin: &'a mut Outbox,
    pub(super) solved: usize,
}

impl<C: Bits> Sweep<'_, '_, C> {
    /// Strikes a position whose exit is due.
    #[inline(always)]
    pub(super) fn take_exit(&mut self, packed: u32) {
        let (layout, number) = (&self.run.frame.layout, self.run.first + (packed >> 28) as usize);
        let block = layout.block(number);
        let men = Points::from_bits(self.cpu.deposit(packed % (1 << 21), block.free.bits()));
        let closing = layout.closings().each(1 << (packed >> 21 & 127)).next();
        self.strike(&block, Army { men, hand: 0, bar: closing.map(|(_, it)| it.slide(men)) });
    }

    /// Strikes the positions from which a quiet move leads to a letter's.
    #[inline(always)]
    pub(super) fn take_back(&mut self, letter: u32) {
        let (frame, men) = (self.run.frame, Points::from_bits(letter));
        let block = &frame.layout.block(self.run.first + (letter >> 28) as usize);
        if letter & TAKEN_BACK != 0 {
            return self.strike_all_bars(block, men);
        }
        let board = frame.layout.board();
        let gaps = board.completions(men);
        // The target of the waiting side's bar was empty, so a man on it has just come there.
        let arrived = men - block.free;
        let movable = if arrived.is_empty() { men } else { arrived } - gaps;
        frame.edges.for_each(
            frame.flies,
            movable,
            block.free - men,
            #[inline(always)]
            |ends| {
                // A man that had left a mill would have a bar.
                if (ends & gaps).is_empty() || bar_after(board, men ^ ends, men).is_none() {
                    self.strike_all_bars(block, men ^ ends);
                }
            },
        );
    }

    #[inline(always)]
    fn strike_all_bars(&mut self, block: &Block, men: Points) {
        let layout = &self.run.frame.layout;
        self.strike(block, Army { men, hand: 0, bar: None });
        for bar in
            layout.closings().slides(men, layout.board().completions(men) & (block.free - men))
        {
            self.strike(block, Army { men, hand: 0, bar: Some(bar) });
        }
    }

    #[inline(always)]
    fn strike(&mut self, block: &Block, mover: Army) {
        let row = self.run.frame.layout.row(self.cpu, block, &mover).expect("the target is free");
        let cell = block.start - self.run.start + row;
        if self.level.strike(&mut self.run.cells[cell]) {
            self.solved += 1;
            if self.level.is_late() {
                self.run.late.push((cell, Grade::ending_in(self.level.plies)));
            }
            self.cpu.run(
                #[inline(always)]
                || self.post(block.army(), mover),
            );
        }
    }

    /// Posts a position to the twin's blocks that hold its predecessors.
    ///
    /// A symmetric side's block has a position once for each of its images there, and counters must
    /// hear of it once. So only the least image here posts, and it posts to every image there.
    #[inline(always)]
    fn post(&mut self, waiter: Army, mover: Army) {
        let turned = &self.run.frame.turned;
        let (board, symmetries) = (turned.board(), turned.board().symmetries());
        if waiter.bar.is_some_and(|bar| board.completions(waiter.men).contains(bar.from)) {
            // The move that its bar would undo was a capture, which belongs to a larger table.
            return;
        }
        let image =
            |symmetry: usize| [waiter, mover].map(|army| army.mapped(&symmetries[symmetry]));
        let fixing = self.run.frame.layout.classes().orbit(waiter.men).symmetries;
        if Orbit::members(fixing - 1).any(|symmetry| image(symmetry) < [waiter, mover]) {
            return;
        }
        let orbit = turned.classes().orbit(mover.men);
        for symmetry in Orbit::members(orbit.symmetries) {
            let [waiter, mover] = image(symmetry);
            let mut earlier = Orbit::members(orbit.symmetries & ((1 << symmetry) - 1));
            if earlier.any(|earlier| image(earlier) == [waiter, mover]) {
                continue;
            }
            let (letter, arrivals) = match waiter.bar {
                Some(Slide { from, to }) => {
                    (((waiter.men - from) | to).bits() | TAKEN_BACK, from.into())
                }
                None => (waiter.men.bits(), waiter.men),
            };
            let mut post = |block: usize| {
                self.twin.post(block / LANES, ((block % LANES) << 28) as u32 | letter)
            };
            if mover.bar.is_none() {
                post(orbit.class);
            }
            // A mover with no bar may have had one, until the last move took its target.
            for (number, block) in turned.barred_blocks(orbit.class) {
                let lifted = || block.bar.is_some_and(|bar| arrivals.contains(bar.to));
                if block.bar == mover.bar || mover.bar.is_none() && lifted() {
                    post(number);
                }
            }
        }
    }
}
