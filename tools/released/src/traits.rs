//! The traits of every type.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Empty;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use serde::Serialize;
use {
    merels_analysis as analysis, merels_core as core, merels_records as records,
    merels_retro as retro, merels_search as search, merels_tables as tables, merels_web as web,
};

/// All the auto traits.
trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

macro_rules! traits {
    ($([$($bound:path),*] $($type:ty),*;)*) => {$(
        const _: () = {
            const fn implements<T: $($bound +)*>() {}
            $(implements::<$type>();)*
        };
    )*};
}

traits! {
    [Auto] core::Symmetry, tables::Prober, web::Server;
    [Auto, Clone] tables::Tables, analysis::Database;
    [Auto, Clone, Debug] core::MoveIter, records::Diagram, records::Record, retro::Builder,
        retro::Finder, retro::Verifier;
    [Auto, Clone, Debug, Default] search::Limits, search::Stop, analysis::Request;
    [Auto, Clone, Debug, Default, Eq] records::Note;
    [Auto, Clone, Debug, Display, Eq] records::Warning;
    [Auto, Clone, Debug, Eq] core::Game, core::MoveList, tables::TableInfo, search::Line,
        search::Report, analysis::Line, analysis::MoveReview;
    [Auto, Clone, Debug, Eq, Serialize] analysis::Analysis;
    [Auto, Clone, Debug, Serialize] analysis::Review;
    [Auto, Clone, Error, Eq] core::IllegalMove, core::LineError, core::PositionError,
        core::RulesError, tables::MaterialError, analysis::LevelError;
    [Auto, Copy, Debug] retro::Progress;
    [Auto, Copy, Debug, Default, Display, Eq, FromStr] core::Rules;
    [Auto, Copy, Debug, Default, Eq, Hash] core::RuleSet;
    [Auto, Copy, Debug, Default, Ord, Hash] core::Army, core::Points;
    [Auto, Copy, Debug, Display, Eq] core::Outcome, records::GameResult, search::Score;
    [Auto, Copy, Debug, Display, Eq, Hash] core::Side;
    [Auto, Copy, Debug, Display, Eq, Hash, Serialize] analysis::Verdict;
    [Auto, Copy, Debug, Display, Ord, Hash] core::Value;
    [Auto, Copy, Debug, Display, Ord, Hash, FromStr] tables::Material, analysis::Level;
    [Auto, Copy, Debug, Eq] records::Label, retro::Forecast, retro::Theme, analysis::Player,
        analysis::Pressure;
    [Auto, Copy, Debug, Eq, Hash] core::Position;
    [Auto, Copy, Debug, Eq, Serialize] analysis::Source;
    [Auto, Copy, Debug, Ord, Hash] core::Move, core::Point, core::Slide;
    [Auto, Debug, Eq] core::Board;
    [Send, Sync, Unpin, Debug, Default] retro::Verdict;
    [Send, Sync, Unpin, Default] search::Searcher;
    [Send, Sync, Unpin, Error] records::Fault, records::RecordError, tables::Fault,
        tables::SolveError, tables::TableError, search::SearchError, retro::BuildError,
        analysis::AnalysisError;
    [Send, Unpin] records::Reader<Empty>, tables::Solver, analysis::Analyser;
}
