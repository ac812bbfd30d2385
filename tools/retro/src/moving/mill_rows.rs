//! The captures of a block.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Block, Grade, binomial, subsets};

use crate::moving::Frame;
use crate::moving::captures::Captures;

/// Lists the rows in which a mill can just have been closed. Each stands for the mover about to
/// capture.
pub(super) struct MillRows<'a> {
    frame: &'a Frame,
    /// The sets of men beside a mill's three.
    loose: Vec<u32>,
    /// For each row, the last block that listed it, counted from one.
    listed_by: Vec<u32>,
    blocks: u32,
    men: Vec<Points>,
    rows: Vec<u32>,
    replies: Vec<Grade>,
}

impl<'a> MillRows<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let (free, men, len) =
            (frame.layout.block(0).free.len(), frame.layout.other_men(), frame.open_rows.len());
        let loose: Vec<u32> = subsets(free - 3, men - 3).collect();
        let (men, rows) = (vec![Points::NONE; len + 1], vec![0; len + 1]);
        Self { frame, loose, listed_by: vec![0; len], blocks: 0, men, rows, replies: Vec::new() }
    }

    /// A block's rows with a mill, each with the worst grade that a capture can leave to the enemy.
    #[inline(always)]
    pub(super) fn replies(
        &mut self,
        cpu: impl Bits,
        captures: &Captures<'_>,
        block: &Block,
    ) -> impl ExactSizeIterator<Item = (usize, Grade)> {
        self.blocks += 1;
        let (board, ranks, free) =
            (self.frame.layout.board(), self.frame.layout.ranks(), block.free);
        let (listed_by, all_men, rows) = (&mut *self.listed_by, &mut *self.men, &mut *self.rows);
        let loose = &self.loose[..binomial(free.len() - 3, self.frame.layout.other_men() - 3)];
        let (stamp, mut len) = (self.blocks, 0);
        for &mill in board.mills().iter().filter(|&&mill| free.contains_all(mill)) {
            let origins = if self.frame.flies { free } else { board.adjacent(mill) & free };
            for &loose in loose {
                let men = mill | Points::from_bits(cpu.deposit(loose, (free - mill).bits()));
                let row = ranks.rank(cpu.extract(men.bits(), free.bits()));
                let is_new = !(origins - men).is_empty() & (listed_by[row] != stamp);
                listed_by[row] = std::hint::select_unpredictable(is_new, stamp, listed_by[row]);
                (all_men[len], rows[len]) = (men, row as u32);
                len += usize::from(is_new);
            }
        }
        let remnants = captures.remnants(block.army());
        cpu.run(
            #[inline(always)]
            || captures.replies(cpu, &remnants, &all_men[..len], &mut self.replies),
        );
        rows.iter().map(|&row| row as usize).zip(self.replies.iter().copied())
    }
}
