//! The kernel: the best move of some kind for each position of a run.
//!
//! The fixed side stands still, so all successors are in one group. A move on the rest leads to
//! another run, lane for lane. One on the ring is a gather by a [link](super::links) from
//! [planes](super::planes).

use merels_core::Points;
use merels_core::cpu::{Bits, Vector};

use super::links::{Change, Links, Mills};
use super::order::{Group, Order, Section};
use super::planes::{NONE, Planes, WIDEST};
use super::ring::{LANES, RING};
use crate::bits::bits;

/// What the side that is not fixed does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Slide,
    Flight,
    Placing,
    /// It loses a man, who is in no mill unless all are.
    Loss,
}

/// The best grades of a run so far.
#[repr(align(64))]
struct Best([Vector; WIDEST]);

/// Some moves of a group's positions.
#[derive(Clone, Copy)]
pub(super) struct Moves<'a, C> {
    pub(super) cpu: C,
    pub(super) group: Group,
    pub(super) mills: Mills,
    /// The order of the successors, and the grade of a move to each one in the group.
    pub(super) after: &'a Order,
    pub(super) grades: &'a [Vector],
}

impl<'a, C: Bits> Moves<'a, C> {
    /// Tells `found` the place of each run of a group, and the best grades in it. A position with
    /// no such move has none.
    #[inline(always)]
    pub(super) fn each_run(
        self,
        kind: Kind,
        order: &Order,
        planes: &mut Planes,
        mut found: impl FnMut(usize, &[Vector]),
    ) {
        let mut best = Best([NONE; _]);
        for section in order.sections(self.group) {
            let (on_ring, best) = (section.on_ring, &mut best.0[..section.width]);
            let places = section.span().step_by(section.width);
            for (place, men) in places.zip(section.men(self.cpu, self.group.free)) {
                best.fill(NONE);
                match kind {
                    Kind::Slide => self.slide(section, men, planes, best),
                    Kind::Flight => self.fly(section, men, planes, best),
                    Kind::Placing => {
                        self.arrive_on_rest(on_ring, men, self.group.free - men, best);
                        self.on_ring(Change::Arrival, on_ring, men, planes, best);
                    }
                    Kind::Loss => self.lose(on_ring, men, planes, best),
                }
                found(place, best);
            }
        }
    }

    #[inline(always)]
    fn slide(self, section: &Section, men: Points, planes: &mut Planes, best: &mut [Vector]) {
        let (split, [fixed, other]) = (self.after.split, section.on_ring);
        for edge in bits(split.edges.between(men, self.worth(men, self.group.free - men))) {
            let ends = split.edges.ends(edge);
            self.on_rest(section, men ^ ends, ends - men, false, best);
        }
        let completions = split.completions(men);
        let counting =
            [(self.mills.count(0), split.rest - completions), (self.mills.count(1), completions)];
        let counting =
            counting.iter().fold(Points::NONE, |all, it| if it.0 { all | it.1 } else { all });
        let targets = (self.group.free - men) & counting;
        for (arrives, ends) in [(false, targets), (true, men)] {
            let other = other.wrapping_add_signed(if arrives { 1 } else { -1 });
            match self.after.section([fixed, other]) {
                Some(next) => planes.cross(
                    self.cpu,
                    split,
                    (arrives, ends),
                    next.width,
                    #[inline(always)]
                    |end| &self.grades[self.run(next, men ^ end)..],
                ),
                // The ring has room for the slide, and the rest has none.
                None if other <= RING - fixed => {
                    planes.cross(self.cpu, split, (arrives, Points::NONE), WIDEST, |_| &[])
                }
                None => {}
            }
        }
        self.on_ring(Change::Slide, section.on_ring, men, planes, best);
    }

    #[inline(always)]
    fn fly(self, section: &Section, men: Points, planes: &mut Planes, best: &mut [Vector]) {
        let (split, on_ring, empty) = (self.after.split, section.on_ring, self.group.free - men);
        self.on_ring(Change::Flight, on_ring, men, planes, best);
        for from in men {
            self.arrive_on_rest(on_ring, men - from, empty, best);
            self.on_ring(Change::Arrival, on_ring, men - from, planes, best);
        }
        if let Some(next) = self.after.section([on_ring[0], on_ring[1].wrapping_sub(1)]) {
            let arrived = &mut [NONE; WIDEST][..next.width];
            self.arrive_on_rest(next.on_ring, men, empty, arrived);
            planes.copy(self.cpu, split, arrived, Mills::Whatever, 0);
            let links = split.links(Change::Departure, Mills::Whatever, on_ring);
            gather(self.cpu, links, planes, best);
        }
    }

    #[inline(always)]
    fn lose(self, on_ring: [usize; 2], men: Points, planes: &mut Planes, best: &mut [Vector]) {
        let cpu = self.cpu;
        Self { mills: Mills::None, ..self }.depart(on_ring, men, planes, best);
        let least = best.iter().fold([u8::MAX; LANES], |least, &it| cpu.least(least, it));
        if cpu.bits(cpu.equal(least, NONE)) != 0 {
            let in_mills = &mut [NONE; WIDEST][..best.len()];
            Self { mills: Mills::Some, ..self }.depart(on_ring, men, planes, in_mills);
            for (best, &in_mills) in best.iter_mut().zip(&*in_mills) {
                *best = cpu.select(cpu.equal(*best, NONE), in_mills, *best);
            }
        }
    }

    #[inline(always)]
    fn depart(self, on_ring: [usize; 2], men: Points, planes: &mut Planes, best: &mut [Vector]) {
        if let Some(next) = self.after.section(on_ring) {
            for from in men {
                self.on_rest(next, men - from, from.into(), false, best);
            }
        }
        self.on_ring(Change::Departure, on_ring, men, planes, best);
    }

    #[inline(always)]
    fn arrive_on_rest(self, on_ring: [usize; 2], men: Points, empty: Points, best: &mut [Vector]) {
        let Some(next) = self.after.section(on_ring) else { return };
        let doubles = match self.mills {
            Mills::One | Mills::Two => self.after.split.board.double_completions(men),
            _ => Points::NONE,
        };
        for to in self.worth(men, empty) {
            self.on_rest(next, men | to, to.into(), doubles.contains(to), best);
        }
    }

    /// Those of some `points` on the rest at which a move may count.
    #[inline(always)]
    fn worth(self, men: Points, points: Points) -> Points {
        let split = self.after.split;
        match self.mills.count(0) {
            true => points,
            false => points & split.board.completions(men | split.men(u8::MAX)),
        }
    }

    /// A move that leaves the ring as it is and `men` on the rest. Its man's mills are those at `point`.
    #[inline(always)]
    fn on_rest(
        self,
        next: &Section,
        men: Points,
        point: Points,
        doubles: bool,
        best: &mut [Vector],
    ) {
        let (cpu, split) = (self.cpu, self.after.split);
        let completions = split.completions(men | point);
        let mills = u8::from(completions.contains_all(point)) + u8::from(doubles);
        let mates = split.mates[point.bits().trailing_zeros() as usize % 32];
        let Some((partners, without)) = self.mills.test(mills, split.on_ring(completions) & mates)
        else {
            return;
        };
        let run = self.grades[self.run(next, men)..].iter();
        if partners == 0 {
            best.iter_mut().zip(run).for_each(|(best, &it)| *best = cpu.greatest(*best, it));
            return;
        }
        let (partners, without) = ([partners; LANES], [if without { u8::MAX } else { 0 }; LANES]);
        for (best, (&grades, &on_ring)) in best.iter_mut().zip(run.zip(&next.states.men)) {
            let counts = cpu.equal(cpu.equal(cpu.and(on_ring, partners), NONE), without);
            *best = cpu.greatest(*best, cpu.and(grades, counts));
        }
    }

    /// The moves that change only the ring, with `men` on the rest.
    #[inline(always)]
    fn on_ring(
        self,
        change: Change,
        on_ring: [usize; 2],
        men: Points,
        planes: &mut Planes,
        best: &mut [Vector],
    ) {
        let (split, [fixed, other]) = (self.after.split, on_ring);
        let other = other + usize::from(change == Change::Arrival);
        let other = other.wrapping_sub(usize::from(change == Change::Departure));
        if let Some(next) = self.after.section([fixed, other]) {
            let run = &self.grades[self.run(next, men)..][..next.width];
            planes.copy(self.cpu, split, run, self.mills, split.on_ring(split.completions(men)));
            gather(self.cpu, split.links(change, self.mills, on_ring), planes, best);
        }
    }

    #[inline(always)]
    fn run(self, section: &Section, men: Points) -> usize {
        section.run(self.cpu, self.group.free, men)
    }
}

#[inline(always)]
fn gather(cpu: impl Bits, links: &Links, planes: &Planes, best: &mut [Vector]) {
    for (best, links) in best.iter_mut().zip(links) {
        let mut grades = *best;
        for link in links {
            grades = cpu.greatest(grades, link.read(cpu, planes));
        }
        *best = grades;
    }
}
