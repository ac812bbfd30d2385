//! Converting a folder's tables to the newest format.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use merels_tables::raw::{Format, Packed, TableFile, Writer};
use merels_tables::{Fault, Material, TableError};

use crate::folder::LockedFolder;
use crate::{BuildError, Progress, packing};

/// What [`upgrade`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Upgraded {
    /// The number of tables that it converted.
    pub tables: usize,
    /// One error for each file that it had to leave as it was.
    pub faults: Vec<TableError>,
}

/// A file of format 1.
struct Outdated {
    name: String,
    material: Material,
    path: PathBuf,
    bytes: u64,
}

/// Converts every table in a folder, of whatever rules, to the newest format. Nothing is solved
/// again.
///
/// It may be killed at any moment: an old file is removed only once its successor is on the disk,
/// and has been read back to the same values.
///
/// # Errors
/// If the folder cannot be read or written, or a builder has it. Bad tables are in the result.
pub fn upgrade(
    folder: &Path,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Upgraded, BuildError> {
    let unreadable = |cause| BuildError::Unreadable { folder: folder.into(), cause };
    let mut upgraded = Upgraded::default();
    if outdated(folder).map_err(unreadable)?.is_empty() {
        return Ok(upgraded);
    }
    let locked = LockedFolder::new(folder)?;
    let tables = outdated(folder).map_err(unreadable)?;
    let (total, mut done) = (tables.iter().map(|table| table.bytes).sum::<u64>().max(1), 0);
    for table in tables {
        progress(Progress { table: table.material, share: done as f64 / total as f64 });
        match table.replace(folder, &locked) {
            Ok(()) => upgraded.tables += 1,
            Err(BuildError::Table(fault)) => upgraded.faults.push(fault.of(table.material)),
            Err(error) => return Err(error),
        }
        done += table.bytes;
    }
    Ok(upgraded)
}

fn outdated(folder: &Path) -> io::Result<Vec<Outdated>> {
    let mut tables = Vec::new();
    for game in folder.read_dir()? {
        let game = game?;
        let board = game.file_name().to_string_lossy().split('-').next().map(String::from);
        if !matches!(board.as_deref(), Some("five" | "seven" | "nine" | "twelve")) {
            continue;
        }
        for file in game.path().read_dir()? {
            let path = file?.path();
            let men = path.file_stem().unwrap_or_default().to_string_lossy();
            let name = format!("{}/{men}", game.file_name().to_string_lossy());
            if let Some(Ok(material)) = men.split('-').next().map(str::parse)
                && path == Format::One.path(folder, &name)
            {
                tables.push(Outdated { name, material, bytes: path.metadata()?.len(), path });
            }
        }
    }
    tables.sort_by_key(|table| (table.material, table.name.clone()));
    Ok(tables)
}

impl Outdated {
    fn replace(&self, folder: &Path, locked: &LockedFolder<'_>) -> Result<(), BuildError> {
        let successor = || {
            let file = TableFile::open(folder, &self.name, Format::Two)?;
            packing::check_hash(&file).map(|()| file)
        };
        let old = TableFile::open(folder, &self.name, Format::One);
        let new = match successor() {
            Ok(new) => new,
            Err(absent) if absent.is_missing() || absent.is_damage() => {
                let old = match &old {
                    Ok(old) => old,
                    Err(_) => return Ok(old.map(drop)?),
                };
                self.convert(old, locked)?;
                successor()?
            }
            Err(error) => return Err(error.into()),
        };
        match old {
            Ok(old) if old.hash() != new.hash() => {
                let reason = format!("its values are not those of {}", self.path.display());
                return Err(new.error(Fault::Wrong(reason)).into());
            }
            // A build has replaced a damaged file.
            Err(error) if !error.is_damage() => return Err(error.into()),
            old => drop(old),
        }
        // The new name must reach the disk before the old one leaves it. Windows opens no folder,
        // and keeps that order by itself.
        let sync = || File::open(self.path.with_file_name(""))?.sync_all();
        let synced = if cfg!(unix) { sync() } else { Ok(()) };
        synced.and_then(|()| fs::remove_file(&self.path)).map_err(BuildError::disk(folder))
    }

    fn convert(&self, old: &TableFile, locked: &LockedFolder<'_>) -> Result<(), BuildError> {
        let with_wins = !self.material.is_moving();
        let writer = Writer::new(self.name.clone(), old.entries(), old.counts().clone(), with_wins);
        let pieces = packing::each_piece(
            old.pieces(),
            #[inline(always)]
            |number, piece| old.unpack(number, piece).map(|()| writer.pack(piece)),
        )?;
        packing::compare_hash(old, pieces.iter().map(Packed::hash))?;
        locked.publish(writer, &pieces)
    }
}
