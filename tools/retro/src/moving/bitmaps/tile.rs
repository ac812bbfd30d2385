//! One level of one tile: as bitmaps where it is crowded, else position by position.

use merels_core::cpu::{Bits, prefetch};
use merels_tables::raw::Grade;

use super::distances::Distances;
use super::send::Blocks;
use super::slabs::SLAB;
use super::spread::Graph;
use super::walk::{Candidate, Walk};
use super::word::{LANES, Word};
use super::{CLOSING, QUIET, row_and_lane, spot};
use crate::moving::Frame;
use crate::moving::levels::{Chunk, Messages, Queues};
use crate::moving::schedule::Schedule;

/// Rows, or messages, that pass through each loop together.
const BATCH: usize = 64;

/// Up to 256 blocks while their table is solved.
pub(super) struct Tile<'a, C> {
    cpu: C,
    frame: &'a Frame,
    graph: Graph,
    blocks: Box<Blocks>,
    /// The positions not yet solved.
    open: Vec<Word>,
    /// The successors known to be won for the enemy.
    refuted: Vec<[Word; 2]>,
    distances: Distances<'a>,
    schedule: Schedule,
}

/// What a tile hears at one level.
#[derive(Clone, Copy)]
struct Level<'a> {
    number: u8,
    /// One more than the level at which its messages were sent.
    after: u8,
    /// Its captures that have this level's grade.
    due: &'a [u32],
    messages: Messages<'a>,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// The successors that a level has brought. All empty between tiles.
    arrived: Vec<[Word; 2]>,
    /// The positions with a move that counts. All empty between tiles.
    reached: Vec<Word>,
    candidates: Vec<Candidate>,
    places: Vec<u32>,
    solved: Vec<u32>,
}

impl<'a, C: Bits> Tile<'a, C> {
    /// The tile that begins at block `first`, with the place for the twin's grades of its blocks.
    pub(super) fn new(
        cpu: C,
        frame: &'a Frame,
        first: usize,
        schedule: Schedule,
        grades: &'a mut [Grade],
    ) -> Self {
        let (blocks, rows) = (Blocks::new(&frame.layout, first), frame.open_rows.len());
        let mut used = Word::NONE;
        (0..LANES.min(frame.layout.blocks() - first)).for_each(|lane| used.insert(lane));
        Self {
            cpu,
            frame,
            graph: Graph::new(cpu, frame, &blocks.free),
            blocks,
            open: vec![used; rows],
            refuted: vec![[Word::NONE; 2]; rows],
            distances: Distances::new(rows, grades),
            schedule,
        }
    }

    /// Writes out those grades. `copy` is working memory.
    pub(super) fn finish(self, copy: &mut Vec<Word>) {
        self.cpu.run(
            #[inline(always)]
            || self.distances.write(copy),
        );
    }

    /// Does a level by bitmaps.
    fn sweep(&mut self, level: Level<'_>, scratch: &mut Scratch, twin: &mut Queues) -> usize {
        let (cpu, frame, rows, wins) =
            (self.cpu, self.frame, self.open.len(), level.number % 2 == 1);
        let Scratch { arrived, reached, solved, .. } = scratch;
        arrived.resize(rows.max(arrived.len()), [Word::NONE; 2]);
        reached.resize(arrived.len() + SLAB, Word::NONE);
        solved.resize(BATCH * LANES, 0);
        mark(level, arrived);
        match level.messages.iter().map(|it| it.len()).sum::<usize>() > rows {
            true => cpu.run(
                #[inline(always)]
                || self.distances.note_many(cpu, level.after, arrived),
            ),
            false => self.distances.note_few(level.after, level.messages),
        }
        let arrived = arrived.iter_mut().map(std::mem::take);
        if wins {
            cpu.run(
                #[inline(always)]
                || self.graph.spread(frame, arrived, reached),
            );
        } else {
            let escapes = self.refuted.iter_mut().zip(arrived).map(
                #[inline(always)]
                |(refuted, [quiet, closing])| {
                    *refuted = [refuted[QUIET] | quiet, refuted[CLOSING] | closing];
                    [!refuted[QUIET], !refuted[CLOSING]]
                },
            );
            cpu.run(
                #[inline(always)]
                || self.graph.spread(frame, escapes, reached),
            );
        }
        let mut total = 0;
        for (first, reached) in (0..).step_by(BATCH).zip(reached[..rows].chunks_mut(BATCH)) {
            let open = &mut self.open[first..];
            let count = cpu.run(
                #[inline(always)]
                || settle(first, open, reached, wins, solved),
            );
            total += self.send(&solved[..count], twin);
        }
        total
    }

    /// Does a level by the un-moves of each message.
    fn walk(&mut self, level: Level<'_>, scratch: &mut Scratch, twin: &mut Queues) -> usize {
        let (cpu, wins) = (self.cpu, level.number % 2 == 1);
        let Scratch { candidates, places, solved, .. } = scratch;
        self.distances.note_few(level.after, level.messages);
        if !wins {
            mark(level, &mut self.refuted);
        }
        let walk = Walk { cpu, frame: self.frame, free: &self.blocks.free };
        solved.clear();
        for (spots, kind) in successors(level) {
            for spots in spots.chunks(BATCH) {
                cpu.run(
                    #[inline(always)]
                    || walk.take_back(spots, kind, &self.open, candidates),
                );
                if !wins {
                    cpu.run(
                        #[inline(always)]
                        || walk.keep_lost(&self.refuted, candidates, places),
                    );
                }
                for candidate in &*candidates {
                    let (row, lane) = row_and_lane(candidate.spot);
                    if self.open[row].has(lane) {
                        self.open[row].remove(lane);
                        solved.push(candidate.spot);
                    }
                }
            }
        }
        self.send(solved, twin)
    }

    fn send(&self, solved: &[u32], twin: &mut Queues) -> usize {
        let cpu = self.cpu;
        cpu.run(
            #[inline(always)]
            || self.blocks.send(cpu, self.frame, solved, twin),
        );
        solved.len()
    }
}

impl<C: Bits> Chunk for Tile<'_, C> {
    type Scratch = Scratch;

    fn levels(&self) -> usize {
        self.schedule.levels()
    }

    fn advance(
        &mut self,
        number: u8,
        messages: Messages<'_>,
        scratch: &mut Scratch,
        twin: &mut Queues,
    ) -> usize {
        let news =
            self.schedule.due(number).len() + messages.iter().map(|it| it.len()).sum::<usize>();
        if number > 0 && news == 0 || self.frame.stuck() == Grade::DRAW {
            return 0;
        }
        let after = (number + 1).saturating_sub(self.frame.delay(number));
        if number > self.frame.last_level() {
            self.distances.note_few(after, messages);
            return 0;
        }
        let mut schedule = std::mem::take(&mut self.schedule);
        let level = Level { number, after, due: schedule.due(number), messages };
        // A sweep of so many rows takes as long as the walk from one message.
        let rows = if number % 2 == 1 { 2 } else { 5 };
        let solved = match number == 0 || self.frame.flies || rows * news > self.open.len() {
            true => self.sweep(level, scratch, twin),
            false => self.walk(level, scratch, twin),
        };
        schedule.pass(number);
        self.schedule = schedule;
        solved
    }
}

/// The successors that a level has brought, by their kind.
#[inline(always)]
fn successors(level: Level<'_>) -> impl Iterator<Item = (&[u32], usize)> {
    level.messages.iter().map(|&messages| (messages, QUIET)).chain([(level.due, CLOSING)])
}

/// Sets their bits.
fn mark(level: Level<'_>, words: &mut [[Word; 2]]) {
    for (spots, kind) in successors(level) {
        for (place, (row, lane)) in spots.iter().copied().map(row_and_lane).enumerate() {
            let soon = spots.get(place + 24).map_or(row, |&spot| row_and_lane(spot).0);
            prefetch(words.as_ptr().wrapping_add(soon));
            words[row][kind].insert(lane);
        }
    }
}

/// Solves the open positions that are `reached`, at a level of wins, or else those that are not.
/// Lists them, gives their number, and empties `reached`.
#[inline(always)]
fn settle(
    first: usize,
    open: &mut [Word],
    reached: &mut [Word],
    wins: bool,
    solved: &mut [u32],
) -> usize {
    const PARTS: usize = BATCH * LANES / 64;
    let (mut parts, mut live) = ([(0, 0); PARTS], 0);
    for ((row, open), reached) in (first..).zip(open).zip(reached) {
        let reached = std::mem::take(reached);
        let new = *open & if wins { reached } else { !reached };
        *open = *open & !new;
        for (part, lanes) in new.0.into_iter().enumerate() {
            parts[live % PARTS] = (lanes, spot(row, 64 * part));
            live += usize::from(lanes != 0);
        }
    }
    // One bit from every part, again and again: a loop over each part's bits would mispredict.
    let mut len = 0;
    while live > 0 {
        let round = std::mem::take(&mut live);
        for (place, solved) in solved[len..len + round].iter_mut().enumerate() {
            let (lanes, first) = parts[place % PARTS];
            *solved = first + lanes.trailing_zeros();
            parts[live % PARTS] = (lanes & (lanes - 1), first);
            live += usize::from(lanes & (lanes - 1) != 0);
        }
        len += round;
    }
    len
}
