//! A *group* of format 2: 2,048 entries that are read in place. It has three parts, far apart in the
//! file, so that whoever wants only outcomes touches a quarter of it.
//!
//! ```text
//! record     where its words begin, which are mixed, which are full, where its distances begin
//! words      the mixed words of its bitmap
//! distances  8 × the number of stored entries + k: u16
//!            the low k bits of each stored entry's symbol
//!            for each, a one and as many zeros as the rest of its symbol says; a last one
//! ```
//!
//! That is a Rice code with its two parts kept apart, so the nth symbol is found by counting bits,
//! with none decoded before it. A prefix code would be no smaller, and would need an index.

use bytemuck::{Pod, Zeroable};
use merels_core::cpu::{Bits, prefetch};

/// The entries in a group.
pub(super) const GROUP: usize = 2048;
pub(super) const WORDS: usize = GROUP / 64;

/// A group's line in the directory.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    /// The mixed words before it in the file.
    pub(super) words: u32,
    /// The words that have some bits set, but not all.
    pub(super) mixed: u32,
    /// Those that have all. The rest have none.
    pub(super) full: u32,
    /// The bytes of distances before it in the file.
    pub(super) distances: u32,
}

pub(super) type RecordBytes = [u8; size_of::<Record>()];

impl Record {
    #[inline(always)]
    pub(super) fn read(bytes: RecordBytes) -> Self {
        bytemuck::cast(bytemuck::cast::<_, [u32; 4]>(bytes).map(u32::from_le))
    }

    pub(super) fn bytes(self) -> RecordBytes {
        bytemuck::cast(bytemuck::cast::<_, [u32; 4]>(self).map(u32::to_le))
    }
}

/// A group's bitmap. Any bytes give some answer, and none a panic.
#[derive(Clone, Copy)]
pub(super) struct Bitmap<'a> {
    pub(super) record: Record,
    /// The mixed words of all groups.
    pub(super) words: &'a [[u8; 8]],
}

impl Bitmap<'_> {
    /// The place of one of its words, if that is mixed.
    #[inline(always)]
    fn place_of(&self, word: usize) -> usize {
        self.record.words as usize + (self.record.mixed & ((1 << word) - 1)).count_ones() as usize
    }

    /// One of its words. Nothing branches on its kind, which is as good as random.
    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> u64 {
        let all_if = |mask: u32| u64::from(mask >> word & 1).wrapping_neg();
        let mixed = self.words.get(self.place_of(word)).copied().map_or(0, u64::from_le_bytes);
        mixed & all_if(self.record.mixed) | all_if(self.record.full)
    }

    /// Whether a value is stored for the table's entry at `index`.
    #[inline(always)]
    pub(super) fn has(&self, index: usize) -> bool {
        self.word(index / 64 % WORDS) >> (index % 64) & 1 != 0
    }

    /// Asks for what [`Bitmap::has`] will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        prefetch(self.words.as_ptr().wrapping_add(self.place_of(index / 64 % WORDS)));
    }

    /// The values that the group stores before an entry.
    #[inline(always)]
    pub(super) fn rank(&self, index: usize) -> u32 {
        let word = index / 64 % WORDS;
        let mut rank = 64 * (self.record.full & ((1 << word) - 1)).count_ones();
        for &earlier in self.words.get(self.place_of(0)..self.place_of(word)).unwrap_or_default() {
            rank += u64::from_le_bytes(earlier).count_ones();
        }
        rank + (self.word(word) & ((1 << (index % 64)) - 1)).count_ones()
    }
}

/// A group's symbols. Any bytes give some answer, and none a panic.
#[derive(Clone, Copy)]
pub(super) struct Symbols<'a> {
    /// With the next seven bytes of the file, so that a word can be read at any of its own.
    bytes: &'a [u8],
    count: usize,
    low_bits: usize,
}

impl<'a> Symbols<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8]) -> Option<Self> {
        let (&head, bytes) = bytes.split_first_chunk()?;
        let head = usize::from(u16::from_le_bytes(head));
        Some(Self { bytes, count: head / 8, low_bits: head % 8 })
    }

    #[inline(always)]
    fn low(&self, nth: usize) -> Option<usize> {
        let bit = nth * self.low_bits;
        let bits = u16::from_le_bytes(*self.bytes.get(bit / 8..)?.first_chunk()?);
        Some(usize::from(bits) >> (bit % 8) & ((1 << self.low_bits) - 1))
    }

    #[inline(always)]
    fn highs(&self) -> &'a [[u8; 8]] {
        self.bytes.get((self.count * self.low_bits).div_ceil(8)..).unwrap_or_default().as_chunks().0
    }

    /// Asks for what [`Symbols::get`] will read. A high part takes about two bits.
    #[inline(always)]
    pub(super) fn prefetch(&self, nth: u32) {
        prefetch(self.bytes.as_ptr().wrapping_add(nth as usize * self.low_bits / 8));
        for line in 0..nth as usize / 256 + 2 {
            prefetch(self.highs().as_ptr().wrapping_add(8 * line));
        }
    }

    /// The nth symbol, counted from 0.
    #[inline(always)]
    pub(super) fn get(&self, cpu: impl Bits, nth: u32) -> Option<usize> {
        let (mut highs, mut ones) = (self.highs(), nth);
        // Four words at a time, and then one.
        while let Some((four, later)) = highs.split_first_chunk::<4>() {
            let count = |word: usize| u64::from_le_bytes(four[word]).count_ones();
            let Some(left) = ones.checked_sub(count(0) + count(1) + count(2) + count(3)) else {
                break;
            };
            (highs, ones) = (later, left);
        }
        let mut highs = highs.iter().copied().map(u64::from_le_bytes);
        let mut bits = highs.next()?;
        while bits.count_ones() <= ones {
            (ones, bits) = (ones - bits.count_ones(), highs.next()?);
        }
        let own = select(cpu, bits, ones);
        let (mut later, mut passed) = (bits & !1 << own, 0);
        while later == 0 {
            (later, passed) = (highs.next()?, passed + 64);
        }
        let high = passed + (later.trailing_zeros() as usize) - own as usize - 1;
        Some(high << self.low_bits | self.low(nth as usize)?)
    }

    /// Writes out what `meanings` has for each symbol.
    #[inline(always)]
    pub(super) fn decode(&self, meanings: &[u8], list: &mut [u8]) -> Option<()> {
        let mut highs = self.highs().iter().copied().map(u64::from_le_bytes);
        let (mut bits, mut passed, mut last) = (highs.next()? & !1, 0, 0);
        for (nth, meaning) in list.iter_mut().enumerate() {
            while bits == 0 {
                (bits, passed) = (highs.next()?, passed + 64);
            }
            let next = passed + bits.trailing_zeros() as usize;
            *meaning = *meanings.get((next - last - 1) << self.low_bits | self.low(nth)?)?;
            (last, bits) = (next, bits & (bits - 1));
        }
        (list.len() == self.count).then_some(())
    }
}

/// The place of a word's nth one, counted from 0.
#[inline(always)]
fn select(cpu: impl Bits, word: u64, nth: u32) -> u32 {
    let in_low = (word as u32).count_ones();
    let (skipped, nth) =
        std::hint::select_unpredictable(nth < in_low, (0, nth), (32, nth.wrapping_sub(in_low)));
    skipped + cpu.deposit(1 << nth, (word >> skipped) as u32).trailing_zeros()
}

#[cfg(test)]
mod tests {
    use merels_core::cpu::Portable;

    use super::*;

    #[test]
    fn no_bytes_make_a_group_panic() {
        let (mut random, mut answers) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..3000 {
            let thin = random.u8(..);
            let bytes: Vec<u8> = (0..random.usize(..600)).map(|_| random.u8(..) & thin).collect();
            let (words, mixed, full) = (random.u32(..90), random.u32(..), random.u32(..) >> 20);
            let record = Record { words, mixed, full, distances: 0 };
            let (bitmap, index) =
                (Bitmap { record, words: bytes.as_chunks().0 }, random.usize(..GROUP));
            let Some(symbols) = Symbols::new(&bytes) else { continue };
            symbols.decode(&[1; 256], &mut vec![0; random.usize(..GROUP)]);
            answers += usize::from(
                bitmap.has(index) && symbols.get(Portable, bitmap.rank(index)).is_some(),
            );
        }
        assert!((1..3000).contains(&answers));
    }
}
