//! Scheduling a tile's captures.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Block, Grade, subsets};

use super::spot;
use crate::moving::Frame;
use crate::moving::captures::Captures;
use crate::moving::schedule::Scheduler;

/// Lists the rows in which a mill can just have been closed. Each stands for the mover about to
/// capture, and is due at the level of its best capture.
pub(super) struct MillRows<'a> {
    frame: &'a Frame,
    /// The sets of men beside a mill's three.
    loose: Vec<u32>,
    /// For each row, the last lane that listed it, plus one.
    listed_by: Vec<u16>,
    men: Vec<Points>,
    spots: Vec<u32>,
    replies: Vec<Grade>,
}

impl<'a> MillRows<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let (free, men, rows) =
            (frame.layout.block(0).free.len(), frame.layout.other_men(), frame.open_rows.len());
        let loose: Vec<u32> = subsets(free - 3, men - 3).collect();
        let (men, spots) = (vec![Points::NONE; rows + 1], vec![0; rows + 1]);
        Self { frame, loose, listed_by: vec![0; rows], men, spots, replies: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn schedule(
        &mut self,
        cpu: impl Bits,
        captures: &Captures<'_>,
        (lane, block): (usize, &Block),
        scheduler: &mut Scheduler,
    ) {
        let (board, ranks, free) =
            (self.frame.layout.board(), self.frame.layout.ranks(), block.free);
        let (listed_by, all_men, spots) = (&mut *self.listed_by, &mut *self.men, &mut *self.spots);
        let (stamp, mut len) = (lane as u16 + 1, 0);
        for &mill in board.mills().iter().filter(|&&mill| free.contains_all(mill)) {
            let origins = if self.frame.flies { free } else { board.adjacent(mill) & free };
            for &loose in &self.loose {
                let men = mill | Points::from_bits(cpu.deposit(loose, (free - mill).bits()));
                let row = ranks.rank(cpu.extract(men.bits(), free.bits()));
                let is_new = !(origins - men).is_empty() & (listed_by[row] != stamp);
                listed_by[row] = std::hint::select_unpredictable(is_new, stamp, listed_by[row]);
                (all_men[len], spots[len]) = (men, spot(row, lane));
                len += usize::from(is_new);
            }
        }
        let remnants = captures.remnants(block.army());
        cpu.run(
            #[inline(always)]
            || captures.replies(cpu, &remnants, &all_men[..len], &mut self.replies),
        );
        scheduler
            .extend(spots.iter().copied().zip(self.replies.iter().map(|reply| reply.before())));
    }
}
