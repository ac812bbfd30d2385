//! Grades in memory of their own.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use merels_tables::raw::Grade;

use crate::BuildError;

/// Grades on huge pages where the system has them: far accesses would otherwise spend most of their
/// time in the TLB.
pub(crate) struct Grades(MmapMut);

impl Grades {
    /// So many of [`Grade::NONE`].
    pub(crate) fn new(len: usize) -> Result<Self, BuildError> {
        let map = MmapMut::map_anon(len).map_err(BuildError::OutOfMemory)?;
        // Only a hint: a kernel without huge pages refuses it, and all still works.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }
}

impl Deref for Grades {
    type Target = [Grade];

    fn deref(&self) -> &[Grade] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Grades {
    fn deref_mut(&mut self) -> &mut [Grade] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
