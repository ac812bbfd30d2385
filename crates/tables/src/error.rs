//! What can go wrong with tables, and how to mend it.

use std::io;
use std::path::{Path, PathBuf};

use merels_core::Rules;

use crate::Material;

/// What is wrong with a table's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The system cannot read it.
    #[error("cannot be read ({0})")]
    Unreadable(io::Error),
    /// It has no bytes.
    #[error("is empty")]
    Empty,
    /// It does not begin as tables do.
    #[error("is not a table")]
    NotATable,
    /// It has a format that this version does not know.
    #[error("has format {0}, which needs a newer merels")]
    NewerFormat(u32),
    /// It is shorter than its header says.
    #[error("is cut short")]
    CutShort,
    /// It is the table of other rules or other material.
    #[error("belongs to other rules or men: it holds {0}")]
    Foreign(String),
    /// A checksum does not match.
    #[error("is damaged")]
    Damaged,
    /// Its checksums match, but it contradicts the rules or its own header.
    #[error("is wrong: {0}")]
    Wrong(String),
}

/// A table that is there but cannot be used. The message names the file and the mend.
#[derive(Debug, thiserror::Error)]
#[error("{} {fault}; {}", path.display(), self.mend())]
pub struct TableError {
    path: PathBuf,
    fault: Fault,
    command: String,
}

impl TableError {
    pub(crate) fn new(path: &Path, fault: Fault, command: &str) -> Self {
        Self { path: path.into(), fault, command: command.into() }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong with it.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    fn mend(&self) -> String {
        match self.fault {
            // The builder trusts a file whose checksums match.
            Fault::Wrong(_) => format!("delete it, and build it again with `{}`", self.command),
            _ => format!("build it again with `{}`", self.command),
        }
    }
}

/// Why a position was not solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A table cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A table that the answer depends on is not there.
    #[error("this needs the table {material}, which is missing; build it with `{command}`")]
    #[non_exhaustive]
    Missing {
        /// The first table that was missed.
        material: Material,
        /// The command that builds all that the position needs.
        command: String,
    },
    /// Lasker's tables begin when both hands are empty.
    #[error(
        "lasker is solved only once both hands are empty; `merels analyze` searches before that"
    )]
    MixedPhase,
    /// No game has these hands, so no table helps, and the search was too long.
    #[error(
        "no game reaches these numbers of men in hand, so no table holds them, and they are too \
         many to search exactly; `merels analyze` gives an estimate"
    )]
    Unreachable,
    /// The caller's stop condition came true.
    #[error("stopped before the position was solved")]
    Stopped,
}

/// The command that builds the tables with at most so many men a side, or all of them.
pub fn build_command(folder: Option<&Path>, rules: &Rules, up_to: Option<u8>) -> String {
    let mut command = format!("merels db build --rules {}", rules.with_draw_after(None));
    if let Some(men) = up_to {
        command += &format!(" --up-to {men}");
    }
    if let Some(folder) = folder.map(Path::to_string_lossy) {
        let plain = folder.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        command += &if plain { format!(" --db {folder}") } else { format!(" --db {folder:?}") };
    }
    command
}
