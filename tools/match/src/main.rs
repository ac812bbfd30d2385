//! Plays matches between Morris engines.

fn main() {}
