//! The symmetry classes of one side's men.
//!
//! A class's *leader* is its numerically least set, and classes are numbered in the order of their
//! leaders. Symmetries keep a board's top sixteen bits apart from the rest, so a set's class takes
//! one look-up for each part, in tables small enough to stay in cache.

use std::sync::OnceLock;

use merels_core::{Board, Points};

/// Where a set of men stands among the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orbit {
    /// The number of its class.
    pub class: usize,
    /// One bit for each of the board's symmetries that takes it to the leader.
    pub symmetries: u16,
    /// The first of them.
    pub symmetry: usize,
}

impl Orbit {
    /// The members of a set of symmetries.
    #[inline(always)]
    pub fn members(symmetries: u16) -> impl Iterator<Item = usize> {
        Points::from_bits(symmetries.into()).map(|bit| bit.index() % 16)
    }
}

/// What the low bits decide among the symmetries that make the top bits least, the *candidates*.
#[derive(Clone, Copy, Default)]
struct Low {
    symmetries: u16,
    symmetry: u8,
    /// How many leaders of the same size share its top bits and come before it.
    offset: u8,
}

/// The part of the look-up that is the same for any number of men.
struct Orbits {
    low_bits: usize,
    /// For each top: its least image, and the number of its set of candidates.
    high: Vec<(u16, u8)>,
    /// By that number, then by the lowest byte.
    low: Box<[[Low; 256]; 256]>,
}

fn filled<T: Copy, const N: usize>(entry: T) -> Box<[T; N]> {
    vec![entry; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

impl Orbits {
    fn derive(board: &Board) -> Self {
        let (low_bits, mut low) = (board.points().len() - 16, filled([Low::default(); 256]));
        let mut numbers: Vec<Option<u8>> = vec![None; 1 << 16];
        let mut candidate_sets = 0;
        let high = (0..1 << 16).map(|top| {
            let (leader, candidates) = least_image(board, top << low_bits, u16::MAX);
            let number = *numbers[usize::from(candidates)].get_or_insert_with(|| {
                low[usize::from(candidate_sets)] = low_table(board, low_bits, candidates);
                candidate_sets += 1;
                candidate_sets - 1
            });
            ((leader >> low_bits) as u16, number)
        });
        Self { low_bits, high: high.collect(), low }
    }
}

/// The least image of `set` under the `candidates`, and which of them give it.
fn least_image(board: &Board, set: u32, candidates: u16) -> (u32, u16) {
    let mut images = [u32::MAX; 16];
    for (index, symmetry) in board.symmetries().iter().enumerate() {
        if candidates >> index & 1 != 0 {
            images[index] = symmetry.points(Points::from_bits(set)).bits();
        }
    }
    let least = images.into_iter().fold(u32::MAX, u32::min);
    (least, (0..16).fold(0, |bits, index| bits | u16::from(images[index] == least) << index))
}

fn low_table(board: &Board, low_bits: usize, candidates: u16) -> [Low; 256] {
    let least: [(u32, u16); 256] =
        std::array::from_fn(|byte| least_image(board, byte as u32 % (1 << low_bits), candidates));
    let mut is_leader = [false; 256];
    least.iter().for_each(|&(leader, _)| is_leader[leader as usize] = true);
    let (mut offsets, mut leaders_by_size) = ([0; 256], [0; 9]);
    for leader in (0..256usize).filter(|&set| is_leader[set]) {
        offsets[leader] = leaders_by_size[leader.count_ones() as usize];
        leaders_by_size[leader.count_ones() as usize] += 1;
    }
    least.map(|(leader, symmetries)| Low {
        symmetries,
        symmetry: symmetries.trailing_zeros() as u8,
        offset: offsets[leader as usize],
    })
}

/// The classes of one number of men on one board. It is small, so that loops can keep it in registers.
#[derive(Clone, Copy)]
pub struct Classes {
    low_bits: usize,
    /// For each top: its first class, above a byte for the number of its candidates.
    high: &'static [u32; 1 << 16],
    low: &'static [[Low; 256]; 256],
    leaders: &'static [Points],
}

impl Classes {
    /// The classes of `men` men, at most 12.
    #[inline]
    pub fn of(board: &Board, men: usize) -> Self {
        type Cache = (OnceLock<Orbits>, [OnceLock<Classes>; 13]);
        static CACHES: [Cache; 3] =
            [const { (OnceLock::new(), [const { OnceLock::new() }; 13]) }; 3];
        // Boards with the same points have the same symmetries.
        let (orbits, classes) = &CACHES[(board.points().len() - 16).min(2)];
        *classes[men]
            .get_or_init(|| Self::derive(orbits.get_or_init(|| Orbits::derive(board)), men))
    }

    fn derive(orbits: &'static Orbits, men: usize) -> Self {
        let (low_bits, low) = (orbits.low_bits, &*orbits.low);
        let (mut high, mut leaders) = (filled(0), Vec::new());
        for (top, &(least, candidates)) in orbits.high.iter().enumerate() {
            let is_least = usize::from(least) == top;
            let first = if is_least { leaders.len() as u32 } else { high[usize::from(least)] >> 8 };
            high[top] = first << 8 | u32::from(candidates);
            if is_least && let Some(low_men) = men.checked_sub(top.count_ones() as usize) {
                // A leader is its own image, under the identity.
                let own = super::subsets(low_bits, low_men)
                    .filter(|&set| low[usize::from(candidates)][set as usize].symmetry == 0);
                leaders.extend(own.map(|set| Points::from_bits((top as u32) << low_bits | set)));
            }
        }
        Self { low_bits, high: Box::leak(high), low, leaders: leaders.leak() }
    }

    /// The leader of each class.
    #[inline(always)]
    pub fn leaders(self) -> &'static [Points] {
        self.leaders
    }

    /// The class of a set with the right number of men.
    #[inline(always)]
    pub fn orbit(self, men: Points) -> Orbit {
        let high = self.high[usize::from((men.bits() >> self.low_bits) as u16)] as usize;
        let low = &self.low[high % 256][men.bits() as usize % 256];
        Orbit {
            class: (high >> 8) + usize::from(low.offset),
            symmetries: low.symmetries,
            symmetry: usize::from(low.symmetry) % 16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::subsets;

    #[test]
    fn orbits_agree_with_trying_every_symmetry() {
        for (board, men) in [(Board::five(), 6), (Board::seven(), 7), (Board::twelve(), 5)] {
            let classes = Classes::of(board, men);
            assert!(classes.leaders().is_sorted());
            for set in subsets(board.points().len(), men) {
                let orbit = classes.orbit(Points::from_bits(set));
                let leader = classes.leaders()[orbit.class];
                assert_eq!((leader.bits(), orbit.symmetries), least_image(board, set, !0));
            }
        }
    }
}
