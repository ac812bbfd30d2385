//! Format 2, which is read in place. A *group* of 2,048 entries has a record in the directory, and
//! its bytes in the body:
//!
//! ```text
//! record   start in the body: u32, mixed words: u32, full words: u32, checksum: u32
//! bytes    the mixed words of its bitmap: u64 each
//!          8 × the number of stored entries + k: u16
//!          the low k bits of each stored entry's symbol
//!          for each, a one and as many zeros as the rest of its symbol says; a last one
//! ```
//!
//! That is a Rice code with its two parts kept apart, so the nth symbol is found by counting bits,
//! with none decoded before it. A prefix code would be no smaller, and would need an index.

use merels_core::cpu::{Bits, prefetch};
use xxhash_rust::xxh3::xxh3_64;

/// The entries in a group.
pub(super) const GROUP: usize = 2048;
pub(super) const WORDS: usize = GROUP / 64;
pub(super) const RECORD: usize = 16;

/// Which of a group's words have some bits set, and which have all. The rest have none.
#[derive(Clone, Copy, Default)]
pub(super) struct Masks {
    pub(super) mixed: u32,
    pub(super) full: u32,
}

/// It covers the group's number, so that a damaged directory cannot point at another group.
pub(super) fn checksum(number: usize, masks: Masks, bytes: &[u8]) -> u32 {
    let record = [number as u32, masks.mixed, masks.full].map(u32::to_le_bytes);
    (xxh3_64(bytes) ^ xxh3_64(record.as_flattened())) as u32
}

/// One group. Any bytes give some answer, and none a panic.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a> {
    masks: Masks,
    checksum: u32,
    len: usize,
    /// From its first byte to the end of the file, so that a word can be read at any of its bytes.
    bytes: &'a [u8],
}

impl<'a> Group<'a> {
    /// The group of a record, which is followed by the start of the next.
    #[inline(always)]
    pub(super) fn new(record: &[u8; RECORD + 4], body: &'a [u8]) -> Self {
        let [start, mixed, full, checksum, end] =
            bytemuck::cast::<_, [u32; 5]>(*record).map(u32::from_le);
        Self {
            masks: Masks { mixed, full },
            checksum,
            len: end.wrapping_sub(start) as usize,
            bytes: body.get(start as usize..).unwrap_or_default(),
        }
    }

    pub(super) fn is_sound(&self, number: usize) -> bool {
        let sum = |bytes| checksum(number, self.masks, bytes);
        self.bytes.get(..self.len).map(sum) == Some(self.checksum)
    }

    /// The 64 bits from one of its bytes on.
    #[inline(always)]
    fn bits_at(&self, byte: usize) -> u64 {
        let bytes = self.bytes.get(byte..byte + 8).and_then(|bytes| bytes.try_into().ok());
        bytes.map_or(0, u64::from_le_bytes)
    }

    /// The byte at which a word of the bitmap stands, if it is mixed.
    #[inline(always)]
    fn place_of(&self, word: usize) -> usize {
        8 * (self.masks.mixed & ((1 << word) - 1)).count_ones() as usize
    }

    /// A word of the bitmap. Nothing branches on its kind, which is as good as random.
    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> u64 {
        let all_if = |mask: u32| u64::from(mask >> word & 1).wrapping_neg();
        self.bits_at(self.place_of(word)) & all_if(self.masks.mixed) | all_if(self.masks.full)
    }

    /// Whether it stores a value for the table's entry at `index`.
    #[inline(always)]
    pub(crate) fn stores(&self, index: usize) -> bool {
        self.word(index / 64 % WORDS) >> (index % 64) & 1 != 0
    }

    /// Asks for what [`Group::stores`] will read.
    #[inline(always)]
    pub(crate) fn prefetch_word(&self, index: usize) {
        prefetch(self.bytes.as_ptr().wrapping_add(self.place_of(index / 64 % WORDS)));
    }

    /// Asks for all of its bytes.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        for line in 0..self.len.min(GROUP) / 64 + 2 {
            prefetch(self.bytes.as_ptr().wrapping_add(64 * line));
        }
    }

    #[inline(always)]
    fn code(&self) -> Code {
        let head = 8 * self.masks.mixed.count_ones() as usize;
        let both = usize::from(self.bits_at(head) as u16);
        let (count, low_bits, lows) = (both / 8, both % 8, head + 2);
        Code { count, low_bits, lows, highs: lows + (count * low_bits).div_ceil(8) }
    }

    #[inline(always)]
    fn low(&self, code: Code, nth: usize) -> usize {
        let bit = nth * code.low_bits;
        (self.bits_at(code.lows + bit / 8) >> (bit % 8)) as usize & ((1 << code.low_bits) - 1)
    }

    /// The symbol of an entry that it [stores](Group::stores).
    #[inline(always)]
    pub(super) fn symbol(&self, cpu: impl Bits, index: usize) -> Option<usize> {
        let word = index / 64 % WORDS;
        let mut nth = 64 * (self.masks.full & ((1 << word) - 1)).count_ones()
            + (self.word(word) & ((1 << (index % 64)) - 1)).count_ones();
        for &earlier in self.bytes.get(..self.place_of(word))?.as_chunks().0 {
            nth += u64::from_le_bytes(earlier).count_ones();
        }
        let code = self.code();
        let low = self.low(code, nth as usize);

        let highs = self.bytes.get(code.highs..self.len + 7)?.as_chunks().0;
        let mut highs = highs.iter().map(|&bits| u64::from_le_bytes(bits));
        let mut bits = highs.next()?;
        while bits.count_ones() <= nth {
            (nth, bits) = (nth - bits.count_ones(), highs.next()?);
        }
        let own = select(cpu, bits, nth);
        let (mut later, mut passed) = (bits & !1 << own, 0);
        while later == 0 {
            (later, passed) = (highs.next()?, passed + 64);
        }
        Some(((passed + later.trailing_zeros() - own - 1) as usize) << code.low_bits | low)
    }

    /// Adds all of its symbols to a list, each as `meanings` has it.
    #[inline(always)]
    pub(super) fn decode(&self, meanings: &[u8], list: &mut Vec<u8>) -> Option<()> {
        let count = (0..WORDS).map(|word| self.word(word).count_ones() as usize).sum();
        if count == 0 {
            return Some(());
        }
        let (code, first) = (Some(self.code()).filter(|code| code.count == count)?, list.len());
        list.resize(first + count, 0);
        let (mut byte, mut bits, mut last) = (code.highs, self.bits_at(code.highs) & !1, 0);
        for (nth, meaning) in list[first..].iter_mut().enumerate() {
            while bits == 0 {
                byte = Some(byte + 8).filter(|&byte| byte < self.len)?;
                bits = self.bits_at(byte);
            }
            let next = 8 * (byte - code.highs) + bits.trailing_zeros() as usize;
            *meaning = *meanings.get((next - last - 1) << code.low_bits | self.low(code, nth))?;
            (last, bits) = (next, bits & (bits - 1));
        }
        Some(())
    }
}

/// How a group's symbols are coded, and the bytes at which their two parts begin.
#[derive(Clone, Copy)]
struct Code {
    count: usize,
    low_bits: usize,
    lows: usize,
    highs: usize,
}

/// The place of a word's nth one, counted from 0.
#[inline(always)]
fn select(cpu: impl Bits, word: u64, nth: u32) -> u32 {
    let in_low = (word as u32).count_ones();
    let (skipped, nth) =
        std::hint::select_unpredictable(nth < in_low, (0, nth), (32, nth.wrapping_sub(in_low)));
    skipped + cpu.deposit(1 << nth, (word >> skipped) as u32).trailing_zeros()
}
