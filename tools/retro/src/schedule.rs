//! Which steps of a plan run side by side, and the memory that they have.

use std::collections::{BTreeMap, VecDeque};

use crate::cost::{BASE_MEMORY, Cost, cores};
use crate::free_memory::free_memory;
use crate::plan::Plan;
use crate::step::{Product, Step};

/// Steps share the cores while they take no more than this for each.
const SMALL_STEPS: u64 = 32 << 20;
/// What a heap on huge pages holds unused. Each thread has one: the pool's, the caller and the writer.
const HEAP: u64 = 12 << 20;
/// One part in so many is not planned for: whole builds have taken up to a twentieth more than their steps.
const MARGIN: u64 = 16;
/// Left to itself, a job has room for its largest step so many times over.
const AMPLE: u64 = 4;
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
    /// The bytes for the steps and for the products that wait, and those of the largest wave.
    pub(crate) room: u64,
    pub(crate) largest: u64,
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
        // A small job leaves most threads idle.
        let heaps = HEAP * (rayon::current_num_threads() as u64 + 2);
        let heaps = heaps.min(steps.iter().map(|(_, cost)| cost.memory).sum());
        // One file is being written while the next steps run.
        let beside = BASE_MEMORY + heaps + most(|cost| cost.file) + most(|cost| cost.buffers);
        let least = most(|cost| cost.memory);
        let allowance = allowance(budget);
        let allowed = (allowance - allowance / MARGIN).saturating_sub(beside);
        let room = allowed.min(LEAST_AMPLE.max(AMPLE * least)).max(least);
        let waves = waves(steps, (room / 2).min(SMALL_STEPS * cores()));

        let (mut uses, mut waiting) = (uses(&waves), 0);
        // For each wave, the bytes that it and the waiting products take, and those of the files so far.
        let (mut largest, mut loads, mut files) = (0, Vec::new(), 0);
        for wave in &waves {
            let mut beside = waiting;
            for product in wave.iter().flat_map(|(step, _)| step.needs()) {
                let (uses, bytes) =
                    (uses.entry(product).or_default(), plan.entries(product) as u64);
                uses.pop_front();
                waiting -= if uses.is_empty() { bytes } else { 0 };
            }
            beside -= wave.iter().map(|(_, cost)| cost.taken).sum::<u64>().min(beside);
            let own = wave.iter().map(|(_, cost)| cost.memory).sum();
            largest = largest.max(own);
            files += wave.iter().map(|(_, cost)| cost.file).sum::<u64>();
            loads.push((own + beside, files));
            let outputs = wave.iter().flat_map(|(step, _)| &step.outputs);
            waiting += outputs
                .filter(|it| uses.contains_key(it))
                .map(|&it| plan.entries(it) as u64)
                .sum::<u64>();
        }
        let peak = loads.iter().map(|load| load.0).max().unwrap_or(0);
        // Some more than the peak lets memory be reused for tables of other sizes.
        let room = room.min(peak + peak / 2);
        // A product that has been read back stays on disk too, and lingering memory pushes out more.
        let spilled = |load: u64| if load > room { (load - room) / 8 * 9 + room / 16 } else { 0 };
        let disk = loads.iter().map(|&(load, files)| spilled(load) + files).max().unwrap_or(0);
        let planned = room + beside;
        let memory = (planned + planned / (MARGIN - 1)).min(allowance).max(planned);
        Self { waves, room, largest, memory, scratch: spilled(peak), disk }
    }

    /// The costs of its steps.
    pub(crate) fn costs(&self) -> impl Iterator<Item = &Cost> {
        self.waves.iter().flatten().map(|(_, cost)| cost)
    }
}

/// Cuts the steps into stretches that take at most `limit` together, and each stretch into waves.
fn waves(steps: Wave, limit: u64) -> Vec<Wave> {
    let (mut waves, mut first, mut memory) = (Vec::<Wave>::new(), 0, 0);
    let mut ready = BTreeMap::new();
    for (step, cost) in steps {
        memory += cost.memory;
        if memory > limit {
            (first, memory) = (waves.len(), cost.memory);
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
