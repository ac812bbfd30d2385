//! The search against the tables, and with them.

use std::path::Path;

use merels_core::{Game, Rules, Value};
use merels_retro::Builder;
use merels_search::{Request, Score, SearchError};
use merels_tables::{Solver, Tables};
use tempfile::{TempDir, tempdir};

use crate::minimax::check_proofs;
use crate::{describe, rules, search, searcher, stages};

fn build(rules: &Rules, men: u8) -> (TempDir, Tables) {
    let folder = tempdir().unwrap();
    Builder::new(folder.path(), rules).up_to(men).run(&|_| {}).unwrap();
    let tables = Tables::open(folder.path(), rules);
    (folder, tables)
}

/// Whether the score claims something, which must then be true.
fn check(score: Score, truth: Value, game: &Game) -> bool {
    let Score::Proved { value, plies_exact } = score else { return false };
    let bounds_it = value.word() == truth.word() && value.plies() >= truth.plies();
    let holds = if plies_exact { value == truth } else { bounds_it };
    assert!(holds, "{score:?}, but it is a {truth}, in {}", describe(game));
    true
}

#[test]
fn proofs_agree_with_the_tables() {
    for text in ["five", "five --flying", "five --no-return"] {
        let rules = rules(text);
        let ((_whole, whole), (_part, part)) = (build(&rules, 5), build(&rules, 4));
        let mut solver = Solver::new(&whole);
        for (threads, tables) in [(1, Tables::none(&rules)), (1, part.clone()), (3, part)] {
            let (mut searcher, mut proofs, mut hits) = (searcher(threads), 0, 0);
            searcher.set_tables(&tables);
            for (index, stage) in stages(rules, 1800).iter().step_by(3).enumerate() {
                let game = Game::from_position(rules, *stage.position());
                let report =
                    search(&mut searcher, &game, &Request::new().nodes(3000).lines(1 + index % 4));
                let truths = solver.move_values(game.position()).unwrap();
                proofs += usize::from(check(report.score, truths[0].1, stage));
                hits += report.table_hits;
                for line in report.lines {
                    let (_, truth) =
                        truths.iter().find(|(played, _)| *played == line.first).unwrap();
                    check(line.score, *truth, stage);
                }
            }
            assert!(proofs >= 10, "only {proofs} proofs under {text}");
            assert_eq!(hits == 0, tables.is_empty());
        }
    }
}

#[test]
fn table_wins_give_way_to_the_drawing_rules() {
    for text in ["five", "five --draw-after 4"] {
        let (_folder, tables) = build(&rules(text), 5);
        let mut searcher = searcher(1);
        searcher.set_tables(&tables);
        assert!(check_proofs(&mut searcher, stages(rules(text), 400)) >= 50);
    }
}

#[test]
fn a_damaged_table_is_reported() {
    fn truncate(path: &Path) {
        match path.read_dir() {
            Ok(folder) => folder.for_each(|entry| truncate(&entry.unwrap().path())),
            Err(_) => std::fs::write(path, b"cut").unwrap(),
        }
    }
    let rules = rules("five");
    let (folder, tables) = build(&rules, 4);
    truncate(folder.path());
    let mut searcher = searcher(2);
    searcher.set_tables(&tables);
    let game = Game::parse("a1,c1,e3,b4/a5,b3,d2,d4 w 0 0", rules).unwrap();
    assert!(matches!(searcher.search(&game, &Request::new(), |_| {}), Err(SearchError::Table(_))));
}
