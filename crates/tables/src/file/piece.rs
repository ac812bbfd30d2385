//! Pieces: the runs of entries that are packed, unpacked and hashed together, in every format.
//!
//! A piece is a bitmap of the entries that have a grade stored, and those grades. The others read
//! as draws.

use merels_core::cpu::{Bits, Vector};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::grade::Grade;

/// The entries in a piece. The last one of a table is filled up with draws.
pub const PIECE: usize = 16_384;
pub(super) const WORDS: usize = PIECE / 64;

/// The hash of a table's values, from those of its pieces.
pub fn values_hash(pieces: impl Iterator<Item = u64>) -> u64 {
    xxh3_64(&pieces.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

/// An unpacked piece. A thread keeps one, and fills it again and again.
pub struct Piece {
    pub(super) bitmap: [[u8; 8]; WORDS],
    pub(super) stored: Vec<u8>,
}

impl Default for Piece {
    fn default() -> Self {
        Self { bitmap: [[0; 8]; _], stored: Vec::new() }
    }
}

impl Piece {
    /// Takes from up to [`PIECE`] grades the losses, and the wins too if `with_wins`.
    #[inline(always)]
    pub fn fill(&mut self, cpu: impl Bits, grades: &[Grade], with_wins: bool) {
        const DRAWS: Vector = [Grade::DRAW.0; _];
        let (whole, rest) = bytemuck::cast_slice::<_, u8>(grades).as_chunks::<64>();
        let mut last = [Grade::DRAW.0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let (highest, mut len) = (if with_wins { [Grade::BEST.0; _] } else { DRAWS }, 0);
        self.bitmap = [[0; 8]; _];
        self.stored.resize(PIECE + 8, 0);
        for (word, grades) in self.bitmap.iter_mut().zip(whole.iter().chain([&last])) {
            let [low, high] = bytemuck::cast::<_, [Vector; 2]>(*grades);
            let low = cpu.bits(cpu.equal(cpu.least(low, highest), DRAWS));
            let high = cpu.bits(cpu.equal(cpu.least(high, highest), DRAWS));
            *word = (!(u64::from(low) | u64::from(high) << 32)).to_le_bytes();
            if *word == [0; 8] {
                continue;
            }
            // Eight entries a step: a loop over the stored ones would mispredict its end.
            for (&present, &grades) in word.iter().zip(grades.as_chunks::<8>().0) {
                let (mut bytes, mut order) = ([0; 32], [0; 32]);
                bytes[..8].copy_from_slice(&grades);
                order[..8].copy_from_slice(&PLACES[usize::from(present)]);
                self.stored[len..][..8].copy_from_slice(&cpu.shuffle(bytes, order)[..8]);
                len += present.count_ones() as usize;
            }
        }
        self.stored.truncate(len);
    }

    /// Writes out the grades of its first entries.
    #[inline(always)]
    pub fn expand(&self, grades: &mut [Grade]) {
        grades.fill(Grade::DRAW);
        let mut stored = self.stored.iter();
        for (grades, &word) in grades.chunks_mut(64).zip(&self.bitmap) {
            let mut present = u64::from_le_bytes(word) & u64::MAX >> (64 - grades.len());
            for &grade in stored.by_ref().take(present.count_ones() as usize) {
                grades[present.trailing_zeros() as usize] = Grade(grade);
                present &= present - 1;
            }
        }
    }

    /// The hash of what it holds, however that was packed.
    pub fn hash(&self) -> u64 {
        xxh3_64_with_seed(&self.stored, xxh3_64(self.bitmap.as_flattened()))
    }
}

/// For each byte, the places of its ones.
static PLACES: [[u8; 8]; 256] = {
    let (mut places, mut byte) = ([[0; 8]; 256], 0usize);
    while byte < 256 {
        let (mut rest, mut nth) = (byte, 0);
        while rest != 0 {
            places[byte][nth] = rest.trailing_zeros() as u8;
            (rest, nth) = (rest & (rest - 1), nth + 1);
        }
        byte += 1;
    }
    places
};
