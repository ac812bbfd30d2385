//! The board split into one of its squares, the *ring*, and the *rest*.
//!
//! The ring's states are kept in orbits of eight lanes, one for each way to turn or mirror it. So a
//! symmetry only shuffles the lanes of each orbit, and a man more or less on the ring leads from one
//! orbit to one other. A symmetric state has several lanes, with the same grade.

use std::sync::OnceLock;

use merels_core::cpu::Vector;
use merels_core::{Board, Points, Symmetry};
use merels_tables::raw::subsets;

/// The ring's points, and also its symmetries.
pub(super) const RING: usize = 8;
pub(super) const LANES: usize = size_of::<Vector>();

/// Both sides' men on the ring, White first. White is the side that moves first after the placing.
pub(super) type State = [u8; 2];

/// The ring's states with so many men of each side, in whole vectors.
#[derive(Default)]
pub(super) struct States(pub(super) Vec<State>);

impl States {
    pub(super) fn vectors(&self) -> usize {
        self.0.len() / LANES
    }
}

/// A symmetry that maps the ring to itself.
pub(super) struct Turn {
    pub(super) symmetry: &'static Symmetry,
    /// For each lane, the lane of its state's image.
    pub(super) lanes: Vector,
}

/// How a board is split.
pub(super) struct Split {
    /// The bits of the first points of the ring and of the rest.
    ring_start: usize,
    rest_start: usize,
    pub(super) rest: Points,
    turns: Vec<Turn>,
    /// For each set of men on the rest: its class among those of its size, and the turn that takes
    /// it to the class's leader.
    classes: Vec<(u16, u8)>,
    /// By the number of men.
    pub(super) leaders: Vec<Vec<Points>>,
    /// By White's men, then by Black's.
    pub(super) states: [[States; RING + 1]; RING + 1],
    /// For each state, one of its lanes among those states.
    lanes: Vec<u16>,
}

impl Split {
    pub(super) fn of(board: &'static Board) -> &'static Self {
        static SPLITS: [OnceLock<Split>; 3] = [const { OnceLock::new() }; 3];
        // Boards with the same points have the same symmetries.
        SPLITS[(board.points().len() - 16).min(2)].get_or_init(|| Self::derive(board))
    }

    /// The ring is the middle square, or the outer one of two. A mill then has no point on it, or
    /// one, or all three.
    fn derive(board: &'static Board) -> Self {
        let others = board.points().len() - RING;
        let (ring_start, rest_start) = if others == 2 * RING { (0, RING) } else { (others, 0) };
        let rest = board.points() - Points::from_bits(0xff << ring_start);
        let mut split = Self {
            ring_start,
            rest_start,
            rest,
            turns: Vec::new(),
            classes: vec![(0, 0); 1 << others],
            leaders: vec![Vec::new(); others + 1],
            states: Default::default(),
            lanes: vec![0; 1 << (2 * RING)],
        };
        let keeping = board.symmetries().iter().filter(|symmetry| symmetry.points(rest) == rest);
        split.turns = keeping.map(|symmetry| split.turn(board, symmetry)).collect();
        split.list_classes();
        split.list_states(board);
        split
    }

    fn turn(&self, board: &Board, symmetry: &'static Symmetry) -> Turn {
        // A state that no symmetry fixes tells them apart.
        let orbit = self.orbit(board, [1, 2]);
        let lane = |lane: usize| {
            let image = orbit[lane % RING].map(|men| self.on_ring(symmetry.points(self.men(men))));
            (lane & RING | orbit.iter().take_while(|&&state| state != image).count()) as u8
        };
        Turn { symmetry, lanes: std::array::from_fn(lane) }
    }

    fn orbit(&self, board: &Board, state: State) -> [State; RING] {
        let symmetries = board.symmetries();
        std::array::from_fn(|lane| {
            state.map(|men| self.on_ring(symmetries[lane].points(self.men(men))))
        })
    }

    fn list_classes(&mut self) {
        for set in 0..self.classes.len() {
            let men = Points::from_bits((set << self.rest_start) as u32);
            let images =
                (0..).zip(&self.turns).map(|(number, it)| (it.symmetry.points(men), number));
            let (leader, turn) = images.fold((men, 0), Ord::min);
            if leader == men {
                self.classes[set].0 = self.leaders[men.len()].len() as u16;
                self.leaders[men.len()].push(men);
            } else {
                self.classes[set] = (self.class(leader).0 as u16, turn);
            }
        }
    }

    fn list_states(&mut self, board: &Board) {
        let sets = |men| subsets(RING, men).map(|set| set as u8);
        for (white, black) in
            (0..=RING).flat_map(|white| (0..=RING - white).map(move |it| (white, it)))
        {
            let all = sets(white).flat_map(|white| sets(black).map(move |black| [white, black]));
            let orbits =
                all.filter(|[white, black]| white & black == 0).map(|it| self.orbit(board, it));
            let mut orbits: Vec<_> = orbits.filter(|it| it.iter().min() == it.first()).collect();
            orbits.resize(orbits.len().next_multiple_of(LANES / RING), orbits[0]);
            for (lane, &state) in orbits.as_flattened().iter().enumerate() {
                self.lanes[usize::from(u16::from_be_bytes(state))] = lane as u16;
            }
            self.states[white][black] = States(orbits.into_flattened());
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

    /// The class of some men on the rest, and the turn that takes them to its leader.
    #[inline(always)]
    pub(super) fn class(&self, men: Points) -> (usize, &Turn) {
        let (class, turn) = self.classes[men.bits() as usize >> self.rest_start];
        (class.into(), &self.turns[usize::from(turn)])
    }

    /// A lane of a state, among those with as many men.
    #[inline(always)]
    pub(super) fn lane(&self, state: State) -> usize {
        self.lanes[usize::from(u16::from_be_bytes(state))].into()
    }
}
