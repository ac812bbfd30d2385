//! Keeps what one step makes for later ones, within a schedule's room.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::BuildError;
use crate::cost::Cost;
use crate::grades::Grades;
use crate::kept::{Kept, Spill};
use crate::plan::Plan;
use crate::schedule::{self, Schedule, Wave};
use crate::step::{Product, Step, Work};

/// Smaller products go to disk last, so that few files are open.
const WORTH_A_FILE: usize = 16 << 20;
/// An allocator keeps freed memory for a while, in case it is wanted again.
const LINGERING: Duration = Duration::from_secs(3);

/// The products of one step.
#[derive(Default)]
pub(crate) struct Task {
    pub(crate) inputs: Vec<Kept>,
    pub(crate) outputs: Vec<Grades>,
}

/// The products that later steps will take.
pub(crate) struct Store<'a> {
    folder: &'a Path,
    plan: &'a Plan,
    uses: BTreeMap<Product, VecDeque<usize>>,
    /// A product may be in both.
    memory: BTreeMap<Product, Arc<Grades>>,
    disk: BTreeMap<Product, Arc<Spill>>,
    /// Memory to reuse: the system clears new memory first, which takes as long as a step.
    spares: Vec<Grades>,
    /// The bytes that it may take, and those that it has, with what the current wave holds.
    room: usize,
    held: usize,
    /// The memory of its own that a recent step has freed, and when.
    freed: (usize, Instant),
    /// How many times too large a spare may be, so that the largest wave still fits.
    slack: f64,
}

impl<'a> Store<'a> {
    pub(crate) fn new(folder: &'a Path, plan: &'a Plan, schedule: &Schedule) -> Self {
        Self {
            folder,
            plan,
            uses: schedule::uses(&schedule.waves),
            memory: BTreeMap::new(),
            disk: BTreeMap::new(),
            spares: Vec::new(),
            room: schedule.room as usize,
            held: 0,
            freed: (0, Instant::now()),
            slack: (schedule.room as f64 / schedule.largest as f64).min(1.5),
        }
    }

    /// The products for each step of the next wave.
    pub(crate) fn hand_out(&mut self, wave: &Wave) -> Result<Vec<Task>, BuildError> {
        let grades = self.memory.values().map(|grades| &**grades);
        self.held = grades.chain(&self.spares).map(Grades::capacity).sum();
        let private = wave.iter().map(|(_, cost)| cost.private as usize).sum();
        self.held += self.lingering().saturating_sub(private);
        let mut tasks = Vec::new();
        for (step, cost) in wave {
            let mut task = Task::default();
            for &input in step.inputs.iter().filter(|_| step.work != Work::Sweep) {
                self.load(input)?;
                task.inputs.push(self.take(input));
            }
            self.reserve(cost.private as usize)?;
            for &output in &step.outputs {
                match step.work {
                    Work::Barred(_) => self.reserve(self.plan.entries(output))?,
                    _ => task.outputs.push(self.begin(output, step.base)?),
                }
            }
            tasks.push(task);
        }
        // Exits come last, from wherever the rest has left them.
        for (task, (step, _)) in tasks.iter_mut().zip(wave).filter(|it| it.1.0.work == Work::Sweep)
        {
            task.inputs.extend(step.inputs.iter().map(|&input| self.take(input)));
        }
        Ok(tasks)
    }

    /// Keeps what a step has made, and the memory of what no other needs.
    pub(crate) fn take_back(&mut self, (step, cost): &(Step, Cost), task: Task) {
        if cost.private as usize > self.lingering() {
            self.freed = (cost.private as usize, Instant::now());
        }
        for input in task.inputs {
            if let Kept::Memory(grades) = input {
                self.spares.extend(Arc::into_inner(grades));
            }
        }
        for (&product, grades) in step.outputs.iter().zip(task.outputs) {
            match self.uses.contains_key(&product) {
                true => drop(self.memory.insert(product, Arc::new(grades))),
                false => self.spares.push(grades),
            }
        }
    }

    fn lingering(&self) -> usize {
        if self.freed.1.elapsed() < LINGERING { self.freed.0 } else { 0 }
    }

    /// The memory for an output, with the grades of its base if it has one.
    fn begin(&mut self, output: Product, base: Option<Product>) -> Result<Grades, BuildError> {
        let Some(base) = base else { return self.allocate(self.plan.entries(output)) };
        if self.uses[&base].len() == 1 && self.memory.contains_key(&base) {
            let Kept::Memory(grades) = self.take(base) else { unreachable!("it is in memory") };
            return Ok(Arc::into_inner(grades).expect("a base is no step's input"));
        }
        let mut grades = self.allocate(self.plan.entries(output))?;
        self.take(base).copy_all(&mut grades, |_| {})?;
        Ok(grades)
    }

    fn load(&mut self, product: Product) -> Result<(), BuildError> {
        if !self.memory.contains_key(&product) {
            let mut grades = self.allocate(self.plan.entries(product))?;
            Kept::Disk(self.disk[&product].clone()).copy_all(&mut grades, |_| {})?;
            self.memory.insert(product, Arc::new(grades));
        }
        Ok(())
    }

    /// Hands out a product, and forgets it if no other step wants it.
    fn take(&mut self, product: Product) -> Kept {
        let in_memory = self.memory.get(&product).cloned().map(Kept::Memory);
        let kept = in_memory.unwrap_or_else(|| Kept::Disk(self.disk[&product].clone()));
        let uses = self.uses.entry(product).or_default();
        uses.pop_front();
        if uses.is_empty() {
            self.memory.remove(&product);
            self.disk.remove(&product);
        }
        kept
    }

    /// So many grades of no meaning.
    fn allocate(&mut self, len: usize) -> Result<Grades, BuildError> {
        let suits = len..=(len as f64 * self.slack) as usize;
        loop {
            self.spares.sort_by_key(Grades::capacity);
            if let Some(place) = self.spares.iter().position(|it| suits.contains(&it.capacity())) {
                return Ok(self.spares.remove(place).with_len(len));
            }
            if self.held + len <= self.room || !self.free_some()? {
                self.held += len;
                return Grades::new(len);
            }
        }
    }

    /// Makes room for memory that a step finds by itself.
    fn reserve(&mut self, bytes: usize) -> Result<(), BuildError> {
        self.held += bytes;
        while self.held > self.room && self.free_some()? {}
        Ok(())
    }

    /// Gives back a spare, or else makes one of the product that is wanted last.
    fn free_some(&mut self) -> Result<bool, BuildError> {
        if !self.spares.is_empty() {
            self.held -= self.spares.remove(0).capacity();
            return Ok(true);
        }
        let idle = self.memory.iter().filter(|(_, grades)| Arc::strong_count(grades) == 1);
        let last =
            idle.max_by_key(|&(it, grades)| (grades.len() >= WORTH_A_FILE, self.uses[it][0]));
        let Some((&product, grades)) = last else { return Ok(false) };
        if !self.disk.contains_key(&product) {
            self.disk.insert(product, Arc::new(Spill::new(self.folder, grades)?));
        }
        self.spares.extend(self.memory.remove(&product).and_then(Arc::into_inner));
        Ok(true)
    }
}
