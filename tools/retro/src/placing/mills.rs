//! Which of a row's men stand in a mill, in each lane of a tile.

use std::ops::Range;

use merels_core::cpu::Bits;
use merels_tables::raw::Layout;

use crate::bits::bits;
use crate::figures::Figures;
use crate::tiles::{Lanes, figures, lanes};

/// The mills among the free points of a tile's blocks.
pub(super) struct TileMills {
    mills: Vec<Figures<Lanes>>,
    /// For each free point, the lanes in which its man is in a mill. All zero between rows.
    in_mill: [Lanes; 32],
}

impl TileMills {
    pub(super) fn new(cpu: impl Bits, layout: &Layout, blocks: Range<usize>) -> Self {
        Self {
            mills: figures(cpu, layout, blocks, layout.board().mills()),
            in_mill: Default::default(),
        }
    }

    /// Calls `visit` with the bit of each man in a row, and the lanes in which it is in a mill.
    #[inline(always)]
    pub(super) fn for_each_man(&mut self, row: u32, mut visit: impl FnMut(u32, &Lanes)) {
        for group in &self.mills {
            let [_, closed] = group.mills(row);
            for mill in bits(closed) {
                for point in group.three_points(mill) {
                    self.in_mill[point] =
                        lanes(|lane| self.in_mill[point][lane] | group.lanes[mill][lane]);
                }
            }
        }
        for man in bits(row.into()) {
            visit(1 << man, &self.in_mill[man % 32]);
            self.in_mill[man % 32] = Lanes::default();
        }
    }
}
