//! The kernel of a crowded level: every un-move of a tile, 256 at a time.
//!
//! Rows number a block's free points, so the same edge is another pair of numbers in another block.
//! Neighbouring blocks share most pairs, though, and each pair gets a mask of the lanes that have it.

use merels_core::Points;
use merels_core::cpu::Bits;

use super::slabs::{self, SLAB, Slab};
use super::word::Word;
use super::{CLOSING, QUIET};
use crate::bits::bits;
use crate::moving::Frame;

/// Free points that make an edge or a mill, and the lanes in which they do.
#[derive(Clone, Copy)]
struct Line {
    points: u32,
    lanes: Word,
}

/// The lines through one free point.
#[derive(Clone, Default)]
struct Junction {
    /// The other ends of its edges, and the lanes of each, in order.
    neighbours: u32,
    edges: Vec<Word>,
    mills: Vec<Line>,
}

/// How the free points of a tile's blocks are joined.
pub(super) struct Graph(Vec<Junction>);

impl Graph {
    pub(super) fn new(cpu: impl Bits, frame: &Frame, free: &[Points]) -> Self {
        let mut junctions = vec![Junction::default(); free[0].len()];
        for edge in lines(cpu, &frame.ways(), free) {
            for end in bits(edge.points.into()) {
                junctions[end].neighbours |= edge.points ^ 1 << end;
                junctions[end].edges.push(edge.lanes);
            }
        }
        for mill in lines(cpu, frame.layout.board().mills(), free) {
            bits(mill.points.into()).for_each(|point| junctions[point].mills.push(mill));
        }
        Self(junctions)
    }

    /// Marks in `reached` each position with a move into a given set. For each row, `after` gives
    /// the lanes in which a quiet move counts, and those in which closing a mill counts. `reached` has
    /// a slab's rows to spare.
    #[inline(always)]
    pub(super) fn spread(
        &self,
        frame: &Frame,
        mut after: impl Iterator<Item = [Word; 2]>,
        reached: &mut [Word],
    ) {
        let (ranks, men, slabs) = (frame.layout.ranks(), frame.layout.other_men(), Slab::all());
        // For a slab's rows: what `after` gave, and the lanes in which a move to one point counts.
        let (mut words, mut counts) = ([[Word::NONE; 2]; SLAB], [Word::NONE; SLAB]);
        let mut first = 0;
        while let Some(&row) = frame.open_rows.get(first) {
            let (high, mut any) = (slabs::high(row), Word::NONE);
            let slab = &slabs[(row ^ high).count_ones() as usize];
            first += slab.len();
            for ((words, counts), after) in
                words[..slab.len()].iter_mut().zip(&mut counts).zip(&mut after)
            {
                (*words, *counts, any) = (after, after[QUIET], any | after[QUIET] | after[CLOSING]);
            }
            if any.is_empty() {
                continue;
            }
            for to in bits((high | !slabs::high(u32::MAX)).into()) {
                let Junction { neighbours, edges, mills } = &self.0[to];
                let mills = mills.iter().filter(|mill| slabs::high(mill.points) & !high == 0);
                for &Line { points, lanes } in mills.clone() {
                    for row in slab.having(points).iter().map(|&row| usize::from(row)) {
                        counts[row] = counts[row] & !lanes | words[row][CLOSING] & lanes;
                    }
                }
                for from in bits((neighbours & !high).into()) {
                    let moves = slab.moves(from, to);
                    if moves.is_empty() {
                        continue;
                    }
                    let lanes = edges[(neighbours & ((1 << from) - 1)).count_ones() as usize];
                    let start = slabs::start(ranks, men, high ^ slabs::high(1 << from | 1 << to));
                    let reached = &mut reached[start..][..SLAB];
                    for &[after, before] in moves {
                        let before = &mut reached[usize::from(before)];
                        *before = *before | counts[usize::from(after)] & lanes;
                    }
                }
                for mill in mills {
                    for row in slab.having(mill.points).iter().map(|&row| usize::from(row)) {
                        counts[row] = words[row][QUIET];
                    }
                }
            }
        }
    }
}

/// Those of the board's `lines` that lie among the `free` points of some lane, in numerical order.
fn lines(cpu: impl Bits, lines: &[Points], free: &[Points]) -> Vec<Line> {
    let mut found: Vec<(u32, u32)> = Vec::new();
    for (lane, &free) in (0..).zip(free) {
        let within = lines.iter().filter(|&&line| free.contains_all(line));
        found.extend(within.map(|line| (cpu.extract(line.bits(), free.bits()), lane)));
    }
    found.sort_unstable_by_key(|&(points, _)| points);
    let line = |same: &[(u32, u32)]| {
        let mut lanes = Word::NONE;
        same.iter().for_each(|&(_, lane)| lanes.insert(lane as usize));
        Line { points: same[0].0, lanes }
    };
    found.chunk_by(|one, other| one.0 == other.0).map(line).collect()
}
