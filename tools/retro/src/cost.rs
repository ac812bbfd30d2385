//! What one step takes.
//!
//! The rates come from the machine of `docs/performance.md`, under the rules with the most wins.

use merels_core::Rules;
use merels_tables::raw::Table;
use merels_tables::{Material, graph};

use crate::plan::Plan;
use crate::runs;
use crate::step::{Barred, Product, Step, Work};

/// The program itself, and its index tables.
pub(crate) const BASE_MEMORY: u64 = 48 << 20;
const LEVELS_BYTES_PER_ENTRY: f64 = 2.8;

/// The time and the bytes of a step.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// On one core.
    pub(crate) seconds: f64,
    /// All that it must have in memory at once.
    pub(crate) memory: u64,
    /// The part of that which earlier steps made, and the part that is no product.
    pub(crate) taken: u64,
    pub(crate) private: u64,
    /// Its threads' buffers, which stay for later steps.
    pub(crate) buffers: u64,
    /// The file of the table that it delivers.
    pub(crate) file: u64,
}

/// The threads of the current pool that can run at once.
pub(crate) fn cores() -> u64 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(rayon::current_num_threads()) as u64
}

/// The memory with which a table and its twin can be solved by levels, with room to spare for the
/// tables after a capture, which may be the larger ones.
pub(crate) fn memory_for_levels(rules: &Rules, material: Material) -> u64 {
    let entries =
        graph::twins(material).into_iter().map(|it| Table::layout_of(rules, it).entries());
    BASE_MEMORY + (entries.sum::<usize>() as f64 * (LEVELS_BYTES_PER_ENTRY + 3.2)) as u64
}

impl Cost {
    pub(crate) fn of(plan: &Plan, step: &Step) -> Self {
        let sum = |products: &[Product]| products.iter().map(|&it| plan.entries(it) as u64).sum();
        let (inputs, outputs): (u64, u64) = (sum(&step.inputs), sum(&step.outputs));
        // A file's bytes for each entry. Lasker's game is so large that it needs the closer bound.
        let is_lasker = plan.rules.slides_while_placing() && plan.rules.flying();
        let packed = if is_lasker { 0.22 } else { 0.3 };
        // For each entry: nanoseconds, and bytes beside the products.
        let (nanoseconds, bytes) = match step.work {
            Work::Unpack => (1.5, packed),
            Work::Gather => (3.0, 0.0),
            Work::Merge | Work::Fill(_) | Work::Capture(2) => (0.2, 0.0),
            Work::Turn | Work::Scatter => (1.5, 0.0),
            Work::Capture(_) | Work::Raise(_) => (1.1, 0.0),
            Work::Sweep if step.material.is_moving() => (30.0, 0.2),
            Work::Sweep => (9.0, 0.1),
            Work::Barred(Barred::Solve) => (95.0, 1.7),
            Work::Levels => (28.0, LEVELS_BYTES_PER_ENTRY),
            Work::Barred(_) => (30.0, 2.5),
            Work::Deliver => (1.8, packed),
        };
        let entries = match step.work {
            Work::Deliver | Work::Raise(_) => inputs,
            _ => outputs,
        } as f64;
        let private = (entries * bytes) as u64;
        let inputs = if step.work == Work::Sweep { 0 } else { inputs };
        Self {
            seconds: entries * nanoseconds / 1e9,
            memory: inputs + outputs + private,
            taken: inputs + sum(step.base.as_slice()),
            private,
            buffers: runs::buffers(&plan.rules, step.material) as u64,
            file: if step.work == Work::Deliver { private } else { 0 },
        }
    }
}
