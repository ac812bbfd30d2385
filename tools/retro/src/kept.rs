//! Grades that wait for a later step: in memory, or in scratch files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use merels_tables::raw::Grade;
use positioned_io::ReadAt;
use rayon::prelude::*;

use crate::BuildError;

/// Threads write a file each, if there is this much for each. A file takes one write at a time.
const LEAST_PART: usize = 128 << 20;
/// What one thread copies in memory at a time.
const SHARE: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Kept<'a> {
    Memory(&'a [Grade]),
    Disk(&'a Spill),
}

/// Files with no name, so that nothing is left behind however the process ends.
pub(crate) struct Spill {
    folder: PathBuf,
    parts: Vec<File>,
    /// The grades in each but the last.
    part: usize,
}

impl Spill {
    pub(crate) fn new(folder: &Path, grades: &[Grade]) -> Result<Self, BuildError> {
        let parts = (grades.len() / LEAST_PART).clamp(1, crate::cost::cores() as usize);
        let part = grades.len().div_ceil(parts);
        let write = |grades: &[Grade]| {
            let mut file = tempfile::tempfile_in(folder)?;
            file.write_all(bytemuck::cast_slice(grades)).map(|()| file)
        };
        let parts = grades.par_chunks(part).map(write).collect::<io::Result<_>>();
        Ok(Self { folder: folder.into(), parts: parts.map_err(BuildError::disk(folder))?, part })
    }

    fn read(&self, mut start: usize, mut grades: &mut [Grade]) -> io::Result<()> {
        while !grades.is_empty() {
            let (part, place) = (&self.parts[start / self.part], start % self.part);
            let first = grades.split_off_mut(..grades.len().min(self.part - place));
            let first = bytemuck::cast_slice_mut(first.expect("it has so many"));
            part.read_exact_at(place as u64, first)?;
            start += first.len();
        }
        Ok(())
    }
}

impl<'a> Kept<'a> {
    pub(crate) fn in_memory(self) -> Option<&'a [Grade]> {
        match self {
            Self::Memory(grades) => Some(grades),
            Self::Disk(_) => None,
        }
    }

    /// The grades of an input that the store has loaded.
    pub(crate) fn loaded(self) -> &'a [Grade] {
        self.in_memory().expect("only exits stay on disk")
    }

    /// Copies some of the grades, from `start` on.
    #[inline]
    pub(crate) fn copy(self, start: usize, to: &mut [Grade]) -> Result<(), BuildError> {
        match self {
            Self::Memory(grades) => to.copy_from_slice(&grades[start..][..to.len()]),
            Self::Disk(spill) => spill.read(start, to).map_err(BuildError::disk(&spill.folder))?,
        }
        Ok(())
    }

    /// Copies all of them on all threads, and lets `then` change each stretch while it is at hand.
    pub(crate) fn copy_all(
        self,
        to: &mut [Grade],
        then: impl Fn(&mut [Grade]) + Sync,
    ) -> Result<(), BuildError> {
        let shares = to.par_chunks_mut(SHARE).enumerate();
        shares.try_for_each(|(number, to)| self.copy(number * SHARE, to).map(|()| then(to)))
    }
}
