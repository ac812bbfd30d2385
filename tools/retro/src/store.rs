//! Keeps what one step makes for later ones, within a schedule's room.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use merels_tables::raw::Grade;

use crate::BuildError;
use crate::arena::Arena;
use crate::kept::{Kept, Spill};
use crate::plan::Plan;
use crate::schedule::{self, Schedule, Wave};
use crate::step::{Product, Step};

/// Smaller products go to disk last, so that few files are open.
const WORTH_A_FILE: usize = 16 << 20;

/// The products of one step.
pub(crate) struct Task<'a> {
    pub(crate) inputs: Vec<Kept<'a>>,
    pub(crate) outputs: Vec<&'a mut [Grade]>,
}

/// The products that later steps will take.
pub(crate) struct Store<'a> {
    folder: &'a Path,
    plan: &'a Plan,
    uses: BTreeMap<Product, VecDeque<usize>>,
    /// A product may be in both.
    memory: Arena<Product>,
    disk: BTreeMap<Product, Spill>,
    /// Those that the current wave must have in memory.
    pinned: BTreeSet<Product>,
    reserve: usize,
}

impl<'a> Store<'a> {
    pub(crate) fn new(
        folder: &'a Path,
        plan: &'a Plan,
        schedule: &Schedule,
    ) -> Result<Self, BuildError> {
        let uses = schedule::uses(&schedule.waves);
        let most = schedule.waves.iter().map(|wave| pinned(wave).len()).max().unwrap_or(0);
        let memory = Arena::new(schedule.room as usize, most)?;
        Ok(Self {
            folder,
            plan,
            uses,
            memory,
            disk: BTreeMap::new(),
            pinned: BTreeSet::new(),
            reserve: schedule.reserve as usize,
        })
    }

    /// The products for each step of the next wave.
    pub(crate) fn hand_out(&mut self, wave: &Wave) -> Result<Vec<Task<'_>>, BuildError> {
        self.pinned = pinned(wave);
        for (step, _) in wave {
            for &input in step.loaded_inputs() {
                if self.memory.get(input).is_none() {
                    self.make(input, Some(input))?;
                }
            }
            for &output in &step.outputs {
                let is_spent = |it: &_| self.uses[it].len() == 1 && self.memory.get(*it).is_some();
                match step.base.filter(is_spent) {
                    Some(base) => self.memory.rename(base, output),
                    None => self.make(output, step.base)?,
                }
            }
        }
        let mut lent = self.memory.lend();
        let mut outputs =
            |step: &Step| step.outputs.iter().filter_map(|it| lent.remove(it)).collect();
        let outputs = Vec::from_iter(wave.iter().map(|(step, _)| outputs(step)));
        let memory = BTreeMap::from_iter(lent.into_iter().map(|(it, grades)| (it, &*grades)));
        let kept =
            |it| memory.get(it).map_or_else(|| Kept::Disk(&self.disk[it]), |&it| Kept::Memory(it));
        let tasks = wave.iter().zip(outputs).map(|((step, _), outputs)| Task {
            inputs: step.inputs.iter().map(kept).collect(),
            outputs,
        });
        Ok(tasks.collect())
    }

    /// Forgets what no step after this wave takes.
    pub(crate) fn pass(&mut self, wave: &Wave) {
        for (step, _) in wave {
            step.needs().for_each(|it| _ = self.uses.entry(it).or_default().pop_front());
            for product in step.needs().chain(step.outputs.iter().copied()) {
                if self.uses.get(&product).is_none_or(VecDeque::is_empty) {
                    self.memory.remove(product);
                    self.disk.remove(&product);
                }
            }
        }
    }

    /// Gives a product memory, with the grades of a `source` if it has one.
    fn make(&mut self, product: Product, source: Option<Product>) -> Result<(), BuildError> {
        let len = self.plan.entries(product);
        while !self.memory.welcomes(len, self.reserve) && self.spill()? {}
        self.memory.insert(product, len);
        let Some(source) = source else { return Ok(()) };
        let mut lent = self.memory.lend();
        let grades = lent.remove(&product).expect("it has a place");
        let source = lent
            .get(&source)
            .map_or_else(|| Kept::Disk(&self.disk[&source]), |it| Kept::Memory(it));
        source.copy_all(grades, |_| {})
    }

    /// Moves the product that is wanted last to the disk, unless all are pinned.
    fn spill(&mut self) -> Result<bool, BuildError> {
        let idle = self.memory.tenants().filter(|(product, _)| !self.pinned.contains(product));
        let last = idle.max_by_key(|(it, grades)| (grades.len() >= WORTH_A_FILE, self.uses[it][0]));
        let Some((product, grades)) = last else { return Ok(false) };
        if !self.disk.contains_key(&product) {
            self.disk.insert(product, Spill::new(self.folder, grades)?);
        }
        self.memory.remove(product);
        Ok(true)
    }
}

fn pinned(wave: &Wave) -> BTreeSet<Product> {
    wave.iter()
        .flat_map(|(step, _)| step.loaded_inputs().iter().chain(&step.outputs))
        .copied()
        .collect()
}
