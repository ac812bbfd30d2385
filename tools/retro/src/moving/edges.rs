//! Slides as bits, one for each edge of the board.

use merels_core::{Board, Points};

/// Finds all slides between two sets of points at once, with no loop over men.
pub(super) struct Edges {
    /// For each byte of a set, the edges that touch it.
    touching: [[u64; 256]; 3],
    /// The two ends of each edge. The entries past the last are empty, so any bit may be looked up.
    ends: [Points; 65],
}

impl Edges {
    pub(super) fn new(board: &Board) -> Self {
        let mut edges = Self { touching: [[0; 256]; 3], ends: [Points::NONE; 65] };
        for (edge, &[one, other]) in board.edges().iter().enumerate() {
            let ends = Points::from(one) | other;
            edges.ends[edge] = ends;
            for (byte, table) in edges.touching.iter_mut().enumerate() {
                for (set, touching) in (0..).zip(table) {
                    *touching |= u64::from(set << (8 * byte) & ends.bits() != 0) << edge;
                }
            }
        }
        edges
    }

    /// The edges that join two sets with no point in common.
    #[inline(always)]
    pub(super) fn between(&self, one: Points, other: Points) -> u64 {
        self.touching(one) & self.touching(other)
    }

    #[inline(always)]
    fn touching(&self, set: Points) -> u64 {
        let byte = |index: usize| self.touching[index][(set.bits() >> (8 * index)) as usize % 256];
        byte(0) | byte(1) | byte(2)
    }

    /// Takes the lowest edge out of a set, and gives its ends.
    #[inline(always)]
    pub(super) fn pop(&self, edges: &mut u64) -> Points {
        let ends = self.ends[edges.trailing_zeros() as usize];
        *edges &= edges.wrapping_sub(1);
        ends
    }

    /// Calls `visit` with both ends of each slide, or flight, between two sets.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        flies: bool,
        men: Points,
        empty: Points,
        mut visit: impl FnMut(Points),
    ) {
        if flies {
            for man in men {
                for target in empty {
                    visit(Points::from(man) | target);
                }
            }
        } else {
            let mut edges = self.between(men, empty);
            while edges != 0 {
                visit(self.pop(&mut edges));
            }
        }
    }

    /// The number of slides, or flights, between two sets.
    #[inline(always)]
    pub(super) fn count(&self, flies: bool, men: Points, empty: Points) -> u8 {
        (if flies {
            men.len() * empty.len()
        } else {
            self.between(men, empty).count_ones() as usize
        }) as u8
    }
}
