//! Format 1, which is read but no longer written. Each piece is two zstd frames, so a look-up
//! unpacks all of it, and a cache keeps it for the next.
//!
//! ```text
//! for each piece: where it ends in the body: u64, its checksum: u32
//! the body: the packed pieces
//! ```

use std::collections::VecDeque;

use bincode::Decode;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zstd::bulk::Decompressor;

use super::TableFile;
use super::header::{self, Counts, number};
use super::piece::{PIECE, Piece, WORDS};
use crate::grade::Grade;
use crate::{Material, graph};

const DIRECTORY_ENTRY: usize = 12;

#[derive(Decode)]
pub(super) struct Header {
    board: String,
    switches: [bool; 3],
    men: [u8; 4],
    entries: u64,
    body_bytes: u64,
    values_hash: u64,
    draws: u64,
    by_plies: Vec<u64>,
}

impl From<Header> for header::Header {
    fn from(old: Header) -> Self {
        let [mover, mover_hand, waiter, waiter_hand] = old.men;
        let material = Material { mover, waiter, mover_hand, waiter_hand };
        Self {
            name: graph::spell(&old.board, old.switches, material),
            entries: old.entries,
            body_bytes: old.body_bytes,
            word_bytes: 0,
            values_hash: old.values_hash,
            counts: Counts::new(old.draws, old.by_plies),
            alphabet: Vec::new(),
        }
    }
}

/// The bytes after the front, but for the body.
pub(super) fn overhead(pieces: usize) -> usize {
    pieces * DIRECTORY_ENTRY
}

/// The bytes of a piece, if its checksum matches.
pub(super) fn packed(file: &TableFile, piece: usize) -> Option<&[u8]> {
    let (directory, body) = file.bytes[file.directory..].split_at(overhead(file.pieces()));
    let entry = |piece: usize| directory[piece * DIRECTORY_ENTRY..][..DIRECTORY_ENTRY].split_at(8);
    let start = piece.checked_sub(1).map_or(0, |earlier| number(entry(earlier).0));
    let (end, checksum) = entry(piece);
    let bytes = body.get(start as usize..number(end) as usize)?;
    (xxh3_64_with_seed(bytes, piece as u64) as u32 == number(checksum) as u32).then_some(bytes)
}

/// Checks and unpacks a piece.
pub(super) fn unpack(file: &TableFile, number: usize, piece: &mut Piece) -> Option<()> {
    thread_local!(static ZSTD: std::cell::RefCell<Decompressor<'static>> = Default::default());
    let bytes = packed(file, number)?;
    piece.stored.clear();
    if bytes.is_empty() {
        piece.bitmap = [[0; 8]; _];
        return Some(());
    }
    let (length, frames) = bytes.split_first_chunk()?;
    let (bitmap, stored) = frames.split_at_checked(u16::from_le_bytes(*length).into())?;
    ZSTD.with_borrow_mut(|zstd| {
        let filled = zstd.decompress_to_buffer(bitmap, piece.bitmap.as_flattened_mut()).ok()?;
        let count = piece.bitmap.iter().map(|&word| ones(word)).sum::<u16>().into();
        piece.stored.reserve_exact(count);
        zstd.decompress_to_buffer(stored, &mut piece.stored).ok()?;
        (filled == PIECE / 8 && piece.stored.len() == count).then_some(())
    })
}

#[inline(always)]
fn ones(word: [u8; 8]) -> u16 {
    u64::from_le_bytes(word).count_ones() as u16
}

/// A piece that is quick to read at any entry.
struct Cached {
    piece: Piece,
    /// For each word of the bitmap, the bits set before it.
    earlier: [u16; WORDS],
}

impl Cached {
    #[inline(always)]
    fn grade(&self, entry: usize) -> Grade {
        let (word, bit) = (entry / 64 % WORDS, entry % 64);
        let present = u64::from_le_bytes(self.piece.bitmap[word]);
        if present >> bit & 1 == 0 {
            return Grade::DRAW;
        }
        let in_word = (present & ((1 << bit) - 1)).count_ones() as usize;
        Grade(self.piece.stored[usize::from(self.earlier[word]) + in_word])
    }

    fn memory(&self) -> usize {
        size_of::<Self>() + self.piece.stored.len()
    }
}

/// Unpacked pieces. The oldest makes way when they fill their share of memory.
#[derive(Default)]
pub(crate) struct Cache {
    /// By the file's slot, then by piece.
    pieces: Vec<Vec<Option<Box<Cached>>>>,
    oldest_first: VecDeque<(usize, usize)>,
    memory: usize,
    limit: usize,
}

impl Cache {
    pub(crate) fn new(bytes: usize) -> Self {
        Self { limit: bytes, ..Self::default() }
    }

    /// The grade at an index, unless its piece is damaged. Each file has a `slot` of its own.
    #[inline(always)]
    pub(crate) fn grade(&mut self, file: &TableFile, slot: usize, index: usize) -> Option<Grade> {
        match self.pieces.get(slot).and_then(|pieces| pieces.get(index / PIECE)) {
            Some(Some(cached)) => Some(cached.grade(index % PIECE)),
            _ => Some(self.load(file, slot, index / PIECE)?.grade(index % PIECE)),
        }
    }

    #[cold]
    fn load(&mut self, file: &TableFile, slot: usize, number: usize) -> Option<&Cached> {
        let mut cached = Box::new(Cached { piece: Piece::default(), earlier: [0; _] });
        unpack(file, number, &mut cached.piece)?;
        for word in 1..WORDS {
            cached.earlier[word] = cached.earlier[word - 1] + ones(cached.piece.bitmap[word - 1]);
        }
        self.memory += cached.memory();
        while self.memory > self.limit
            && let Some((slot, number)) = self.oldest_first.pop_front()
        {
            self.memory -= self.pieces[slot][number].take().map_or(0, |cached| cached.memory());
        }
        self.oldest_first.push_back((slot, number));
        self.pieces.resize_with(self.pieces.len().max(slot + 1), Vec::new);
        self.pieces[slot].resize_with(file.pieces(), || None);
        Some(self.pieces[slot][number].insert(cached))
    }
}
