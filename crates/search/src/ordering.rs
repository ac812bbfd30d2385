//! Which move to try next, and how deeply.

use arrayvec::ArrayVec;
use merels_core::{Move, Points, Position, Rules};

/// How often moves have refuted others lately.
#[derive(Clone)]
pub(crate) struct History {
    /// By side, then by origin and target.
    steps: [[i16; 1024]; 2],
    /// By the target of the move before, then by origin and target.
    replies: [[i16; 1024]; 32],
    /// By side, then by the man taken.
    captures: [[i16; 32]; 2],
}

impl History {
    const LIMIT: i32 = 8192;

    pub(crate) fn new() -> Box<Self> {
        Box::new(Self { steps: [[0; 1024]; 2], replies: [[0; 1024]; 32], captures: [[0; 32]; 2] })
    }

    #[inline(always)]
    fn merit(&self, side: usize, last: usize, played: Move) -> i32 {
        let capture = played.capture().map_or(0, |man| self.captures[side][man.index() & 31]);
        i32::from(self.steps[side][step(played)])
            + i32::from(self.replies[last & 31][step(played)])
            + i32::from(capture)
    }

    /// Rewards the move that refuted the one to `last`, at the cost of those tried before it.
    #[inline(always)]
    pub(crate) fn learn(&mut self, position: &Position, last: usize, moves: &Moves, depth: i32) {
        let side = position.side() as usize;
        let bonus = (depth * depth * 16).min(Self::LIMIT / 4);
        for (index, candidate) in moves.list[..moves.tried].iter().enumerate() {
            let change = if index + 1 == moves.tried { bonus } else { -bonus };
            let nudge = |merit: &mut i16| {
                *merit += (change - i32::from(*merit) * bonus / Self::LIMIT) as i16;
            };
            nudge(&mut self.steps[side][step(candidate.played)]);
            nudge(&mut self.replies[last & 31][step(candidate.played)]);
            if let Some(man) = candidate.played.capture() {
                nudge(&mut self.captures[side][man.index() & 31]);
            }
        }
    }
}

/// A move without its capture, as an index.
fn step(played: Move) -> usize {
    usize::from(played.to_bits() & 1023)
}

#[derive(Clone, Copy)]
struct Candidate {
    played: Move,
    /// Its place among the moves when it was first handed out, from 1.
    place: u16,
    merit: i32,
}

/// The moves of one position, sorted only as far as they are asked for.
pub(crate) struct Moves {
    list: ArrayVec<Candidate, 512>,
    tried: usize,
    handed_out: u16,
}

impl Moves {
    const HINTED: i32 = 1 << 24;
    const CAPTURE: i32 = 1 << 16;
    const DEFENCE: i32 = 1 << 13;
    const PUT_OFF: i32 = -(1 << 24);

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { list: ArrayVec::new(), tried: 0, handed_out: 0 }
    }

    /// Lists the legal moves: the hinted one, captures, blocks, and the rest by their history.
    #[inline(always)]
    pub(crate) fn generate(
        &mut self,
        position: &Position,
        rules: &Rules,
        history: &History,
        last: usize,
        is_hinted: impl Fn(Move) -> bool,
    ) {
        let (board, enemy) = (rules.board(), position.waiter().men);
        let gaps = board.completions(enemy) & position.empty(rules);
        let threatening = if gaps.is_empty() { Points::NONE } else { board.adjacent(gaps) };
        position.for_each_move(
            rules,
            #[inline(always)]
            |played| {
                let mut merit = history.merit(position.side() as usize, last, played);
                merit += Self::DEFENCE * i32::from(gaps.contains(played.to()));
                if let Some(man) = played.capture() {
                    merit += Self::CAPTURE + Self::DEFENCE * i32::from(threatening.contains(man));
                }
                merit += Self::HINTED * i32::from(is_hinted(played));
                self.list.push(Candidate { played, place: 0, merit });
            },
        );
    }

    /// The most promising move not yet tried, and its place. A move that was put off keeps its place,
    /// so that threads agree on how deeply to search it.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<(Move, usize)> {
        let rest = &mut self.list[self.tried..];
        let (mut best, mut most) = (0, rest.first()?.merit);
        for (index, candidate) in rest.iter().enumerate().skip(1) {
            if candidate.merit > most {
                (best, most) = (index, candidate.merit);
            }
        }
        rest.swap(0, best);
        self.tried += 1;
        if rest[0].place == 0 {
            self.handed_out += 1;
            rest[0].place = self.handed_out;
        }
        Some((rest[0].played, rest[0].place.into()))
    }

    /// Sends the move just handed out behind all others, unless it has been there already.
    pub(crate) fn put_off(&mut self) -> bool {
        let merit = &mut self.list[self.tried - 1].merit;
        let first_time = *merit > Self::PUT_OFF / 2;
        if first_time {
            *merit += Self::PUT_OFF;
            self.tried -= 1;
        }
        first_time
    }
}

/// The plies by which to shorten the search of the move that is tried in this place: about a third
/// of log2(depth) times log2(place).
#[inline(always)]
pub(crate) fn reduction(depth: i32, place: usize) -> i32 {
    // In sixteenths.
    const LOG2: [u8; 128] = {
        let (mut logs, mut number) = ([0; 128], 1);
        while number < logs.len() {
            logs[number] = (number as u128).pow(16).ilog2() as u8;
            number += 1;
        }
        logs
    };
    let log2 = |number: usize| i32::from(LOG2[number.min(127)]);
    ((log2(depth as usize) * log2(place) + 240) / 800).min(depth - 1)
}
