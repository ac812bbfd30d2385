//! Building the tables that a folder lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use merels_core::Rules;
use merels_tables::raw::{Grade, Packed, Scale, Table, Writer};
use merels_tables::{Material, TableError, graph};

use crate::folder::LockedFolder;
use crate::job::{Job, Site};
use crate::plan::Plan;
use crate::schedule::allowance;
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
    /// A builder of all that the game needs. With a move limit, that includes the limit's own tables.
    pub fn new(folder: &Path, rules: &Rules) -> Self {
        Self { folder: folder.into(), rules: *rules, up_to: None, memory: None }
    }

    /// Builds only the tables in which men slide, with at most so many a side, on the board and in
    /// hand.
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
        Forecast::of(&self.jobs().0, self.memory)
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
        let folder = &*self.folder;
        let locked = LockedFolder::new(folder)?;
        let (jobs, obstacle) = self.jobs();
        obstacle.map_or(Ok(()), Err)?;
        Forecast::of(&jobs, self.memory).check(folder)?;
        // A thread of its own writes and syncs the files, so that no core waits for the disk.
        std::thread::scope(|scope| {
            let (to_disk, packed) = mpsc::sync_channel(0);
            let publish = |(writer, pieces): (Writer, Vec<_>)| {
                locked.publish(writer.share(folder, &pieces), &pieces)
            };
            let disk = scope.spawn(move || packed.into_iter().try_for_each(publish));
            let sink = &|rules: &Rules, material, grades: &[Grade]| {
                to_disk.send(pack(rules, material, grades)?).map_err(|_| BuildError::Stopped)
            };
            let built = Site { folder, progress, stop, sink }.run(&jobs);
            drop(to_disk);
            // If writing failed, its error is the cause.
            disk.join().expect("writing does not panic").and(built)
        })
    }

    /// The jobs, and the first file that is of no use and yet may not be replaced.
    fn jobs(&self) -> (Vec<Job>, Option<TableError>) {
        let mut obstacle = None;
        let job = |rules: Rules| {
            let (mut present, mut missing) = (BTreeSet::new(), BTreeSet::new());
            for material in graph::tables(&rules, self.up_to) {
                let table = Table::open(&self.folder, &rules, material);
                match table.and_then(|table| packing::check_sums(table.file())) {
                    Err(error) if error.is_missing() || error.is_damage() => {
                        missing.insert(material)
                    }
                    other => {
                        obstacle = obstacle.take().or(other.err());
                        present.insert(material)
                    }
                };
            }
            let memory = allowance(self.memory);
            let job =
                |levels| Job::new(Plan::building(&rules, &missing, &present, levels), self.memory);
            let fits = |job: &Job| job.schedule.memory <= memory;
            // The memory that levels take is lost to all later steps. Where that would cost scratch
            // files, only small tables have it.
            let roomy = Some(job(memory)).filter(|it| fits(it) && it.schedule.scratch == 0);
            roomy.or_else(|| Some(job(memory / 8)).filter(fits)).unwrap_or_else(|| job(0))
        };
        (graph::families(&self.rules).map(job).collect(), obstacle)
    }
}

fn pack(
    rules: &Rules,
    material: Material,
    grades: &[Grade],
) -> Result<(Writer, Vec<Packed>), BuildError> {
    let counts = packing::count(Scale::of(rules), &Table::layout_of(rules, material), grades);
    // Beyond the last grade a win would pass for a draw. Placings that are not stored add to it.
    if usize::from(counts.longest() + 2 * u16::from(rules.men())) >= Grade::MAX_PLIES {
        return Err(BuildError::TooLong(material));
    }
    let with_wins = !graph::has_cycles(rules, material);
    let writer = Writer::new(graph::name(rules, material), grades.len(), counts, with_wins);
    let pieces = packing::pack(&writer, grades, with_wins);
    Ok((writer, pieces))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No game has so long a distance, so the grades are made up.
    #[test]
    fn a_distance_that_does_not_fit_is_an_error() {
        let (rules, material) = ("five".parse().unwrap(), Material::moving(4, 4));
        let entries = Table::layout_of(&rules, material).entries();
        let lost_in = |plies| pack(&rules, material, &vec![Grade::ending_in(plies); entries]);
        assert!(lost_in(100).is_ok());
        assert!(matches!(lost_in(250), Err(BuildError::TooLong(_))));
    }
}
