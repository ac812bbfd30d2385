//! Endings, openings, repertoires and summaries.

use merels_coach::{Aim, Coach, CoachError, Kind, Phase, Repertoire, Summary};
use merels_engine::{Engine, Game, Material, Move, Rules, Side, Value};

use crate::{record, shallow, solved};

fn texts(moves: &[Move], rules: &Rules) -> String {
    moves.iter().map(|it| it.to_text(rules)).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_ending_has_its_outcome_and_a_way_to_spoil_it() {
    let engine = solved("six");
    for (&aim, material) in Aim::ALL.iter().zip([Material::moving(5, 4), Material::moving(4, 4)]) {
        let exercise = Coach::new(&engine).ending(material, aim, 5).unwrap();
        let values = engine.move_values(exercise.game.position()).unwrap();
        assert_eq!(Material::of(exercise.game.position()), material);
        assert_eq!((exercise.value, values[0].1.word()), (Some(values[0].1), aim.name()));
        assert_ne!(values.last().unwrap().1.word(), aim.name());
    }
    let too_many = Coach::new(&engine).ending(Material::moving(7, 3), Aim::Win, 0);
    assert!(matches!(too_many, Err(CoachError::NoSuchEnding { .. })));
}

#[test]
fn only_small_tables_are_asked_for() {
    let (folder, rules) = (tempfile::tempdir().unwrap(), "twelve".parse().unwrap());
    let coach = Coach::new(&Engine::open(rules, &folder));
    let missing = coach.ending(Material::moving(3, 4), Aim::Draw, 0).unwrap_err();
    assert_eq!(missing.small_tables(), Some(4));
    assert_eq!(coach.exercise(&Game::new(rules), &shallow()).unwrap().value, None);
}

#[test]
fn the_tree_merges_mirror_images() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::open(Rules::default(), &folder);
    let tree = Coach::new(&engine).openings(&engine.new_game(), 1, 0).unwrap();
    let mut classes: Vec<_> = (tree.branches.iter())
        .map(|it| (it.played.to_text(engine.rules()), it.mirrors.len() + 1))
        .collect();
    classes.sort();
    assert_eq!(classes, [("a1", 8), ("a4", 8), ("b2", 4), ("b4", 4)].map(|(at, n)| (at.into(), n)));
}

#[test]
fn a_trap_is_sound_and_its_replies_are_counted() {
    let engine = solved("six");
    let traps = Coach::new(&engine).openings(&engine.new_game(), 4, 3).unwrap().traps();
    assert!(!traps.is_empty());
    for trap in traps {
        let mut game = engine.new_game();
        for played in trap.moves {
            game.play(played).unwrap();
            assert_eq!(engine.value(game.position()).unwrap(), Value::Draw);
        }
        let values = engine.move_values(game.position()).unwrap();
        let losing = values.iter().filter(|it| it.1 < Value::Draw).count();
        assert_eq!((trap.replies.losing, trap.replies.all), (losing, values.len()));
    }
}

/// An engine with the built-in values of the first plies of `merels`.
fn opening_book() -> Engine {
    Engine::open(Rules::default(), concat!(env!("CARGO_TARGET_TMPDIR"), "/no-tables"))
}

#[test]
fn a_repertoire_is_checked_in_its_deepest_side_line_and_drilled_without_it() {
    let (engine, mut repertoire) = (opening_book(), Repertoire::default());
    let (rules, coach) = (engine.rules(), Coach::new(&engine));
    let text = "1. b4 (1. d2 d6 (1... b4 2. f4 (2. d6)) 2. f4) (1. d1 d2 2. b4 (2. a7 f4)) d2 *";
    repertoire.add(&record(text, rules)).unwrap();
    let checked = coach.check(&repertoire, Some(Side::White), &shallow(), |_| {}).unwrap();
    let unsound = checked.unsound.iter().map(|it| texts(it.line.moves(), rules));
    assert_eq!(Vec::from_iter(unsound), ["d1 d2 a7"]);
    assert_eq!((checked.moves, checked.unproved), (8, 0));
    let lines = checked.lines.iter().map(|it| texts(it.game.moves(), rules));
    assert_eq!(Vec::from_iter(lines), ["b4", "d2 d6 f4", "d2 b4 f4", "d2 b4 d6", "d1 d2 b4"]);
    assert_eq!(texts(checked.lines[2].answers[2].as_ref().unwrap(), rules), "f4 d6");

    let other = repertoire.add(&record("1. a1", &"five".parse().unwrap()));
    assert!(matches!(other, Err(CoachError::MixedRules(..))));
}

#[test]
fn a_summary_finds_the_same_slip_in_a_mirror() {
    let (engine, mut summary) = (opening_book(), Summary::default());
    for moves in ["1. d1 d2 2. a7", "1. a4 b4 2. g1", "1. a4 b2 2. f4 b4 3. e5"] {
        let record = record(&format!("[White \"Ann\"]\n{moves} *"), engine.rules());
        let review = engine.review(record, &shallow(), |_| {}).unwrap();
        summary.add(&Coach::new(&engine).explain_review(review).unwrap());
    }
    let [ann, black] = summary.players()[..] else { panic!("there are two players") };
    let tally = ann.tally(Phase::Placing);
    assert_eq!((ann.name(), ann.games(), tally.moves, tally.blunders), ("Ann", 3, 7, 3));
    assert_eq!(ann.reasons(), [(Kind::OpenMill, 1)]);
    let [again] = ann.repeated()[..] else { panic!("one position went wrong twice") };
    assert_eq!(again.position.to_text(&again.rules), "d1/d2 w 8 8");
    assert_eq!(again.played.len(), 2);
    assert_eq!((black.name(), black.repeated().len()), ("Black", 0));
}
