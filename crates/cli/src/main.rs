//! An engine and solver for Nine Men's Morris and its family.

fn main() {}
