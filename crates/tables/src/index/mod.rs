//! The index: where a position stands in its table.
//!
//! A table is cut into blocks, one for each symmetry class of one side's men, the *fixed* side. A
//! block's rows are the ways to stand the other side's men on the free points. Files fix the side
//! to move, so that all of a position's quiet successors share a block.

mod classes;
mod closings;
mod layout;
mod ranks;

pub use classes::{Classes, Orbit};
pub use closings::{Closing, Closings};
pub use layout::{Block, Layout};
pub use ranks::{Ranks, binomial, subsets};
