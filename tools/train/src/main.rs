//! Fits the merels evaluation to the tables.

fn main() {}
