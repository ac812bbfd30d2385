//! Building the tables that a folder lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use merels_core::Rules;
use merels_tables::Material;
use merels_tables::raw::{Grade, Table, TableId};

use crate::folder::{Finished, LockedFolder};
use crate::job::Job;
use crate::plan::{self, Plan};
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
}

impl Builder {
    /// A builder of all that the game needs. For Lasker's game that is the moving phase.
    pub fn new(folder: &Path, rules: &Rules) -> Self {
        Self { folder: folder.into(), rules: *rules, up_to: None }
    }

    /// Builds only the moving phase, with at most so many men a side.
    #[must_use]
    pub fn up_to(self, men: u8) -> Self {
        Self { up_to: Some(men), ..self }
    }

    /// What [`Builder::run`] would take now.
    pub fn forecast(&self) -> Forecast {
        Forecast::of(&self.rules, &self.plan())
    }

    /// Builds the tables.
    ///
    /// # Errors
    /// If another builder has the folder, or memory or disk do not suffice.
    pub fn run(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<(), BuildError> {
        let folder = LockedFolder::new(&self.folder)?;
        let plan = self.plan();
        Forecast::of(&self.rules, &plan).check(&self.folder)?;
        let job = Job { folder: &self.folder, rules: &self.rules, plan: &plan, progress };
        // A thread of its own writes and syncs the files, so that no core waits for the disk.
        std::thread::scope(|scope| {
            let (to_writer, finished) = mpsc::sync_channel(2);
            let writer =
                scope.spawn(|| finished.into_iter().try_for_each(|table| folder.publish(table)));
            let built = job.run(&mut |material, grades| {
                let gone =
                    |_| BuildError::disk(&self.folder)(std::io::ErrorKind::BrokenPipe.into());
                to_writer.send(self.finish(material, grades)?).map_err(gone)
            });
            drop(to_writer);
            // If the writer failed, its error is the cause.
            writer.join().expect("the writer does not panic").and(built)
        })
    }

    fn plan(&self) -> Plan {
        let whole = |&material: &Material| {
            Table::open(&self.folder, &self.rules, material)
                .and_then(|it| packing::check_sums(&it))
                .is_ok()
        };
        let (present, missing): (BTreeSet<_>, _) =
            plan::stored(&self.rules, self.up_to).into_iter().partition(whole);
        Plan::building(missing, &present)
    }

    fn finish(&self, material: Material, grades: &[Grade]) -> Result<Finished, BuildError> {
        Ok(Finished {
            id: TableId::new(&self.rules, material),
            entries: grades.len(),
            counts: packing::count(&Table::layout_of(&self.rules, material), grades),
            pieces: packing::pack(material, grades).map_err(BuildError::OutOfMemory)?,
        })
    }
}
