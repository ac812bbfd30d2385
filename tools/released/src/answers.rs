//! `merels-analysis` and `merels-web`.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use merels_analysis::*;
use merels_core::{Game, IllegalMove, Move, Position, Rules, Side, Value};
use merels_records::{Label, Record};
use merels_retro::BuildError;
use merels_search::SearchError;
use merels_tables::{SolveError, Tables};
use merels_web::Server;

functions! {
    Analyser {
        new(&Database) -> This; set_threads(&mut This, usize); set_hash(&mut This, usize);
        clear(&mut This); warm_up(&mut This, &Rules) -> Result<(), AnalysisError>;
        database(&This) -> &Database; solves(&This, &Position) -> bool;
        analyse(&mut This, &Game, &Request, fn(&Analysis)) -> Result<Analysis, AnalysisError>;
        solve(&mut This, &Game, &Request) -> Result<Value, AnalysisError>;
        choose(&mut This, &Game, Player, &Request, fn(&Analysis)) -> Result<Analysis, AnalysisError>;
        review(&mut This, Record, &Request, fn(usize)) -> Result<Review, AnalysisError>;
    }
    Line { remark(&This, &Rules) -> Option<String>; }
    Analysis { best(&This) -> Option<Move>; }
    Database {
        open(&Path, &Rules) -> Result<This, AnalysisError>;
        default_folder() -> Result<PathBuf, AnalysisError>; none(&Rules) -> This;
        without_openings(This) -> This; tables(&This) -> &Tables; is_temporary(&This) -> bool;
    }
    Level { number(This) -> u8; name(This) -> &'static str; }
    Player { new(Level) -> This; seed(This, u64) -> This; }
    Request {
        new() -> This; time(This, Duration) -> This; strict_time(This, Duration) -> This;
        search_time(This, Duration) -> This; depth(This, u32) -> This; nodes(This, u64) -> This;
        lines(This, usize) -> This; all_lines(This) -> This; moves(This, Vec<Move>) -> This;
        rank_draws(This, bool) -> This; stop(This, &Stop) -> This;
    }
    Review {
        annotated(&This) -> Record; record(&This) -> &Record; moves(&This) -> &[MoveReview];
        count(&This, Side, Verdict) -> usize;
    }
    MoveReview {
        is_exact(&This) -> bool; is_turning_point(&This) -> bool; advantage(&This) -> f64;
    }
    Verdict { mark(This) -> &'static str; }
}

functions! {
    Server {
        bind(SocketAddr, &Path, Rules) -> io::Result<This>; with_threads(This, usize) -> This;
        with_host_name(This, &str) -> This; address(&This) -> SocketAddr;
        run(This) -> io::Result<()>;
    }
}

fields! {
    Analysis {
        rules: Rules, position: Position, score: Score, lines: Vec<Line>, source: Source,
        depth: u32, nodes: u64, table_hits: u64, elapsed: Duration
    }
    Line {
        first: Move, score: Score, pv: Vec<Move>, pressure: Option<Pressure>,
        table_value: Option<Value>
    }
    Pressure { rating: u16, replies: usize, holding: usize, tempting: Option<Move> }
    MoveReview {
        side: Side, played: Move, score: Score, sequel: Vec<Move>, best: Move, best_score: Score,
        best_line: Vec<Move>, verdict: Verdict
    }
}

variants! {
    Source { Rules, Tables, Search }
    AnalysisError {
        Search(SearchError), Solve(SolveError), Build(BuildError), NoFolder(io::Error),
        Uncertain(Value), IllegalMove(IllegalMove), OtherRules { tables: Rules, game: Rules }
    }
}

const _: fn(SearchError, SolveError, BuildError, IllegalMove) -> [AnalysisError; 4] =
    |search, solve, build, illegal| [search.into(), solve.into(), build.into(), illegal.into()];
const _: (&[Level], [Level; 2]) = (Level::ALL, [Level::BEGINNER, Level::PERFECT]);
const _: fn(merels_search::Stop, merels_search::Score) -> (Stop, Score) =
    |stop, score| (stop, score);
const _: () = {
    let [Verdict::Best | Verdict::Good | Verdict::Inaccuracy | Verdict::Blunder, _, _, _] =
        Verdict::ALL;
};

#[test]
fn a_database_solves_a_small_game_even_where_it_cannot_write() {
    let (file, rules) = (tempfile::NamedTempFile::new().unwrap(), "five".parse().unwrap());
    let mut analyser = Analyser::new(&Database::open(&file.path().join("tables"), &rules).unwrap());
    assert!(analyser.database().is_temporary());
    let analysis =
        analyser.analyse(&Game::new(rules), &Request::new().all_lines(), |_| {}).unwrap();
    assert_eq!((label(analysis.score), analysis.lines.len()), (Label::Exact(Value::Draw), 16));
}
