//! The kernel of a crowded level: every un-move of a tile, 256 at a time.

use merels_core::Points;
use merels_core::cpu::Bits;

use super::word::Word;
use crate::bits::bits;
use crate::moving::Frame;

/// Up to 64 edges, or mills: sets of free points that are one in some of a tile's lanes.
struct Group {
    lanes: [Word; 64],
    points: [u32; 64],
    /// For each free point, the members through it.
    through: [u64; 32],
}

/// How the free points of a tile's blocks are joined.
pub(super) struct Graph {
    edges: Vec<Group>,
    mills: Vec<Group>,
}

/// Gathers the `figures` that lie among each lane's free points.
fn groups(cpu: impl Bits, figures: &[Points], lanes: &[Points]) -> Vec<Group> {
    let mut found: Vec<(u32, u16)> = Vec::new();
    for (lane, &free) in lanes.iter().enumerate() {
        let within = figures.iter().filter(|&&figure| free.contains_all(figure));
        found.extend(within.map(|figure| (cpu.extract(figure.bits(), free.bits()), lane as u16)));
    }
    found.sort_unstable_by_key(|&(points, _)| points);
    let mut groups: Vec<Group> = Vec::new();
    for (number, same) in found.chunk_by(|one, other| one.0 == other.0).enumerate() {
        if number % 64 == 0 {
            groups.push(Group { lanes: [Word::NONE; 64], points: [0; 64], through: [0; 32] });
        }
        let (group, member, points) = (&mut groups[number / 64], number % 64, same[0].0);
        group.points[member] = points;
        bits(points.into()).for_each(|point| group.through[point] |= 1 << member);
        same.iter().for_each(|&(_, lane)| group.lanes[member].insert(lane.into()));
    }
    groups
}

impl Graph {
    pub(super) fn new(cpu: impl Bits, frame: &Frame, lanes: &[Points]) -> Self {
        let board = frame.layout.board();
        let mut edges = Vec::new();
        for from in board.points() {
            let targets = if frame.flies { board.points() } else { board.neighbours(from) };
            edges.extend(targets.filter(|&to| to > from).map(|to| Points::from(from) | to));
        }
        Self { edges: groups(cpu, &edges, lanes), mills: groups(cpu, board.mills(), lanes) }
    }

    /// Marks in `reached` each position with a move into a given set. For each row, `after` gives
    /// the lanes in which a quiet move counts, and those in which closing a mill counts.
    #[inline(always)]
    pub(super) fn spread(
        &self,
        frame: &Frame,
        after: impl Iterator<Item = [Word; 2]>,
        reached: &mut [Word],
    ) {
        let ranks = frame.layout.ranks();
        // For each of the row's men, the lanes in which the move that brought it there counts.
        let mut counts = [Word::NONE; 32];
        for (&row, [quiet, closing]) in frame.open_rows.iter().zip(after) {
            if (quiet | closing).is_empty() {
                continue;
            }
            for man in bits(row.into()) {
                counts[man % 32] = quiet;
            }
            for group in &self.mills {
                let (mut once, mut twice, mut thrice) = (0, 0, 0);
                for through in bits(row.into()).map(|man| group.through[man % 32]) {
                    (once, twice, thrice) =
                        (once | through, twice | once & through, thrice | twice & through);
                }
                for mill in bits(thrice) {
                    let (lanes, mut men) = (group.lanes[mill], group.points[mill]);
                    for _ in 0..3 {
                        let count = &mut counts[men.trailing_zeros() as usize % 32];
                        *count = *count & !lanes | closing & lanes;
                        men &= men.wrapping_sub(1);
                    }
                }
            }
            for group in &self.edges {
                // An edge with just one end in the row is counted once.
                let slides = bits(row.into()).fold(0, |odd, man| odd ^ group.through[man % 32]);
                for edge in bits(slides) {
                    let ends = group.points[edge];
                    let before = &mut reached[ranks.rank(row ^ ends)];
                    let man = (row & ends).trailing_zeros() as usize;
                    *before = *before | counts[man % 32] & group.lanes[edge];
                }
            }
        }
    }
}
