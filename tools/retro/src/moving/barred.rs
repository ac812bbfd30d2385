//! The kernels for the no-return variation.
//!
//! A quiet move keeps the waiting side's bar unless it takes the bar's target, and it gives the
//! mover a bar if it leaves a mill. The mover's own bar forbids only a capture, so all bars of the
//! same men have the same quiet moves.

use merels_core::cpu::Bits;
use merels_core::{Army, Board, Points, Slide};
use merels_tables::raw::{Block, Grade, Orbit};

use super::cells::{self, Level, Scheduler};
use super::exits::BlockExits;
use super::levels::Work;
use super::mail::{Letter, Outbox};
use super::plain;

/// The most blocks in a chunk, so that a [`Row`] fits in 32 bits.
pub(super) const LANES: usize = 16;

/// A position within a chunk: its lane (4 bits), the closing that its mover may not make (7), and
/// the mover's men among the free points (21).
struct Row;

impl Row {
    const NO_BAR: usize = 127;

    #[inline(always)]
    fn pack(cpu: impl Bits, lane: usize, block: &Block, men: Points, closing: usize) -> u32 {
        (lane << 28 | closing << 21) as u32 | cpu.extract(men.bits(), block.free.bits())
    }

    #[inline(always)]
    fn unpack(cpu: impl Bits, work: &Work<'_>, row: u32) -> (usize, Army) {
        let lane = (row >> 28) as usize;
        let men = Points::from_bits(cpu.deposit(row % (1 << 21), work.lanes[lane].free.bits()));
        let closing = work.frame.layout.closings().each(1 << (row >> 21 & 127)).next();
        (lane, Army { men, hand: 0, bar: closing.map(|(_, closing)| closing.slide(men)) })
    }
}

/// The bar of a side whose move turned its men from `before` into `after`.
#[inline(always)]
pub(super) fn bar_after(board: &Board, before: Points, after: Points) -> Option<Slide> {
    let left = (board.in_mills(before) - after).next()?;
    Some(Slide { from: (after - before).next()?, to: left })
}

/// Opens the cells of one lane, and schedules its exits.
#[inline(always)]
pub(super) fn open(
    cpu: impl Bits,
    work: &mut Work<'_>,
    lane: usize,
    exits: &mut BlockExits,
    scheduler: &mut Scheduler,
) {
    plain::count_moves(cpu, work, lane, exits);
    let (frame, layout) = (work.frame, &work.frame.layout);
    let block = layout.block(work.first + lane);
    let rows = frame.movers(cpu, &block).map(|men| Row::pack(cpu, lane, &block, men, Row::NO_BAR));
    scheduler.extend(rows.zip(exits.best.iter().copied()));

    let (cells, stuck) = (&mut work.cells[work.lanes[lane].start as usize..], frame.stuck());
    layout.for_each_barred(
        cpu,
        &block,
        #[inline(always)]
        |row, closing, mover| {
            let open_row = layout.ranks().rank(cpu.extract(mover.men.bits(), block.free.bits()));
            let exit = exits.best_without(open_row, mover.bar);
            let (cell, exit) = cells::open(exits.count[open_row], exit, stuck);
            cells[row] = cell;
            scheduler
                .extend([(Row::pack(cpu, lane, &block, mover.men, closing), exit)].into_iter());
        },
    );
}

/// One level's work in one chunk.
struct Sweep<'a, 'b, C> {
    cpu: C,
    work: &'a mut Work<'b>,
    level: &'a Level,
    twin: &'a mut Outbox,
    solved: usize,
}

/// Does one level in one chunk, from the exits that are due and the letters that have come.
#[inline(always)]
pub(super) fn advance<'a>(
    cpu: impl Bits,
    work: &mut Work<'_>,
    level: &Level,
    (due, mail): (&[u32], impl Iterator<Item = &'a [u32]>),
    twin: &mut Outbox,
) -> usize {
    let (layout, first) = (&work.frame.layout, work.first);
    let mut sweep = Sweep { cpu, work, level, twin, solved: 0 };
    for &row in due {
        let (lane, mover) = Row::unpack(cpu, sweep.work, row);
        sweep.strike(lane, &layout.block(first + lane), mover);
    }
    for &letter in mail.flatten() {
        sweep.take_back(Letter(letter), &layout.block(first + Letter(letter).lane()));
    }
    sweep.solved
}

impl<C: Bits> Sweep<'_, '_, C> {
    /// Strikes the positions from which a quiet move leads to a letter's.
    #[inline(always)]
    fn take_back(&mut self, letter: Letter, block: &Block) {
        let (frame, men) = (self.work.frame, letter.men());
        if letter.0 & Letter::TAKEN_BACK != 0 {
            return self.strike_all_bars(letter.lane(), block, men);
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
                    self.strike_all_bars(letter.lane(), block, men ^ ends);
                }
            },
        );
    }

    #[inline(always)]
    fn strike_all_bars(&mut self, lane: usize, block: &Block, men: Points) {
        let layout = &self.work.frame.layout;
        self.strike(lane, block, Army { men, hand: 0, bar: None });
        for bar in
            layout.closings().slides(men, layout.board().completions(men) & (block.free - men))
        {
            self.strike(lane, block, Army { men, hand: 0, bar: Some(bar) });
        }
    }

    #[inline(always)]
    fn strike(&mut self, lane: usize, block: &Block, mover: Army) {
        let row = self.work.frame.layout.row(self.cpu, block, &mover).expect("the target is free");
        let cell = self.work.lanes[lane].start as usize + row;
        if self.level.solves(self.level.strike(&mut self.work.cells[cell])) {
            self.solved += 1;
            if self.level.is_late() {
                self.work.late.push((cell, Grade::ending_in(self.level.plies)));
            }
            self.cpu.run(
                #[inline(always)]
                || self.post(lane, block.army(), mover),
            );
        }
    }

    /// Posts a position to the twin's blocks that hold its predecessors: as in the plain kernel,
    /// once for each image there.
    #[inline(always)]
    fn post(&mut self, lane: usize, waiter: Army, mover: Army) {
        let (turned, lane) = (&self.work.frame.turned, &self.work.lanes[lane]);
        let (board, symmetries) = (turned.board(), turned.board().symmetries());
        if waiter.bar.is_some_and(|bar| board.completions(waiter.men).contains(bar.from)) {
            // The move that its bar would undo was a capture, which belongs to a larger table.
            return;
        }
        let image =
            |symmetry: usize| [waiter, mover].map(|army| army.mapped(&symmetries[symmetry]));
        if Orbit::members(lane.fixing - 1).any(|symmetry| image(symmetry) < [waiter, mover]) {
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
                    (((waiter.men - from) | to).bits() | Letter::TAKEN_BACK, from.into())
                }
                None => (waiter.men.bits(), waiter.men),
            };
            if mover.bar.is_none() {
                self.twin.post(orbit.class, letter);
            }
            // A mover with no bar may have had one, until the last move took its target.
            for (number, block) in turned.barred_blocks(orbit.class) {
                let lifted = || block.bar.is_some_and(|bar| arrivals.contains(bar.to));
                if block.bar == mover.bar || mover.bar.is_none() && lifted() {
                    self.twin.post(number, letter);
                }
            }
        }
    }
}
