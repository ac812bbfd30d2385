//! Planes: copies of successors' runs, which hold a grade only where a move to it counts.
//!
//! A move on the ring is the same for a whole orbit if its point is named as in the orbit's first
//! state. In each lane that name stands for another point of the board, with other neighbours and
//! mills on the rest. A plane for each name takes those differences in, so that a
//! [link](super::links) has none to test.

use bytemuck::Zeroable;
use merels_core::cpu::{Bits, Vector};
use merels_core::{Point, Points};

use super::links::Mills;
use super::ring::{LANES, RING, Split};
use crate::bits::bits;

/// The orbits in a vector.
pub(super) const ORBITS: usize = LANES / RING;
/// No run has more vectors.
pub(super) const WIDEST: usize = 21;
pub(super) const NONE: Vector = [0; LANES];
static NO_RUN: [Vector; WIDEST] = [NONE; WIDEST];

/// What a plane holds.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    /// All of a run with the same men on the rest.
    Whole,
    /// Only its lanes in which those men make a mill with the point, or only the others.
    Across { closes: bool },
    /// The successors of slides to the point from the rest, or else the other way.
    Crossing { arrives: bool },
}

impl Plane {
    /// Its first vector, for a point of the ring. Those before all planes stay empty.
    #[inline(always)]
    pub(super) fn start(self, point: usize) -> usize {
        WIDEST
            * match self {
                Self::Whole => 1,
                Self::Across { closes } => 2 + usize::from(closes) * RING + point,
                Self::Crossing { arrives } => 2 + (2 + usize::from(arrives)) * RING + point,
            }
    }
}

/// Room for all planes. Any link's orbit is within it, so reading needs no check.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Planes([Vector; (1 << u16::BITS) / ORBITS]);

impl Planes {
    #[inline(always)]
    pub(super) fn orbits(&self) -> &[[u8; RING]; 1 << u16::BITS] {
        bytemuck::cast_ref(&self.0)
    }

    /// Fills the planes of a run, given the ring's points at which the rest lacks one man for a mill.
    #[inline(always)]
    pub(super) fn copy(
        &mut self,
        cpu: impl Bits,
        split: &Split,
        run: &[Vector],
        mills: Mills,
        gaps: u8,
    ) {
        for (vector, &grades) in self.0[Plane::Whole.start(0)..].iter_mut().zip(run) {
            // As a call of `memcpy`, so short a copy would take longer.
            *vector = cpu.or(grades, NONE);
        }
        for closes in [false, true] {
            if !mills.hangs_on(closes) {
                continue;
            }
            for bridges in split.bridges.iter().filter(|it| it.are_in_mills) {
                let (gaps, without) = ([gaps; LANES], [u8::MAX * u8::from(!closes); LANES]);
                let counts = |nth: usize| {
                    cpu.equal(cpu.equal(cpu.and(bridges.points[nth], gaps), NONE), without)
                };
                let counts = [counts(0), counts(1), counts(2), counts(3)];
                self.fill(
                    Plane::Across { closes }.start(bridges.first),
                    run.len(),
                    #[inline(always)]
                    |vector| {
                        let only = |nth: usize| cpu.and(run[vector], counts[nth]);
                        [only(0), only(1), only(2), only(3)]
                    },
                );
            }
        }
    }

    /// Fills the planes of the slides from some `ends` on the rest, or to them. `run` gives the
    /// successors for an end, in so many vectors.
    #[inline(always)]
    pub(super) fn cross<'a>(
        &mut self,
        cpu: impl Bits,
        split: &Split,
        (arrives, ends): (bool, Points),
        width: usize,
        run: impl Fn(Point) -> &'a [Vector],
    ) {
        for bridges in &split.bridges {
            let mut runs = [&NO_RUN[..]; 8];
            let open = cpu.extract(ends.bits(), bridges.ends.bits());
            for (nth, end) in bits(open.into()).zip(ends & bridges.ends) {
                runs[nth % 8] = run(end);
            }
            let run = |slot: usize| &runs[usize::from(bridges.slots[slot]) % 8][..width];
            let runs = [run(0), run(1), run(2), run(3), run(4), run(5), run(6), run(7)];
            let [axes, even, odd] = bridges.swaps;
            let swap =
                |lanes, one, other| [cpu.select(lanes, other, one), cpu.select(lanes, one, other)];
            self.fill(
                Plane::Crossing { arrives }.start(bridges.first),
                width,
                #[inline(always)]
                |vector| {
                    let at = |nth: usize| cpu.greatest(runs[nth][vector], runs[4 + nth][vector]);
                    let ([first, second], [third, fourth]) =
                        (swap(axes, at(0), at(1)), swap(axes, at(2), at(3)));
                    let ([first, third], [second, fourth]) =
                        (swap(even, first, third), swap(odd, second, fourth));
                    [first, second, third, fourth]
                },
            );
        }
    }

    /// Fills the planes of every other point, from the one that has this `start`.
    #[inline(always)]
    fn fill(&mut self, start: usize, width: usize, grades: impl Fn(usize) -> [Vector; 4]) {
        let planes = &mut self.0[start..][..7 * WIDEST];
        for vector in 0..width.min(WIDEST) {
            for (nth, grades) in grades(vector).into_iter().enumerate() {
                planes[2 * nth * WIDEST + vector] = grades;
            }
        }
    }
}

/// The four middles of the ring's sides, or its four corners, if lines join them to the rest.
pub(super) struct Bridges {
    first: usize,
    /// Whether those lines are mills.
    are_in_mills: bool,
    /// Their neighbours on the rest.
    ends: Points,
    /// The number among those of each bridge's first end, and then of its second. A missing end has the
    /// last number, which is then free.
    slots: [u8; 8],
    /// For each of them, the bit of the point that it is turned to in each lane.
    points: [Vector; 4],
    /// Any turn is three swaps: of the axes, of the ends of one, and of those of the other. These are
    /// the lanes that have each.
    swaps: [Vector; 3],
}

impl Bridges {
    pub(super) fn of(split: &Split) -> Vec<Self> {
        (0..2).map(|first| Self::new(split, first)).filter(|it| !it.ends.is_empty()).collect()
    }

    fn new(split: &Split, first: usize) -> Self {
        let points: Vec<Point> = split.men(u8::MAX).skip(first).step_by(2).collect();
        let beyond = |nth: usize| split.board.neighbours(points[nth]) & split.rest;
        let ends = beyond(0) | beyond(1) | beyond(2) | beyond(3);
        let slots = std::array::from_fn(|slot| {
            let end = beyond(slot % 4).nth(slot / 4);
            end.map_or(7, |end| ends.take_while(|&it| it != end).count() as u8)
        });
        let turned = |nth: usize, lane: usize| split.turns[lane % RING].symmetry.point(points[nth]);
        let lanes = |nth, to: [usize; 2]| {
            std::array::from_fn(|lane| {
                u8::MAX * u8::from(to.iter().any(|&it| points[it] == turned(nth, lane)))
            })
        };
        Self {
            first,
            are_in_mills: split.completions(split.rest).contains(points[0]),
            ends,
            slots,
            points: std::array::from_fn(|nth| {
                std::array::from_fn(|lane| split.on_ring(turned(nth, lane).into()))
            }),
            swaps: [lanes(0, [1, 3]), lanes(0, [2, 3]), lanes(1, [2, 3])],
        }
    }
}
