//! The order of a table during the placing phase.
//!
//! A *group* has one class of White's men on the rest, and a *section* for each number of Black's
//! men on the ring. A section has a *run* of vectors for each way to stand Black's other men: the
//! grades of all of the ring's states.

use merels_core::cpu::{Bits, Vector};
use merels_core::{Points, Rules};
use merels_tables::Material;
use merels_tables::raw::{Grade, Ranks, binomial, subsets};
use rayon::prelude::*;

use super::ring::{LANES, RING, Split, States, Turn};

/// The sections, one in each of some groups, that have the same numbers of men on the ring.
pub(super) struct Sections {
    split: &'static Split,
    /// White's and Black's men on the ring.
    pub(super) on_ring: [usize; 2],
    pub(super) states: &'static States,
    /// The first vector of the first of them, and the vectors from one to the next.
    start: usize,
    stride: usize,
    runs: usize,
    /// Black's men on the rest, and their ranks.
    black: usize,
    ranks: &'static Ranks,
}

impl Sections {
    /// The first vector of the run with these men on the rest, and the turn that leads there.
    #[inline(always)]
    pub(super) fn locate(
        &self,
        cpu: impl Bits,
        [white, black]: [Points; 2],
    ) -> (usize, &'static Turn) {
        let (class, turn) = self.split.class(white);
        let [white, black] = [turn.symmetry.points(white), turn.symmetry.points(black)];
        (self.run(cpu, class, [white, black]), turn)
    }

    /// The same, where White's men are the leader of `class` already.
    #[inline(always)]
    pub(super) fn run(&self, cpu: impl Bits, class: usize, [white, black]: [Points; 2]) -> usize {
        let rank = self.ranks.rank(cpu.extract(black.bits(), (self.split.rest - white).bits()));
        self.start + class * self.stride + rank * self.states.vectors()
    }

    /// Black's men on the rest in each run of a section.
    #[inline(always)]
    pub(super) fn blacks(&self, cpu: impl Bits, white: Points) -> impl Iterator<Item = Points> {
        let free = self.split.rest - white;
        subsets(free.len(), self.black)
            .map(move |set| Points::from_bits(cpu.deposit(set, free.bits())))
    }

    fn vectors(&self) -> usize {
        self.runs * self.states.vectors()
    }
}

/// What one thread fills at a time.
pub(super) struct Group<'a> {
    /// White's men on the rest.
    pub(super) white: Points,
    /// Its sections, each with its place in [`Order::sections`].
    pub(super) sections: Vec<(usize, &'a mut [Vector])>,
}

/// The order of the positions with so many men of each side on the board.
pub(super) struct Order {
    pub(super) split: &'static Split,
    /// White's and Black's men.
    men: [usize; 2],
    /// By White's men on the ring, then by Black's.
    pub(super) sections: Vec<Sections>,
    vectors: usize,
}

/// Which side moves in a table: 0 for White and 1 for Black.
pub(super) fn mover(material: Material) -> usize {
    usize::from(material.mover_hand != material.waiter_hand)
}

impl Order {
    pub(super) fn new(rules: &Rules, material: Material) -> Self {
        let (split, mut men) =
            (Split::of(rules.board()), [material.mover, material.waiter].map(usize::from));
        men.rotate_left(mover(material));
        let (mut sections, mut vectors, room) = (Vec::<Sections>::new(), 0, split.rest.len());
        for white in men[0].saturating_sub(room)..=men[0].min(RING) {
            let (first, free, mut stride) = (sections.len(), room - (men[0] - white), 0);
            for black in men[1].saturating_sub(free)..=men[1].min(RING - white) {
                sections.push(Sections {
                    split,
                    on_ring: [white, black],
                    states: &split.states[white][black],
                    start: vectors + stride,
                    stride: 0,
                    runs: binomial(free, men[1] - black),
                    black: men[1] - black,
                    ranks: Ranks::of(men[1] - black),
                });
                stride += sections[sections.len() - 1].vectors();
            }
            sections[first..].iter_mut().for_each(|sections| sections.stride = stride);
            vectors += stride * split.leaders[men[0] - white].len();
        }
        Self { split, men, sections, vectors }
    }

    /// The bytes of a table.
    pub(super) fn len(&self) -> usize {
        self.vectors * LANES
    }

    /// The sections with these numbers of men on the ring, if any position has them.
    pub(super) fn with(&self, on_ring: [usize; 2]) -> Option<&Sections> {
        self.sections.iter().find(|sections| sections.on_ring == on_ring)
    }

    /// Cuts a table into its groups.
    pub(super) fn groups<'a>(
        &self,
        grades: &'a mut [Grade],
    ) -> impl ParallelIterator<Item = Group<'a>> {
        let (mut left, mut groups) = (bytemuck::cast_slice_mut::<_, Vector>(grades), Vec::new());
        let numbered: Vec<_> = self.sections.iter().enumerate().collect();
        for shape in numbered.chunk_by(|one, other| one.1.on_ring[0] == other.1.on_ring[0]) {
            for &white in &self.split.leaders[self.men[0] - shape[0].1.on_ring[0]] {
                let cut = |&(number, sections): &(usize, &Sections)| {
                    (
                        number,
                        left.split_off_mut(..sections.vectors()).expect("the grades fit the order"),
                    )
                };
                groups.push(Group { white, sections: shape.iter().map(cut).collect() });
            }
        }
        groups.into_par_iter().with_max_len(4)
    }
}
