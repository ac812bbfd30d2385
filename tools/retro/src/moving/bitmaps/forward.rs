//! One ply of look-ahead over a table without bars, for 32 blocks at once.

use merels_core::Points;
use merels_core::cpu::{Bits, Vector};
use merels_tables::raw::Grade;
use rayon::prelude::*;

use super::lines::Lines;
use super::transpose::{self, BATCH, LANES};
use super::{CLOSING, QUIET};
use crate::BuildError;
use crate::bits::bits;
use crate::grades::Grades;
use crate::moving::Frame;
use crate::moving::captures::Captures;
use crate::moving::mill_rows::MillRows;
use crate::watch::Watch;

const NO_LANE: Vector = [0; LANES];
const BEST: Vector = [Grade::BEST.0; LANES];

/// As [`crate::moving::look_ahead`].
pub(crate) fn look_ahead(
    cpu: impl Bits,
    frame: &Frame,
    twin: &[Grade],
    smaller: Option<&[Grade]>,
    watch: Watch<'_>,
) -> Result<Grades, BuildError> {
    let (layout, rows) = (&frame.layout, frame.layout.open_rows());
    let (captures, ways) = (Captures::new(frame, smaller), frame.ways());
    let mut best = Grades::new(layout.blocks().next_multiple_of(LANES) * rows)?;
    // The last tile may have lanes to spare, which hold nothing of meaning.
    let tiles = bytemuck::cast_slice_mut(&mut best).par_chunks_mut(rows);
    let tiles = tiles.zip(twin.par_chunks(LANES * rows)).enumerate();
    let scratch = || vec![[NO_LANE; 2]; rows];
    tiles.try_for_each_init(scratch, |replies, (number, (tile, twin))| {
        let blocks =
            (number * LANES..layout.blocks()).take(LANES).map(|number| layout.block(number));
        for (batch, replies) in replies.chunks_mut(BATCH).enumerate() {
            for (lane, block) in (0..LANES).zip(twin.chunks(rows)) {
                for (reply, grade) in replies.iter_mut().zip(&block[batch * BATCH..]) {
                    reply[QUIET][lane] = grade.0;
                }
            }
        }
        let mut mill_rows = MillRows::new(frame);
        for (lane, block) in (0..LANES).zip(blocks.clone()) {
            cpu.run(
                #[inline(always)]
                || {
                    for (row, reply) in mill_rows.replies(cpu, &captures, &block) {
                        replies[row][CLOSING][lane] = reply.0;
                    }
                },
            );
        }
        let free: Vec<Points> = blocks.map(|block| block.free).collect();
        let gather = |lines| {
            Lines::gather(cpu, lines, &free, |mask: &mut Vector, lane| mask[lane] = u8::MAX)
        };
        let (edges, mills) = (gather(&ways), gather(layout.board().mills()));
        cpu.run(
            #[inline(always)]
            || best_moves(cpu, frame, &edges, &mills, replies, tile),
        );
        watch.go_on()
    })?;
    transpose::into_blocks(cpu, &frame.turned, layout, &best)
}

/// Grades each row of a tile by its best move. `replies` has the enemy's grade after a move into
/// each row: a quiet one, and one that closes a mill.
#[inline(always)]
fn best_moves(
    cpu: impl Bits,
    frame: &Frame,
    edges: &[Lines<Vector>],
    mills: &[Lines<Vector>],
    replies: &[[Vector; 2]],
    tile: &mut [Vector],
) {
    let (ranks, stuck) = (frame.layout.ranks(), frame.stuck().0);
    let mut pairs = vec![0; mills.len()];
    for (&row, grades) in frame.open_rows.iter().zip(tile) {
        for (pairs, group) in pairs.iter_mut().zip(mills) {
            [*pairs, _] = group.mills(row);
        }
        let (mut worst, mut can_move) = (BEST, NO_LANE);
        for group in edges {
            for edge in bits(group.slides(row)) {
                let (ends, joined) = (group.points[edge], group.lanes[edge]);
                let [from, to] =
                    [ends & row, ends & !row].map(|point| point.trailing_zeros() as usize % 32);
                let mut closes = NO_LANE;
                for (pairs, group) in pairs.iter().zip(mills) {
                    for mill in bits(pairs & group.through[to] & !group.through[from]) {
                        closes = cpu.or(closes, group.lanes[mill]);
                    }
                }
                let replies = &replies[ranks.rank(row ^ ends)];
                let reply = cpu.select(closes, replies[CLOSING], replies[QUIET]);
                (worst, can_move) =
                    (cpu.least(worst, cpu.select(joined, reply, BEST)), cpu.or(can_move, joined));
            }
        }
        *grades = worst;
        grades.iter_mut().for_each(|grade| *grade = Grade(*grade).before().0);
        *grades = cpu.select(can_move, *grades, [stuck; LANES]);
    }
}
