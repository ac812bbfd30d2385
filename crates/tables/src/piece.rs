//! Pieces: the runs of entries that are packed, checked and unpacked together.
//!
//! A piece is a bitmap of the entries that have a grade stored, and those grades. The others read
//! as draws. Each part is one zstd frame, since their bytes have nothing in common.

use std::io;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::CParameter;

use crate::grade::Grade;

/// The entries in a piece. The last one of a table is filled up with draws.
pub const PIECE: usize = 16_384;
const WORDS: usize = PIECE / 64;

/// A piece as it is written.
pub struct Packed {
    pub(crate) bytes: Vec<u8>,
    /// The hash of what it holds, however that was compressed.
    pub hash: u64,
}

/// The hash of a table's values, from those of its pieces.
pub fn values_hash(pieces: impl Iterator<Item = u64>) -> u64 {
    xxh3_64(&pieces.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

/// Packs pieces.
pub struct Packer {
    zstd: Compressor<'static>,
    stored: Vec<Grade>,
}

impl Packer {
    /// A packer for one thread.
    pub fn new() -> io::Result<Self> {
        // Short matches are mostly chance: without them pieces are smaller, and quicker both ways.
        let mut zstd = Compressor::new(1)?;
        zstd.set_parameter(CParameter::MinMatch(7))?;
        Ok(Self { zstd, stored: Vec::with_capacity(PIECE) })
    }

    /// Packs up to [`PIECE`] grades: the losses, and the wins too if `with_wins`.
    #[inline(always)]
    pub fn pack(&mut self, grades: &[Grade], with_wins: bool) -> io::Result<Packed> {
        let mut bitmap = [[0; 8]; WORDS];
        self.stored.clear();
        for (word, grades) in bitmap.iter_mut().zip(grades.chunks(64)) {
            let mut present = flags_to_bits(grades, |grade| {
                if with_wins { grade != Grade::DRAW } else { grade.is_loss() }
            });
            *word = present.to_le_bytes();
            self.stored.extend((0..present.count_ones()).map(|_| {
                let grade = grades[present.trailing_zeros() as usize];
                present &= present - 1;
                grade
            }));
        }
        let (bitmap, stored) = (bitmap.as_flattened(), bytemuck::cast_slice(&self.stored));
        let mut bytes = Vec::new();
        if !stored.is_empty() {
            let frames = [self.zstd.compress(bitmap)?, self.zstd.compress(stored)?];
            bytes = [&(frames[0].len() as u16).to_le_bytes(), &*frames[0], &frames[1]].concat();
        }
        Ok(Packed { bytes, hash: hash(bitmap, stored) })
    }
}

fn hash(bitmap: &[u8], stored: &[u8]) -> u64 {
    xxh3_64_with_seed(stored, xxh3_64(bitmap))
}

/// One bit for each of up to 64 items, set where `flag` holds.
#[inline(always)]
pub fn flags_to_bits<T: Copy>(items: &[T], flag: impl Fn(T) -> bool) -> u64 {
    let mut flags = [[0u8; 8]; 8];
    for (byte, &item) in flags.as_flattened_mut().iter_mut().zip(items) {
        *byte = flag(item).into();
    }
    // The product has the low bit of each byte in its top byte.
    let gather =
        |flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(flags.map(gather))
}

/// An unpacked piece, in a form that is small and quick to read at any entry.
pub struct Piece {
    bitmap: [[u8; 8]; WORDS],
    /// For each word of the bitmap, the bits set before it.
    earlier: [u16; WORDS],
    stored: Vec<u8>,
}

impl Piece {
    /// The grade of one of its entries.
    #[inline(always)]
    pub fn grade(&self, entry: usize) -> Grade {
        let (word, bit) = (entry / 64 % WORDS, entry % 64);
        let present = u64::from_le_bytes(self.bitmap[word]);
        if present >> bit & 1 == 0 {
            return Grade::DRAW;
        }
        let in_word = (present & ((1 << bit) - 1)).count_ones() as usize;
        Grade(self.stored[usize::from(self.earlier[word]) + in_word])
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

    /// As [`Packed::hash`].
    pub fn hash(&self) -> u64 {
        hash(self.bitmap.as_flattened(), &self.stored)
    }

    pub(crate) fn memory(&self) -> usize {
        size_of::<Self>() + self.stored.len()
    }
}

/// Unpacks pieces.
#[derive(Default)]
pub struct Unpacker {
    zstd: Decompressor<'static>,
}

impl Unpacker {
    /// The piece that these bytes hold, if they hold one.
    pub(crate) fn unpack(&mut self, bytes: &[u8]) -> Option<Box<Piece>> {
        let mut piece =
            Box::new(Piece { bitmap: [[0; 8]; _], earlier: [0; _], stored: Vec::new() });
        if bytes.is_empty() {
            return Some(piece);
        }
        let (length, frames) = bytes.split_first_chunk()?;
        let (bitmap, stored) = frames.split_at_checked(u16::from_le_bytes(*length).into())?;
        let filled =
            self.zstd.decompress_to_buffer(bitmap, piece.bitmap.as_flattened_mut()).ok()?;
        let mut count = 0;
        for (earlier, &word) in piece.earlier.iter_mut().zip(&piece.bitmap) {
            *earlier = count;
            count += u64::from_le_bytes(word).count_ones() as u16;
        }
        piece.stored.reserve_exact(count.into());
        self.zstd.decompress_to_buffer(stored, &mut piece.stored).ok()?;
        (filled == PIECE / 8 && piece.stored.len() == count.into()).then_some(piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_what_they_store() {
        let mut random = fastrand::Rng::with_seed(2);
        for (length, with_wins) in [(PIECE, true), (PIECE, false), (1001, false), (1, true)] {
            let grades: Vec<Grade> = (0..length).map(|_| Grade(random.u8(1..))).collect();
            let packed = Packer::new().unwrap().pack(&grades, with_wins).unwrap();
            let piece = Unpacker::default().unpack(&packed.bytes).unwrap();
            let mut expanded = vec![Grade::NONE; length];
            piece.expand(&mut expanded);
            for (entry, &grade) in grades.iter().enumerate() {
                let expected = if with_wins { grade } else { grade.min(Grade::DRAW) };
                assert_eq!((piece.grade(entry), expanded[entry]), (expected, expected));
            }
            assert_eq!(piece.hash(), packed.hash);
        }
    }
}
