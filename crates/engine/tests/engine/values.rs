use std::sync::Barrier;
use std::thread;

use merels_engine::{Engine, Error, Position, Request, Stop, Value};

use crate::{five, random_games, rules};

fn positions() -> Vec<Position> {
    random_games(rules("five"), 0..24).take(3000).map(|game| *game.position()).collect()
}

#[test]
fn many_values_are_those_of_one_at_a_time_on_any_threads_and_memory() {
    let (engine, mut positions) = (five(), positions());
    positions.push(engine.position("a1,c1/a5,b4,d4 w 0 0").unwrap());
    let singly = Vec::from_iter(positions.iter().map(|it| engine.value(it).unwrap()));
    assert_eq!(singly.last(), Some(&Value::Loss(0)));
    for sibling in [engine.clone(), engine.with_threads(3), engine.with_memory(1 << 20)] {
        let together = sibling.values(&positions).into_iter().map(Result::unwrap);
        assert_eq!(Vec::from_iter(together), singly, "{sibling:?}");
        let outcomes = sibling.outcomes(&positions).into_iter().map(Result::unwrap);
        assert!(outcomes.eq(singly.iter().map(|value| value.cmp(&Value::Draw))), "{sibling:?}");
    }
    assert!(engine.with_threads(2).values(&[]).is_empty());
}

#[test]
fn a_position_is_worth_its_best_move_and_its_line_is_as_long() {
    let engine = five();
    for position in &positions()[..200] {
        let (value, moves) =
            (engine.value(position).unwrap(), engine.move_values(position).unwrap());
        assert_eq!((moves[0].1, moves.len()), (value, position.count_moves(engine.rules())));
        for (played, worth) in moves {
            assert_eq!(engine.move_reaches(position, played, value).unwrap(), worth == value);
        }
        let line = engine.best_line(position).unwrap();
        assert!(value.plies().is_none_or(|plies| line.len() == plies.into()));
    }
}

#[test]
fn each_position_of_a_batch_has_its_own_error() {
    let engine = five();
    let foreign = Position::parse("a1,d1,g1/a7,b4,d7 w 0 0", &rules("merels")).unwrap();
    let start = Position::start(engine.rules());
    let values = engine.values(&[foreign, start]);
    assert!(matches!(values[..], [Err(Error::Position(_)), Ok(Value::Draw)]), "{values:?}");
    assert!(!engine.solves(&foreign));
    // The men of a small board would fit on a large one, and mean something else there.
    let small = engine.position("a1,c1,e3/a5,b4,d4 w 0 0").unwrap();
    assert!(matches!(engine.with_rules(rules("merels")).value(&small), Err(Error::Position(_))));

    let missing = engine.with_rules(rules("merels")).value(&foreign).unwrap_err();
    assert!(matches!(missing, Error::Missing { up_to: Some(3), .. }), "{missing:?}");
    assert_eq!(missing.to_string(), "this needs the table 3v3, which is missing");

    let stop = Stop::new();
    stop.stop();
    assert!(matches!(engine.with_stop(&stop).values(&[start])[..], [Err(Error::Stopped)]));
}

#[test]
fn calls_run_side_by_side_and_within_each_other() {
    let engine = five();
    let (searching, start) = (engine.without_tables(), engine.new_game());
    let all_inside = Barrier::new(5);
    let call = || {
        let inside = |_: &_| {
            all_inside.wait();
            assert_eq!(engine.value(start.position()).unwrap(), Value::Draw);
        };
        searching.analyse(&start, &Request::new().depth(1), inside).unwrap().score.value()
    };
    thread::scope(|scope| {
        let threads = [(); 5].map(|()| scope.spawn(call));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [None; 5]);
    });
}

#[test]
fn a_search_is_remembered_until_it_is_cleared() {
    let engine = Engine::new(rules("merels")).with_threads(1);
    let nodes = |engine: &Engine| {
        engine.analyse(&engine.new_game(), &Request::new().depth(6), |_| {}).unwrap().nodes
    };
    let first = nodes(&engine);
    nodes(&engine.with_rules(rules("six")));
    assert!(nodes(&engine.with_rules(rules("merels"))) < first);
    engine.clear();
    assert_eq!(nodes(&engine), first);
}
