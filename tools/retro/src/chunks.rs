//! Chunks of blocks: what one thread owns at a time.

use std::ops::Range;

use merels_tables::raw::{Grade, Layout};

/// Neighbouring blocks, with their entries.
pub(crate) struct Chunk<'a> {
    pub(crate) blocks: Range<usize>,
    /// The index of its first entry.
    pub(crate) start: usize,
    pub(crate) grades: &'a mut [Grade],
}

/// Cuts a table into chunks of so many blocks.
pub(crate) fn split<'a>(
    layout: &Layout,
    mut grades: &'a mut [Grade],
    size: usize,
) -> Vec<Chunk<'a>> {
    let chunk = |first: usize| {
        let blocks = first..layout.blocks().min(first + size);
        let (start, last) = (layout.block(first).start, layout.block(blocks.end - 1));
        let grades = grades.split_off_mut(..last.start + last.rows() - start);
        Chunk { blocks, start, grades: grades.expect("the grades fit the layout") }
    };
    (0..layout.blocks()).step_by(size).map(chunk).collect()
}
