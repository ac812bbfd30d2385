//! The moves that change the ring, as tables of gathers. They are the same in every run.

use std::sync::OnceLock;

use merels_core::cpu::{Bits, Vector};
use merels_core::{Point, Points};

use super::planes::{ORBITS, Plane, Planes, WIDEST};
use super::ring::{ByMen, LANES, RING, Split, State};

/// What a move does to the ring.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// A slide along it, to it or from it.
    Slide,
    Flight,
    Arrival,
    Departure,
}

/// Which moves count, by the mills in which their man then stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mills {
    None,
    Some,
    One,
    Two,
    Whatever,
}

impl Mills {
    /// Whether a move counts that makes so many.
    #[inline(always)]
    pub(super) fn count(self, mills: u8) -> bool {
        [0b0001, 0b1110, 0b0010, 0b1100, 0b1111][self as usize] >> mills & 1 != 0
    }

    /// Whether some moves count only if they close one more mill, or else only if they do not.
    #[inline(always)]
    pub(super) fn hangs_on(self, closes: bool) -> bool {
        (0..3).any(|mills| self.count(mills) != closes && self.count(mills + 1) == closes)
    }

    /// The test for a move that makes so many, and one more where there is a man among `partners`.
    /// It gives the partners that matter, and whether they must be absent, unless it never passes.
    #[inline(always)]
    pub(super) fn test(self, mills: u8, partners: u8) -> Option<(u8, bool)> {
        let (without, with) = (self.count(mills), self.count(mills + 1));
        let partners = if with == without { 0 } else { partners };
        (without || partners != 0).then_some((partners, without))
    }
}

/// One move from each orbit of a vector.
pub(super) struct Link {
    lanes: Vector,
    orbits: [u16; ORBITS],
}

impl Link {
    /// The successors' grades.
    #[inline(always)]
    pub(super) fn read(&self, cpu: impl Bits, planes: &Planes) -> Vector {
        let orbit =
            |place: usize| u64::from_ne_bytes(planes.orbits()[usize::from(self.orbits[place])]);
        cpu.shuffle(bytemuck::cast([orbit(0), orbit(1), orbit(2), orbit(3)]), self.lanes)
    }
}

/// For each vector of a run, its links.
pub(super) type Links = [Vec<Link>];

/// The links of one board, by change, mills and the sides' men on the ring. Each is made when it is
/// first needed.
#[derive(Default)]
pub(super) struct LinkTables([[ByMen<OnceLock<Box<Links>>>; 5]; 4]);

/// A move from an orbit's first state.
struct Step {
    from: Option<Point>,
    to: Option<Point>,
}

impl Split {
    /// The links of a change in the runs with so many men on the ring.
    #[inline(always)]
    pub(super) fn links(&self, change: Change, mills: Mills, on_ring: [usize; 2]) -> &Links {
        self.links.0[change as usize][mills as usize][on_ring[0]][on_ring[1]].get_or_init(|| {
            let (vectors, _) = self.states[on_ring[0]][on_ring[1]].all.as_chunks::<LANES>();
            assert!(vectors.len() <= WIDEST);
            vectors.iter().map(|states| self.link_vector(change, mills, states)).collect()
        })
    }

    fn link_vector(&self, change: Change, mills: Mills, states: &[State; LANES]) -> Vec<Link> {
        let (mut links, across) = (Vec::new(), self.on_ring(self.completions(self.rest)));
        for (orbit, &[fixed, men]) in states.iter().step_by(RING).enumerate() {
            let (men, mut nth) = (self.men(men), 0);
            for Step { from, to } in self.steps(change, men, self.men(!fixed) - men) {
                let (after, point) = (men ^ from ^ to, to.or(from).expect("a step has an end"));
                let on_ring = [self.board.completions(after), self.board.double_completions(after)];
                let on_ring = on_ring.iter().filter(|it| it.contains(point)).count() as u8;
                let plane = match (change, from.and(to), to) {
                    // The rest's own mills are tested when these planes are filled.
                    (Change::Slide, None, None) => Plane::Crossing { arrives: false },
                    (Change::Slide, None, _) if mills.count(on_ring) => {
                        Plane::Crossing { arrives: true }
                    }
                    (Change::Slide, None, _) => continue,
                    _ => match mills.test(on_ring, self.on_ring(point.into()) & across) {
                        Some((0, _)) => Plane::Whole,
                        Some((_, without)) => Plane::Across { closes: !without },
                        None => continue,
                    },
                };
                if nth == links.len() {
                    // An orbit that has no more moves reads the empty vectors.
                    links.push(Link { lanes: self.turns[0].lanes, orbits: [0; _] });
                }
                let (link, target) = (&mut links[nth], self.lane([fixed, self.on_ring(after)]));
                let turn = self.turns[target % RING].symmetry;
                let named = self.men(u8::MAX).take_while(|&it| turn.point(it) != point).count();
                link.orbits[orbit] = (plane.start(named) * ORBITS + target / RING) as u16;
                for (lane, turn) in (orbit * RING..).zip(&self.turns[..RING]) {
                    link.lanes[lane] = turn.lanes[lane & RING | (target % RING)];
                }
                nth += 1;
            }
        }
        links
    }

    /// The slides of a state's second side that change the ring.
    pub(super) fn mobility(&self, [fixed, men]: State) -> usize {
        self.steps(Change::Slide, self.men(men), self.men(!fixed & !men)).len()
    }

    fn steps(&self, change: Change, men: Points, empty: Points) -> Vec<Step> {
        let departures = |men: Points| men.map(|from| Step { from: Some(from), to: None });
        let arrivals = |empty: Points| empty.map(|to| Step { from: None, to: Some(to) });
        let moves = |from| {
            let reach = if change == Change::Slide { self.board.neighbours(from) } else { empty };
            (reach & empty).map(move |to| Step { from: Some(from), to: Some(to) })
        };
        let bridged = self.board.adjacent(self.rest);
        match change {
            Change::Slide => {
                let crossings = departures(men & bridged).chain(arrivals(empty & bridged));
                men.flat_map(moves).chain(crossings).collect()
            }
            Change::Flight => men.flat_map(moves).collect(),
            Change::Arrival => arrivals(empty).collect(),
            Change::Departure => departures(men).collect(),
        }
    }
}
