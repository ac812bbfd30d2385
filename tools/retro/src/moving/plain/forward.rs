//! One ply of look-ahead over a table without bars, for 32 blocks at once.

use merels_core::cpu::Bits;
use merels_tables::raw::Grade;
use rayon::prelude::*;

use crate::moving::mill_rows::MillRows;
use super::{CLOSING, QUIET};
use crate::BuildError;
use crate::bits::bits;
use super::figures::Figures;
use crate::grades::Grades;
use crate::moving::Frame;
use crate::moving::captures::Captures;
use super::tiles::{Lanes, entries, figures, lanes, tiles};
use super::transpose::{self, BATCH, LANES};

/// As [`crate::moving::look_ahead`].
pub(crate) fn look_ahead(
    cpu: impl Bits,
    frame: &Frame,
    twin: &[Grade],
    smaller: Option<&[Grade]>,
) -> Result<Grades, BuildError> {
    let (layout, rows) = (&frame.layout, frame.layout.open_rows());
    let (captures, ways) = (Captures::new(frame, smaller), frame.ways());
    let mut best = Grades::new(entries(layout))?;
    let tiles = tiles::<Lanes>(layout, &mut best).zip(twin.par_chunks(LANES * rows));
    let scratch = || vec![[Lanes::default(); 2]; rows];
    tiles.for_each_init(scratch, |replies, ((blocks, tile), twin)| {
        for (batch, replies) in replies.chunks_mut(BATCH).enumerate() {
            for (lane, block) in (0..LANES).zip(twin.chunks(rows)) {
                for (reply, grade) in replies.iter_mut().zip(&block[batch * BATCH..]) {
                    reply[QUIET][lane] = grade.0;
                }
            }
        }
        let mut mill_rows = MillRows::new(frame);
        for (lane, block) in (0..LANES).zip(blocks.clone().map(|number| layout.block(number))) {
            cpu.run(
                #[inline(always)]
                || {
                    for (row, reply) in mill_rows.replies(cpu, &captures, &block) {
                        replies[row][CLOSING][lane] = reply.0;
                    }
                },
            );
        }
        let edges = figures(cpu, layout, blocks.clone(), &ways);
        let mills = figures(cpu, layout, blocks, layout.board().mills());
        cpu.run(
            #[inline(always)]
            || best_moves(frame, &edges, &mills, replies, tile),
        );
    });
    transpose::into_blocks::<LANES>(cpu, &frame.turned, layout, &best)
}

/// Grades each row of a tile by its best move. `replies` has the enemy's grade after a move into
/// each row: a quiet one, and one that closes a mill.
#[inline(always)]
fn best_moves(
    frame: &Frame,
    edges: &[Figures<Lanes>],
    mills: &[Figures<Lanes>],
    replies: &[[Lanes; 2]],
    tile: &mut [Lanes],
) {
    let (ranks, stuck) = (frame.layout.ranks(), frame.stuck().0);
    let mut pairs = vec![0; mills.len()];
    // The lanes in which the move at hand closes a mill, and those in which any move exists. On the
    // heap, since the compiler would break vectors that it carries round a loop into single bytes.
    let mut masks = Box::new([Lanes::default(); 2]);
    let [closes, can_move] = std::hint::black_box(&mut *masks);
    for (&row, worst) in frame.open_rows.iter().zip(tile) {
        for (pairs, group) in pairs.iter_mut().zip(mills) {
            [*pairs, _] = group.mills(row);
        }
        (*worst, *can_move) = ([Grade::BEST.0; LANES], Lanes::default());
        for group in edges {
            for edge in bits(group.slides(row)) {
                let (ends, joined) = (group.points[edge], &group.lanes[edge]);
                let [from, to] =
                    [ends & row, ends & !row].map(|point| point.trailing_zeros() as usize % 32);
                *closes = Lanes::default();
                for (pairs, group) in pairs.iter().zip(mills) {
                    for mill in bits(pairs & group.through[to] & !group.through[from]) {
                        *closes = lanes(|lane| closes[lane] | group.lanes[mill][lane]);
                    }
                }
                let [quiet, closing] = &replies[ranks.rank(row ^ ends)];
                let reply =
                    |lane: usize| quiet[lane] & !closes[lane] | closing[lane] & closes[lane];
                *worst = lanes(|lane| worst[lane].min(reply(lane) | !joined[lane]));
                *can_move = lanes(|lane| can_move[lane] | joined[lane]);
            }
        }
        *worst =
            lanes(|lane| if can_move[lane] == 0 { stuck } else { Grade(worst[lane]).before().0 });
    }
}
