//! One block while its table is solved, and one level's work in it.

use std::hint::select_unpredictable;

use merels_core::Points;
use merels_core::cpu::{Bits, prefetch};
use merels_tables::raw::{Block, Grade};

use super::Table;
use super::settled::Settled;
use super::sides::{Segment, Side};
use crate::moving::list::List;

/// The count of a position that is solved. No position has enough moves to bring it down to theirs.
const SOLVED: u8 = u8::MAX;
/// Three men fly to at most eighteen points.
const MOST_MOVES: u8 = 54;

/// A block of a class.
pub(super) struct Counted<'a> {
    pub(super) block: Block,
    /// The fixed side under each symmetry.
    pub(super) images: [Side; 16],
    /// The twin's positions, in which the fixed side moves: each one's best move so far.
    pub(super) entries: &'a mut [Grade],
    /// A bit for each of them whose quiet moves all lose.
    lost: Vec<u64>,
    /// For each set of men that may move against the fixed side, its quiet moves not yet refuted.
    counts: &'a mut [u8],
}

impl<'a> Counted<'a> {
    /// Counts every position's quiet moves.
    #[inline(always)]
    pub(super) fn new(
        cpu: impl Bits,
        table: &Table<'_>,
        block: Block,
        entries: &'a mut [Grade],
        counts: &'a mut [u8],
    ) -> Self {
        let (frame, board) = (table.frame, table.frame.layout.board());
        let room = board.points() - block.men;
        for (count, men) in counts.iter_mut().zip(frame.movers(cpu, &block)) {
            *count = table.quiet.count(men, room - men);
        }
        let images = Side::images(board, frame.turned.closings(), block.army());
        Self { block, images, lost: vec![0; entries.len().div_ceil(64)], entries, counts }
    }

    /// Lists the rows whose best move so far has this grade.
    #[inline(always)]
    pub(super) fn scan(&self, cpu: impl Bits, grade: Grade, rows: &mut List<u32>) {
        rows.extend_with_places(cpu, bytemuck::cast_slice(self.entries), grade.0);
    }

    /// Settles those of some `rows`, in rising order, whose exit has this grade and decides.
    #[inline(always)]
    pub(super) fn take_exits(
        &self,
        cpu: impl Bits,
        table: &Table<'_>,
        grade: Grade,
        mut rows: &[u32],
        settled: &mut Settled,
    ) {
        let (frame, block) = (table.frame, &self.block);
        let decides = |row: usize| {
            (self.entries[row] == grade)
                & (!grade.is_loss() || self.lost[row / 64] >> (row % 64) & 1 != 0)
        };
        let open = before(&mut rows, block.open_rows);
        settled.unbarred.extend(
            open,
            #[inline(always)]
            |row| {
                (
                    Points::from_bits(cpu.deposit(frame.open_rows[row], block.free.bits())),
                    decides(row),
                )
            },
        );
        let mut segments = Segment::all(&frame.layout, block, &frame.loose_rows);
        while !rows.is_empty()
            && let Some(segment) = segments.next()
        {
            settled.barred.extend(
                before(&mut rows, segment.first + segment.loose.len()),
                #[inline(always)]
                |row| {
                    let men = segment.men(cpu, segment.loose[row - segment.first]);
                    (Side::new(men, segment.number), decides(row))
                },
            );
        }
    }

    /// Notes that the best quiet move of some positions has this grade, and settles those in which
    /// no exit does better. All of them must have a row here.
    #[inline(always)]
    pub(super) fn hear(
        &mut self,
        cpu: impl Bits,
        table: &Table<'_>,
        grade: Grade,
        messages: &Settled,
        settled: &mut Settled,
    ) {
        let (layout, block) = (&table.frame.layout, self.block);
        let (ranks, entries, lost) = (layout.ranks(), &mut *self.entries, &mut *self.lost);
        stream_in(entries, messages.len());
        // A symmetric position may be heard of twice.
        let mut settles = |row: usize| {
            let exit = entries[row];
            entries[row] = exit.max(grade);
            if !grade.is_loss() {
                return exit < grade;
            }
            let is_news = lost[row / 64] >> (row % 64) & 1 == 0;
            lost[row / 64] |= 1 << (row % 64);
            is_news & (exit <= grade)
        };
        settled.unbarred.extend(
            messages.unbarred.iter(),
            #[inline(always)]
            |&men| (men, settles(ranks.rank(cpu.extract(men.bits(), block.free.bits())))),
        );
        settled.barred.extend(
            messages.barred.iter(),
            #[inline(always)]
            |&side| (side, settles(layout.barred_row(cpu, &block, side.closing(), side.men()))),
        );
    }

    /// Strikes the quiet moves that lead to the settled positions. That leaves a count of zero where
    /// it solves a position.
    #[inline(always)]
    pub(super) fn strike(
        &mut self,
        cpu: impl Bits,
        table: &Table<'_>,
        wins: bool,
        settled: &Settled,
    ) {
        let (ranks, free, counts) =
            (table.frame.layout.ranks(), self.block.free, &mut *self.counts);
        stream_in(counts, 4 * settled.len());
        let row = |men: Points| ranks.rank(cpu.extract(men.bits(), free.bits()));
        // One move wins, but a loss takes the last move refuted.
        match wins {
            true => settled.take_back(
                table,
                free,
                #[inline(always)]
                |men| {
                    let count = &mut counts[row(men)];
                    *count = select_unpredictable(*count > MOST_MOVES, *count, 0);
                },
            ),
            false => settled.take_back(
                table,
                free,
                #[inline(always)]
                |men| counts[row(men)] -= 1,
            ),
        }
    }

    /// Lists the men whose count has come to zero. If few positions have been `struck` from, it looks
    /// only there.
    #[inline(always)]
    pub(super) fn collect(
        &mut self,
        cpu: impl Bits,
        table: &Table<'_>,
        struck: Option<&Settled>,
        rows: &mut List<u32>,
        solved: &mut Vec<Points>,
    ) {
        let (frame, free, counts) = (table.frame, self.block.free, &mut *self.counts);
        solved.clear();
        if let Some(settled) = struck.filter(|settled| settled.len() * 1024 < counts.len()) {
            return settled.take_back(
                table,
                free,
                #[inline(always)]
                |men| {
                    let count = &mut counts
                        [frame.layout.ranks().rank(cpu.extract(men.bits(), free.bits()))];
                    if *count == 0 {
                        *count = SOLVED;
                        solved.push(men);
                    }
                },
            );
        }
        rows.clear();
        rows.extend_with_places(cpu, counts, 0);
        solved.resize(rows.len(), Points::NONE);
        for (men, &row) in solved.iter_mut().zip(&**rows) {
            counts[row as usize] = SOLVED;
            *men = Points::from_bits(cpu.deposit(frame.open_rows[row as usize], free.bits()));
        }
    }

    /// Makes draws of the entries whose quiet moves neither win nor all lose, unless an exit wins.
    #[inline(always)]
    pub(super) fn finish(self) {
        for (entries, &lost) in self.entries.chunks_mut(64).zip(&self.lost) {
            for (row, entry) in entries.iter_mut().enumerate() {
                *entry = Grade(entry.0.max(if lost >> row & 1 == 0 { Grade::DRAW.0 } else { 0 }));
            }
        }
    }
}

/// Takes the rows below `end` from a rising list.
#[inline(always)]
pub(super) fn before<'a>(
    rows: &mut &'a [u32],
    end: usize,
) -> impl ExactSizeIterator<Item = usize> + use<'a> {
    let earlier;
    (earlier, *rows) = rows.split_at(rows.partition_point(|&row| (row as usize) < end));
    earlier.iter().map(|&row| row as usize)
}

/// Where many of its cache lines will be hit, it is quicker to fetch all of a block first.
#[inline(always)]
fn stream_in<T>(bytes: &[T], hits: usize) {
    if hits * 256 > bytes.len() {
        bytes.chunks(64).for_each(|line| prefetch(line.as_ptr()));
    }
}
