//! A table's grades in memory.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use merels_tables::raw::Grade;

use crate::BuildError;

/// The spares that are kept when none fits: as many as a placing step has tables in hand.
const SPARES: usize = 3;

/// One grade for each entry, on huge pages where the system has them: far accesses would otherwise
/// spend most of their time in the TLB.
pub(crate) struct Grades {
    map: MmapMut,
    len: usize,
}

impl Grades {
    /// So many of [`Grade::NONE`].
    pub(crate) fn new(len: usize) -> Result<Self, BuildError> {
        let map = MmapMut::map_anon(len.max(1)).map_err(BuildError::OutOfMemory)?;
        // Only a hint: a kernel without huge pages refuses it, and all still works.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, len })
    }

    /// So many grades of no meaning, in the smallest of the `spares` that has room, else in new
    /// memory. The system clears that first, which takes a fifth of a placing step.
    pub(crate) fn reusing(spares: &mut Vec<Self>, len: usize) -> Result<Self, BuildError> {
        spares.sort_by_key(|spare| spare.map.len());
        // A spare that is far too large would stay in memory with its small table.
        match spares.iter().position(|spare| (len..=2 * len).contains(&spare.map.len())) {
            Some(place) => Ok(Self { len, ..spares.remove(place) }),
            None => {
                spares.drain(..spares.len().saturating_sub(SPARES));
                Self::new(len)
            }
        }
    }
}

impl Deref for Grades {
    type Target = [Grade];

    fn deref(&self) -> &[Grade] {
        bytemuck::cast_slice(&self.map[..self.len])
    }
}

impl DerefMut for Grades {
    fn deref_mut(&mut self) -> &mut [Grade] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len])
    }
}
