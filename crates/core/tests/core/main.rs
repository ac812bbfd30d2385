//! The rules crate from outside: seeded properties, known counts and refusals.

mod game;
mod moves;
mod naive;
mod notation;
mod samples;
