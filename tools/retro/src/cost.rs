//! What one step takes.
//!
//! The rates come from the machine of `docs/performance.md`, under the rules with the most wins.

use merels_core::Rules;
use merels_tables::raw::Table;
use merels_tables::{Material, graph};

use crate::plan::Plan;
use crate::runs;
use crate::step::{Barred, Product, Step, Work};

/// Small allocations leave gaps in the heap. Large ones have pages of their own.
const MOST_GAPS: u64 = 32 << 20;

/// The time and the bytes of a step.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// On one core.
    pub(crate) seconds: f64,
    /// The products that it must have in memory at once, and those of them that earlier steps made.
    pub(crate) products: u64,
    pub(crate) taken: u64,
    /// All other memory that it takes. An allocator need never give that back.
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

/// The private memory with which a table and its twin are solved by levels. The more one side is ahead,
/// the more of its positions are won at the same few levels, and wait there as messages.
pub(crate) fn memory_for_levels(rules: &Rules, material: Material) -> u64 {
    let entries =
        graph::twins(material).into_iter().map(|it| Table::layout_of(rules, it).entries());
    let lead = f64::from(material.mover.abs_diff(material.waiter));
    (entries.sum::<usize>() as f64 * (2.6 + 0.2 * lead * lead)) as u64
}

impl Cost {
    pub(crate) fn of(plan: &Plan, step: &Step) -> Self {
        let sum = |products: &[Product]| products.iter().map(|&it| plan.entries(it) as u64).sum();
        let (inputs, outputs): (u64, u64) = (sum(&step.inputs), sum(&step.outputs));
        let entries = match step.work {
            Work::Deliver | Work::Raise(_) => inputs,
            _ => outputs,
        } as f64;
        let nanoseconds = match step.work {
            Work::Merge | Work::Fill(_) | Work::Capture(2) => 0.2,
            Work::Capture(_) | Work::Raise(_) => 1.1,
            Work::Unpack | Work::Turn | Work::Scatter => 1.5,
            Work::Deliver => 1.8,
            Work::Gather => 3.0,
            Work::Sweep if !step.material.is_moving() => 9.0,
            Work::Sweep => 22.0,
            Work::Barred(Barred::Solve) => 95.0,
            Work::Levels | Work::Barred(_) => 30.0,
        };
        let each = |bytes: f64| (entries * bytes) as u64;
        // Lasker's game is so large that it needs the closer bound.
        let is_lasker = plan.rules.slides_while_placing() && plan.rules.flying();
        let file = each(if is_lasker { 0.22 } else { 0.3 });
        let private = match step.work {
            Work::Unpack | Work::Deliver => file,
            Work::Sweep => each(0.2) / step.outputs.len() as u64,
            Work::Levels => memory_for_levels(&plan.rules, step.material),
            Work::Barred(Barred::Solve) => each(1.7),
            Work::Barred(_) => each(2.5),
            _ => 0,
        };
        let loaded = sum(step.loaded_inputs());
        Self {
            seconds: entries * nanoseconds / 1e9,
            products: loaded + outputs,
            taken: loaded + sum(step.base.as_slice()),
            private: private + MOST_GAPS.min(private / 8),
            buffers: runs::buffers(&plan.rules, step.material) as u64,
            file: if step.work == Work::Deliver { file } else { 0 },
        }
    }
}
