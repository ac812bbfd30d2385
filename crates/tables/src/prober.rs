//! Looking positions up.
//!
//! A look-up is a few reads from far apart in memory, each of which waits for the one before. So
//! all entries of a batch take each step together, and the processor overlaps their reads.

use std::cmp::Ordering;

use merels_core::cpu::{self, Bits, Portable};
use merels_core::{Position, Value};

use crate::file::{Cache, Format};
use crate::table::Table;
use crate::{Fault, Material, TableError, Tables};

/// The memory that all of a search's probers may fill, if there is one for each core.
const SHARED_CACHE: usize = 1 << 30;
/// The positions that go through the steps together. More would push each other out of the cache.
const BATCH: usize = 16;

/// Only the values strictly between these two are wanted exactly.
#[derive(Clone, Copy)]
struct Window {
    floor: Value,
    enough: Value,
}

impl Window {
    const EXACT: Self = Self { floor: Value::Loss(0), enough: Value::Win(1) };
    const OUTCOME: Self = Self { floor: Value::Loss(u16::MAX), enough: Value::Win(u16::MAX) };
}

/// An entry to read, for the position at some place of the batch.
#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    slot: u16,
    place: u16,
    /// Whether it is that of a successor, and not the position's own.
    is_reply: bool,
}

impl Entry {
    /// What a stored value means for the position.
    #[inline(always)]
    fn worth(self, stored: Value) -> Value {
        if self.is_reply { stored.before() } else { stored }
    }
}

/// Looks positions up in tables. Give each thread its own.
pub struct Prober {
    tables: Tables,
    reader: Reader,
}

#[derive(Default)]
struct Reader {
    cache: Cache,
    /// The positions whose entries are to be found next, each with its place in the batch.
    asked: Vec<(Position, u16)>,
    /// All entries that the batch has needed so far.
    entries: Vec<Entry>,
    /// Those whose distances are needed.
    stored: Vec<Entry>,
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
        let reader = Reader { cache: Cache::new(bytes), ..Reader::default() };
        Self { tables: tables.clone(), reader }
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
        let mut value = [None];
        self.look_up(std::slice::from_ref(position), Window { floor, enough }, &mut value)?;
        Ok(value[0])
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
            self.look_up(positions, window, values)?;
        }
        Ok(values)
    }

    fn look_up(
        &mut self,
        positions: &[Position],
        window: Window,
        values: &mut [Option<Value>],
    ) -> Result<(), TableError> {
        let Self { tables, reader } = self;
        let batch = Batch { tables, positions, window, values };
        match cpu::detect() {
            Some(cpu) => cpu.run(
                #[inline(always)]
                || reader.read(cpu, batch),
            ),
            None => reader.read(Portable, batch),
        }
    }
}

/// Some positions, and the best that is known of each so far.
struct Batch<'a> {
    tables: &'a Tables,
    positions: &'a [Position],
    window: Window,
    values: &'a mut [Option<Value>],
}

impl Reader {
    #[inline(always)]
    fn read(&mut self, cpu: impl Bits, mut batch: Batch<'_>) -> Result<(), TableError> {
        self.asked.clear();
        self.entries.clear();
        self.stored.clear();
        let Batch { tables, positions, window, .. } = batch;
        for (place, position) in (0..).zip(positions) {
            if let Some(slot) = tables.slot_for(position) {
                tables.table(slot)?.layout().classes().prefetch(position.mover().men);
                batch.values[usize::from(place)] = Some(Value::Draw);
                self.asked.push((*position, place));
            }
        }
        self.read_asked(cpu, &mut batch, false)?;

        // A position of the moving phase that is not lost is won exactly if a move reaches a loss.
        // Where any win will do, the first move is often enough.
        let first = usize::from(window.enough <= Window::OUTCOME.enough && positions.len() > 1);
        for moves in [0..first, first..usize::MAX].into_iter().filter(|it| !it.is_empty()) {
            for ((place, position), value) in (0..).zip(positions).zip(&mut *batch.values) {
                let is_open = *value == Some(Value::Draw) && window.enough > Value::Draw;
                if is_open && Material::of(position).is_moving() {
                    *value = Some(self.ask_replies(tables, position, place, moves.clone())?);
                }
            }
            self.read_asked(cpu, &mut batch, true)?;
        }
        self.read_distances(cpu, &mut batch)?;

        for run in self.entries.chunk_by(|one, next| one.slot == next.slot) {
            let table = batch.tables.table(run[0].slot.into())?;
            table.file().is_unchanged().then_some(()).ok_or_else(|| damage(table))?;
        }
        Ok(())
    }

    /// Asks for the positions after some of a position's moves, the captures first, and gives its
    /// value without them.
    #[inline(always)]
    fn ask_replies(
        &mut self,
        tables: &Tables,
        position: &Position,
        place: u16,
        wanted: std::ops::Range<usize>,
    ) -> Result<Value, TableError> {
        let (rules, material) = (tables.rules(), Material::of(position));
        let moves = position.moves(rules);
        let mut nth = 0;
        for captures in [true, false] {
            for &played in moves.iter() {
                if played.capture().is_some() != captures {
                    continue;
                }
                nth += 1;
                if !wanted.contains(&(nth - 1)) {
                    continue;
                }
                let next = position.play_unchecked(played, rules);
                let Some(reply) =
                    (if captures { material.after_capture() } else { Some(material.after_move()) })
                else {
                    return Ok(Value::Win(1));
                };
                if captures || nth == wanted.start + 1 {
                    tables
                        .table(tables.slot(reply).unwrap())?
                        .layout()
                        .classes()
                        .prefetch(next.mover().men);
                }
                self.asked.push((next, place));
            }
        }
        Ok(Value::Draw)
    }

    /// Finds the entries of the positions that were asked for, and reads their bits.
    #[inline(always)]
    fn read_asked(
        &mut self,
        cpu: impl Bits,
        batch: &mut Batch<'_>,
        is_reply: bool,
    ) -> Result<(), TableError> {
        let (tables, first) = (batch.tables, self.entries.len());
        // Quiet moves leave the enemy as he stands, so they share a block.
        for run in
            self.asked.chunk_by(|one, next| one.1 == next.1 && one.0.mover() == next.0.mover())
        {
            let (position, place) = &run[0];
            let slot = tables.slot(Material::of(position)).expect("the tables cover it");
            let table = tables.table(slot)?;
            let (layout, value) = (table.layout(), &mut batch.values[usize::from(*place)]);
            let Some((block, symmetry)) = layout.locate(position.mover()) else {
                *value = None;
                continue;
            };
            let symmetry = &layout.board().symmetries()[symmetry];
            for (position, _) in run {
                let Some(row) = layout.row(cpu, &block, &position.waiter().mapped(symmetry)) else {
                    *value = None;
                    continue;
                };
                let entry =
                    Entry { index: block.start + row, slot: slot as u16, place: *place, is_reply };
                table.file().prefetch_record(entry.index);
                self.entries.push(entry);
            }
        }
        self.asked.clear();
        self.read_bits(batch, first)
    }

    /// Reads whether some entries are stored. Each that is bounds its position's value by the
    /// longest distance in its table, and its own distance is needed only if that is in the window.
    #[inline(always)]
    fn read_bits(&mut self, batch: &mut Batch<'_>, first: usize) -> Result<(), TableError> {
        let runs = self.entries[first..].chunk_by(|one, next| one.slot == next.slot);
        for run in runs.clone() {
            let file = batch.tables.table(run[0].slot.into())?.file();
            if file.format() == Format::Two {
                for entry in run {
                    file.prefetch_bit(entry.index);
                }
            }
        }
        for run in runs {
            let (slot, Window { floor, enough }) = (usize::from(run[0].slot), batch.window);
            let table = batch.tables.table(slot)?;
            for &entry in run {
                let (file, place) = (table.file(), usize::from(entry.place));
                let value = &mut batch.values[place];
                if value.is_none_or(|value| entry.is_reply && value >= enough) {
                    continue;
                }
                if file.format() == Format::One {
                    let grade = self.cache.grade(file, slot, entry.index);
                    settle(value, entry, grade.ok_or_else(|| damage(table))?.value());
                    continue;
                }
                let group = file.group_of(entry.index).ok_or_else(|| damage(table))?;
                if group.stores(entry.index) {
                    let bound = entry.worth(Value::Loss(file.longest()));
                    settle(value, entry, Value::Loss(file.longest()));
                    let is_loss = Material::of(&batch.positions[place]).is_moving();
                    if !is_loss || if entry.is_reply { bound < enough } else { bound > floor } {
                        group.prefetch();
                        self.stored.push(entry);
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_distances(&self, cpu: impl Bits, batch: &mut Batch<'_>) -> Result<(), TableError> {
        for &entry in &self.stored {
            let value = &mut batch.values[usize::from(entry.place)];
            if !entry.is_reply || *value < Some(batch.window.enough) {
                let table = batch.tables.table(entry.slot.into())?;
                let stored = table.file().value(cpu, entry.index).ok_or_else(|| damage(table))?;
                settle(value, entry, stored);
            }
        }
        Ok(())
    }
}

/// Takes note of what an entry holds: a position's own value, or one more move's.
#[inline(always)]
fn settle(value: &mut Option<Value>, entry: Entry, stored: Value) {
    let worth = Some(entry.worth(stored));
    *value = if entry.is_reply { worth.max(*value) } else { worth };
}

#[cold]
fn damage(table: &Table) -> TableError {
    table.error(Fault::Damaged)
}
