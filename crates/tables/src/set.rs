//! The tables that serve some rules.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use merels_core::{Position, Rules};

use crate::error::build_command;
use crate::file::{Table, TableId};
use crate::{Material, TableError, TableInfo};

/// The most plies that a search bridges, to the next tables, in well under a second.
const QUICK_BRIDGE: usize = 8;

/// A table that is there. It is opened at its first use.
struct Slot {
    material: Material,
    built_in: Option<&'static [u8]>,
    table: OnceLock<Table>,
}

struct Shelf {
    folder: Option<PathBuf>,
    slots: Vec<Slot>,
    /// For each [`place`], the number of its slot.
    numbers: Vec<Option<u16>>,
}

#[inline]
fn place(material: Material) -> usize {
    let hands = usize::from(material.mover_hand + material.waiter_hand);
    (hands * 13 + usize::from(material.mover)) * 13 + usize::from(material.waiter)
}

/// The tables that serve some rules, as they were when it was made. Any part of them may be missing.
///
/// Clones share the open files.
#[derive(Clone)]
pub struct Tables {
    rules: Rules,
    shelf: Arc<Shelf>,
    openings: bool,
}

impl Tables {
    /// The tables in a folder, which need not exist, and the built-in opening values.
    pub fn open(folder: &Path, rules: &Rules) -> Self {
        let family = folder.join(TableId::new(rules, Material::moving(3, 3)).path());
        let files = family.parent().and_then(|family| family.read_dir().ok());
        let files: Vec<PathBuf> =
            files.into_iter().flatten().flatten().map(|it| it.path()).collect();
        let mut materials: Vec<(Material, Option<&[u8]>)> = (files.iter())
            .filter_map(|path| {
                let material = path.file_stem()?.to_str()?.split('-').next()?.parse().ok()?;
                let ours = || *path == folder.join(TableId::new(rules, material).path());
                (Material::has_table(material, rules) && ours()).then_some((material, None))
            })
            .collect();
        for (id, bytes) in Table::split(merels_data::OPENINGS) {
            if id == TableId::new(rules, id.material()) && id.material().has_table(rules) {
                materials.push((id.material(), Some(bytes)));
            }
        }
        // A file comes before its built-in twin, and stays.
        materials.sort_by_key(|&(material, _)| material);
        materials.dedup_by_key(|&mut (material, _)| material);
        Self::new(rules, Some(folder.into()), materials)
    }

    /// No table at all.
    pub fn none(rules: &Rules) -> Self {
        Self::new(rules, None, Vec::new())
    }

    fn new(
        rules: &Rules,
        folder: Option<PathBuf>,
        materials: Vec<(Material, Option<&'static [u8]>)>,
    ) -> Self {
        let mut numbers =
            vec![None; materials.last().map_or(0, |last| (place(last.0) / 169 + 1) * 169)];
        let mut slots = Vec::new();
        for (material, built_in) in materials {
            numbers[place(material)] = Some(slots.len() as u16);
            slots.push(Slot { material, built_in, table: OnceLock::new() });
        }
        Self { rules: *rules, shelf: Arc::new(Shelf { folder, slots, numbers }), openings: true }
    }

    /// The same tables without any of the placing phase, built in or not.
    #[must_use]
    pub fn without_openings(&self) -> Self {
        Self { openings: false, ..self.clone() }
    }

    /// The rules that they serve.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether the folder has no table for these rules.
    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// The material of each table in the folder, the moving phase first.
    pub fn files(&self) -> impl Iterator<Item = Material> {
        let in_folder = self.shelf.slots.iter().filter(|slot| slot.built_in.is_none());
        in_folder.map(|slot| slot.material).filter(|&material| self.has(material))
    }

    /// What the header of each table in the folder says, the moving phase first.
    ///
    /// # Errors
    /// If one of them cannot be opened.
    pub fn list(&self) -> Result<Vec<TableInfo>, TableError> {
        let slots = self.files().filter_map(|material| self.slot(material));
        slots.map(|slot| Ok(self.table(slot)?.info())).collect()
    }

    /// The command that builds the tables with at most so many men a side, or all of them.
    pub fn build_command(&self, up_to: Option<u8>) -> String {
        build_command(self.shelf.folder.as_deref(), &self.rules, up_to)
    }

    /// Whether a [`Prober`](crate::Prober) has the tables to answer for this position.
    #[inline]
    pub fn covers(&self, position: &Position) -> bool {
        !self.shelf.slots.is_empty() && self.missing_for(Material::of(position)).is_none()
    }

    /// Whether a [`Solver`](crate::Solver) answers for this position and each of its moves quickly.
    pub fn solves(&self, position: &Position) -> bool {
        let mut material = Material::of(position);
        let complete = |top: Material| {
            Material::with_hands(top.mover_hand, top.waiter_hand, top.totals())
                .all(|material| self.missing_for(material).is_none())
        };
        if position.final_value(&self.rules).is_some() {
            return true;
        }
        (material.is_moving() || !self.rules.slides_while_placing())
            && (0..QUICK_BRIDGE).any(|_| {
                material = material.after_move();
                complete(material)
            })
    }

    /// The first absent table that a probe of this material reads.
    ///
    /// The moving phase stores only losses, and finds its wins in the successors' tables.
    #[inline]
    pub(crate) fn missing_for(&self, material: Material) -> Option<Material> {
        let successors = [Some(material.after_move()), material.after_capture()];
        let successors = successors.into_iter().flatten().filter(|_| material.is_moving());
        std::iter::once(material).chain(successors).find(|&material| !self.has(material))
    }

    #[inline]
    fn has(&self, material: Material) -> bool {
        self.slot(material).is_some()
    }

    pub(crate) fn slots(&self) -> usize {
        self.shelf.slots.len()
    }

    #[inline]
    pub(crate) fn slot(&self, material: Material) -> Option<usize> {
        let usable = material.has_table(&self.rules) && (self.openings || material.is_moving());
        self.shelf.numbers.get(place(material)).filter(|_| usable)?.map(usize::from)
    }

    #[inline]
    pub(crate) fn table(&self, slot: usize) -> Result<&Table, TableError> {
        let slot = &self.shelf.slots[slot];
        slot.table.get().map_or_else(|| self.open_slot(slot), Ok)
    }

    #[cold]
    fn open_slot<'a>(&self, slot: &'a Slot) -> Result<&'a Table, TableError> {
        let folder = self.shelf.folder.as_deref().unwrap_or(Path::new(""));
        let table = match slot.built_in {
            Some(bytes) => Table::built_in(bytes, &self.rules, slot.material)?,
            None => Table::open(folder, &self.rules, slot.material)?,
        };
        Ok(slot.table.get_or_init(|| table))
    }
}
