//! What a table's header tells.

use std::path::{Path, PathBuf};

use merels_core::Value;

use crate::Material;
use crate::file::Counts;

/// A table's file and statistics. They count raw positions: no symmetry, and no barred move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    pub(crate) material: Material,
    pub(crate) path: PathBuf,
    pub(crate) bytes: u64,
    pub(crate) entries: u64,
    pub(crate) hash: u64,
    pub(crate) counts: Counts,
}

impl TableInfo {
    /// The men of its positions.
    pub fn material(&self) -> Material {
        self.material
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size of its file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The entries of its index.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// A hash of its decoded values, the same for every correct build.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The positions that the side to move wins.
    pub fn wins(&self) -> u64 {
        self.counts.by_plies.iter().skip(1).step_by(2).sum()
    }

    /// The drawn positions.
    pub fn draws(&self) -> u64 {
        self.counts.draws
    }

    /// The positions that the side to move loses.
    pub fn losses(&self) -> u64 {
        self.counts.by_plies.iter().step_by(2).sum()
    }

    /// The plies of its longest win, if it has one.
    pub fn longest_win(&self) -> Option<u16> {
        self.histogram().filter(|(value, _)| *value > Value::Draw).last()?.0.plies()
    }

    /// The plies of its longest loss, if it has one.
    pub fn longest_loss(&self) -> Option<u16> {
        self.histogram().filter(|(value, _)| *value < Value::Draw).last()?.0.plies()
    }

    /// Each win and loss that occurs, the shortest first, with the number of its positions.
    pub fn histogram(&self) -> impl Iterator<Item = (Value, u64)> {
        let value = |plies: u16| match plies % 2 {
            0 => Value::Loss(plies),
            _ => Value::Win(plies),
        };
        (0..).map(value).zip(self.counts.by_plies.iter().copied()).filter(|&(_, count)| count > 0)
    }
}
