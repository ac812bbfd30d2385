//! A chunk of whole classes, which one thread owns for a level.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Orbit};

use super::Table;
use super::block::{Counted, before};
use super::classes::Class;
use super::settled::Settled;
use super::sides::Side;
use crate::moving::levels::{Chunk, Messages, Queues};
use crate::moving::list::List;
use crate::moving::schedule::{Schedule, Scheduler};
use crate::packing::tally;

/// The most classes in a chunk. A message has its class's place in the top four bits, then the
/// closing that the side that has just moved may not make, then its men among the free points.
pub(super) const MOST_CLASSES: usize = 16;
const MEN_BITS: u32 = 21;

/// Exits of one grade are found by scanning if one in so many entries has it, and else are listed.
const CROWDED: u64 = 64;

pub(super) struct ClassChunk<'a, C> {
    cpu: C,
    table: &'a Table<'a>,
    /// Each with the number of the chunk's entries up to its end.
    classes: Vec<(Vec<Counted<'a>>, usize)>,
    schedule: Schedule,
    crowded: [bool; 256],
    levels: usize,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// By class: those with no bar, and those with one.
    messages: [[Vec<Side>; 2]; MOST_CLASSES],
    heard: Settled,
    /// In a class's first block, and in the block at hand.
    settled: [Settled; 2],
    rows: List<u32>,
    solved: Vec<Points>,
}

impl<'a, C: Bits> ClassChunk<'a, C> {
    /// Takes entries that hold their best exits, and room for the counts of their open rows.
    pub(super) fn new(
        cpu: C,
        table: &'a Table<'a>,
        classes: Vec<Class<'a>>,
        mut counts: &'a mut [u8],
        scheduler: &mut Scheduler,
    ) -> Self {
        let exits = tally(classes.iter().flatten().map(|(_, entries)| (&**entries, 1)));
        let crowded = exits.map(|count| count * CROWDED > exits.iter().sum());
        let due = (0..=Grade::MAX_PLIES as u8 + 1)
            .rfind(|&plies| exits[usize::from(Grade::ending_in(plies).0)] > 0);
        let listed: [Grade; 256] =
            std::array::from_fn(
                |grade| if crowded[grade] { Grade::NONE } else { Grade(grade as u8) },
            );
        let (mut chunk, mut end) = (Vec::new(), 0);
        for class in classes {
            let mut blocks = Vec::new();
            for (block, entries) in class {
                let exits = entries.iter().enumerate();
                scheduler.extend(
                    exits.map(|(row, exit)| ((end + row) as u32, listed[usize::from(exit.0)])),
                );
                end += entries.len();
                let counts = counts.split_off_mut(..block.open_rows).expect("the counts fit");
                blocks.push(cpu.run(
                    #[inline(always)]
                    || Counted::new(cpu, table, block, entries, counts),
                ));
            }
            chunk.push((blocks, end));
        }
        let levels = due.map_or(0, |plies| usize::from(plies) + 2);
        Self { cpu, table, classes: chunk, schedule: scheduler.finish(), crowded, levels }
    }

    pub(super) fn finish(self) {
        for counted in self.classes.into_iter().flat_map(|(blocks, _)| blocks) {
            self.cpu.run(
                #[inline(always)]
                || counted.finish(),
            );
        }
    }

    /// Having no quiet move is as good as losing at once by one.
    fn begin(&mut self, Scratch { rows, solved, .. }: &mut Scratch, twin: &mut Queues) -> usize {
        let (cpu, table) = (self.cpu, self.table);
        let blocks = self.classes.iter_mut().flat_map(|(blocks, _)| blocks);
        let begin = |counted: &mut Counted<'_>| {
            cpu.run(
                #[inline(always)]
                || counted.collect(cpu, table, None, rows, solved),
            );
            cpu.run(
                #[inline(always)]
                || send(cpu, table, counted, solved, twin),
            );
            solved.len()
        };
        blocks.map(begin).sum()
    }

    /// Sorts the messages by class.
    #[inline(always)]
    fn open(&self, messages: Messages<'_>, sorted: &mut [[Vec<Side>; 2]; MOST_CLASSES]) {
        let mut free = [0; MOST_CLASSES];
        for ((free, (blocks, _)), [unbarred, barred]) in
            free.iter_mut().zip(&self.classes).zip(&mut *sorted)
        {
            *free = blocks[0].block.free.bits();
            unbarred.clear();
            barred.clear();
        }
        for &message in messages.iter().copied().flatten() {
            let (class, closing) = ((message >> 28) as usize, (message >> MEN_BITS) as usize % 128);
            let men = Points::from_bits(self.cpu.deposit(message % (1 << MEN_BITS), free[class]));
            sorted[class][usize::from(closing != Side::UNBARRED)].push(Side::new(men, closing));
        }
    }
}

impl<C: Bits> Chunk for ClassChunk<'_, C> {
    type Scratch = Scratch;

    fn levels(&self) -> usize {
        self.levels
    }

    fn advance(
        &mut self,
        plies: u8,
        messages: Messages<'_>,
        scratch: &mut Scratch,
        twin: &mut Queues,
    ) -> usize {
        let (cpu, table) = (self.cpu, self.table);
        let Some(sooner) = plies.checked_sub(1) else { return self.begin(scratch, twin) };
        let grade = Grade::ending_in(sooner);
        let (mut due, crowded) = (self.schedule.due(sooner), self.crowded[usize::from(grade.0)]);
        if !crowded && due.is_empty() && messages.iter().all(|messages| messages.is_empty()) {
            return 0;
        }
        cpu.run(
            #[inline(always)]
            || self.open(messages, &mut scratch.messages),
        );
        let Scratch { messages, heard, settled: [first, settled], rows, solved } = scratch;
        let (mut start, mut total) = (0, 0);
        for ((blocks, end), [unbarred, barred]) in self.classes.iter_mut().zip(&*messages) {
            if !crowded
                && unbarred.is_empty()
                && barred.is_empty()
                && due.first().is_none_or(|&entry| entry as usize >= *end)
            {
                start = *end;
                continue;
            }
            for counted in blocks {
                let block = counted.block;
                rows.clear();
                rows.extend(before(&mut due, start + block.rows()), |entry| {
                    ((entry - start) as u32, true)
                });
                start += block.rows();
                if crowded {
                    cpu.run(
                        #[inline(always)]
                        || counted.scan(cpu, grade, rows),
                    );
                }
                settled.clear();
                cpu.run(
                    #[inline(always)]
                    || counted.take_exits(cpu, table, grade, rows, settled),
                );
                cpu.run(
                    #[inline(always)]
                    || {
                        heard.clear();
                        heard.unbarred.extend(unbarred.iter(), |side| {
                            (side.men(), block.free.contains_all(side.men()))
                        });
                        heard.barred.extend(barred.iter(), |&side| {
                            (
                                side,
                                block.free.contains_all(side.men())
                                    & (block.closings >> side.closing() & 1 != 0),
                            )
                        });
                        counted.hear(cpu, table, grade, heard, settled);
                    },
                );
                // A move to the bar's target lifts the bar, and so leads to the first block.
                if let Some(bar) = block.bar
                    && (table.frame.flies
                        || !(table.frame.layout.board().neighbours(bar.to) & block.free).is_empty())
                {
                    settled.extend_arriving(table, first, bar.to);
                }
                cpu.run(
                    #[inline(always)]
                    || counted.strike(cpu, table, grade.is_loss(), settled),
                );
                cpu.run(
                    #[inline(always)]
                    || counted.collect(cpu, table, Some(settled), rows, solved),
                );
                cpu.run(
                    #[inline(always)]
                    || send(cpu, table, counted, solved, twin),
                );
                total += solved.len();
                if block.bar.is_none() {
                    std::mem::swap(first, settled);
                }
            }
        }
        self.schedule.pass(sooner);
        total
    }
}

/// Sends each position to the class that fixes its mover, once for each symmetry that leads there.
#[inline(always)]
fn send(
    cpu: impl Bits,
    table: &Table<'_>,
    counted: &Counted<'_>,
    solved: &[Points],
    twin: &mut Queues,
) {
    let (classes, shift) = (table.frame.turned.classes(), table.twin_shift);
    let message = |class: usize, waiter: Side| {
        let men = cpu.extract(waiter.men().bits(), !classes.leaders()[class].bits());
        (class as u32 % (1 << shift)) << 28 | (waiter.closing() as u32) << MEN_BITS | men
    };
    // A loop for each look-up, so that the processor overlaps many positions.
    for batch in solved.chunks(32) {
        let mut orbits = [Orbit::default(); 32];
        for (orbit, &men) in orbits.iter_mut().zip(batch) {
            *orbit = classes.orbit(men);
        }
        let (orbits, mut messages) = (&orbits[..batch.len()], [0; 32]);
        for (orbit, each) in orbits.iter().zip(&mut messages) {
            *each = message(orbit.class, counted.images[orbit.symmetry % 16]);
        }
        for (orbit, first) in orbits.iter().zip(messages) {
            twin.send(orbit.class >> shift, first);
            for symmetry in Orbit::members(orbit.symmetries & (orbit.symmetries - 1)) {
                twin.send(orbit.class >> shift, message(orbit.class, counted.images[symmetry]));
            }
        }
    }
}
