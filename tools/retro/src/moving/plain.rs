//! The kernels for positions without bars.
//!
//! A level runs in three flat loops over a batch: un-move, strike, post. None of them branches on
//! the data, so the processor overlaps their cache misses.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Grade, Orbit};

use super::Frame;
use super::cells::{self, Level, Scheduler};
use super::exits::BlockExits;
use super::levels::Work;
use super::mail::{Letter, Outbox};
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

/// Letters read at a time.
const LETTERS: usize = 128;
/// Room for their un-moves, of which each has at most 54.
const ROOM: usize = LETTERS * 64;

/// The positions that pass from one loop to the next.
pub(super) struct Batch {
    struck: Box<[u32; ROOM + 8]>,
    solved: Box<[u32; ROOM]>,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self { struck: Box::new([0; _]), solved: Box::new([0; _]) }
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
    let block = work.frame.layout.block(work.first + lane);
    let letters = work.frame.movers(cpu, &block).map(|men| Letter::new(lane, men.bits()).0);
    scheduler.extend(letters.zip(exits.best.iter().copied()));
}

/// Does one level in one chunk, from the exits that are due and the letters that have come.
#[inline(always)]
pub(super) fn advance<'a>(
    cpu: impl Bits,
    work: &mut Work<'_>,
    level: Level,
    (due, mail): (&[u32], impl Iterator<Item = &'a [u32]>),
    batch: &mut Batch,
    twin: &mut Outbox,
) -> usize {
    let mut total = 0;
    let (mut due, mut mail) = (due.chunks(ROOM), mail.flat_map(|letters| letters.chunks(LETTERS)));
    loop {
        let struck = match due.next() {
            Some(due) => due,
            None => match mail.next() {
                Some(letters) => take_back(work, letters, &mut batch.struck),
                None => return total,
            },
        };
        let solved = strike(cpu, work, level, struck, &mut batch.solved);
        if level.is_late() {
            let late = solved.iter().map(|&it| cell(cpu, work.frame, &work.lanes, Letter(it)));
            work.late.extend(late.map(|cell| (cell, Grade::ending_in(level.plies))));
        }
        post(work, solved, twin);
        total += solved.len();
    }
}

/// Lists the positions from which a quiet move leads to one of `letters`.
#[inline(always)]
fn take_back<'a>(work: &Work<'_>, letters: &[u32], earlier: &'a mut [u32; ROOM + 8]) -> &'a [u32] {
    let (board, edges, lanes) = (work.frame.layout.board(), &work.frame.edges, &*work.lanes);
    let mut len = 0;
    for &letter in letters {
        let men = Letter(letter).men();
        // A man in a mill did not come there quietly.
        let movable = men - board.completions(men);
        let empty = lanes[Letter(letter).lane()].free - men;
        if work.frame.flies {
            edges.for_each(true, movable, empty, |ends| {
                earlier[len] = letter ^ ends.bits();
                len += 1;
            });
            continue;
        }
        // Eight at a time, with no regard to how many there are: that seldom mispredicts.
        let mut slides = edges.between(movable, empty);
        let end = len + slides.count_ones() as usize;
        loop {
            for position in &mut earlier[len % ROOM..][..8] {
                *position = letter ^ edges.pop(&mut slides).bits();
            }
            if slides == 0 {
                break;
            }
            len += 8;
        }
        len = end;
    }
    &earlier[..len]
}

#[inline(always)]
fn cell(cpu: impl Bits, frame: &Frame, lanes: &[Lane], position: Letter) -> usize {
    let lane = &lanes[position.lane()];
    lane.start as usize + frame.layout.ranks().rank(cpu.extract(position.0, lane.free.bits()))
}

/// Strikes one move of each position, and lists the ones that this solves.
#[inline(always)]
fn strike<'a>(
    cpu: impl Bits,
    work: &mut Work<'_>,
    level: Level,
    positions: &[u32],
    solved: &'a mut [u32; ROOM],
) -> &'a [u32] {
    let (frame, lanes, cells) = (work.frame, &*work.lanes, &mut *work.cells);
    let mut len = 0;
    for &position in positions {
        solved[len % ROOM] = position;
        len += usize::from(level.strike(&mut cells[cell(cpu, frame, lanes, Letter(position))]));
    }
    &solved[..len]
}

/// Posts each position to the twin's block that fixes its mover.
#[inline(always)]
fn post(work: &Work<'_>, solved: &[u32], twin: &mut Outbox) {
    let (classes, lanes) = (work.frame.turned.classes(), &*work.lanes);
    for &position in solved {
        let (lane, men) = (&lanes[Letter(position).lane()], Letter(position).men());
        let orbit = classes.orbit(men);
        if lane.fixing == 1 && orbit.symmetries.is_power_of_two() {
            twin.post(orbit.class, lane.images[orbit.symmetry()]);
        } else {
            post_symmetric(work.frame, lane, men, orbit, twin);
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
