//! Writing a file of format 2, whose [groups](super::group) are read in place.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::group::{self, GROUP, Masks, checksum};
use super::header::{Counts, Ending, Header};
use super::piece::{PIECE, Piece, values_hash};
use crate::grade::Grade;

/// The most low bits that a symbol of one byte needs.
const MOST_LOW_BITS: usize = 7;

/// A piece as it is written.
pub struct Packed {
    /// For each group: its length, masks and checksum.
    groups: [(u16, Masks, u32); PIECE / GROUP],
    bytes: Vec<u8>,
    /// The number of the alphabet's symbols up to the last that it uses.
    symbols: usize,
    hash: u64,
}

impl Packed {
    /// As [`Piece::hash`].
    pub fn hash(&self) -> u64 {
        self.hash
    }
}

/// Packs the pieces of one table, on any number of threads, and then writes its file.
pub struct Writer {
    header: Header,
    /// By grade.
    symbols: [u8; 256],
}

impl Writer {
    /// A writer of a table that stores its losses, and its wins too if `with_wins`.
    pub fn new(name: String, entries: usize, counts: Counts, with_wins: bool) -> Self {
        let count = |ending| counts.endings.iter().find(|it| it.0 == ending).map(|it| it.1);
        let mut alphabet: Vec<Ending> = (0..=Grade::MAX_PLIES as u16).map(Ending::after).collect();
        alphabet.retain(|ending| with_wins || !ending.wins);
        alphabet.sort_by_cached_key(|&ending| Reverse(count(ending)));
        let mut symbols = [0; 256];
        for (symbol, ending) in alphabet.iter().enumerate() {
            symbols[usize::from(Grade::ending_in(ending.plies as u8).0)] = symbol as u8;
        }
        let entries = entries as u64;
        let header = Header { name, entries, body_bytes: 0, values_hash: 0, counts, alphabet };
        Self { header, symbols }
    }

    /// The table's name.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// Packs the piece with this number.
    #[inline(always)]
    pub fn pack(&self, number: usize, piece: &Piece) -> Packed {
        let (mut bytes, mut stored, mut used) = (Vec::with_capacity(PIECE / 2), &*piece.stored, 0);
        let (mut groups, mut symbols) = ([Default::default(); PIECE / GROUP], [0; GROUP + 8]);
        for (nth, words) in piece.bitmap.chunks(group::WORDS).enumerate() {
            let start = bytes.len();
            let (masks, count) = write_bitmap(words, &mut bytes);
            let grades = stored.split_off(..count).expect("a piece has a grade for each bit");
            for (symbol, &grade) in symbols.iter_mut().zip(grades) {
                *symbol = self.symbols[usize::from(grade)];
            }
            if count > 0 {
                used = used.max(1 + usize::from(symbols[..count].iter().fold(0, |a, &b| b.max(a))));
                symbols[count..][..8].fill(0);
                write_symbols(&symbols, count, &mut bytes);
            }
            let sum = checksum(number * groups.len() + nth, masks, &bytes[start..]);
            groups[nth] = ((bytes.len() - start) as u16, masks, sum);
        }
        Packed { groups, bytes: bytes.as_slice().into(), symbols: used, hash: piece.hash() }
    }

    /// Writes the file, from all of its pieces in order.
    pub fn write(mut self, out: &mut impl Write, pieces: &[Packed]) -> io::Result<()> {
        let header = &mut self.header;
        header.body_bytes = pieces.iter().map(|piece| piece.bytes.len() as u64).sum();
        header.values_hash = values_hash(pieces.iter().map(|piece| piece.hash));
        header.alphabet.truncate(pieces.iter().map(|piece| piece.symbols).max().unwrap_or(0));
        let end = u32::try_from(header.body_bytes).map_err(|_| io::ErrorKind::FileTooLarge)?;
        let (front, mut start) = (header.front()?, 0);
        out.write_all(&front)?;
        for &(len, Masks { mixed, full }, sum) in pieces.iter().flat_map(|piece| &piece.groups) {
            out.write_all([start, mixed, full, sum].map(u32::to_le_bytes).as_flattened())?;
            start += u32::from(len);
        }
        out.write_all(&end.to_le_bytes())?;
        pieces.iter().try_for_each(|piece| out.write_all(&piece.bytes))?;
        out.write_all(&front[front.len() - 8..])
    }
}

/// Writes a group's mixed words, and gives its masks and the number of its ones.
#[inline(always)]
fn write_bitmap(words: &[[u8; 8]], bytes: &mut Vec<u8>) -> (Masks, usize) {
    let (mut masks, mut count, mut kept) = (Masks::default(), 0, [[0; 8]; group::WORDS]);
    for (place, &word) in words.iter().enumerate() {
        let ones = u64::from_le_bytes(word).count_ones() as usize;
        kept[masks.mixed.count_ones() as usize] = word;
        masks.mixed |= u32::from(!ones.is_multiple_of(64)) << place;
        masks.full |= u32::from(ones == 64) << place;
        count += ones;
    }
    bytes.extend(kept[..masks.mixed.count_ones() as usize].as_flattened());
    (masks, count)
}

/// Writes the first `count` symbols, which eight zeros follow, in their shortest code.
#[inline(always)]
fn write_symbols(symbols: &[u8], count: usize, bytes: &mut Vec<u8>) {
    // One more low bit costs a bit for each symbol, and saves less every time.
    let (mut low_bits, mut high_bits) = (0, zeros(&symbols[..count], 0));
    while low_bits < MOST_LOW_BITS {
        match zeros(&symbols[..count], low_bits + 1) {
            fewer if fewer + count < high_bits => (low_bits, high_bits) = (low_bits + 1, fewer),
            _ => break,
        }
    }
    bytes.extend(((8 * count + low_bits) as u16).to_le_bytes());
    let (lows, highs) = (bytes.len(), bytes.len() + (count * low_bits).div_ceil(8));
    let end = highs + (count + high_bits + 1).div_ceil(8);
    bytes.resize(end + 16, 0);

    for (nth, &eight) in symbols[..count.next_multiple_of(8)].as_chunks().0.iter().enumerate() {
        let mut bits = u64::from_le_bytes(eight) & u64::from_le_bytes([(1 << low_bits) - 1; 8]);
        for (half, lower) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0xffff_0000_ffff), (4, 0xffff_ffff)] {
            bits = bits & lower | (bits & !lower) >> (half * (8 - low_bits));
        }
        bytes[lows + nth * low_bits..][..8].copy_from_slice(&bits.to_le_bytes());
    }
    // The word stays in a register: reading it back from memory would hold up each next symbol.
    let (words, mut word, mut place) = (bytes[highs..].as_chunks_mut().0, 1u64, 0);
    for &symbol in &symbols[..count] {
        let next = place + 1 + usize::from(symbol >> low_bits);
        words[place / 64] = word.to_le_bytes();
        word = std::hint::select_unpredictable(next / 64 == place / 64, word, 0) | 1 << (next % 64);
        place = next;
    }
    words[place / 64] = word.to_le_bytes();
    bytes.truncate(end);
}

/// The zeros that the high parts of some symbols take.
#[inline(always)]
fn zeros(symbols: &[u8], low_bits: usize) -> usize {
    let sum = |run: &[u8]| run.iter().map(|&symbol| u16::from(symbol) >> low_bits).sum::<u16>();
    symbols.chunks(256).map(|run| usize::from(sum(run))).sum()
}
