//! Tables without bars, in runs: 32 positions at a time that differ only on one of the board's
//! squares ([`ring`]).
//!
//! Wherever a man slides, flies, is placed or is taken, that is a load and a shuffle for all 32
//! ([`moves`]). So no entry needs a far access of its own. A table without cycles is one pass over each
//! successor, and one with cycles is more passes until it settles ([`cycles`]).

mod convert;
mod cycles;
mod links;
mod moves;
mod order;
mod planes;
mod ring;
mod tail;
mod view;

use std::sync::Mutex;

use merels_core::Rules;
use merels_core::cpu::{Bits, Vector};
use merels_tables::raw::{Grade, Scale};
use merels_tables::{Material, graph};
use rayon::prelude::*;

pub(crate) use self::cycles::Side;
pub(crate) use self::links::Mills;
use self::moves::{Kind, Moves};
use self::order::Order;
use self::planes::Planes;
use self::view::{Back, View};

/// The entries that are worth waking a thread for.
const LEAST_SHARE: usize = 1 << 19;

/// The bytes of a table in runs.
pub(crate) fn len(rules: &Rules, material: Material) -> usize {
    Order::new(rules, material).len()
}

/// The most bytes that the threads' buffers take for a table.
pub(crate) fn buffers(rules: &Rules, material: Material) -> usize {
    let (orders, threads) = ([Order::new, Order::turned], rayon::current_num_threads());
    let views = orders.map(|order| order(rules, material)).map(|order| {
        let workers = (8 * order.len() / LEAST_SHARE).clamp(1, threads);
        workers * (2 * order.largest_group() + size_of::<Planes>())
    });
    views[0].max(views[1])
}

/// The moves of a table that lead into one successor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Way {
    /// The material after the move, but before any capture.
    pub(crate) next: Material,
    pub(crate) places: bool,
    pub(crate) mills: Mills,
    /// The men that it takes.
    pub(crate) taken: u8,
}

impl Way {
    /// A table's slides that take no man.
    pub(crate) fn sliding(material: Material) -> Self {
        let mills = if material.waiter == 0 { Mills::Whatever } else { Mills::None };
        Self { next: material.twin(), places: false, mills, taken: 0 }
    }

    /// All of its other moves, after which play cannot return.
    pub(crate) fn exits(rules: &Rules, material: Material) -> Vec<Self> {
        let taken = |most: u8| material.waiter.min(most);
        let closing = Self { mills: Mills::Some, taken: 1, ..Self::sliding(material) };
        let placings: &[_] = match (material.mover_hand, rules.double_mill_takes_two()) {
            (0, _) => &[],
            (_, false) => &[(Mills::None, 0), (Mills::Some, 1)],
            (_, true) => &[(Mills::None, 0), (Mills::One, 1), (Mills::Two, 2)],
        };
        let next = material.after_move();
        let placings = placings.iter().map(|&(mills, most)| Self {
            next,
            places: true,
            mills,
            taken: taken(most),
        });
        let can_close = graph::has_cycles(rules, material) && material.mover >= 3;
        let can_close = can_close && material.waiter > 0;
        let placings = placings.filter(|way| way.mills == Mills::None || material.mover >= 2);
        placings.chain(can_close.then_some(closing)).collect()
    }
}

/// A thread's working memory.
struct Scratch {
    view: View,
    exits: View,
    planes: Box<Planes>,
}

/// The passes over tables in runs, for one set of rules.
pub(crate) struct Passes<'a, C> {
    pub(crate) cpu: C,
    pub(crate) rules: &'a Rules,
    scale: Scale,
    scratches: Mutex<Vec<Scratch>>,
}

impl<'a, C: Bits> Passes<'a, C> {
    pub(crate) fn new(cpu: C, rules: &'a Rules) -> Self {
        Self { cpu, rules, scale: Scale::of(rules), scratches: Mutex::default() }
    }

    /// For each position of `next`, the grade of taking the best one of its mover's men. `smaller`
    /// has the table after that, or else the grades of taking a second man there. Then the result
    /// has a meaning only where the taker may have a double mill.
    pub(crate) fn capture(
        &self,
        next: Material,
        (smaller, takes_more): (&[Grade], bool),
        captures: &mut [Grade],
    ) {
        let (cpu, order) = (self.cpu, Order::new(self.rules, next));
        let after = &Order::new(self.rules, Material { mover: next.mover - 1, ..next });
        let smaller = bytemuck::cast_slice::<_, Vector>(smaller);
        let back = if takes_more { Back::Unchanged } else { Back::BeforeReset(self.scale) };
        self.each(order.len(), order.cut(captures), |scratch, (group, captures)| {
            if takes_more && !order.split.may_double(group.fixed, group.on_ring) {
                return;
            }
            cpu.run(
                #[inline(always)]
                || {
                    let grades = scratch.view.room(after.span(group).len());
                    let parts = grades.chunks_mut(256).zip(smaller[after.span(group)].chunks(256));
                    for (grades, smaller) in parts {
                        grades.copy_from_slice(smaller);
                        back.apply(grades);
                    }
                    Moves { cpu, group, mills: Mills::None, after, grades }.each_run(
                        Kind::Loss,
                        &order,
                        &mut scratch.planes,
                        #[inline(always)]
                        |place, best| captures[place..][..best.len()].copy_from_slice(best),
                    );
                },
            );
        });
    }

    /// Raises each of a table's grades to that of its best move of one way. `successors` is the next
    /// table, or its [captures](Passes::capture). Grades with a `floor` have no meaning as yet.
    pub(crate) fn raise(
        &self,
        material: Material,
        (way, successors): (Way, &[Grade]),
        floor: Option<Grade>,
        table: &mut [Grade],
    ) {
        let (cpu, pass) = (self.cpu, self.pass(material, way));
        self.each(pass.order.len(), pass.order.cut(table), |scratch, (group, table)| {
            let Scratch { view, planes, .. } = scratch;
            let grades = pass.load(view, successors, group);
            pass.each_run(
                group,
                grades,
                planes,
                #[inline(always)]
                |place, best| {
                    for (grades, &best) in table[place..].iter_mut().zip(best) {
                        *grades = cpu.greatest(best, floor.map_or(*grades, |it| [it.0; _]));
                    }
                },
            );
        });
    }

    fn pass(&self, material: Material, way: Way) -> Pass<C> {
        let (rules, scale) = (self.rules, self.scale);
        let (kind, back) = match way.places {
            true => (Kind::Placing, Back::BeforeReset(scale)),
            false if graph::flies(rules, material) => (Kind::Flight, Back::BeforeSlide(scale)),
            false => (Kind::Slide, Back::BeforeSlide(scale)),
        };
        Pass {
            cpu: self.cpu,
            kind,
            mills: way.mills,
            back: if way.taken > 0 { Back::Unchanged } else { back },
            order: Order::new(rules, material),
            next: [Order::new(rules, way.next), Order::turned(rules, way.next)],
        }
    }

    /// Shares out some tasks, with so many entries in all, among the threads.
    fn each<T: Send>(&self, entries: usize, tasks: Vec<T>, work: impl Fn(&mut Scratch, T) + Sync) {
        let workers = (entries / LEAST_SHARE).clamp(1, rayon::current_num_threads());
        // The last groups are few and large, and would leave threads idle.
        let tasks = Mutex::new(tasks.into_iter().rev());
        let next = || tasks.lock().expect("no thread panicked").next();
        let scratches = || self.scratches.lock().expect("no thread panicked");
        (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
            while let Some(task) = next() {
                let spare = scratches().pop();
                let mut scratch = spare.unwrap_or_else(|| Scratch {
                    view: View::default(),
                    exits: View::default(),
                    planes: bytemuck::zeroed_box(),
                });
                work(&mut scratch, task);
                scratches().push(scratch);
            }
        });
    }
}

/// One way of one table, ready for the kernel.
struct Pass<C> {
    cpu: C,
    kind: Kind,
    mills: Mills,
    back: Back,
    order: Order,
    /// The successor's order, and the same turned.
    next: [Order; 2],
}

impl<C: Bits> Pass<C> {
    /// The grades of the moves into each of a group's successors.
    fn load<'v>(
        &self,
        view: &'v mut View,
        successors: &[Grade],
        group: order::Group,
    ) -> &'v [Vector] {
        self.cpu.run(
            #[inline(always)]
            || &*view.load(self.cpu, self.next.each_ref(), successors, group, self.back),
        )
    }

    fn each_run(
        &self,
        group: order::Group,
        grades: &[Vector],
        planes: &mut Planes,
        found: impl FnMut(usize, &[Vector]),
    ) {
        let moves = Moves { cpu: self.cpu, group, mills: self.mills, after: &self.next[1], grades };
        // Each is compiled apart, with the registers to itself.
        macro_rules! run {
            ($kind:expr, $moves:expr) => {
                self.cpu.run(
                    #[inline(always)]
                    || $moves.each_run($kind, &self.order, planes, found),
                )
            };
        }
        match (self.kind, self.mills) {
            (Kind::Slide, Mills::None) => run!(Kind::Slide, Moves { mills: Mills::None, ..moves }),
            (Kind::Placing, Mills::None) => {
                run!(Kind::Placing, Moves { mills: Mills::None, ..moves })
            }
            (Kind::Placing, Mills::Some) => {
                run!(Kind::Placing, Moves { mills: Mills::Some, ..moves })
            }
            (kind, _) => run!(kind, moves),
        }
    }
}
