//! A table's file. `docs/format.md` is its specification; all numbers are little-endian.
//!
//! ```text
//! "MERELSDB", format: u32, header length: u32, header (bincode), checksum of all that: u64
//! for each piece: where it ends in the body: u64, its checksum: u32
//! the body: the packed pieces
//! ```

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bincode::{Decode, Encode};
use merels_core::cpu::Portable;
use merels_core::{Army, Board, Position, Rules, Side};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::build_command;
use crate::index::Layout;
use crate::mapping::Bytes;
use crate::piece::{PIECE, Packed, Piece, Unpacker, values_hash};
use crate::{Fault, Material, TableError, TableInfo};

const MAGIC: &[u8; 8] = b"MERELSDB";
const FORMAT: u32 = 1;
const PREAMBLE: usize = 16;
const DIRECTORY_ENTRY: usize = 12;
const HEADER_LIMIT: usize = 1 << 16;

fn header_coding() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<HEADER_LIMIT>()
}

/// All that decides a table's values. Rule sets that agree on it share the file.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct TableId {
    board: String,
    flying: bool,
    no_return: bool,
    /// Set only where the board can still fill.
    full_board_draws: bool,
    /// On the board and in hand, for the side to move and then for the other.
    men: [u8; 4],
}

impl TableId {
    /// The table of this material under these rules.
    pub fn new(rules: &Rules, material: Material) -> Self {
        let board: &Board = rules.board();
        let can_fill = usize::from(material.totals().iter().sum::<u8>()) >= board.points().len();
        Self {
            board: board.name().into(),
            flying: rules.flying(),
            no_return: rules.no_return(),
            full_board_draws: can_fill && rules.full_board_draws(),
            men: [material.mover, material.mover_hand, material.waiter, material.waiter_hand],
        }
    }

    /// Its material.
    pub fn material(&self) -> Material {
        let [mover, mover_hand, waiter, waiter_hand] = self.men;
        Material { mover, waiter, mover_hand, waiter_hand }
    }

    /// Its file within the tables' folder, such as `nine-flying/7v6.table`.
    pub fn path(&self) -> PathBuf {
        let word = |on: bool, word: &'static str| if on { word } else { "" };
        let (flying, no_return) =
            (word(self.flying, "-flying"), word(self.no_return, "-no-return"));
        let full_board = word(self.full_board_draws, "-full-board-draws");
        Path::new(&format!("{}{flying}{no_return}", self.board))
            .join(format!("{}{full_board}.table", self.material()))
    }
}

/// A table's raw positions by value: no symmetry, and no barred move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Counts {
    /// The drawn ones.
    pub draws: u64,
    /// The others by distance: losses at even places, wins at odd ones. The last is not zero.
    pub by_plies: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
struct Header {
    id: TableId,
    entries: u64,
    body_bytes: u64,
    values_hash: u64,
    counts: Counts,
}

impl Header {
    /// The header at the start of `bytes`, and where the directory begins.
    fn read(bytes: &[u8]) -> Result<(Self, usize), Fault> {
        let part =
            |from: usize, length: usize| bytes.get(from..from + length).ok_or(Fault::CutShort);
        if bytes.is_empty() {
            return Err(Fault::Empty);
        }
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(Fault::NotATable);
        }
        let (format, length) = (number(part(8, 4)?) as u32, number(part(12, 4)?) as usize);
        if format > FORMAT {
            return Err(Fault::NewerFormat(format));
        }
        let checksum = number(part(PREAMBLE + length.min(HEADER_LIMIT), 8)?);
        if checksum != xxh3_64(part(0, PREAMBLE + length)?) {
            return Err(Fault::Damaged);
        }
        let header = bincode::decode_from_slice(part(PREAMBLE, length)?, header_coding());
        Ok((header.map_err(|_| Fault::Damaged)?.0, PREAMBLE + length + 8))
    }

    fn pieces(&self) -> usize {
        self.entries.div_ceil(PIECE as u64) as usize
    }

    /// The length of the directory and the body.
    fn rest(&self) -> usize {
        (self.pieces() * DIRECTORY_ENTRY).saturating_add(self.body_bytes as usize)
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Seeded with the piece's number, so that a damaged directory cannot point at another piece.
fn piece_checksum(number: usize, bytes: &[u8]) -> u32 {
    xxh3_64_with_seed(bytes, number as u64) as u32
}

/// Writes a whole table.
pub fn write_table(
    out: &mut impl Write,
    id: TableId,
    entries: usize,
    counts: Counts,
    pieces: &[Packed],
) -> io::Result<()> {
    let header = Header {
        id,
        entries: entries as u64,
        body_bytes: pieces.iter().map(|piece| piece.bytes.len() as u64).sum(),
        values_hash: values_hash(pieces.iter().map(|piece| piece.hash)),
        counts,
    };
    let header = bincode::encode_to_vec(header, header_coding()).map_err(io::Error::other)?;
    let front = [MAGIC, &FORMAT.to_le_bytes()[..], &(header.len() as u32).to_le_bytes(), &header];
    let front = front.concat();
    out.write_all(&front)?;
    out.write_all(&xxh3_64(&front).to_le_bytes())?;
    let mut end = 0;
    for (number, piece) in pieces.iter().enumerate() {
        end += piece.bytes.len() as u64;
        out.write_all(&end.to_le_bytes())?;
        out.write_all(&piece_checksum(number, &piece.bytes).to_le_bytes())?;
    }
    pieces.iter().try_for_each(|piece| out.write_all(&piece.bytes))
}

/// An open table, whose header and length have been checked.
pub struct Table {
    bytes: Bytes,
    header: Header,
    directory: usize,
    layout: Layout,
    path: PathBuf,
    mend: String,
}

impl Table {
    /// Opens the file of this material in the tables' folder.
    pub fn open(folder: &Path, rules: &Rules, material: Material) -> Result<Self, TableError> {
        let path = folder.join(TableId::new(rules, material).path());
        let up_to = material.is_moving().then(|| material.most_men());
        let mend = build_command(Some(folder), rules, up_to);
        match Bytes::map(&path) {
            Ok(bytes) => Self::new(bytes, rules, material, path, mend),
            Err(error) => Err(TableError::new(&path, Fault::Unreadable(error), &mend)),
        }
    }

    pub(crate) fn built_in(
        bytes: &'static [u8],
        rules: &Rules,
        material: Material,
    ) -> Result<Self, TableError> {
        let path = Path::new("built-in").join(TableId::new(rules, material).path());
        Self::new(Bytes::BuiltIn(bytes), rules, material, path, build_command(None, rules, None))
    }

    /// Cuts a run of whole tables apart.
    pub(crate) fn split(mut bytes: &[u8]) -> impl Iterator<Item = (TableId, &[u8])> {
        std::iter::from_fn(move || {
            let (header, directory) = Header::read(bytes).ok()?;
            let table = bytes.split_off(..directory + header.rest())?;
            Some((header.id, table))
        })
    }

    fn new(
        bytes: Bytes,
        rules: &Rules,
        material: Material,
        path: PathBuf,
        mend: String,
    ) -> Result<Self, TableError> {
        let error = |fault| TableError::new(&path, fault, &mend);
        let (header, directory) = Header::read(&bytes).map_err(error)?;
        if header.id != TableId::new(rules, material) {
            let holds = header.id.path().with_extension("");
            return Err(error(Fault::Foreign(holds.to_string_lossy().escape_debug().to_string())));
        }
        let layout = Self::layout_of(rules, material);
        if bytes.len() - directory < header.rest() {
            return Err(error(Fault::CutShort));
        }
        if bytes.len() - directory > header.rest() || header.entries != layout.entries() as u64 {
            return Err(error(Fault::Damaged));
        }
        Ok(Self { bytes, header, directory, layout, path, mend })
    }

    /// The layout of a file, whose blocks fix the side to move.
    pub fn layout_of(rules: &Rules, material: Material) -> Layout {
        let layout = if material.is_moving() { Layout::moving } else { Layout::open };
        layout(rules, material.mover, material.waiter)
    }

    /// The order of its entries.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The position at an index, with White to move, unless the entry is unused.
    pub fn position(&self, rules: &Rules, index: usize) -> Option<Position> {
        let (block, material) = (self.layout.block_at(index), self.header.id.material());
        let waiter = self.layout.other_side(Portable, &block, index - block.start)?;
        let mover = Army { hand: material.mover_hand, ..block.army() };
        Position::new(rules, Side::White, mover, Army { hand: material.waiter_hand, ..waiter }).ok()
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its statistics.
    pub fn counts(&self) -> &Counts {
        &self.header.counts
    }

    /// What its header says.
    pub fn info(&self) -> TableInfo {
        TableInfo {
            material: self.header.id.material(),
            path: self.path.clone(),
            bytes: self.bytes.len() as u64,
            entries: self.header.entries,
            hash: self.header.values_hash,
            counts: self.header.counts.clone(),
        }
    }

    /// The number of its pieces.
    pub fn pieces(&self) -> usize {
        self.header.pieces()
    }

    /// An error that names this file.
    pub fn error(&self, fault: Fault) -> TableError {
        TableError::new(&self.path, fault, &self.mend)
    }

    /// The bytes of a piece, once its checksum has matched.
    pub fn packed(&self, piece: usize) -> Result<&[u8], TableError> {
        let (directory, body) =
            self.bytes[self.directory..].split_at(self.pieces() * DIRECTORY_ENTRY);
        let entry =
            |piece: usize| directory[piece * DIRECTORY_ENTRY..][..DIRECTORY_ENTRY].split_at(8);
        let start = piece.checked_sub(1).map_or(0, |earlier| number(entry(earlier).0));
        let (end, checksum) = entry(piece);
        (body.get(start as usize..number(end) as usize))
            .filter(|bytes| u64::from(piece_checksum(piece, bytes)) == number(checksum))
            .ok_or_else(|| self.error(Fault::Damaged))
    }

    /// Checks and unpacks a piece.
    pub fn unpack(&self, piece: usize, unpacker: &mut Unpacker) -> Result<Box<Piece>, TableError> {
        unpacker.unpack(self.packed(piece)?).ok_or_else(|| self.error(Fault::Damaged))
    }
}
