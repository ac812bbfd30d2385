use merels_engine::records::{Reader, Record};
use merels_engine::{Engine, Game, Request, Review, Rules, Value, Verdict};

use crate::{five, rules};

fn read(text: &str) -> Record {
    Reader::new(text.as_bytes(), Rules::default()).next().unwrap().unwrap()
}

fn search_only(text: &str) -> Review {
    let record = read(text);
    let engine = Engine::new(*record.game().rules()).with_threads(1);
    engine.review(record, &Request::new().depth(4), |_| {}).unwrap()
}

#[test]
fn verdicts_follow_the_tables_and_survive_a_round_trip() {
    let (engine, rules) = (five(), rules("five"));
    let review = |record| engine.review(record, &Request::new().depth(6), |_| {}).unwrap();
    let (mut dice, mut blunders) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..12 {
        let mut game = Game::new(rules);
        while game.outcome().is_none() && game.moves().len() < 30 {
            game.play(dice.choice(game.position().moves(&rules)).unwrap()).unwrap();
            // A repetition has a value that the tables do not know.
            if game.occurrences() > 1 {
                game.undo();
                break;
            }
        }
        let reviewed = review(Record::new(game.clone()));
        for (judged, pair) in reviewed.moves().iter().zip(game.positions().windows(2)) {
            let offered = engine.value(&pair[0]).unwrap();
            let kept = engine.value(&pair[1]).unwrap().before();
            assert_eq!(
                (judged.best_score.value(), judged.score.value()),
                (Some(offered), Some(kept))
            );
            assert_eq!(judged.verdict == Verdict::Best, offered == kept);
            assert_eq!(judged.verdict == Verdict::Blunder, offered.word() != kept.word());
            if let Value::Win(plies) = offered {
                assert_eq!(judged.best_line.len(), plies.into());
            }
            blunders += usize::from(judged.verdict == Verdict::Blunder);
        }
        let pgn = reviewed.annotated().to_pgn();
        assert_eq!(read(&pgn).warnings(), []);
        assert_eq!(review(read(&pgn)).annotated().to_pgn(), pgn);
    }
    assert!(blunders > 10);
}

#[test]
fn without_tables_a_verdict_is_an_estimate_and_notes_stay() {
    let review = search_only("1. d6 a1 2. b6 g7!? {bold} 3. f6xa1");
    let slip = &review.moves()[3];
    assert_eq!((slip.verdict, slip.is_exact()), (Verdict::Inaccuracy, false));
    assert_eq!(slip.best.to_text(&Rules::default()), "f6");
    let annotated = review.annotated();
    let note = &annotated.notes()[3];
    assert_eq!(note.mark(), Some("!?"));
    assert!(note.comment().starts_with("[%review inaccuracy (estimate)"));
    assert!(note.comment().ends_with("] bold"));
}

#[test]
fn a_repetition_is_a_draw_only_where_the_record_ends_with_it() {
    let shuffle =
        |rounds| format!("a1,d1,g4/a7,b4,d6 w 0 0\n{}", "g4-g7 b4-c4 g7-g4 c4-b4 ".repeat(rounds));
    assert_eq!(search_only(&shuffle(2)).moves()[7].score.value(), Some(Value::Draw));
    assert_eq!(search_only(&shuffle(3)).moves()[8].best_score.value(), Some(Value::Win(1)));
}
