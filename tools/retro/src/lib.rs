//! Retrograde builder and verifier of Morris tables.
//!
//! ```
//! use merels_core::{Position, Rules, Value};
//! use merels_retro::Builder;
//! use merels_tables::{Solver, Tables};
//!
//! let (folder, rules): (_, Rules) = (tempfile::tempdir()?, "five".parse()?);
//! Builder::new(folder.path(), &rules).run(&|_progress| {})?;
//! let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
//! assert_eq!(solver.solve(&Position::start(&rules))?, Value::Draw);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! All work runs on rayon's current pool.

mod arena;
mod bits;
mod builder;
mod chunks;
mod cost;
mod edges;
mod error;
mod find;
mod folder;
mod forecast;
mod free_memory;
mod grades;
mod job;
mod kept;
mod moving;
mod openings;
mod packing;
mod plan;
mod runs;
mod sampler;
mod schedule;
mod sift;
mod step;
mod store;
mod upgrade;
mod verifier;
mod watch;

pub use builder::Builder;
pub use error::BuildError;
pub use find::{Finder, Theme};
pub use forecast::Forecast;
#[doc(hidden)]
pub use openings::bundle_openings;
pub use upgrade::{Upgraded, upgrade};
pub use verifier::{Verdict, Verifier};
pub use watch::Progress;
