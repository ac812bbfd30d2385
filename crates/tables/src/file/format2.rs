//! Format 2, which is read in place, a [group](super::group) at a time.
//!
//! ```text
//! a record for each group, and a last one that says where all ends
//! for each piece, the checksum of its bitmap and that of its distances: u32, u32
//! all words, then all distances
//! the seal: the checksum of the front again
//! ```

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use merels_core::Value;
use merels_core::cpu::{Bits, prefetch};
use xxhash_rust::xxh3::xxh3_64;

use super::group::{Bitmap, GROUP, Record, RecordBytes, Symbols, WORDS};
use super::header::Header;
use super::mapping::{Bytes, Section};
use super::piece::{PIECE, Piece};

/// The groups in a piece.
pub(super) const GROUPS: usize = PIECE / GROUP;

/// What has a checksum of its own in each piece.
#[derive(Clone, Copy)]
enum Part {
    Bitmap,
    Distances,
}

/// The checksum of a piece's bitmap covers its records and the next, and so where all its parts are.
pub(super) fn checksums(records: &[RecordBytes], words: &[u8], distances: &[u8]) -> [u32; 2] {
    [xxh3_64(records.as_flattened()) ^ xxh3_64(words), xxh3_64(distances)].map(|sum| sum as u32)
}

/// The bytes after the front, but for the words and distances.
pub(super) fn overhead(pieces: usize) -> usize {
    (pieces * GROUPS + 1) * size_of::<Record>() + 8 * pieces + 8
}

/// The values in an open file. Where an answer is `None`, the file is damaged.
pub(crate) struct Body {
    records: Section<RecordBytes>,
    checksums: Section<[u8; 4]>,
    words: Section<[u8; 8]>,
    /// With the seal, so that a word can be read at any of them.
    distances: Section<u8>,
    /// A bit for each part of each piece whose checksum has matched.
    checked: Box<[AtomicU64]>,
    alphabet: Box<[Value]>,
}

impl Body {
    /// The body of a file whose length suits its header.
    pub(super) fn new(bytes: &Bytes, header: &Header, directory: usize) -> Self {
        let pieces = header.pieces();
        let checksums = directory + (pieces * GROUPS + 1) * size_of::<Record>();
        let words = checksums + 8 * pieces;
        let distances = words + header.word_bytes as usize;
        Self {
            records: bytes.section(directory..checksums),
            checksums: bytes.section(checksums..words),
            words: bytes.section(words..distances),
            distances: bytes.section(distances..bytes.len()),
            checked: (0..pieces.div_ceil(32)).map(|_| AtomicU64::new(0)).collect(),
            alphabet: header.alphabet.iter().map(|ending| ending.value()).collect(),
        }
    }

    #[inline(always)]
    fn record(&self, group: usize) -> Record {
        Record::read(self.records[group])
    }

    #[inline(always)]
    fn bitmap(&self, group: usize) -> Bitmap<'_> {
        Bitmap { record: self.record(group), words: &self.words }
    }

    /// The distances of some groups, and so many bytes more.
    #[inline(always)]
    fn distances(&self, groups: Range<usize>, more: usize) -> Option<&[u8]> {
        let (start, end) = (self.record(groups.start).distances, self.record(groups.end).distances);
        self.distances.get(start as usize..end as usize + more)
    }

    #[inline(always)]
    fn symbols(&self, group: usize) -> Option<Symbols<'_>> {
        Symbols::new(self.distances(group..group + 1, 7)?)
    }

    /// Asks for the record of an entry's group: the first far read of a look-up.
    #[inline(always)]
    pub(crate) fn prefetch_record(&self, index: usize) {
        prefetch(self.records.as_ptr().wrapping_add(index / GROUP));
    }

    /// Asks for the second: the entry's bit.
    #[inline(always)]
    pub(crate) fn prefetch_bit(&self, index: usize) {
        self.bitmap(index / GROUP).prefetch(index);
    }

    /// Whether an entry has a value stored.
    #[inline(always)]
    pub(crate) fn stores(&self, index: usize) -> Option<bool> {
        self.trust(index / PIECE, Part::Bitmap)?;
        Some(self.bitmap(index / GROUP).has(index))
    }

    /// Asks for what [`Body::spot`] will read.
    #[inline(always)]
    pub(crate) fn prefetch_spot(&self, index: usize) {
        let bitmap = self.bitmap(index / GROUP);
        prefetch(self.distances.as_ptr().wrapping_add(bitmap.record.distances as usize));
        let first = self.words.as_ptr().wrapping_add(bitmap.record.words as usize);
        prefetch(first);
        prefetch(first.wrapping_add(8));
    }

    /// Where the value of a [stored](Body::stores) entry stands. It asks for what is there.
    #[inline(always)]
    pub(crate) fn spot(&self, index: usize) -> Option<usize> {
        self.trust(index / PIECE, Part::Distances)?;
        let rank = self.bitmap(index / GROUP).rank(index);
        self.symbols(index / GROUP)?.prefetch(rank);
        Some(index / GROUP * GROUP + rank as usize)
    }

    /// The value at a [spot](Body::spot).
    #[inline(always)]
    pub(crate) fn value(&self, cpu: impl Bits, spot: usize) -> Option<Value> {
        self.alphabet.get(self.symbols(spot / GROUP)?.get(cpu, (spot % GROUP) as u32)?).copied()
    }

    /// Checks a part at its first use.
    #[inline(always)]
    fn trust(&self, piece: usize, part: Part) -> Option<()> {
        let (word, bit) = (&self.checked[piece / 32], 1 << (piece % 32 * 2 + part as usize));
        if word.load(Relaxed) & bit == 0 {
            self.check_part(piece, part)?;
            word.fetch_or(bit, Relaxed);
        }
        Some(())
    }

    #[cold]
    fn check_part(&self, piece: usize, part: Part) -> Option<()> {
        let groups = piece * GROUPS..(piece + 1) * GROUPS;
        let [first, end] =
            [groups.start, groups.end].map(|group| self.record(group).words as usize);
        let (words, distances) = match part {
            Part::Bitmap => (self.words.get(first..end)?.as_flattened(), &[][..]),
            Part::Distances => (&[][..], self.distances(groups.clone(), 0)?),
        };
        words.chunks(64).chain(distances.chunks(64)).for_each(|line| prefetch(line.as_ptr()));
        let found = checksums(&self.records[groups.start..=groups.end], words, distances);
        let stored = u32::from_le_bytes(self.checksums[2 * piece + part as usize]);
        (found[part as usize] == stored).then_some(())
    }

    /// Checks both checksums of a piece.
    pub(super) fn check(&self, piece: usize) -> Option<()> {
        self.check_part(piece, Part::Bitmap).and(self.check_part(piece, Part::Distances))
    }

    /// Checks and unpacks a piece. `grades` has the grade of each symbol.
    #[inline(always)]
    pub(super) fn unpack(&self, number: usize, grades: &[u8], piece: &mut Piece) -> Option<()> {
        self.check(number)?;
        piece.stored.clear();
        for (group, words) in (number * GROUPS..).zip(piece.bitmap.chunks_mut(WORDS)) {
            let (bitmap, first, mut count) = (self.bitmap(group), piece.stored.len(), 0);
            for (place, word) in words.iter_mut().enumerate() {
                *word = bitmap.word(place).to_le_bytes();
                count += u64::from_le_bytes(*word).count_ones() as usize;
            }
            if count > 0 {
                piece.stored.resize(first + count, 0);
                self.symbols(group)?.decode(grades, &mut piece.stored[first..])?;
            }
        }
        Some(())
    }
}
