//! Why an analysis can fail.

use std::io;

use merels_core::{IllegalMove, Rules, Value};
use merels_retro::BuildError;
use merels_search::SearchError;
use merels_tables::SolveError;

/// Why there is no answer. Each message names the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// The search met a damaged table, or could not get its memory or threads.
    #[error(transparent)]
    Search(#[from] SearchError),
    /// The solver met a damaged table.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// The tables of a small game could not be built.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// There is no home folder, or no temporary one, to keep tables in.
    #[error("there is no folder for the tables ({0}): name one with --db")]
    NoFolder(io::Error),
    /// The tables have this value, but a drawing rule may come first, and a search could not tell.
    #[error(
        "the tables say {0}, but a repetition or --draw-after may draw the game first: \
         leave them out for the tables' value, or use analyze"
    )]
    Uncertain(Value),
    /// One of [`Request::moves`](crate::Request::moves) cannot be played.
    #[error("a move to analyse is illegal: {0}")]
    IllegalMove(#[from] IllegalMove),
    /// The database was opened for other rules than the game's.
    #[error("the tables were opened for {tables}, but the game is {game}")]
    OtherRules {
        /// The rules of the database.
        tables: Rules,
        /// The rules of the game.
        game: Rules,
    },
}
