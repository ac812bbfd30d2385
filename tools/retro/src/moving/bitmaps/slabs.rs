//! Slabs: the rows that differ only in their lowest free points.
//!
//! Rows are in numerical order, so a slab's rows are neighbours. Where a move leads within the slabs
//! depends on nothing but their low men, and one short list serves every block of every table.

use std::sync::LazyLock;

use merels_tables::raw::{Ranks, subsets};

/// The free points in which a slab's rows differ. Every block has so many.
pub(super) const LOW: usize = 10;
/// No slab has more rows, so a byte numbers them and needs no check.
pub(super) const SLAB: usize = 256;

const LOW_POINTS: u32 = (1 << LOW) - 1;

/// The free points that the rows of a slab agree on.
#[inline(always)]
pub(super) fn high(points: u32) -> u32 {
    points & !LOW_POINTS
}

/// The first row of the slab that has a row of `men` men with these high points.
#[inline(always)]
pub(super) fn start(ranks: &Ranks, men: usize, high: u32) -> usize {
    ranks.rank(high | ((1 << (men - high.count_ones() as usize)) - 1))
}

/// The slabs with one number of low men.
pub(super) struct Slab {
    /// By a set of up to three low points: the rows that have them.
    having: Vec<Box<[u8]>>,
    /// By where a man has come to and from: its rows after the move, and before.
    moves: [[Box<[[u8; 2]]>; LOW + 1]; LOW + 1],
}

impl Slab {
    /// By the number of low men.
    pub(super) fn all() -> &'static [Self] {
        static SLABS: LazyLock<[Slab; LOW + 1]> = LazyLock::new(|| std::array::from_fn(Slab::new));
        &*SLABS
    }

    fn new(men: usize) -> Self {
        let rows = || (0..=u8::MAX).zip(subsets(LOW, men));
        let having = |points: u32| match points.count_ones() {
            ..=3 => rows().filter(|(_, row)| row & points == points).map(|it| it.0).collect(),
            _ => Box::default(),
        };
        let moves = |to: usize, from: usize| {
            let [to, from] = [to, from].map(|point| 1 << point & LOW_POINTS);
            let place = |row: u32| Ranks::of(row.count_ones() as usize).rank(row) as u8;
            let after = rows().filter(|(_, row)| row & to == to && row & from == 0);
            after.map(|(after, row)| [after, place(row ^ to ^ from)]).collect()
        };
        Self {
            having: (0..=LOW_POINTS).map(having).collect(),
            moves: std::array::from_fn(|to| std::array::from_fn(|from| moves(to, from))),
        }
    }

    /// The number of its rows.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.having[0].len()
    }

    /// The rows that have the low ones of up to three points.
    #[inline(always)]
    pub(super) fn having(&self, points: u32) -> &[u8] {
        &self.having[(points & LOW_POINTS) as usize]
    }

    /// The rows after a move between two free points, each with the row before it in its own slab.
    #[inline(always)]
    pub(super) fn moves(&self, from: usize, to: usize) -> &[[u8; 2]] {
        &self.moves[to.min(LOW)][from.min(LOW)]
    }
}
