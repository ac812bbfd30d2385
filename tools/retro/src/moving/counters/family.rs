//! The blocks that share a class.

use merels_tables::raw::{Block, Grade, Layout};

/// A leader's block with no bar, then one for each of its bars, each with its entries.
pub(super) type Family<'a> = Vec<(Block, &'a mut [Grade])>;

/// Cuts a table into its families.
pub(super) fn families<'a>(layout: &Layout, mut grades: &'a mut [Grade]) -> Vec<Family<'a>> {
    let mut cut = |block: Block| {
        (block, grades.split_off_mut(..block.rows()).expect("the grades fit the layout"))
    };
    let classes = 0..layout.classes().leaders().len();
    let mut families: Vec<Family<'_>> =
        classes.map(|class| vec![cut(layout.block(class))]).collect();
    for (class, family) in families.iter_mut().enumerate() {
        family.extend(layout.barred_blocks(class).map(|(_, &block)| cut(block)));
    }
    families
}
