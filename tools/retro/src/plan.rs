//! The steps that make or check some tables.

use std::collections::{BTreeMap, BTreeSet};

use merels_core::Rules;
use merels_tables::Material;
use merels_tables::graph::{reads, successors, twins};
use merels_tables::raw::Table;

use crate::placing;

/// A table's grades in one of the two orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Product {
    /// In its file's order, wins included.
    Blocks(Material),
    /// In the placing phase's order.
    Runs(Material),
}

impl Product {
    pub(crate) fn bytes(self, rules: &Rules) -> u64 {
        match self {
            Self::Blocks(material) => Table::layout_of(rules, material).entries() as u64,
            Self::Runs(material) => placing::runs_len(rules, material) as u64,
        }
    }
}

/// One piece of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    /// Reads a table from the files.
    Read(Material),
    /// Solves a moving-phase table and its twin.
    Solve(Material),
    /// Holds a moving-phase table against its successors.
    Check(Material),
    /// Turns a table into the placing phase's order.
    Turn(Material),
    /// Works out a placing-phase table from its successors.
    Place(Material),
}

impl Step {
    fn solving(material: Material) -> Self {
        Self::Solve(material.max(material.after_move()))
    }

    pub(crate) fn material(self) -> Material {
        let (Self::Read(material)
        | Self::Solve(material)
        | Self::Check(material)
        | Self::Turn(material)
        | Self::Place(material)) = self;
        material
    }

    /// What it takes from earlier steps.
    pub(crate) fn inputs(self) -> Vec<Product> {
        match self {
            Self::Read(_) => Vec::new(),
            Self::Solve(material) => twins(material)
                .into_iter()
                .filter_map(Material::after_capture)
                .map(Product::Blocks)
                .collect(),
            Self::Check(material) => successors(material).map(Product::Blocks).collect(),
            Self::Turn(material) => vec![Product::Blocks(material)],
            Self::Place(material) => successors(material).map(Product::Runs).collect(),
        }
    }

    /// What it leaves for later ones.
    pub(crate) fn outputs(self) -> Vec<Product> {
        match self {
            Self::Read(material) => vec![Product::Blocks(material)],
            Self::Solve(material) => twins(material).into_iter().map(Product::Blocks).collect(),
            Self::Check(_) => Vec::new(),
            Self::Turn(material) | Self::Place(material) => vec![Product::Runs(material)],
        }
    }

    /// The moving phase comes first, since it is of use by itself. The placing phase then goes
    /// back through all plies for one number of men at a time, so that a table's quiet successor
    /// is the one just made, and few others are waiting.
    fn order(self) -> (bool, [u8; 2], u8, Self) {
        let material = self.material();
        let (in_hand, [mover, waiter]) =
            (material.mover_hand + material.waiter_hand, material.totals());
        let totals = match self {
            Self::Turn(_) | Self::Place(_) if in_hand % 2 == 1 => [waiter, mover],
            Self::Turn(_) | Self::Place(_) => [mover, waiter],
            _ if in_hand > 0 => [mover, waiter],
            _ => [mover.max(waiter), mover.min(waiter)],
        };
        (in_hand > 0 || matches!(self, Self::Turn(_)), totals, in_hand, self)
    }
}

/// Steps in an order in which each has its inputs.
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    /// The tables that the job is for.
    pub(crate) goals: BTreeSet<Material>,
}

impl Plan {
    /// Works out the `missing` tables, and reads what they need from the `present` ones.
    pub(crate) fn building(missing: BTreeSet<Material>, present: &BTreeSet<Material>) -> Self {
        let step =
            |&it: &Material| if it.is_moving() { Step::solving(it) } else { Step::Place(it) };
        let readable = |it: Material| reads(it).all(|file| present.contains(&file));
        Self::reaching(missing.iter().map(step).collect(), missing, readable)
    }

    /// Checks moving-phase tables against their files' successors, and works placing-phase tables
    /// out again from the moving phase.
    pub(crate) fn checking(tables: BTreeSet<Material>) -> Self {
        let step = |&it: &Material| if it.is_moving() { Step::Check(it) } else { Step::Place(it) };
        Self::reaching(tables.iter().map(step).collect(), tables, Material::is_moving)
    }

    fn reaching(
        mut waiting: Vec<Step>,
        goals: BTreeSet<Material>,
        readable: impl Fn(Material) -> bool,
    ) -> Self {
        let mut steps = BTreeSet::new();
        while let Some(step) = waiting.pop() {
            if steps.insert(step) {
                waiting.extend(step.inputs().into_iter().map(|input| match input {
                    Product::Blocks(it) if readable(it) => Step::Read(it),
                    Product::Blocks(it) => Step::solving(it),
                    Product::Runs(it) if it.is_moving() || readable(it) => Step::Turn(it),
                    Product::Runs(it) => Step::Place(it),
                }));
            }
        }
        // A table that is solved with its twin need not be read as well.
        let solved = |it: Material| it.is_moving() && steps.contains(&Step::solving(it));
        let needless = |step: &Step| matches!(step, Step::Read(it) if solved(*it));
        let mut steps: Vec<Step> = steps.iter().copied().filter(|step| !needless(step)).collect();
        steps.sort_by_key(|step| step.order());
        Self { steps, goals }
    }

    /// For each product, the places of the steps that take it.
    pub(crate) fn uses(&self) -> BTreeMap<Product, Vec<usize>> {
        let mut uses: BTreeMap<Product, Vec<usize>> = BTreeMap::new();
        for (place, step) in self.steps.iter().enumerate() {
            step.inputs().into_iter().for_each(|input| uses.entry(input).or_default().push(place));
        }
        uses
    }
}
