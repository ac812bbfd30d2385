//! Looking positions up.

use std::cmp::Ordering;

use merels_core::{Position, Value};

use crate::reader::{Batch, Reader, Window};
use crate::{TableError, Tables};

/// The memory that all of a search's probers may fill, if there is one for each core.
const SHARED_CACHE: usize = 1 << 30;
/// The positions that go through the steps together. More would push each other out of the cache.
const BATCH: usize = 64;

/// Looks positions up in tables. Give each thread its own.
pub struct Prober {
    tables: Tables,
    reader: Reader,
}

impl Prober {
    /// A prober. Tables of format 1 need a cache, for which it takes up to one core's share of a
    /// gibibyte.
    pub fn new(tables: &Tables) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self::with_cache(tables, if tables.are_outdated() { SHARED_CACHE / cores() } else { 0 })
    }

    /// A prober whose cache for tables of format 1 holds at most so many bytes.
    pub fn with_cache(tables: &Tables, bytes: usize) -> Self {
        Self { tables: tables.clone(), reader: Reader::new(bytes) }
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
        self.probe_until(position, Window::EXACT.enough)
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
        self.probe_between(position, Window::EXACT.floor, enough)
    }

    /// As [`Prober::probe_until`], and a value of `floor` or less is only an upper bound. No distance
    /// is read where the outcome alone puts the value outside those two.
    ///
    /// # Errors
    /// If a table that it reads is damaged.
    pub fn probe_between(
        &mut self,
        position: &Position,
        floor: Value,
        enough: Value,
    ) -> Result<Option<Value>, TableError> {
        self.look_up_one(position, Window { floor, enough }, false)
    }

    /// The best win of a position whose successors' tables are there, or else a draw, which is only
    /// an upper bound. From `enough` up it is only a lower bound.
    pub(crate) fn best_win(
        &mut self,
        position: &Position,
        enough: Value,
    ) -> Result<Option<Value>, TableError> {
        self.look_up_one(position, Window { enough, ..Window::EXACT }, true)
    }

    /// As [`Prober::probe`] for each position, and several times as fast.
    ///
    /// # Errors
    /// If a table that it reads is damaged.
    pub fn probe_many(&mut self, positions: &[Position]) -> Result<Vec<Option<Value>>, TableError> {
        self.look_up_all(positions, Window::EXACT)
    }

    /// How each position's value compares with a draw. That is faster again.
    ///
    /// # Errors
    /// If a table that it reads is damaged.
    pub fn outcomes(
        &mut self,
        positions: &[Position],
    ) -> Result<Vec<Option<Ordering>>, TableError> {
        let bounds = self.look_up_all(positions, Window::OUTCOME)?.into_iter();
        Ok(bounds.map(|bound| Some(bound?.cmp(&Value::Draw))).collect())
    }

    fn look_up_all(
        &mut self,
        positions: &[Position],
        window: Window,
    ) -> Result<Vec<Option<Value>>, TableError> {
        let mut values = vec![None; positions.len()];
        for (positions, values) in positions.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            self.reader.look_up(Batch {
                tables: &self.tables,
                positions,
                is_above: false,
                window,
                values,
            })?;
        }
        Ok(values)
    }

    fn look_up_one(
        &mut self,
        position: &Position,
        window: Window,
        is_above: bool,
    ) -> Result<Option<Value>, TableError> {
        let (tables, positions, values) =
            (&self.tables, std::slice::from_ref(position), &mut [None]);
        self.reader.look_up(Batch { tables, positions, is_above, window, values })?;
        Ok(values[0])
    }
}
