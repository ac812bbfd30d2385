//! The board split into one of its squares, the *ring*, and the *rest*.
//!
//! The ring's states are kept in orbits of eight lanes, one for each way to turn or mirror it. So a
//! symmetry only shuffles the lanes of each orbit, and a move on the ring leads from one orbit to one
//! other. A symmetric state has several lanes, with the same grade.

use std::sync::OnceLock;

use merels_core::cpu::Vector;
use merels_core::{Board, Points, Symmetry};
use merels_tables::raw::subsets;

use super::links::LinkTables;
use super::planes::Bridges;
use crate::edges::Edges;

/// The ring's points, and also its symmetries.
pub(super) const RING: usize = 8;
pub(super) const LANES: usize = size_of::<Vector>();

/// Both sides' men on the ring, the fixed side's first.
pub(super) type State = [u8; 2];

/// By the number of the fixed side's men on the ring, then by the other's.
pub(super) type ByMen<T> = [[T; RING + 1]; RING + 1];

/// The ring's states with so many men of each side, in whole vectors.
#[derive(Default)]
pub(super) struct States {
    pub(super) all: Vec<State>,
    /// For each vector, the men of the side that is not fixed.
    pub(super) men: Vec<Vector>,
    /// For each vector, the lanes of the same states with the sides changed.
    pub(super) swaps: Vec<Vector>,
}

/// A symmetry that maps the ring to itself.
pub(super) struct Turn {
    pub(super) symmetry: &'static Symmetry,
    /// For each lane, the lane of its state's image.
    pub(super) lanes: Vector,
}

/// Where a set of men on the rest stands among those of its size.
#[derive(Clone, Copy, Default)]
struct Class {
    number: u16,
    /// A bit for each turn that takes it to the class's leader.
    turns: u16,
}

/// How a board is split.
pub(super) struct Split {
    pub(super) board: &'static Board,
    pub(super) edges: Edges,
    /// The bits of the first points of the ring and of the rest.
    ring_start: usize,
    rest_start: usize,
    pub(super) rest: Points,
    /// The ring's own eight come first.
    pub(super) turns: Vec<Turn>,
    /// By the set of men on the rest.
    classes: Vec<Class>,
    completions: Vec<Points>,
    /// For each point, the points of the ring in its mills.
    pub(super) mates: [u8; 32],
    /// By the number of men.
    pub(super) leaders: Vec<Vec<Points>>,
    pub(super) states: ByMen<States>,
    /// For each state, its first lane among those states.
    lanes: Vec<u16>,
    pub(super) bridges: Vec<Bridges>,
    pub(super) links: LinkTables,
}

impl Split {
    pub(super) fn of(board: &'static Board) -> &'static Self {
        static SPLITS: [OnceLock<Box<Split>>; 4] = [const { OnceLock::new() }; 4];
        let names = ["five", "seven", "nine"];
        let number = names.iter().take_while(|&&name| name != board.name()).count();
        SPLITS[number].get_or_init(|| Box::new(Self::derive(board)))
    }

    /// The ring is the middle square, or the outer one of two. A mill then has no point on it, or
    /// one, or all three.
    fn derive(board: &'static Board) -> Self {
        let others = board.points().len() - RING;
        let (ring_start, rest_start) = if others == 2 * RING { (0, RING) } else { (others, 0) };
        let rest = board.points() - Points::from_bits(0xff << ring_start);
        let sets = (0..1 << others).map(|set| Points::from_bits(set << rest_start));
        let mut split = Self {
            board,
            edges: Edges::new(board),
            ring_start,
            rest_start,
            rest,
            turns: Vec::new(),
            classes: vec![Class::default(); 1 << others],
            completions: sets.clone().map(|men| board.completions(men)).collect(),
            mates: [0; 32],
            leaders: vec![Vec::new(); others + 1],
            states: Default::default(),
            lanes: vec![0; 1 << (2 * RING)],
            bridges: Vec::new(),
            links: LinkTables::default(),
        };
        for &mill in board.mills() {
            mill.for_each(|point| split.mates[point.index()] |= split.on_ring(mill));
        }
        let keeping = board.symmetries().iter().filter(|symmetry| symmetry.points(rest) == rest);
        split.turns = keeping.map(|symmetry| split.turn(symmetry)).collect();
        split.bridges = Bridges::of(&split);
        sets.for_each(|men| split.classify(men));
        for fewer in 0..=RING / 2 {
            (fewer..=RING - fewer).for_each(|more| split.list_states(fewer, more));
        }
        split
    }

    fn turn(&self, symmetry: &'static Symmetry) -> Turn {
        // A state that no symmetry fixes tells them apart.
        let orbit = self.orbit([1, 2]);
        let lane = |lane: usize| {
            let image = orbit[lane % RING].map(|men| self.on_ring(symmetry.points(self.men(men))));
            (lane & RING | orbit.iter().take_while(|&&state| state != image).count()) as u8
        };
        Turn { symmetry, lanes: std::array::from_fn(lane) }
    }

    fn orbit(&self, state: State) -> [State; RING] {
        let symmetries = self.board.symmetries();
        std::array::from_fn(|lane| {
            state.map(|men| self.on_ring(symmetries[lane].points(self.men(men))))
        })
    }

    /// Sets come in numerical order, so a class is first met at its leader.
    fn classify(&mut self, men: Points) {
        if self.classes[men.bits() as usize >> self.rest_start].turns != 0 {
            return;
        }
        let number = self.leaders[men.len()].len() as u16;
        self.leaders[men.len()].push(men);
        for member in self.turns.iter().map(|turn| turn.symmetry.points(men)) {
            let leads = self.turns.iter().map(|turn| turn.symmetry.points(member) == men);
            let turns = leads.rev().fold(0, |turns, leads| turns << 1 | u16::from(leads));
            self.classes[member.bits() as usize >> self.rest_start] = Class { number, turns };
        }
    }

    /// Lists the states with these numbers of men, either way round. To change the sides must be a
    /// shuffle, so it leaves each orbit in its half of a vector.
    fn list_states(&mut self, fewer: usize, more: usize) {
        let sets = |men| subsets(RING, men).map(|set| set as u8);
        let swapped = |orbit: [State; RING]| orbit.map(|[one, other]| [other, one]);
        let all = sets(fewer).flat_map(|one| sets(more).map(move |other| [one, other]));
        let orbits = all.filter(|[one, other]| one & other == 0).map(|state| self.orbit(state));
        let mut orbits: Vec<_> = orbits.filter(|it| it.iter().min() == it.first()).collect();
        // A vector has as many links as its orbit with the most moves, so like goes with like.
        orbits.sort_by_cached_key(|&orbit| {
            let [one, other] = [orbit, swapped(orbit)].map(|it| self.mobility(it[0]));
            if fewer == more { [one.max(other), 0] } else { [one + other, one] }
        });
        if fewer == more {
            let least = |orbit: &[State; RING]| swapped(*orbit).into_iter().min();
            let firsts = orbits.iter().filter(|orbit| Some(orbit[0]) < least(orbit));
            let own = orbits.iter().filter(|orbit| Some(orbit[0]) == least(orbit));
            orbits = firsts.flat_map(|&it| [it, swapped(it)]).chain(own.copied()).collect();
        }
        orbits.resize(orbits.len().next_multiple_of(LANES / RING), orbits[orbits.len() - 1]);
        let turned = orbits.iter().map(|&it| if fewer == more { it } else { swapped(it) });
        let both = [turned.collect(), orbits].map(Vec::into_flattened);
        for (side, [fixed, other]) in [[more, fewer], [fewer, more]].into_iter().enumerate() {
            let [own, twin] = [side, 1 - side].map(|side| both[side].as_chunks::<LANES>().0);
            let swaps = own.iter().zip(twin).map(|(own, twin)| {
                std::array::from_fn(|lane| {
                    let [one, other] = own[lane];
                    twin[lane & 16..].iter().take_while(|&&it| it != [other, one]).count() as u8
                })
            });
            let men = own.iter().map(|states| states.map(|state| state[1])).collect();
            self.states[fixed][other] =
                States { all: both[side].clone(), men, swaps: swaps.collect() };
            for (lane, &state) in both[side].iter().enumerate().rev() {
                self.lanes[usize::from(u16::from_be_bytes(state))] = lane as u16;
            }
        }
    }

    /// Those of `men` that are on the ring.
    #[inline(always)]
    pub(super) fn on_ring(&self, men: Points) -> u8 {
        (men.bits() >> self.ring_start) as u8
    }

    /// The inverse of [`Split::on_ring`].
    #[inline(always)]
    pub(super) fn men(&self, on_ring: u8) -> Points {
        Points::from_bits(u32::from(on_ring) << self.ring_start)
    }

    /// The class of some men on the rest, and the first turn that takes them to its leader.
    #[inline(always)]
    pub(super) fn class(&self, men: Points) -> (usize, &Turn) {
        let class = self.classes[men.bits() as usize >> self.rest_start];
        (class.number.into(), &self.turns[class.turns.trailing_zeros() as usize])
    }

    /// All turns that take some men on the rest to their leader.
    #[inline(always)]
    pub(super) fn leading(&self, men: Points) -> impl Iterator<Item = &Turn> {
        let turns = self.classes[men.bits() as usize >> self.rest_start].turns;
        crate::bits::bits(turns.into()).map(|turn| &self.turns[turn])
    }

    /// As [`Board::completions`], for men on the rest.
    #[inline(always)]
    pub(super) fn completions(&self, men: Points) -> Points {
        self.completions[men.bits() as usize >> self.rest_start]
    }

    /// Whether a side with these men on the rest, and so many on the ring, may have a double mill.
    pub(super) fn may_double(&self, men: Points, on_ring: usize) -> bool {
        let is_within = |mill: &&Points| men.contains_all(**mill & self.rest);
        let mills = || self.board.mills().iter().filter(is_within);
        let meet = |one: Points, other: Points| {
            (one & other).len() == 1 && ((one | other) - self.rest).len() <= on_ring
        };
        mills().any(|&one| mills().any(|&other| meet(one, other)))
    }

    /// The first lane of a state, among those with as many men.
    #[inline(always)]
    pub(super) fn lane(&self, state: State) -> usize {
        self.lanes[usize::from(u16::from_be_bytes(state))].into()
    }
}
