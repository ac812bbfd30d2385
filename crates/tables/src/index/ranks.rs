//! The rank of a set of bits among those of its size, in numerical order.

use std::sync::OnceLock;

const HALF: usize = 12;

/// The number of ways to choose `k` of `n`.
pub const fn binomial(n: usize, k: usize) -> usize {
    if k > n {
        return 0;
    }
    let (mut ways, mut chosen) = (1, 0);
    while chosen < k {
        ways = ways * (n - chosen) / (chosen + 1);
        chosen += 1;
    }
    ways
}

/// The sets of `k` of the low `n` bits, in the order of their ranks.
pub fn subsets(n: usize, k: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros())?)
    };
    std::iter::successors(Some((1 << k) - 1), next).take(binomial(n, k))
}

/// Ranks the sets of one size, by a look-up for each half of their 24 bits.
pub struct Ranks {
    size: usize,
    low: [u16; 1 << HALF],
    high: [u32; 1 << HALF],
}

impl Ranks {
    /// The ranks of sets with `size` members, at most 12.
    pub fn of(size: usize) -> &'static Self {
        static RANKS: [OnceLock<Box<Ranks>>; 13] = [const { OnceLock::new() }; 13];
        RANKS[size].get_or_init(|| {
            let ways: [[usize; 13]; 24] =
                std::array::from_fn(|n| std::array::from_fn(|k| binomial(n, k)));
            let mut ranks = Box::new(Self { size, low: [0; _], high: [0; _] });
            // The nth member, counted from 1 and standing at bit b, adds "b choose n".
            for half in 1..1usize << HALF {
                let (top, members) = (half.ilog2() as usize, half.count_ones() as usize);
                ranks.low[half] = ranks.low[half ^ 1 << top] + ways[top][members] as u16;
                if members <= size {
                    let lowest = ways[HALF + half.trailing_zeros() as usize][size - members + 1];
                    ranks.high[half] = ranks.high[half & (half - 1)] + lowest as u32;
                }
            }
            ranks
        })
    }

    /// The rank of a set of the right size.
    #[inline(always)]
    pub fn rank(&self, set: u32) -> usize {
        let (low, high) = (set as usize % (1 << HALF), (set as usize >> HALF) % (1 << HALF));
        usize::from(self.low[low]) + self.high[high] as usize
    }

    /// The set with this rank.
    pub fn unrank(&self, mut rank: usize) -> u32 {
        (1..=self.size).rev().fold(0, |set, nth| {
            let bit = (nth..24).take_while(|&bit| binomial(bit, nth) <= rank).last();
            let bit = bit.unwrap_or(nth - 1);
            rank -= binomial(bit, nth);
            set | 1 << bit
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_subsets_in_order() {
        for (n, k) in [(24, 0), (24, 1), (24, 4), (15, 9), (12, 12), (17, 12)] {
            assert_eq!(subsets(n, k).count(), binomial(n, k));
            for (rank, set) in subsets(n, k).enumerate() {
                assert_eq!(Ranks::of(k).rank(set), rank);
                assert_eq!(Ranks::of(k).unrank(rank), set);
            }
        }
    }
}
