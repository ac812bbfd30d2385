//! Building the tables that a folder lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use merels_core::Rules;
use merels_tables::raw::{Grade, Packed, Table, Writer};
use merels_tables::{Material, TableError, graph};

use crate::folder::LockedFolder;
use crate::job::Job;
use crate::plan::Plan;
use crate::{BuildError, Forecast, Progress, packing};

/// Builds the tables of some rules that a folder lacks, or has in a damaged state.
///
/// It may be killed at any moment: run again, it keeps every finished table and ends with the same
/// bytes, on any number of threads.
#[derive(Clone, Debug)]
pub struct Builder {
    folder: PathBuf,
    rules: Rules,
    up_to: Option<u8>,
    memory: Option<u64>,
}

impl Builder {
    /// A builder of all that the game needs. For Lasker's game that is the moving phase.
    pub fn new(folder: &Path, rules: &Rules) -> Self {
        Self { folder: folder.into(), rules: *rules, up_to: None, memory: None }
    }

    /// Builds only the moving phase, with at most so many men a side.
    #[must_use]
    pub fn up_to(self, men: u8) -> Self {
        Self { up_to: Some(men), ..self }
    }

    /// Keeps within so many bytes of memory, whatever the system says is free, by moving more to
    /// scratch files. A build that cannot is refused at once.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// What [`Builder::run`] would take now.
    pub fn forecast(&self) -> Forecast {
        Forecast::of(&self.rules, &self.plan().0, self.memory)
    }

    /// Builds the tables.
    ///
    /// # Errors
    /// If another builder has the folder, memory or disk do not suffice, or a file is in a table's
    /// place that cannot be used and is not proved damaged.
    pub fn run(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<(), BuildError> {
        self.run_until(progress, &|| false)
    }

    /// As [`Builder::run`], until `stop` is true. Any thread may ask it, many times a second.
    ///
    /// # Errors
    /// As [`Builder::run`], or [`BuildError::Stopped`].
    pub fn run_until(
        &self,
        progress: &(dyn Fn(Progress) + Sync),
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<(), BuildError> {
        let Self { folder, rules, memory, .. } = self;
        let locked = LockedFolder::new(folder)?;
        let (plan, obstacle) = self.plan();
        obstacle.map_or(Ok(()), Err)?;
        Forecast::of(rules, &plan, *memory).check(folder)?;
        let job = Job { folder, rules, plan: &plan, memory: *memory, progress, stop };
        // A thread of its own writes and syncs the files, so that no core waits for the disk.
        std::thread::scope(|scope| {
            let (to_disk, packed) = mpsc::sync_channel(2);
            let publish = |(writer, pieces): (_, Vec<_>)| locked.publish(writer, &pieces);
            let disk = scope.spawn(move || packed.into_iter().try_for_each(publish));
            let built = job.run(&mut |material, grades| {
                to_disk.send(self.pack(material, grades)).map_err(|_| BuildError::Stopped)
            });
            drop(to_disk);
            // If writing failed, its error is the cause.
            disk.join().expect("writing does not panic").and(built)
        })
    }

    /// The plan, and the first file that is of no use and yet may not be replaced.
    fn plan(&self) -> (Plan, Option<TableError>) {
        let (mut present, mut missing, mut obstacle) = (BTreeSet::new(), BTreeSet::new(), None);
        for material in graph::tables(&self.rules, self.up_to) {
            let table = Table::open(&self.folder, &self.rules, material);
            match table.and_then(|table| packing::check_sums(table.file())) {
                Err(error) if error.is_missing() || error.is_damage() => missing.insert(material),
                other => {
                    obstacle = obstacle.or(other.err());
                    present.insert(material)
                }
            };
        }
        (Plan::building(missing, &present), obstacle)
    }

    fn pack(&self, material: Material, grades: &[Grade]) -> (Writer, Vec<Packed>) {
        let (name, with_wins) = (graph::name(&self.rules, material), !material.is_moving());
        let counts = packing::count(&Table::layout_of(&self.rules, material), grades);
        let writer = Writer::new(name, grades.len(), counts, with_wins);
        let pieces = packing::pack(&writer, grades, with_wins);
        (writer, pieces)
    }
}
