//! The builder's hold on the tables' folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter};
use std::path::Path;

use merels_tables::raw::{Format, Packed, Writer};

use crate::BuildError;

/// The system releases this lock however the process ends. The file stays, since removing a lock
/// file lets two builders lock different ones.
const LOCK: &str = "builder.lock";
/// The table being written. There is one builder, so one name is enough.
const PARTIAL: &str = "partial-table.tmp";

/// The tables' folder, while no other builder can have it.
pub(crate) struct LockedFolder<'a> {
    path: &'a Path,
    _lock: File,
}

impl<'a> LockedFolder<'a> {
    /// Makes and locks the folder, and clears away what a killed builder left.
    pub(crate) fn new(path: &'a Path) -> Result<Self, BuildError> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK)));
        let lock = lock.map_err(BuildError::disk(path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => BuildError::Busy(path.into()),
            TryLockError::Error(cause) => BuildError::disk(path)(cause),
        })?;
        let folder = Self { path, _lock: lock };
        folder.remove_partial();
        Ok(folder)
    }

    /// Writes a table so that its file is whole or absent, and readers of an old one are unharmed.
    pub(crate) fn publish(&self, writer: Writer, pieces: &[Packed]) -> Result<(), BuildError> {
        let (partial, path) = (self.path.join(PARTIAL), Format::Two.path(self.path, writer.name()));
        let write = || -> io::Result<()> {
            // Long writes let the system cache the file in huge pages, which look-ups then map.
            let mut out = BufWriter::with_capacity(16 << 20, File::create(&partial)?);
            writer.write(&mut out, pieces)?;
            out.into_inner()?.sync_all()?;
            fs::create_dir_all(path.parent().unwrap_or(self.path))?;
            fs::rename(&partial, &path)
        };
        write().inspect_err(|_| self.remove_partial()).map_err(BuildError::disk(self.path))
    }

    fn remove_partial(&self) {
        // It is seldom there, and the next table overwrites it if this fails.
        let _ = fs::remove_file(self.path.join(PARTIAL));
    }
}
