//! The rules crate from outside: seeded properties, known counts and refusals.

mod foreign;
mod game;
mod moves;
mod naive;
mod notation;
mod samples;
