//! Why a job failed.

use std::io;
use std::path::{Path, PathBuf};

use merels_tables::raw::Grade;
use merels_tables::{Material, SolveError, TableError};

/// Why tables were not built, verified or searched. Finished tables are never lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// Another builder holds the folder.
    #[error("another build is at work in {}; run this again when it has finished", .0.display())]
    Busy(PathBuf),
    /// The forecast exceeds the memory that is free, or the budget.
    #[error(
        "this needs about {} of memory, and {} is available",
        gigabytes(*needed), gigabytes(*free)
    )]
    TooLittleMemory {
        /// Bytes.
        needed: u64,
        /// Bytes.
        free: u64,
    },
    /// The forecast exceeds the disk space that is free.
    #[error(
        "this needs about {} of disk, and {} is free",
        gigabytes(*needed), gigabytes(*free)
    )]
    TooLittleDisk {
        /// Bytes.
        needed: u64,
        /// Bytes.
        free: u64,
    },
    /// Reading or writing failed, as it does on a full disk.
    #[error(
        "cannot write in {}: {cause}; finished tables are kept, and a new build goes on from them",
        folder.display()
    )]
    Disk {
        /// The tables' folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder cannot be listed.
    #[error("cannot read {}: {cause}", folder.display())]
    #[non_exhaustive]
    Unreadable {
        /// The tables' folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The caller's stop condition came true.
    #[error("stopped; finished tables are kept, and a new build goes on from them")]
    Stopped,
    /// The system refused memory.
    #[error("out of memory ({0}); finished tables are kept, and a new build goes on from them")]
    OutOfMemory(io::Error),
    /// A distance does not fit in the byte that the builder has for it.
    #[error(
        "{0} has a win or loss of more than {most} plies, which the builder cannot count",
        most = Grade::MAX_PLIES
    )]
    TooLong(Material),
    /// A table that the job reads cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The rules have no such table, or it is not built.
    #[error("there is no table {material} here")]
    #[non_exhaustive]
    NoSuchTable {
        /// The table.
        material: Material,
        /// The command that builds the tables.
        command: String,
    },
    /// A position of a table could not be solved.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl BuildError {
    pub(crate) fn disk(folder: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Disk { folder: folder.into(), cause }
    }
}

fn gigabytes(bytes: u64) -> String {
    format!("{:.2} GB", bytes as f64 / 1e9)
}
