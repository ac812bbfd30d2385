//! Looking positions up.

use std::collections::VecDeque;

use merels_core::cpu::{self, Bits, Portable};
use merels_core::{Position, Value};

use crate::file::Table;
use crate::grade::Grade;
use crate::piece::{PIECE, Piece, Unpacker};
use crate::{Material, TableError, Tables};

/// The memory that all of a search's probers may fill, if there is one for each core.
const SHARED_CACHE: usize = 1 << 30;

/// Unpacked pieces. The oldest makes way when they fill their share of memory.
struct Cache {
    /// By slot, then by piece.
    pieces: Vec<Vec<Option<Box<Piece>>>>,
    oldest_first: VecDeque<(usize, usize)>,
    memory: usize,
    limit: usize,
    unpacker: Unpacker,
}

impl Cache {
    #[inline(always)]
    fn grade(&mut self, table: &Table, slot: usize, index: usize) -> Result<Grade, TableError> {
        match self.pieces[slot].get(index / PIECE) {
            Some(Some(piece)) => Ok(piece.grade(index % PIECE)),
            _ => Ok(self.load(table, slot, index / PIECE)?.grade(index % PIECE)),
        }
    }

    #[cold]
    fn load(&mut self, table: &Table, slot: usize, number: usize) -> Result<&Piece, TableError> {
        let piece = table.unpack(number, &mut self.unpacker)?;
        self.memory += piece.memory();
        while self.memory > self.limit
            && let Some((slot, number)) = self.oldest_first.pop_front()
        {
            self.memory -= self.pieces[slot][number].take().map_or(0, |piece| piece.memory());
        }
        self.oldest_first.push_back((slot, number));
        self.pieces[slot].resize_with(table.pieces(), || None);
        Ok(self.pieces[slot][number].insert(piece))
    }
}

/// Looks positions up in tables. It keeps the pieces that it unpacks, so give each thread its own.
pub struct Prober {
    tables: Tables,
    cache: Cache,
}

impl Prober {
    /// A prober with one core's share of a gibibyte for its cache, which it fills only by use.
    pub fn new(tables: &Tables) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self::with_cache(tables, SHARED_CACHE / cores)
    }

    /// A prober whose cache holds at most so many bytes.
    pub fn with_cache(tables: &Tables, bytes: usize) -> Self {
        let cache = Cache {
            pieces: std::iter::repeat_with(Vec::new).take(tables.slots()).collect(),
            oldest_first: VecDeque::new(),
            memory: 0,
            limit: bytes,
            unpacker: Unpacker::default(),
        };
        Self { tables: tables.clone(), cache }
    }

    /// The tables that it reads.
    #[inline]
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The value of a position, if the tables [cover](Tables::covers) it.
    ///
    /// # Errors
    /// If a table that it reads is damaged.
    pub fn probe(&mut self, position: &Position) -> Result<Option<Value>, TableError> {
        self.probe_until(position, Value::Win(1))
    }

    /// As [`Prober::probe`], but a value of `enough` or more is only a lower bound. That saves much
    /// work: to show that a position is not lost takes a single look-up.
    ///
    /// # Errors
    /// If a table that it reads is damaged.
    pub fn probe_until(
        &mut self,
        position: &Position,
        enough: Value,
    ) -> Result<Option<Value>, TableError> {
        match cpu::detect() {
            Some(cpu) => cpu.run(
                #[inline(always)]
                || self.probe_with(cpu, position, enough),
            ),
            None => self.probe_with(Portable, position, enough),
        }
    }

    #[inline(always)]
    fn probe_with(
        &mut self,
        cpu: impl Bits,
        position: &Position,
        enough: Value,
    ) -> Result<Option<Value>, TableError> {
        if !self.tables.covers(position) {
            return Ok(None);
        }
        let Some(mut best) = self.stored(cpu, position)? else { return Ok(None) };
        if best != Value::Draw || best >= enough || !Material::of(position).is_moving() {
            return Ok(Some(best));
        }
        // It is not lost, so it is won exactly if a move reaches a loss.
        let rules = *self.tables.rules();
        for played in position.moves(&rules) {
            let next = position.play_unchecked(played, &rules);
            let reply = match next.mover().total() {
                ..3 => Some(Value::Loss(0)),
                _ => self.stored(cpu, &next)?,
            };
            let Some(reply) = reply else { return Ok(None) };
            best = best.max(reply.before());
            if best >= enough {
                break;
            }
        }
        Ok(Some(best))
    }

    /// What the position's own table holds for it.
    #[inline(always)]
    fn stored(&mut self, cpu: impl Bits, position: &Position) -> Result<Option<Value>, TableError> {
        let Some(slot) = self.tables.slot(Material::of(position)) else { return Ok(None) };
        let table = self.tables.table(slot)?;
        let Some(index) = table.layout().index(cpu, position.mover(), position.waiter()) else {
            return Ok(None);
        };
        Ok(Some(self.cache.grade(table, slot, index)?.value()))
    }
}
