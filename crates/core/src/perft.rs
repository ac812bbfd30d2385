//! Counting move sequences.

use crate::{Position, Rules, cpu};

/// The number of move sequences of exactly `depth` plies, with no draw rules and no hashing.
pub fn perft(position: &Position, rules: &Rules, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves(rules) as u64,
        2 => cpu::tuned(
            #[inline(always)]
            || {
                let mut leaves = 0;
                position.for_each_move(
                    rules,
                    #[inline(always)]
                    |played| leaves += position.play_unchecked(played, rules).count_moves(rules),
                );
                leaves as u64
            },
        ),
        _ => (position.moves(rules).iter())
            .map(|&played| perft(&position.play_unchecked(played, rules), rules, depth - 1))
            .sum(),
    }
}
