//! The symmetry classes of one side's men.
//!
//! A class's *leader* is its numerically least set, and classes are numbered in the order of their
//! leaders. Symmetries keep a board's top sixteen bits apart from the rest, so a set's class takes
//! one look-up for each part, in tables small enough to stay in cache.

use std::sync::OnceLock;

use merels_core::{Board, Points};

/// Where a set of men stands among the classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orbit {
    /// The number of its class.
    pub class: usize,
    /// The leader of its class.
    pub leader: Points,
    /// One bit for each of the board's symmetries that takes it to the leader.
    pub symmetries: u16,
}

impl Orbit {
    /// The first of those symmetries.
    #[inline(always)]
    pub fn symmetry(self) -> usize {
        self.symmetries.trailing_zeros() as usize % 16
    }

    /// The members of a set of symmetries.
    #[inline(always)]
    pub fn members(symmetries: u16) -> impl Iterator<Item = usize> {
        Points::from_bits(symmetries.into()).map(|bit| bit.index() % 16)
    }
}

/// What the top bits decide: their own class, and which symmetries remain candidates.
#[derive(Clone, Copy, Default)]
struct High {
    class: u16,
    candidates: u8,
}

/// What the low bits decide among those candidates.
#[derive(Clone, Copy, Default)]
struct Low {
    symmetries: u16,
    leader: u8,
    /// How many leaders of the same size share its top bits and come before it.
    offset: u8,
}

/// More classes than the top sixteen bits have under eight symmetries.
const HIGH_CLASSES: usize = 1 << 14;

/// The part of the look-up that is the same for any number of men.
struct Orbits {
    low_bits: usize,
    high: Box<[High; 1 << 16]>,
    low: Box<[[Low; 256]; 256]>,
    high_leaders: Vec<u32>,
}

fn filled<T: Copy, const N: usize>(entry: T) -> Box<[T; N]> {
    vec![entry; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

impl Orbits {
    fn derive(board: &Board) -> Self {
        let low_bits = board.points().len() - 16;
        let mut orbits = Self {
            low_bits,
            high: filled(High::default()),
            low: filled([Low::default(); 256]),
            high_leaders: Vec::new(),
        };
        let mut candidate_sets: Vec<u16> = Vec::new();
        for top in 0..1 << 16 {
            let (leader, symmetries) = least_image(board, top << low_bits, u16::MAX);
            let class = if leader == top << low_bits {
                orbits.high_leaders.push(leader);
                orbits.high_leaders.len() as u16 - 1
            } else {
                orbits.high[(leader >> low_bits) as usize].class
            };
            let known = candidate_sets.iter().position(|&known| known == symmetries);
            let candidates = known.unwrap_or_else(|| {
                orbits.low[candidate_sets.len()] = low_table(board, low_bits, symmetries);
                candidate_sets.push(symmetries);
                candidate_sets.len() - 1
            });
            orbits.high[top as usize] = High { class, candidates: candidates as u8 };
        }
        orbits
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
    let mut table = [Low::default(); 256];
    let mut is_leader = [false; 256];
    for (set, low) in table.iter_mut().enumerate().take(1 << low_bits) {
        let (leader, symmetries) = least_image(board, set as u32, candidates);
        *low = Low { symmetries, leader: leader as u8, offset: 0 };
        is_leader[leader as usize] = true;
    }
    let (mut offsets, mut seen) = ([0; 256], [0; 9]);
    for leader in (0..256usize).filter(|&set| is_leader[set]) {
        offsets[leader] = seen[leader.count_ones() as usize];
        seen[leader.count_ones() as usize] += 1;
    }
    table.map(|low| Low { offset: offsets[usize::from(low.leader)], ..low })
}

/// The classes of one number of men on one board.
pub struct Classes {
    low_bits: usize,
    high: &'static [High; 1 << 16],
    low: &'static [[Low; 256]; 256],
    /// For each class of the top bits: its first class here, and its leader's top bits.
    firsts: Box<[[u32; 2]; HIGH_CLASSES]>,
    leaders: Vec<Points>,
}

impl Classes {
    /// The classes of `men` men, at most 12.
    pub fn of(board: &Board, men: usize) -> &'static Self {
        type Cache = (OnceLock<Orbits>, [OnceLock<Classes>; 13]);
        static CACHES: [Cache; 3] =
            [const { (OnceLock::new(), [const { OnceLock::new() }; 13]) }; 3];
        // Boards with the same points have the same symmetries.
        let (orbits, classes) = &CACHES[(board.points().len() - 16).min(2)];
        classes[men].get_or_init(|| Self::derive(orbits.get_or_init(|| Orbits::derive(board)), men))
    }

    fn derive(orbits: &'static Orbits, men: usize) -> Self {
        let Orbits { low_bits, high, low, high_leaders } = orbits;
        let (mut firsts, mut leaders) = (filled([0; 2]), Vec::new());
        for (first, &top) in firsts.iter_mut().zip(high_leaders) {
            *first = [leaders.len() as u32, top];
            let Some(low_men) = men.checked_sub(top.count_ones() as usize) else { continue };
            let low = &low[usize::from(high[(top >> low_bits) as usize].candidates)];
            let own = super::subsets(*low_bits, low_men)
                .filter(|&set| u32::from(low[set as usize].leader) == set);
            leaders.extend(own.map(|set| Points::from_bits(top | set)));
        }
        Self { low_bits: *low_bits, high, low, firsts, leaders }
    }

    /// The leader of each class.
    #[inline(always)]
    pub fn leaders(&self) -> &[Points] {
        &self.leaders
    }

    /// The class of a set with the right number of men.
    #[inline(always)]
    pub fn orbit(&self, men: Points) -> Orbit {
        let high = self.high[usize::from((men.bits() >> self.low_bits) as u16)];
        let low_set = men.bits() as u8 & ((1u32 << self.low_bits) - 1) as u8;
        let low = self.low[usize::from(high.candidates)][usize::from(low_set)];
        let [first, top] = self.firsts[usize::from(high.class) % HIGH_CLASSES];
        Orbit {
            class: first as usize + usize::from(low.offset),
            leader: Points::from_bits(top | u32::from(low.leader)),
            symmetries: low.symmetries,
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
                assert_eq!((orbit.leader.bits(), orbit.symmetries), least_image(board, set, !0));
                assert_eq!(classes.leaders()[orbit.class], orbit.leader);
            }
        }
    }
}
