//! Which steps of a plan run side by side, and the memory that they have.

use std::collections::{BTreeMap, VecDeque};

use crate::cost::{Cost, cores};
use crate::free_memory::free_memory;
use crate::plan::Plan;
use crate::step::{Product, Step};

/// Steps share the cores while they take no more than this for each.
const SMALL_STEPS: u64 = 32 << 20;
/// The program itself, and its index tables.
const PROGRAM: u64 = 48 << 20;
/// A thread's stack, and its own part of the heap.
const THREAD: u64 = 1 << 20;
/// Left to itself, a job has room for its largest step so many times over.
const AMPLE: u64 = 5;
const LEAST_AMPLE: u64 = 256 << 20;
/// Nor does it take more than this unless it must, so that the machine stays fit for other work.
const MOST_UNASKED: u64 = 7500 << 20;

/// The bytes that a job should keep within.
pub(crate) fn allowance(budget: Option<u64>) -> u64 {
    budget.unwrap_or_else(|| free_memory().unwrap_or(u64::MAX).min(MOST_UNASKED))
}

/// Steps that do not wait for each other.
pub(crate) type Wave = Vec<(Step, Cost)>;

/// A plan, fitted to a machine.
pub(crate) struct Schedule {
    pub(crate) waves: Vec<Wave>,
    /// The bytes for the products in memory, and those of them that should stay free.
    pub(crate) room: u64,
    pub(crate) reserve: u64,
    /// The peak of all memory, and that of scratch files.
    pub(crate) memory: u64,
    pub(crate) scratch: u64,
    /// The peak of those and of the new tables together. Most scratch files are gone before the end.
    pub(crate) disk: u64,
}

impl Schedule {
    /// Takes the steps out of a plan. Its memory exceeds the [`allowance`] only if no less will do.
    pub(crate) fn new(plan: &mut Plan, budget: Option<u64>) -> Self {
        let steps = std::mem::take(&mut plan.steps).into_iter();
        let steps: Wave =
            steps.map(|step| (Cost::of(plan, &step), step)).map(|it| (it.1, it.0)).collect();
        let most = |part: fn(&Cost) -> u64| steps.iter().map(|it| part(&it.1)).max().unwrap_or(0);
        let threads = THREAD * rayon::current_num_threads() as u64;
        // One file is being written while the next steps run.
        let fixed = PROGRAM + threads + most(|cost| cost.file) + most(|cost| cost.buffers);
        let least = fixed + most(|cost| cost.products) + most(|cost| cost.private);
        let allowance = allowance(budget);
        // A wave within this limit adds at most as much to the products, and to the private memory.
        let waves = waves(steps, (allowance.saturating_sub(least) / 2).min(SMALL_STEPS * cores()));
        let most = |part| waves.iter().map(|wave| total(wave, part)).max().unwrap_or(0);
        let (largest, beside) = (most(|cost| cost.products), fixed + most(|cost| cost.private));
        let ample = LEAST_AMPLE.max(AMPLE * largest);
        let room = allowance.saturating_sub(beside).clamp(largest, ample);

        let loads = loads(plan, &waves);
        let peak = loads.iter().map(|load| load.0).max().unwrap_or(0);
        // In a full arena each new product would move most others, so some of it stays free.
        let room = room.min(peak + peak / 4);
        let reserve = room / 16;
        // A product that has been read back stays on disk too.
        let spilled = |load: u64| (load + reserve).saturating_sub(room) / 8 * 9;
        let disk = loads.iter().map(|&(load, files)| spilled(load) + files).max().unwrap_or(0);
        Self { waves, room, reserve, memory: room + beside, scratch: spilled(peak), disk }
    }

    /// The costs of its steps.
    pub(crate) fn costs(&self) -> impl Iterator<Item = &Cost> {
        self.waves.iter().flatten().map(|(_, cost)| cost)
    }
}

fn total(steps: &Wave, part: fn(&Cost) -> u64) -> u64 {
    steps.iter().map(|(_, cost)| part(cost)).sum()
}

/// For each wave, the bytes that its own and the waiting products take, and those of the files so far.
fn loads(plan: &Plan, waves: &[Wave]) -> Vec<(u64, u64)> {
    let (mut uses, mut waiting) = (uses(waves), 0);
    let (mut loads, mut files) = (Vec::new(), 0);
    for wave in waves {
        let mut beside = waiting;
        for product in wave.iter().flat_map(|(step, _)| step.needs()) {
            let (uses, bytes) = (uses.entry(product).or_default(), plan.entries(product) as u64);
            uses.pop_front();
            waiting -= if uses.is_empty() { bytes } else { 0 };
        }
        beside -= total(wave, |cost| cost.taken).min(beside);
        files += total(wave, |cost| cost.file);
        loads.push((total(wave, |cost| cost.products) + beside, files));
        let outputs = wave.iter().flat_map(|(step, _)| &step.outputs);
        waiting += outputs
            .filter(|it| uses.contains_key(it))
            .map(|&it| plan.entries(it) as u64)
            .sum::<u64>();
    }
    loads
}

/// Cuts the steps into stretches that take at most `limit` together, and each stretch into waves.
fn waves(steps: Wave, limit: u64) -> Vec<Wave> {
    let (mut waves, mut first, mut memory) = (Vec::<Wave>::new(), 0, 0);
    let mut ready = BTreeMap::new();
    for (step, cost) in steps {
        memory += cost.products + cost.private;
        if memory > limit {
            (first, memory) = (waves.len(), cost.products + cost.private);
        }
        let wave = step.needs().map(|product| ready[&product]).fold(first, usize::max);
        ready.extend(step.outputs.iter().map(|&product| (product, wave + 1)));
        waves.resize_with(waves.len().max(wave + 1), Vec::new);
        waves[wave].push((step, cost));
    }
    waves
}

/// For each product, the waves that take it.
pub(crate) fn uses(waves: &[Wave]) -> BTreeMap<Product, VecDeque<usize>> {
    let mut uses = BTreeMap::<_, VecDeque<_>>::new();
    for (place, wave) in waves.iter().enumerate() {
        for product in wave.iter().flat_map(|(step, _)| step.needs()) {
            uses.entry(product).or_default().push_back(place);
        }
    }
    uses
}
