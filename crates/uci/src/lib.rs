//! Both ends of the engine protocol, which is UCI with Morris moves, in two [dialects](Dialect).
//!
//! A [`Server`] answers commands with an [`Engine`](merels_engine::Engine). A [`Client`] runs
//! another program, and asks it for moves.
//!
//! ```
//! use merels_engine::{Engine, Rules};
//! use merels_uci::Server;
//!
//! let commands = "position a1,d1,g4/a7,b4,d7 w 0 0\ngo depth 1 searchmoves g4-g1xb4\n";
//! let (answers, output) = std::io::pipe()?;
//! Server::new(&Engine::new(Rules::default())).run(commands.as_bytes(), output)?;
//! assert!(std::io::read_to_string(answers)?.ends_with("bestmove g4-g1xb4\n"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod client;
mod dialect;
mod line;
mod sanmill;
mod server;

pub use client::{Allowance, Client, ClientError};
pub use dialect::Dialect;
pub use line::read_line;
pub use server::{LONGEST_COMMAND, MOST_HASH, MOST_THREADS, Server};
