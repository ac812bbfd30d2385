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
    /// The most grades that it has held. The rest of the mapping takes no memory.
    used: usize,
}

impl Grades {
    /// So many of [`Grade::NONE`].
    pub(crate) fn new(len: usize) -> Result<Self, BuildError> {
        Self::with_room(len, len)
    }

    fn with_room(len: usize, room: usize) -> Result<Self, BuildError> {
        let map = MmapMut::map_anon(room.max(1)).map_err(BuildError::OutOfMemory)?;
        // Only a hint: a kernel without huge pages refuses it, and all still works.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, len, used: len })
    }

    /// So many grades of no meaning, in the largest of the `spares` that suits, else in new memory
    /// with room to grow. The system clears new memory first, which takes as long as a placing step.
    pub(crate) fn reusing(spares: &mut Vec<Self>, len: usize) -> Result<Self, BuildError> {
        spares.sort_by_key(|spare| spare.used);
        // A spare that is far too large would stay in memory with its small table.
        match spares.iter().rposition(|spare| spare.map.len() >= len && spare.used <= 2 * len) {
            Some(place) => {
                Ok(Self { len, used: len.max(spares[place].used), ..spares.remove(place) })
            }
            None => {
                spares.drain(..spares.len().saturating_sub(SPARES));
                Self::with_room(len, 2 * len)
            }
        }
    }

    /// The bytes that it takes.
    pub(crate) fn memory(&self) -> u64 {
        self.used as u64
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
