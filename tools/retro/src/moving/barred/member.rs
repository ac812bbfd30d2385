//! One block while its table is solved, and one level's work in it.

use merels_core::cpu::{Bits, Vector, prefetch};
use merels_core::{Point, Points};
use merels_tables::raw::{Block, Grade};

use super::Table;
use super::quiet::BATCH;
use super::sides::{Segment, Side};
use crate::moving::list::List;

/// The count of a position that is won. No position has enough moves to bring it down to theirs.
const WON: u8 = u8::MAX;
const MOST_MOVES: u8 = 63;

/// A block of a family.
pub(super) struct Member<'a> {
    pub(super) block: Block,
    /// The fixed side under each symmetry.
    pub(super) images: [Side; 16],
    /// The twin's positions, in which the fixed side moves: each one's best move so far.
    pub(super) cells: &'a mut [Grade],
    /// A bit for each of them whose quiet moves all lose.
    lost: Vec<u64>,
    /// For each set of men that may move against the fixed side, its quiet moves not yet refuted.
    counts: &'a mut [u8],
}

/// The twin's positions that get their final grade at a level, by the men that have just moved.
#[derive(Default)]
pub(super) struct Settled {
    pub(super) unbarred: List<Points>,
    pub(super) barred: List<Side>,
}

impl Settled {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.unbarred.clear();
        self.barred.clear();
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.unbarred.len() + self.barred.len()
    }

    /// Adds those of another list that have a man on `point`, and may just have moved him there.
    #[inline(always)]
    pub(super) fn extend_arriving(&mut self, table: &Table<'_>, other: &Self, point: Point) {
        let closings = table.frame.layout.closings();
        self.unbarred.extend(other.unbarred.iter(), |&men| (men, men.contains(point)));
        self.barred.extend(other.barred.iter(), |&side| (side, closings[side.closing()].slide(side.men()).from == point));
    }
}

impl<'a> Member<'a> {
    /// Counts every position's quiet moves.
    #[inline(always)]
    pub(super) fn new(cpu: impl Bits, table: &Table<'_>, block: Block, cells: &'a mut [Grade], counts: &'a mut [u8]) -> Self {
        let (frame, board) = (table.frame, table.frame.layout.board());
        let room = board.points() - block.men;
        for (count, men) in counts.iter_mut().zip(frame.movers(cpu, &block)) {
            *count = table.quiet.count(men, room - men);
        }
        let images = Side::images(board, frame.turned.closings(), block.army());
        Self { block, images, lost: vec![0; cells.len().div_ceil(64)], cells, counts }
    }

    /// Lists the men that have no quiet move.
    #[inline(always)]
    pub(super) fn without_moves(&self, cpu: impl Bits, table: &Table<'_>, solved: &mut List<Points>) {
        let movers = self.counts.iter().zip(table.frame.movers(cpu, &self.block));
        solved.extend(movers, |(&count, men)| (men, count == 0));
    }

    /// Lists the rows whose best move so far has this grade.
    #[inline(always)]
    pub(super) fn scan(&self, cpu: impl Bits, grade: Grade, rows: &mut List<u32>) {
        let (pairs, rest) = bytemuck::cast_slice::<_, u8>(self.cells).as_chunks::<64>();
        for (first, pair) in (0..).step_by(64).zip(pairs) {
            let [low, high] = bytemuck::cast::<_, [Vector; 2]>(*pair);
            let found = |half| u64::from(cpu.bits(cpu.equal(half, [grade.0; _])));
            let mut found = found(low) | found(high) << 32;
            rows.extend(0..found.count_ones(), |_| {
                let row = first + found.trailing_zeros();
                found &= found - 1;
                (row, true)
            });
        }
        let first = 64 * pairs.len();
        rows.extend(rest.iter().enumerate(), |(row, &cell)| ((first + row) as u32, cell == grade.0));
    }

    /// Settles those of some `rows`, in rising order, whose exit has this grade and decides.
    #[inline(always)]
    pub(super) fn take_exits(&self, cpu: impl Bits, table: &Table<'_>, grade: Grade, mut rows: &[u32], settled: &mut Settled) {
        let (frame, block) = (table.frame, &self.block);
        let decides = |row: usize| (self.cells[row] == grade) & (!grade.is_loss() || self.lost[row / 64] >> (row % 64) & 1 != 0);
        let open = before(&mut rows, block.open_rows);
        settled.unbarred.extend(open, #[inline(always)] |row| {
            (Points::from_bits(cpu.deposit(frame.open_rows[row], block.free.bits())), decides(row))
        });
        let mut segments = Segment::all(&frame.layout, block, &frame.loose_rows);
        while !rows.is_empty() && let Some(segment) = segments.next() {
            settled.barred.extend(before(&mut rows, segment.first + segment.loose.len()), #[inline(always)] |row| {
                let men = segment.men(cpu, segment.loose[row - segment.first]);
                (Side::new(men, segment.number), decides(row))
            });
        }
    }

    /// Notes that the best quiet move of some positions has this grade, and settles those in which
    /// no exit does better. All of them must have a row here.
    #[inline(always)]
    pub(super) fn hear(&mut self, cpu: impl Bits, table: &Table<'_>, grade: Grade, letters: &Settled, settled: &mut Settled) {
        let (layout, block) = (&table.frame.layout, self.block);
        let (ranks, cells, lost) = (layout.ranks(), &mut *self.cells, &mut *self.lost);
        // A symmetric position may be heard of twice.
        let mut settles = |row: usize| {
            let exit = cells[row];
            cells[row] = exit.max(grade);
            if !grade.is_loss() {
                return exit < grade;
            }
            let is_news = lost[row / 64] >> (row % 64) & 1 == 0;
            lost[row / 64] |= 1 << (row % 64);
            is_news & (exit <= grade)
        };
        settled.unbarred.extend(letters.unbarred.iter(), #[inline(always)] |&men| {
            (men, settles(ranks.rank(cpu.extract(men.bits(), block.free.bits()))))
        });
        settled.barred.extend(letters.barred.iter(), #[inline(always)] |&side| {
            (side, settles(layout.barred_row(cpu, &block, side.closing(), side.men())))
        });
    }

    /// Strikes the quiet moves that lead to the settled positions, and lists the men that this solves.
    #[inline(always)]
    pub(super) fn take_back(&mut self, cpu: impl Bits, table: &Table<'_>, wins: bool, settled: &Settled, [before, solved]: [&mut List<Points>; 2]) {
        let layout = &table.frame.layout;
        // Where most cache lines will be hit, it is quicker to stream them all in first.
        if settled.len() * 256 > self.counts.len() {
            self.counts.chunks(64).for_each(|line| prefetch(line.as_ptr()));
        }
        for after in settled.unbarred.chunks(BATCH) {
            before.clear();
            table.quiet.take_back(after, self.block.free, before);
            self.strike(cpu, table, wins, before, solved);
        }
        // A bar tells which move it was, and that move was quiet unless its man is in a mill.
        before.clear();
        before.extend(settled.barred.iter(), #[inline(always)] |side| {
            let (men, back) = (side.men(), layout.closings()[side.closing()].slide(side.men()));
            ((men - back.from) | back.to, !layout.board().completions(men).contains(back.from))
        });
        self.strike(cpu, table, wins, before, solved);
    }

    #[inline(always)]
    fn strike(&mut self, cpu: impl Bits, table: &Table<'_>, wins: bool, movers: &[Points], solved: &mut List<Points>) {
        let (ranks, free, counts) = (table.frame.layout.ranks(), self.block.free.bits(), &mut *self.counts);
        // One move wins, but a loss takes the last move refuted.
        let (solves_up_to, mark) = if wins { (MOST_MOVES, WON) } else { (1, 0) };
        solved.extend(movers.iter(), #[inline(always)] |&men| {
            let count = &mut counts[ranks.rank(cpu.extract(men.bits(), free))];
            let is_solved = *count <= solves_up_to;
            *count = count.wrapping_sub(1) | mark;
            (men, is_solved)
        });
    }

    /// Makes draws of the cells whose quiet moves neither win nor all lose, unless an exit wins.
    #[inline(always)]
    pub(super) fn finish(self) {
        for (cells, &lost) in self.cells.chunks_mut(64).zip(&self.lost) {
            for (row, cell) in cells.iter_mut().enumerate() {
                *cell = Grade(cell.0.max(if lost >> row & 1 == 0 { Grade::DRAW.0 } else { 0 }));
            }
        }
    }
}

/// Takes the rows below `end` from a rising list.
#[inline(always)]
pub(super) fn before<'a>(rows: &mut &'a [u32], end: usize) -> impl ExactSizeIterator<Item = usize> + use<'a> {
    let earlier;
    (earlier, *rows) = rows.split_at(rows.partition_point(|&row| (row as usize) < end));
    earlier.iter().map(|&row| row as usize)
}
