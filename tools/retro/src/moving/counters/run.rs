//! A run of families, which one thread owns for a level.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Orbit};

use super::Table;
use super::family::Family;
use super::member::{Member, before};
use super::settled::Settled;
use super::sides::Side;
use crate::moving::levels::{Chunk, Letters, Outbox};
use crate::moving::list::List;
use crate::moving::schedule::{Schedule, Scheduler};
use crate::packing::tally;

/// The most families in a run. A letter has its family's place in the top four bits, then the
/// closing that the side that has just moved may not make, then its men among the free points.
pub(super) const MOST_FAMILIES: usize = 16;
const MEN_BITS: u32 = 21;

/// Exits of one grade are found by scanning if one in so many cells has it, and else are listed.
const CROWDED: u64 = 64;

pub(super) struct Run<'a, C> {
    cpu: C,
    table: &'a Table<'a>,
    /// Each with the number of the run's cells up to its end.
    families: Vec<(Vec<Member<'a>>, usize)>,
    schedule: Schedule,
    crowded: [bool; 256],
    levels: usize,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// By family: those with no bar, and those with one.
    letters: [[Vec<Side>; 2]; MOST_FAMILIES],
    heard: Settled,
    /// In a family's first block, and in the block at hand.
    settled: [Settled; 2],
    rows: List<u32>,
    solved: Vec<Points>,
}

impl<'a, C: Bits> Run<'a, C> {
    /// Takes cells that hold their best exits, and room for the counts of their open rows.
    pub(super) fn new(
        cpu: C,
        table: &'a Table<'a>,
        families: Vec<Family<'a>>,
        mut counts: &'a mut [u8],
        scheduler: &mut Scheduler,
    ) -> Self {
        let exits = tally(families.iter().flatten().map(|(_, cells)| (&**cells, 1)));
        let crowded = exits.map(|count| count * CROWDED > exits.iter().sum());
        let due = (0..=Grade::MAX_PLIES as u8 + 1)
            .rfind(|&plies| exits[usize::from(Grade::ending_in(plies).0)] > 0);
        let listed: [Grade; 256] =
            std::array::from_fn(
                |grade| if crowded[grade] { Grade::NONE } else { Grade(grade as u8) },
            );
        let (mut run, mut end) = (Vec::new(), 0);
        for family in families {
            let mut members = Vec::new();
            for (block, cells) in family {
                let exits = cells.iter().enumerate();
                scheduler.extend(
                    exits.map(|(row, exit)| ((end + row) as u32, listed[usize::from(exit.0)])),
                );
                end += cells.len();
                let counts = counts.split_off_mut(..block.open_rows).expect("the counts fit");
                members.push(cpu.run(
                    #[inline(always)]
                    || Member::new(cpu, table, block, cells, counts),
                ));
            }
            run.push((members, end));
        }
        let levels = due.map_or(0, |plies| usize::from(plies) + 2);
        Self { cpu, table, families: run, schedule: scheduler.finish(), crowded, levels }
    }

    pub(super) fn finish(self) {
        for member in self.families.into_iter().flat_map(|(members, _)| members) {
            self.cpu.run(
                #[inline(always)]
                || member.finish(),
            );
        }
    }

    /// Having no quiet move is as good as losing at once by one.
    fn begin(&mut self, Scratch { rows, solved, .. }: &mut Scratch, twin: &mut Outbox) -> usize {
        let (cpu, table) = (self.cpu, self.table);
        let members = self.families.iter_mut().flat_map(|(members, _)| members);
        let begin = |member: &mut Member<'_>| {
            cpu.run(
                #[inline(always)]
                || member.collect(cpu, table, None, rows, solved),
            );
            cpu.run(
                #[inline(always)]
                || post(cpu, table, member, solved, twin),
            );
            solved.len()
        };
        members.map(begin).sum()
    }

    /// Sorts the letters by family.
    #[inline(always)]
    fn open(&self, letters: Letters<'_>, sorted: &mut [[Vec<Side>; 2]; MOST_FAMILIES]) {
        let mut free = [0; MOST_FAMILIES];
        for ((free, (members, _)), [unbarred, barred]) in
            free.iter_mut().zip(&self.families).zip(&mut *sorted)
        {
            *free = members[0].block.free.bits();
            unbarred.clear();
            barred.clear();
        }
        for &letter in letters.iter().copied().flatten() {
            let (family, closing) = ((letter >> 28) as usize, (letter >> MEN_BITS) as usize % 128);
            let men = Points::from_bits(self.cpu.deposit(letter % (1 << MEN_BITS), free[family]));
            sorted[family][usize::from(closing != Side::UNBARRED)].push(Side::new(men, closing));
        }
    }
}

impl<C: Bits> Chunk for Run<'_, C> {
    type Scratch = Scratch;

    fn levels(&self) -> usize {
        self.levels
    }

    fn advance(
        &mut self,
        plies: u8,
        letters: Letters<'_>,
        scratch: &mut Scratch,
        twin: &mut Outbox,
    ) -> usize {
        let (cpu, table) = (self.cpu, self.table);
        let Some(sooner) = plies.checked_sub(1) else { return self.begin(scratch, twin) };
        let grade = Grade::ending_in(sooner);
        let (mut due, crowded) = (self.schedule.due(sooner), self.crowded[usize::from(grade.0)]);
        if !crowded && due.is_empty() && letters.iter().all(|letters| letters.is_empty()) {
            return 0;
        }
        cpu.run(
            #[inline(always)]
            || self.open(letters, &mut scratch.letters),
        );
        let Scratch { letters, heard, settled: [first, settled], rows, solved } = scratch;
        let (mut start, mut total) = (0, 0);
        for ((members, end), [unbarred, barred]) in self.families.iter_mut().zip(&*letters) {
            if !crowded
                && unbarred.is_empty()
                && barred.is_empty()
                && due.first().is_none_or(|&cell| cell as usize >= *end)
            {
                start = *end;
                continue;
            }
            for member in members {
                let block = member.block;
                rows.clear();
                rows.extend(before(&mut due, start + block.rows()), |cell| {
                    ((cell - start) as u32, true)
                });
                start += block.rows();
                if crowded {
                    cpu.run(
                        #[inline(always)]
                        || member.scan(cpu, grade, rows),
                    );
                }
                settled.clear();
                cpu.run(
                    #[inline(always)]
                    || member.take_exits(cpu, table, grade, rows, settled),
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
                        member.hear(cpu, table, grade, heard, settled);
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
                    || member.strike(cpu, table, grade.is_loss(), settled),
                );
                cpu.run(
                    #[inline(always)]
                    || member.collect(cpu, table, Some(settled), rows, solved),
                );
                cpu.run(
                    #[inline(always)]
                    || post(cpu, table, member, solved, twin),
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

/// Posts each position to the family that fixes its mover, once for each symmetry that leads there.
#[inline(always)]
fn post(
    cpu: impl Bits,
    table: &Table<'_>,
    member: &Member<'_>,
    solved: &[Points],
    twin: &mut Outbox,
) {
    let (classes, shift) = (table.frame.turned.classes(), table.twin_shift);
    let letter = |class: usize, waiter: Side| {
        let men = cpu.extract(waiter.men().bits(), !classes.leaders()[class].bits());
        (class as u32 % (1 << shift)) << 28 | (waiter.closing() as u32) << MEN_BITS | men
    };
    // A loop for each look-up, so that the processor overlaps many positions.
    for batch in solved.chunks(32) {
        let mut orbits = [Orbit::default(); 32];
        for (orbit, &men) in orbits.iter_mut().zip(batch) {
            *orbit = classes.orbit(men);
        }
        let (orbits, mut letters) = (&orbits[..batch.len()], [0; 32]);
        for (orbit, each) in orbits.iter().zip(&mut letters) {
            *each = letter(orbit.class, member.images[orbit.symmetry % 16]);
        }
        for (orbit, first) in orbits.iter().zip(letters) {
            twin.post(orbit.class >> shift, first);
            for symmetry in Orbit::members(orbit.symmetries & (orbit.symmetries - 1)) {
                twin.post(orbit.class >> shift, letter(orbit.class, member.images[symmetry]));
            }
        }
    }
}
