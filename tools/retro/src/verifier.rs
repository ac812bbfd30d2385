//! Checking the tables in a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use merels_core::{Rules, Value};
use merels_tables::graph::{self, reads, successors};
use merels_tables::raw::{Grade, Table};
use merels_tables::{Fault, Material, SolveError, Solver, TableError, Tables};
use rayon::prelude::*;

use crate::job::Job;
use crate::plan::Plan;
use crate::{BuildError, Forecast, Progress, packing};

/// Positions sampled from each moving-phase table.
const MOVING_SAMPLES: usize = 400;
/// The same for the placing phase, where each takes a search.
const PLACING_SAMPLES: usize = 2;
/// The most that a thread keeps while it samples.
const SAMPLE_MEMORY: usize = 256 << 20;

/// Checks tables: their checksums, then their values against their successors.
#[derive(Clone, Debug)]
pub struct Verifier {
    folder: PathBuf,
    rules: Rules,
    up_to: u8,
    sampled: bool,
    memory: Option<u64>,
}

/// What a [`Verifier`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// The tables that passed every check.
    pub sound: Vec<Material>,
    /// The tables whose checksums match, but whose successors are missing or damaged.
    pub unchecked: Vec<Material>,
    /// The tables that are not there, although the values of others rest on them.
    pub missing: Vec<Material>,
    /// One error for each bad file.
    pub faults: Vec<TableError>,
}

impl Verifier {
    /// A verifier of every value of every table that is there.
    pub fn new(folder: &Path, rules: &Rules) -> Self {
        Self { folder: folder.into(), rules: *rules, up_to: u8::MAX, sampled: false, memory: None }
    }

    /// Checks only the tables with at most so many men a side.
    #[must_use]
    pub fn up_to(self, men: u8) -> Self {
        Self { up_to: men, ..self }
    }

    /// Checks all checksums, but only a seeded sample of the values.
    #[must_use]
    pub fn sampled(self) -> Self {
        Self { sampled: true, ..self }
    }

    /// As [`Builder::memory`](crate::Builder::memory).
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Runs the checks.
    ///
    /// # Errors
    /// If memory or scratch disk do not suffice. Bad tables are in the verdict.
    pub fn run(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Verdict, BuildError> {
        let Self { folder, rules, memory, .. } = self;
        let tables = Tables::open(folder, rules);
        let present: BTreeSet<_> =
            tables.files().filter(|it| it.most_men() <= self.up_to).collect();
        let mut verdict =
            Verdict { missing: graph::needs(rules, present.clone()), ..Verdict::default() };
        verdict.missing.retain(|material| !present.contains(material));
        if !self.sampled {
            let checkable = present.iter().copied().filter(|&it| can_check(it, &present));
            let mut forecast = Forecast::of(rules, &Plan::checking(checkable.collect()), *memory);
            forecast.disk = 0;
            forecast.check(folder)?;
        }
        let mut whole = BTreeSet::new();
        for material in present {
            match self.open(material).and_then(|table| packing::check_hash(table.file())) {
                Ok(()) => drop(whole.insert(material)),
                Err(fault) => verdict.faults.push(fault.of(material)),
            }
        }
        let (mut sound, unchecked): (BTreeSet<_>, BTreeSet<_>) =
            whole.iter().partition(|&&material| can_check(material, &whole));
        verdict.unchecked.extend(unchecked);

        if !self.sampled {
            let plan = Plan::checking(sound.clone());
            let job =
                Job { folder, rules, plan: &plan, memory: *memory, progress, stop: &|| false };
            job.run(&mut |material, expected| {
                if let Some(fault) = self.compare(material, expected)? {
                    sound.remove(&material);
                    verdict.faults.push(fault);
                }
                Ok(())
            })?;
        }
        // The full check shares kernels with the builder. This one shares only the files.
        let share =
            memory.map_or(usize::MAX, |bytes| bytes as usize / rayon::current_num_threads());
        let solver = || Solver::with_memory(&tables, share.min(SAMPLE_MEMORY));
        let sample = |solver: &mut Solver, material| (material, self.sample(solver, material));
        let samples: Vec<_> = sound.into_par_iter().map_init(solver, sample).collect();
        for (material, result) in samples {
            match result {
                Ok(None) => verdict.sound.push(material),
                Ok(Some(fault)) => verdict.faults.push(fault),
                Err(_) => verdict.unchecked.push(material),
            }
        }
        Ok(verdict)
    }

    fn open(&self, material: Material) -> Result<Table, TableError> {
        Table::open(&self.folder, &self.rules, material)
    }

    /// Holds a file against the grades of its positions' best moves.
    fn compare(
        &self,
        material: Material,
        expected: &[Grade],
    ) -> Result<Option<TableError>, BuildError> {
        let table = self.open(material)?;
        let as_stored =
            |grade: Grade| if material.is_moving() { grade.min(Grade::DRAW) } else { grade };
        let stored = packing::unpack(&table)?;
        let differs =
            stored.par_iter().zip(expected).position_first(|(&it, &best)| it != as_stored(best));
        let reason = match differs {
            Some(index) => format!("entry {index} should be a {}", expected[index].value()),
            None if packing::count(table.layout(), expected) == *table.file().counts() => {
                return Ok(None);
            }
            None => "the statistics in its header are not those of its values".into(),
        };
        Ok(Some(table.error(Fault::Wrong(reason))))
    }

    /// Holds some positions against their moves, through the public solver and move generator.
    fn sample(
        &self,
        solver: &mut Solver,
        material: Material,
    ) -> Result<Option<TableError>, SolveError> {
        let table = self.open(material)?;
        let mut random = fastrand::Rng::with_seed(table.file().hash());
        for _ in 0..if material.is_moving() { MOVING_SAMPLES } else { PLACING_SAMPLES } {
            let index = random.usize(..table.layout().entries());
            let Some(position) = table.position(&self.rules, index) else { continue };
            let value: Value = solver.solve(&position)?;
            if let Some(&(_, best)) =
                solver.move_values(&position)?.first().filter(|it| it.1 != value)
            {
                let position = position.to_text(&self.rules);
                let reason =
                    format!("it has \"{position}\" as a {value}, but its best move is a {best}");
                return Ok(Some(table.error(Fault::Wrong(reason))));
            }
        }
        Ok(None)
    }
}

/// Whether the files are there from which a table's successors are read or worked out.
fn can_check(material: Material, whole: &BTreeSet<Material>) -> bool {
    let readable = |it: Material| reads(it).all(|file| whole.contains(&file));
    match material.is_moving() {
        true => successors(material).all(readable),
        false => Material::with_hands(0, 0, material.totals()).all(readable),
    }
}
