//! The kernels for positions without bars.
//!
//! A level runs in flat loops over a batch: un-move, strike, pick out the solved, post. They hardly
//! branch on the data, and no address in one depends on a cell read in the same loop, so the
//! processor overlaps their cache misses.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Layout, Orbit, Ranks, flags_to_bits};

use super::Frame;
use super::cells::{self, Level, Scheduler};
use super::exits::BlockExits;
use super::levels::Work;
use super::mail::{Letter, Outbox, chunk_size};
use crate::bits::bits;
use crate::transpose::images;

/// A block as the kernels need it.
pub(super) struct Lane {
    /// The waiting side's men under each symmetry.
    pub(super) images: [u32; 16],
    pub(super) free: Points,
    /// Its first cell within the chunk.
    pub(super) start: u32,
    /// The symmetries that keep the waiting side's men: the identity, 1, for most.
    pub(super) fixing: u16,
}

impl Lane {
    pub(super) fn new(frame: &Frame, number: usize, chunk_start: usize) -> Self {
        let block = frame.layout.block(number);
        Self {
            images: images(&frame.layout, block.men),
            free: block.free,
            start: (block.start - chunk_start) as u32,
            fixing: frame.layout.classes().orbit(block.men).symmetries,
        }
    }
}

/// Finds cells by *spot*: a position's lane above its row as a set of free points.
pub(super) struct Spots {
    free_points: usize,
    /// For the high part of a spot, what it adds to the cell's index.
    high: Vec<u32>,
    ranks: &'static Ranks,
}

impl Spots {
    pub(super) fn new(layout: &Layout) -> Self {
        // The lane must not reach into the low part.
        let free_points = layout.block(0).free.len().max(Ranks::LOW_BITS);
        let cell = |spot: usize| {
            let row = layout.ranks().rank((spot % (1 << free_points)) as u32);
            ((spot >> free_points) * layout.open_rows() + row) as u32
        };
        let spots = (0..chunk_size(layout) << free_points).step_by(1 << Ranks::LOW_BITS);
        Self { free_points, high: spots.map(cell).collect(), ranks: layout.ranks() }
    }

    #[inline(always)]
    fn first_of(&self, lane: usize) -> u32 {
        (lane << self.free_points) as u32
    }

    #[inline(always)]
    fn cells(&self) -> impl Fn(u32) -> usize {
        let (high, ranks) = (&*self.high, self.ranks);
        move |spot| high[spot as usize >> Ranks::LOW_BITS] as usize + ranks.low_rank(spot)
    }
}

/// Letters read at a time.
const LETTERS: usize = 256;
/// Room for their un-moves, of which each has at most 54.
const ROOM: usize = LETTERS * 64;

/// The positions that pass from one loop to the next.
pub(super) struct Batch {
    struck: Box<[u32; ROOM + 8]>,
    old_cells: Box<[u8; ROOM]>,
    solved: Box<[u32; ROOM + 8]>,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self { struck: Box::new([0; _]), old_cells: Box::new([0; _]), solved: Box::new([0; _]) }
    }
}

/// Opens the cells of one lane's rows without a bar, and leaves their best exits in `exits`.
#[inline(always)]
pub(super) fn count_moves(
    cpu: impl Bits,
    work: &mut Work<'_>,
    lane: usize,
    exits: &mut BlockExits,
) {
    let frame = work.frame;
    let block = frame.layout.block(work.first + lane);
    let room = frame.layout.board().points() - block.men;
    let cells = &mut work.cells[work.lanes[lane].start as usize..][..block.open_rows];
    for (quiet, men) in exits.count.iter_mut().zip(frame.movers(cpu, &block)) {
        *quiet = frame.edges.count(frame.flies, men, room - men) - *quiet;
    }
    let stuck = frame.stuck();
    for ((cell, exit), &quiet) in cells.iter_mut().zip(&mut exits.best).zip(&exits.count) {
        (*cell, *exit) = cells::open(quiet, *exit, stuck);
    }
}

/// Opens the cells of one lane, and schedules its exits.
#[inline(always)]
pub(super) fn open(
    cpu: impl Bits,
    work: &mut Work<'_>,
    lane: usize,
    exits: &mut BlockExits,
    scheduler: &mut Scheduler,
) {
    count_moves(cpu, work, lane, exits);
    let first = work.frame.spots.first_of(lane);
    let spots = work.frame.open_rows.iter().map(|row| first | row);
    scheduler.extend(spots.zip(exits.best.iter().copied()));
}

/// Does one level in one chunk, from the exits that are due and the letters that have come.
#[inline(always)]
pub(super) fn advance<'a>(
    cpu: impl Bits,
    work: &mut Work<'_>,
    level: &Level,
    (due, mail): (&[u32], impl Iterator<Item = &'a [u32]>),
    batch: &mut Batch,
    twin: &mut Outbox,
) -> usize {
    let Batch { struck, old_cells, solved } = batch;
    let (frame, lanes, cells) = (work.frame, &*work.lanes, &mut *work.cells);
    let mut total = 0;
    let mut settle = |spots: &[u32]| {
        cpu.run(
            #[inline(always)]
            || strike(frame, level, spots, cells, old_cells),
        );
        let solved = cpu.run(
            #[inline(always)]
            || pick_solved(level, spots, old_cells, solved),
        );
        if level.is_late() {
            let late = solved.iter().copied().map(frame.spots.cells());
            work.late.extend(late.map(|cell| (cell, Grade::ending_in(level.plies))));
        }
        cpu.run(
            #[inline(always)]
            || post(cpu, frame, lanes, solved, twin),
        );
        total += solved.len();
    };
    due.chunks(8 * LETTERS).for_each(&mut settle);
    for letters in mail.flat_map(|letters| letters.chunks(LETTERS)) {
        let count = cpu.run(
            #[inline(always)]
            || take_back(cpu, frame, lanes, letters, struck),
        );
        settle(&struck[..count]);
    }
    total
}

/// Writes one number for each bit of a set at `list[len..]`, and gives the new length.
///
/// It writes eight at a time with no regard to how many there are, which seldom mispredicts.
#[inline(always)]
fn append(
    list: &mut [u32; ROOM + 8],
    len: usize,
    mut set: u64,
    number: impl Fn(usize) -> u32,
) -> usize {
    let (mut place, end) = (len, len + set.count_ones() as usize);
    loop {
        for entry in &mut list[place % ROOM..][..8] {
            *entry = number(set.trailing_zeros() as usize);
            set &= set.wrapping_sub(1);
        }
        place += 8;
        if place >= end {
            return end;
        }
    }
}

/// Lists the spots from which a quiet move leads to one of `letters`, and gives their number.
#[inline(always)]
fn take_back(
    cpu: impl Bits,
    frame: &Frame,
    lanes: &[Lane],
    letters: &[u32],
    spots: &mut [u32; ROOM + 8],
) -> usize {
    let (board, edges, flies) = (frame.layout.board(), &frame.edges, frame.flies);
    let (free_points, mut len) = (frame.spots.free_points, 0);
    for letter in letters.iter().copied().map(Letter) {
        let (men, free) = (letter.men(), lanes[letter.lane()].free);
        // A man in a mill did not come there quietly.
        let (movable, empty) = (men - board.completions(men), free - men);
        let spot = (letter.lane() << free_points) as u32 | cpu.extract(men.bits(), free.bits());
        let before = |ends: Points| spot ^ cpu.extract(ends.bits(), free.bits());
        if flies {
            edges.for_each(true, movable, empty, |ends| {
                spots[len] = before(ends);
                len += 1;
            });
        } else {
            len =
                append(spots, len, edges.between(movable, empty), |edge| before(edges.ends(edge)));
        }
    }
    len
}

/// Strikes one move at each spot, and notes what its cell was.
#[inline(always)]
fn strike(
    frame: &Frame,
    level: &Level,
    spots: &[u32],
    cells: &mut [u8],
    old_cells: &mut [u8; ROOM],
) {
    let cell = frame.spots.cells();
    for (&spot, old) in spots.iter().zip(old_cells) {
        *old = level.strike(&mut cells[cell(spot)]);
    }
}

/// Lists the spots that their strike has solved.
#[inline(always)]
fn pick_solved<'a>(
    level: &Level,
    spots: &[u32],
    old_cells: &[u8; ROOM],
    solved: &'a mut [u32; ROOM + 8],
) -> &'a [u32] {
    let mut len = 0;
    for (word, cells) in
        old_cells.as_chunks::<64>().0[..spots.len().div_ceil(64)].iter().enumerate()
    {
        let struck = u64::MAX >> (64 * (word + 1)).saturating_sub(spots.len());
        let hits = flags_to_bits(cells, |cell| level.solves(cell)) & struck;
        len = append(solved, len, hits, |bit| (64 * word + bit) as u32);
    }
    solved[..len].iter_mut().for_each(|place| *place = spots[*place as usize]);
    &solved[..len]
}

/// Posts each position to the twin's block that fixes its mover.
#[inline(always)]
fn post(cpu: impl Bits, frame: &Frame, lanes: &[Lane], solved: &[u32], twin: &mut Outbox) {
    let (classes, free_points) = (frame.turned.classes(), frame.spots.free_points);
    for spots in solved.chunks(64) {
        let mut letters = [(0, 0); 64];
        let mut symmetric = 0;
        for (place, (&spot, letter)) in spots.iter().zip(&mut letters).enumerate() {
            let lane = &lanes[spot as usize >> free_points];
            let orbit = classes.orbit(Points::from_bits(cpu.deposit(spot, lane.free.bits())));
            *letter = (orbit.class as u32, lane.images[orbit.symmetry]);
            let others = (lane.fixing - 1) | orbit.symmetries & (orbit.symmetries - 1);
            symmetric |= u64::from(others != 0) << place;
        }
        for place in bits(!symmetric & u64::MAX >> (64 - spots.len())) {
            let (class, men) = letters[place % 64];
            twin.post(class as usize, men);
        }
        for spot in bits(symmetric).map(|place| spots[place]) {
            let lane = &lanes[spot as usize >> free_points];
            let men = Points::from_bits(cpu.deposit(spot, lane.free.bits()));
            post_symmetric(frame, lane, men, classes.orbit(men), twin);
        }
    }
}

/// A symmetric side's block holds a position once for each of its images there. So only the least
/// image here posts, and it posts to every image in the twin, once.
#[inline(always)]
fn post_symmetric(frame: &Frame, lane: &Lane, men: Points, orbit: Orbit, twin: &mut Outbox) {
    let symmetries = frame.layout.board().symmetries();
    if Orbit::members(lane.fixing - 1).any(|symmetry| symmetries[symmetry].points(men) < men) {
        return;
    }
    for symmetry in Orbit::members(orbit.symmetries) {
        let mut earlier = Orbit::members(orbit.symmetries & ((1 << symmetry) - 1));
        if earlier.all(|earlier| lane.images[earlier] != lane.images[symmetry]) {
            twin.post(orbit.class, lane.images[symmetry]);
        }
    }
}
