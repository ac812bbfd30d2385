//! Keeps what one step makes for later ones: in memory while that is small, else on disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use merels_tables::raw::Grade;
use rayon::prelude::*;

use crate::BuildError;
use crate::grades::Grades;
use crate::plan::{Plan, Product, Step};

/// Threads write a product to a file each, if it has this much for each.
const LEAST_PART: usize = 32 << 20;

enum Kept {
    Memory(Arc<Grades>),
    /// Files with no name, so that nothing is left behind however the process ends.
    Disk {
        parts: Vec<File>,
        part: usize,
        len: usize,
    },
}

/// The products that later steps of a plan will take.
pub(crate) struct Store<'a> {
    folder: &'a Path,
    uses: BTreeMap<Product, Vec<usize>>,
    kept: BTreeMap<Product, Kept>,
    spares: Vec<Grades>,
}

impl<'a> Store<'a> {
    pub(crate) fn new(folder: &'a Path, plan: &Plan) -> Self {
        Self { folder, uses: plan.uses(), kept: BTreeMap::new(), spares: Vec::new() }
    }

    /// Memory for so many grades.
    pub(crate) fn allocate(&mut self, len: usize) -> Result<Grades, BuildError> {
        Grades::reusing(&mut self.spares, len)
    }

    /// Keeps memory for a later [`Store::allocate`], unless a product still has it.
    pub(crate) fn recycle(&mut self, grades: impl Into<Arc<Grades>>) {
        self.spares.extend(Arc::into_inner(grades.into()));
    }

    /// Keeps a product if a step will take it.
    pub(crate) fn put(&mut self, product: Product, grades: Grades) {
        if self.uses.contains_key(&product) {
            self.kept.insert(product, Kept::Memory(Arc::new(grades)));
        }
    }

    /// Hands a product to a step, and forgets it if no other wants it.
    pub(crate) fn take(&mut self, product: Product) -> Result<Arc<Grades>, BuildError> {
        let grades = match self.kept.get_mut(&product).expect("the plan makes it first") {
            Kept::Memory(grades) => Arc::clone(grades),
            Kept::Disk { parts, part, len } => {
                let mut grades = Grades::reusing(&mut self.spares, *len)?;
                let read = |(grades, file): (&mut [Grade], &mut File)| {
                    file.rewind()?;
                    file.read_exact(bytemuck::cast_slice_mut(grades))
                };
                let done = grades.par_chunks_mut(*part).zip(parts).try_for_each(read);
                done.map_err(BuildError::disk(self.folder))?;
                Arc::new(grades)
            }
        };
        let uses = self.uses.entry(product).or_default();
        uses.remove(0);
        if uses.is_empty() {
            self.kept.remove(&product);
        }
        Ok(grades)
    }

    /// Before the step at `place`: moves to disk what is wanted last, until the rest fits in `room`.
    pub(crate) fn make_room(
        &mut self,
        place: usize,
        step: Step,
        room: u64,
    ) -> Result<(), BuildError> {
        let mut waiting: Vec<_> = self.kept.iter_mut().collect();
        waiting.sort_by_key(|(product, _)| self.uses[product].first());
        let mut memory = 0;
        for (product, kept) in waiting {
            let Kept::Memory(grades) = kept else { continue };
            if self.uses[product] == [place] {
                continue;
            }
            memory += grades.memory();
            if memory > room && self.uses[product][0] != place {
                memory -= grades.memory();
                let on_disk = spill(self.folder, grades).map_err(BuildError::disk(self.folder))?;
                if let (Kept::Memory(grades), Step::Place(_)) =
                    (std::mem::replace(kept, on_disk), step)
                {
                    self.spares.extend(Arc::into_inner(grades));
                }
            }
        }
        Ok(())
    }
}

fn spill(folder: &Path, grades: &[Grade]) -> io::Result<Kept> {
    let parts = (grades.len() / LEAST_PART).clamp(1, rayon::current_num_threads());
    let part = grades.len().div_ceil(parts);
    let write = |grades: &[Grade]| {
        let mut file = tempfile::tempfile_in(folder)?;
        file.write_all(bytemuck::cast_slice(grades)).map(|()| file)
    };
    let parts = grades.par_chunks(part).map(write).collect::<io::Result<_>>()?;
    Ok(Kept::Disk { parts, part, len: grades.len() })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use merels_tables::Material;

    use super::*;

    #[test]
    fn what_does_not_fit_goes_to_disk_and_comes_back() {
        let plan = Plan::building([Material::moving(4, 4)].into(), &BTreeSet::new());
        let (folder, product) =
            (tempfile::tempdir().unwrap(), Product::Blocks(Material::moving(3, 4)));
        let (mut store, mut grades) =
            (Store::new(folder.path(), &plan), Grades::new(1000).unwrap());
        (0..).zip(&mut *grades).for_each(|(index, grade): (u32, _)| grade.0 = (index % 251) as u8);
        let expected = grades.to_vec();
        store.put(product, grades);
        for (room, is_on_disk) in [(1000, false), (999, true)] {
            store.make_room(0, plan.steps[0], room).unwrap();
            assert_eq!(matches!(store.kept[&product], Kept::Disk { .. }), is_on_disk);
        }
        assert_eq!(**store.take(product).unwrap(), expected);
    }
}
