//! The captures of a block.

use merels_core::Points;
use merels_core::cpu::Bits;
use merels_tables::raw::{Block, Grade, binomial, subsets};

use crate::moving::Frame;
use crate::moving::captures::Captures;
use crate::moving::list::List;

/// Lists the rows in which a mill can just have been closed. Each stands for the mover about to
/// capture.
pub(super) struct MillRows<'a> {
    frame: &'a Frame,
    /// The sets of men beside a mill's three.
    loose: Vec<u32>,
    /// For each row, the last block that listed it, counted from one.
    listed_by: Vec<u32>,
    blocks: u32,
    men: List<Points>,
    replies: Vec<Grade>,
}

impl<'a> MillRows<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let (free, men, len) =
            (frame.layout.block(0).free.len(), frame.layout.other_men(), frame.open_rows.len());
        let loose: Vec<u32> = subsets(free - 3, men - 3).collect();
        let (men, replies) = Default::default();
        Self { frame, loose, listed_by: vec![0; len], blocks: 0, men, replies }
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
        let loose = &self.loose[..binomial(free.len() - 3, self.frame.layout.other_men() - 3)];
        let (listed_by, stamp) = (&mut *self.listed_by, self.blocks);
        let row = move |men: Points| ranks.rank(cpu.extract(men.bits(), free.bits()));
        self.men.clear();
        for &mill in board.mills().iter().filter(|&&mill| free.contains_all(mill)) {
            let origins = if self.frame.flies { free } else { board.adjacent(mill) & free };
            self.men.extend(
                loose.iter(),
                #[inline(always)]
                |&loose| {
                    let men = mill | Points::from_bits(cpu.deposit(loose, (free - mill).bits()));
                    let listed_by = &mut listed_by[row(men)];
                    let is_new = !(origins - men).is_empty() & (*listed_by != stamp);
                    *listed_by = std::hint::select_unpredictable(is_new, stamp, *listed_by);
                    (men, is_new)
                },
            );
        }
        let remnants = captures.remnants(block.army());
        cpu.run(
            #[inline(always)]
            || captures.replies(cpu, &remnants, &self.men, &mut self.replies),
        );
        self.men.iter().zip(&self.replies).map(
            #[inline(always)]
            move |(&men, &reply)| (row(men), reply),
        )
    }
}
