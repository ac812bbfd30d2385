//! `merels-search`.

use std::io;
use std::time::Duration;

use merels_core::{Game, IllegalMove, Move, Rules, Value};
use merels_search::*;
use merels_tables::{TableError, Tables};

functions! {
    Stop { new() -> This; stop(&This); is_stopped(&This) -> bool; }
    Limits {
        new() -> This; time(This, Duration) -> This; depth(This, u32) -> This;
        nodes(This, u64) -> This; lines(This, usize) -> This; all_lines(This) -> This;
        moves(This, Vec<Move>) -> This; stop(This, &Stop) -> This;
    }
    Score { value(This) -> Option<Value>; }
    Report { best(&This) -> Option<Move>; }
    Searcher {
        new() -> This; set_hash(&mut This, usize); set_threads(&mut This, usize);
        set_tables(&mut This, &Tables); clear(&mut This);
        search(&mut This, &Game, &Limits, fn(&Report)) -> Result<Report, SearchError>;
    }
}

fields! {
    Report {
        score: Score, lines: Vec<Line>, depth: u32, nodes: u64, table_hits: u64, elapsed: Duration
    }
    Line { first: Move, score: Score, pv: Vec<Move> }
}

variants! {
    SearchError {
        Table(TableError), OtherRules { tables: Rules, game: Rules }, IllegalMove(IllegalMove),
        Memory(usize, io::Error), Threads(usize, io::Error)
    }
}

const _: fn(TableError, IllegalMove) -> [SearchError; 2] =
    |table, illegal| [table.into(), illegal.into()];
const _: (u32, usize) = (Limits::MAX_DEPTH, Searcher::DEFAULT_HASH);

#[test]
fn a_search_reports_a_proof() {
    let game = Game::parse("a1,d1,g4/a7,b4,d7 w 0 0", Rules::default()).unwrap();
    let Report { score, .. } =
        Searcher::new().search(&game, &Limits::new().depth(6), |_| {}).unwrap();
    match score {
        Score::Proved { value, plies_exact } => assert!(value == Value::Win(1) && plies_exact),
        Score::Estimate(hundredths) => panic!("an estimate of {hundredths}"),
    }
}
