//! What the enemy is left with after each move that closes a mill, and so leaves the table.

use merels_core::Army;
use merels_core::cpu::Bits;
use merels_tables::raw::{Block, Grade};
use rayon::prelude::*;

use super::sides::Segment;
use crate::grades::Grades;
use crate::moving::Frame;
use crate::moving::captures::Captures;
use crate::moving::mill_rows::MillRows;
use crate::{BuildError, chunks};

/// For each row in which the mover can just have closed a mill: the worst grade that the capture
/// leaves to the enemy. They are in the frame's order, and the other rows hold nothing of meaning.
pub(super) fn replies(
    cpu: impl Bits,
    frame: &Frame,
    smaller: Option<&[Grade]>,
) -> Result<Grades, BuildError> {
    let (layout, captures) = (&frame.layout, Captures::new(frame, smaller));
    let mut replies = Grades::new(layout.entries())?;
    let chunks = chunks::split(layout, &mut replies, 16).into_par_iter();
    chunks.for_each_init(
        || MillRows::new(frame),
        |rows, chunk| {
            for block in chunk.blocks.map(|number| layout.block(number)) {
                let grades = &mut chunk.grades[block.start - chunk.start..];
                cpu.run(
                    #[inline(always)]
                    || {
                        for (row, reply) in rows.replies(cpu, &captures, &block) {
                            grades[row] = reply;
                        }
                    },
                );
                cpu.run(
                    #[inline(always)]
                    || barred_replies(cpu, frame, &captures, &block, grades),
                );
            }
        },
    );
    Ok(replies)
}

/// A man that closes one mill by leaving another may not go back.
#[inline(always)]
fn barred_replies(
    cpu: impl Bits,
    frame: &Frame,
    captures: &Captures<'_>,
    block: &Block,
    grades: &mut [Grade],
) {
    let (board, remnants) = (frame.layout.board(), captures.remnants(block.army()));
    for segment in Segment::all(&frame.layout, block, &frame.loose_rows) {
        for (row, men) in segment.rows(cpu) {
            let bar = segment.closing.slide(men);
            if board.completions(men).contains(bar.from) {
                grades[row] =
                    captures.reply(cpu, &remnants, &Army { men, hand: 0, bar: Some(bar) });
            }
        }
    }
}
