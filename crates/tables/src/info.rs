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
    pub(crate) format: u32,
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

    /// The version of its file's format.
    pub fn format(&self) -> u32 {
        self.format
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
        self.histogram().filter(|(value, _)| *value > Value::Draw).map(|it| it.1).sum()
    }

    /// The drawn positions.
    pub fn draws(&self) -> u64 {
        self.counts.draws
    }

    /// The positions that the side to move loses.
    pub fn losses(&self) -> u64 {
        self.histogram().filter(|(value, _)| *value < Value::Draw).map(|it| it.1).sum()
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
        self.counts.endings.iter().map(|&(ending, count)| (ending.value(), count))
    }
}
