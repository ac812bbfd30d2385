//! Every way to ask a prober gives the same answer.

use merels_core::{Position, Rules, Value};
use merels_tables::{Prober, SolveError, Solver, Tables};

use crate::built;

/// The positions of random games.
fn positions(rules: &Rules, count: usize) -> Vec<Position> {
    let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start(rules));
    let step = || {
        let played = random.choice(position.moves(rules));
        position = played.map_or(Position::start(rules), |it| position.play_unchecked(it, rules));
        position
    };
    std::iter::repeat_with(step).take(count).collect()
}

#[test]
fn batches_outcomes_and_bounds_agree_with_single_values() {
    for name in ["five", "five --flying --no-return"] {
        let (folder, rules) = built(name, None);
        let mut prober = Prober::new(&Tables::open(folder.path(), &rules));
        let positions = positions(&rules, 5000);
        let values: Vec<_> = positions.iter().map(|it| prober.probe(it).unwrap()).collect();
        assert_eq!(prober.probe_many(&positions).unwrap(), values);
        let outcomes: Vec<_> = values.iter().map(|it| Some((*it)?.cmp(&Value::Draw))).collect();
        assert_eq!(prober.outcomes(&positions).unwrap(), outcomes);
        assert_eq!(outcomes.iter().collect::<std::collections::HashSet<_>>().len(), 4);

        let (mut random, mut inexact) = (fastrand::Rng::with_seed(2), 0);
        let mut edge = || match random.u16(..120) {
            100.. => Value::Draw,
            plies if plies % 2 == 0 => Value::Loss(plies),
            plies => Value::Win(plies),
        };
        for (position, value) in positions.iter().zip(values) {
            let (Some(value), floor, enough) = (value, edge(), edge()) else { continue };
            let (floor, enough) = (floor.min(enough), floor.max(enough));
            match prober.probe_between(position, floor, enough).unwrap().unwrap() {
                bound if bound == value || floor == enough => continue,
                bound if bound >= enough => assert!(value > bound),
                bound => assert!(value < bound && bound <= floor),
            }
            inexact += 1;
        }
        assert!(inexact > 100, "{inexact}");
    }
}

#[test]
fn a_position_of_another_board_gets_no_value() {
    let names = ["five", "seven", "merels", "twelve"];
    for name in names {
        let (folder, rules) = built(name, Some(3));
        let tables = Tables::open(folder.path(), &rules);
        for other in names.map(|name| name.parse::<Rules>().unwrap()) {
            let position = Position::parse("a1,b2,d3/b4,c4,e3 w 0 0", &other).unwrap();
            let is_ours = other == rules;
            assert_eq!(Prober::new(&tables).probe(&position).unwrap().is_some(), is_ours);
            assert_eq!([tables.covers(&position), tables.solves(&position)], [is_ours; 2]);
            let solved = Solver::new(&tables).move_values(&position);
            assert_eq!(matches!(solved, Err(SolveError::OtherBoard(_))), !is_ours);
        }
    }
}

#[test]
fn a_game_lists_its_own_tables_alone() {
    let (folder, five) = built("five", None);
    let alone = Tables::open(folder.path(), &five).list().unwrap();
    let six = "six".parse().unwrap();
    assert!(!Tables::open(folder.path(), &six).is_complete());
    merels_retro::Builder::new(folder.path(), &six).run(&|_| {}).unwrap();
    assert_eq!(Tables::open(folder.path(), &five).list().unwrap(), alone);
    let six = Tables::open(folder.path(), &six);
    assert_eq!((six.files().count(), six.is_complete()), (26, true));
}
