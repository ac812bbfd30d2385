//! The blocks that share a class.

use merels_tables::raw::{Block, Grade, Layout};

/// A leader's block with no bar, then one for each of its bars, each with its entries.
pub(super) type Class<'a> = Vec<(Block, &'a mut [Grade])>;

/// Cuts a table into its classes.
pub(super) fn split<'a>(layout: &Layout, mut grades: &'a mut [Grade]) -> Vec<Class<'a>> {
    let mut cut = |block: Block| {
        (block, grades.split_off_mut(..block.rows()).expect("the grades fit the layout"))
    };
    let numbers = 0..layout.classes().leaders().len();
    let mut classes: Vec<Class<'_>> =
        numbers.map(|number| vec![cut(layout.block(number))]).collect();
    for (number, class) in classes.iter_mut().enumerate() {
        class.extend(layout.barred_blocks(number).map(|(_, &block)| cut(block)));
    }
    classes
}
