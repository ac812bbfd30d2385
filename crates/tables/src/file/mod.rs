//! A table's file, in any format. `docs/format.md` is the specification.

mod format1;
mod group;
mod header;
mod mapping;
mod piece;
mod writer;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use merels_core::Value;
use merels_core::cpu::{Bits, prefetch};

pub(crate) use self::format1::Cache;
use self::group::{GROUP, Group, RECORD};
pub use self::header::Counts;
use self::header::Header;
use self::mapping::Bytes;
pub use self::piece::{PIECE, Piece, values_hash};
pub use self::writer::{Packed, Writer};
use crate::grade::Grade;
use crate::{Fault, TableError};

/// The groups in a piece.
const GROUPS: usize = PIECE / GROUP;

/// A version of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Pieces that zstd has packed.
    One = 1,
    /// Groups that are read in place.
    Two = 2,
}

impl Format {
    /// The file of a table in the tables' folder. The first release overwrites any `.table` file
    /// that it cannot read, so later formats end otherwise.
    pub fn path(self, folder: &Path, name: &str) -> PathBuf {
        let mut path = folder.to_owned();
        path.extend(name.split('/'));
        path.with_extension(if self == Self::One { "table" } else { "values" })
    }

    /// The bytes after the front: directory, body and seal.
    fn rest(self, header: &Header) -> usize {
        (header.body_bytes as usize).saturating_add(match self {
            Self::One => format1::overhead(header.pieces()),
            Self::Two => header.pieces() * GROUPS * RECORD + 4 + 8,
        })
    }
}

/// An open file, whose header and length have been checked.
pub struct TableFile {
    bytes: Bytes,
    format: Format,
    directory: usize,
    body: usize,
    /// The last word of the front and that of the file, as they were when it was opened.
    seals: [u64; 2],
    /// A bit for each piece whose checksums have matched. A bit for each group would miss the cache.
    checked: Box<[AtomicU64]>,
    /// No win or loss that it stores is longer.
    longest: u16,
    header: Header,
    path: PathBuf,
}

impl TableFile {
    /// Opens the file of a table in one format.
    pub fn open(folder: &Path, name: &str, format: Format) -> Result<Self, TableError> {
        let path = format.path(folder, name);
        let bytes = Bytes::map(&path).map_err(Fault::Unreadable);
        bytes
            .and_then(|bytes| Self::new(bytes, name, &path))
            .map_err(|it| TableError::new(&path, it))
    }

    pub(crate) fn built_in(bytes: &'static [u8], name: &str) -> Result<Self, TableError> {
        let path = Format::Two.path(Path::new("built-in"), name);
        Self::new(Bytes::built_in(bytes), name, &path).map_err(|it| TableError::new(&path, it))
    }

    /// Cuts a run of whole files apart, and names each.
    pub(crate) fn split(mut bytes: &[u8]) -> impl Iterator<Item = (String, &[u8])> {
        std::iter::from_fn(move || {
            let (header, format, directory) = Header::read(bytes).ok()?;
            let file = bytes.split_off(..directory + format.rest(&header))?;
            Some((header.name, file))
        })
    }

    fn new(bytes: Bytes, name: &str, path: &Path) -> Result<Self, Fault> {
        let (header, format, directory) = Header::read(&bytes)?;
        if header.name != name {
            return Err(Fault::Foreign(header.name.escape_debug().to_string()));
        }
        if bytes.len() - directory < format.rest(&header) {
            return Err(Fault::CutShort);
        }
        let seals = [directory, bytes.len()].map(|end| bytes.word_now(end - 8));
        let is_sealed = format == Format::One || seals[0] == seals[1];
        if bytes.len() - directory > format.rest(&header) || !is_sealed {
            return Err(Fault::Damaged);
        }
        Ok(Self {
            format,
            directory,
            body: directory + header.pieces() * GROUPS * RECORD + 4,
            seals,
            checked: (0..header.pieces().div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            longest: header.alphabet.iter().map(|ending| ending.plies).max().unwrap_or(0),
            path: path.into(),
            header,
            bytes,
        })
    }

    /// Its format.
    #[inline(always)]
    pub fn format(&self) -> Format {
        self.format
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The entries of its index.
    pub fn entries(&self) -> usize {
        self.header.entries as usize
    }

    /// The number of its pieces.
    pub fn pieces(&self) -> usize {
        self.header.pieces()
    }

    /// The hash of its values, as its header has it.
    pub fn hash(&self) -> u64 {
        self.header.values_hash
    }

    /// Its statistics.
    pub fn counts(&self) -> &Counts {
        &self.header.counts
    }

    /// An error that names this file. Damage in a file that has changed is put down to that.
    pub fn error(&self, fault: Fault) -> TableError {
        TableError::new(&self.path, if self.is_unchanged() { fault } else { Fault::Changed })
    }

    /// Whether all that was read so far came from the file that was opened. Cutting it short takes
    /// the last seal, and writing another over it changes the first.
    #[inline(always)]
    pub(crate) fn is_unchanged(&self) -> bool {
        self.bytes.word_now(self.directory - 8) == self.seals[0]
            && self.bytes.word_now(self.bytes.len() - 8) == self.seals[1]
    }

    /// Checks the checksums of a piece.
    pub fn check(&self, piece: usize) -> Result<(), TableError> {
        let is_sound = match self.format {
            Format::One => format1::packed(self, piece).is_some(),
            Format::Two => (piece * GROUPS..).take(GROUPS).all(|it| self.group(it).is_sound(it)),
        };
        is_sound.then_some(()).ok_or_else(|| self.error(Fault::Damaged))
    }

    /// Checks and unpacks the piece with this number.
    #[inline(always)]
    pub fn unpack(&self, number: usize, piece: &mut Piece) -> Result<(), TableError> {
        let unpacked = match self.format {
            Format::One => format1::unpack(self, number, piece),
            Format::Two => {
                self.check(number)?;
                self.decode(number, &self.grades()?, piece)
            }
        };
        unpacked.filter(|()| self.is_unchanged()).ok_or_else(|| self.error(Fault::Damaged))
    }

    /// The grade of each symbol.
    fn grades(&self) -> Result<Vec<u8>, TableError> {
        if usize::from(self.longest) > Grade::MAX_PLIES {
            let cause = io::Error::other("this version can look its distances up, but no more");
            return Err(self.error(Fault::Unreadable(cause)));
        }
        Ok(self.header.alphabet.iter().map(|it| Grade::ending_in(it.plies as u8).0).collect())
    }

    #[inline(always)]
    fn decode(&self, number: usize, grades: &[u8], piece: &mut Piece) -> Option<()> {
        piece.stored.clear();
        for (number, words) in (number * GROUPS..).zip(piece.bitmap.chunks_mut(group::WORDS)) {
            let group = self.group(number);
            for (place, word) in words.iter_mut().enumerate() {
                *word = group.word(place).to_le_bytes();
            }
            group.decode(grades, &mut piece.stored)?;
        }
        Some(())
    }
}

/// Look-ups in format 2.
impl TableFile {
    #[inline(always)]
    fn group(&self, number: usize) -> Group<'_> {
        let record = self.bytes[self.directory + number * RECORD..].first_chunk();
        Group::new(record.expect("the length was checked"), &self.bytes[self.body..])
    }

    /// Asks for the record of an entry's group: the first of the two far reads of a look-up.
    #[inline(always)]
    pub(crate) fn prefetch_record(&self, index: usize) {
        prefetch(self.bytes.as_ptr().wrapping_add(self.directory + index / GROUP * RECORD));
    }

    /// Asks for the second: the entry's bit.
    #[inline(always)]
    pub(crate) fn prefetch_bit(&self, index: usize) {
        self.group(index / GROUP).prefetch_word(index);
    }

    /// The group of an entry, unless its piece is damaged. That is checked at its first use.
    #[inline(always)]
    pub(crate) fn group_of(&self, index: usize) -> Option<Group<'_>> {
        let piece = index / PIECE;
        let is_checked = self.checked[piece / 64].load(Relaxed) >> (piece % 64) & 1 != 0;
        if is_checked || self.check_first(piece) { Some(self.group(index / GROUP)) } else { None }
    }

    #[cold]
    fn check_first(&self, piece: usize) -> bool {
        (piece * GROUPS..).take(GROUPS).for_each(|group| self.group(group).prefetch());
        let is_sound = self.check(piece).is_ok();
        self.checked[piece / 64].fetch_or(u64::from(is_sound) << (piece % 64), Relaxed);
        is_sound
    }

    /// The value of an entry that its group stores.
    #[inline(always)]
    pub(crate) fn value(&self, cpu: impl Bits, index: usize) -> Option<Value> {
        Some(self.header.alphabet.get(self.group(index / GROUP).symbol(cpu, index)?)?.value())
    }

    /// No win or loss that it stores takes more plies.
    #[inline(always)]
    pub(crate) fn longest(&self) -> u16 {
        self.longest
    }
}

#[cfg(test)]
mod tests {
    use merels_core::cpu::Portable;

    use super::header::Ending;
    use super::*;

    fn written(grades: &[Grade], with_wins: bool) -> (TableFile, u64) {
        let writer = Writer::new("test".into(), grades.len(), Counts::default(), with_wins);
        let (mut piece, mut packed, mut hashes) = (Piece::default(), Vec::new(), Vec::new());
        for (number, grades) in grades.chunks(PIECE).enumerate() {
            piece.fill(Portable, grades, with_wins);
            packed.push(writer.pack(number, &piece));
            hashes.push(piece.hash());
        }
        let mut bytes = Vec::new();
        writer.write(&mut bytes, &packed).unwrap();
        (TableFile::built_in(bytes.leak(), "test").unwrap(), values_hash(hashes.into_iter()))
    }

    /// Runs of any length and density, whose distances are near, far apart, or near with outliers.
    fn patchy(random: &mut fastrand::Rng, len: usize) -> Vec<Grade> {
        let mut grades = Vec::new();
        while grades.len() < len {
            let (share, most) = (random.f64() * 1.6 - 0.3, 252 >> random.u8(..9).min(7));
            for _ in 0..random.usize(..5000) {
                let most = if random.u8(..) == 0 { 252 } else { most };
                let grade = Grade::ending_in(random.u8(..=most));
                grades.push(if random.f64() < share { grade } else { Grade::DRAW });
            }
        }
        grades.truncate(len);
        grades
    }

    #[test]
    fn look_ups_and_pieces_give_what_was_stored() {
        let mut random = fastrand::Rng::with_seed(2);
        for (len, with_wins) in [(9 * PIECE, true), (9 * PIECE, false), (1001, false), (1, true)] {
            let grades = patchy(&mut random, len);
            let (file, hash) = written(&grades, with_wins);
            let (mut piece, mut unpacked) = (Piece::default(), vec![Grade::NONE; len]);
            for (number, grades) in unpacked.chunks_mut(PIECE).enumerate() {
                file.unpack(number, &mut piece).unwrap();
                piece.expand(grades);
            }
            for (index, &grade) in grades.iter().enumerate() {
                let expected = if with_wins { grade } else { grade.min(Grade::DRAW) };
                let is_stored = file.group_of(index).unwrap().stores(index);
                let value = if is_stored { file.value(Portable, index) } else { Some(Value::Draw) };
                assert_eq!((value, unpacked[index]), (Some(expected.value()), expected));
            }
            assert_eq!(file.hash(), hash);
        }
    }

    #[test]
    fn a_file_holds_distances_past_252() {
        let (short, _) = written(&[Grade::DRAW, Grade::LOST], false);
        let header = Header { alphabet: vec![Ending::after(400)], ..short.header.clone() };
        let front = header.front().unwrap();
        let rest = &short.bytes[short.directory..short.bytes.len() - 8];
        let bytes = [&front[..], rest, &front[front.len() - 8..]].concat();
        let long = TableFile::built_in(bytes.leak(), "test").unwrap();
        assert_eq!(long.value(Portable, 1), Some(Value::Loss(400)));
    }

    #[test]
    fn no_bytes_make_a_group_panic() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let thin = random.u8(..);
            let body: Vec<u8> = (0..random.usize(..600)).map(|_| random.u8(..) & thin).collect();
            let (start, masks) = (random.u32(..300), [random.u32(..), random.u32(..)]);
            let record = [start, masks[0] & masks[1], masks[1] >> 20, 0, random.u32(..700)];
            let group = Group::new(&bytemuck::cast(record.map(u32::to_le)), &body);
            assert!(!group.is_sound(0));
            let index = random.usize(..GROUP);
            let _ = (group.stores(index), group.symbol(Portable, index));
            let _ = group.decode(&[1; 256], &mut Vec::new());
        }
    }
}
