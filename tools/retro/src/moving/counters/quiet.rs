//! Moves that close no mill. A side's own bar forbids none of them.

use merels_core::{Board, Points};

use crate::bits::bits;
use crate::moving::Frame;

/// Finds the quiet moves of a frame's mover.
pub(super) struct Quiet<'a> {
    frame: &'a Frame,
    board: &'static Board,
    /// For each byte of a side's men, the edges whose closing has the men that it needs there. A
    /// layer has one closing of each edge.
    layers: Vec<[[u64; 256]; 3]>,
}

impl<'a> Quiet<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let (board, closings, mut layers) =
            (frame.layout.board(), frame.layout.closings(), Vec::new());
        for edge in 0..board.edges().len() {
            let along = closings
                .each(u128::MAX)
                .filter(|(_, it)| Points::from(it.to) | it.from == frame.edges.ends(edge));
            for (layer, (_, closing)) in along.enumerate() {
                layers.resize(layers.len().max(layer + 1), [[0; 256]; 3]);
                for (table, needed) in
                    layers[layer].iter_mut().zip(closing.men().bits().to_le_bytes())
                {
                    for (set, edges) in (0..=u8::MAX).zip(table) {
                        *edges |= u64::from(set & needed == needed) << edge;
                    }
                }
            }
        }
        Self { frame, board, layers }
    }

    /// The edges along which one of `men` would close a mill, were the other end empty.
    #[inline(always)]
    fn closing(&self, men: Points) -> u64 {
        let [low, middle, high, _] = men.bits().to_le_bytes().map(usize::from);
        self.layers.iter().fold(0, |all, it| all | it[0][low] & it[1][middle] & it[2][high])
    }

    /// The edges along which one of the `movable` among `men` slides to an `empty` point.
    #[inline(always)]
    pub(super) fn slides(&self, men: Points, movable: Points, empty: Points) -> u64 {
        self.frame.edges.between(movable, empty) & !self.closing(men)
    }

    /// Calls `visit` with the men after each slide or flight of one of the `movable`.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        men: Points,
        movable: Points,
        empty: Points,
        mut visit: impl FnMut(Points),
    ) {
        if self.frame.flies {
            for man in movable {
                for target in empty - self.board.completions(men - man) {
                    visit((men - man) | target);
                }
            }
        } else {
            for edge in bits(self.slides(men, movable, empty)) {
                visit(men ^ self.frame.edges.ends(edge));
            }
        }
    }

    /// The number of a side's quiet moves.
    #[inline(always)]
    pub(super) fn count(&self, men: Points, empty: Points) -> u8 {
        if !self.frame.flies {
            return self.slides(men, men, empty).count_ones() as u8;
        }
        men.map(|man| (empty - self.board.completions(men - man)).len() as u8).sum()
    }
}
