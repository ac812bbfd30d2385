//! Proofs against a minimax that plays out real games, with all their drawing rules.

use merels_core::{Game, Side, Value};
use merels_search::{Request, Score};

use crate::{describe, rules, search, searcher, stages};

/// The longest proof that the minimax follows.
const REACH: u16 = 7;

fn wins_within(game: &mut Game, winner: Side, plies: u16) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(winner);
    }
    let (moves, chooses) = (game.position().moves(game.rules()), game.position().side() == winner);
    let wins = |played| {
        game.play(played).unwrap();
        let wins = wins_within(game, winner, plies - 1);
        game.undo();
        wins
    };
    plies > 0 && if chooses { moves.into_iter().any(wins) } else { moves.into_iter().all(wins) }
}

/// Checks a score for `mover`, of a game that has gone on for `played` plies since.
fn check(game: &mut Game, mover: Side, played: u16, score: Score) -> bool {
    let Score::Proved { value, plies_exact } = score else { return false };
    let mut wins = |side, plies: u16| plies >= played && wins_within(game, side, plies - played);
    let true_to_the_game = match value {
        Value::Draw => !wins(mover, REACH) && !wins(!mover, REACH),
        Value::Win(plies) | Value::Loss(plies) if plies > REACH => return false,
        Value::Win(plies) => wins(mover, plies) && !(plies_exact && wins(mover, plies - 1)),
        Value::Loss(plies) => wins(!mover, plies) && !(plies_exact && wins(!mover, plies - 1)),
    };
    assert!(true_to_the_game, "{score:?} after {played} plies in {}", describe(game));
    true
}

/// Checks all proofs of a searcher that keeps its transpositions from one stage to the next.
pub fn check_proofs(searcher: &mut merels_search::Searcher, games: Vec<Game>) -> usize {
    let mut proofs = 0;
    for (index, mut game) in games.into_iter().enumerate() {
        let report = search(searcher, &game, &Request::new().depth(9).lines(1 + index % 3));
        let mover = game.position().side();
        proofs += usize::from(check(&mut game, mover, 0, report.score));
        for line in report.lines {
            game.play(line.first).unwrap();
            check(&mut game, mover, 1, line.score);
            game.undo();
        }
    }
    proofs
}

#[test]
fn proofs_hold_under_every_drawing_rule() {
    for text in ["five", "six --no-return", "five --draw-after 4", "seven --draw-after 7"] {
        for threads in [1, 3] {
            let proofs = check_proofs(&mut searcher(threads), stages(rules(text), 250));
            assert!(proofs >= 10, "only {proofs} proofs under {text}");
        }
    }
}

#[test]
fn short_wins_are_found_with_their_distance() {
    let mut found = 0;
    for mut game in stages(rules("six"), 400) {
        let mover = game.position().side();
        if let Some(plies) = [1, 3, 5].into_iter().find(|&it| wins_within(&mut game, mover, it)) {
            let report = search(&mut searcher(1), &game, &Request::new().nodes(200_000));
            let expected = Score::Proved { value: Value::Win(plies), plies_exact: true };
            assert_eq!(report.score, expected, "{}", describe(&game));
            found += 1;
        }
    }
    assert!(found >= 10);
}

#[test]
fn the_quiet_limit_is_a_proved_draw_unless_a_capture_comes_first() {
    let rules = rules("merels --draw-after 100");
    let score = |position: &str| {
        let game = Game::parse(position, rules).unwrap().with_quiet_plies(98);
        search(&mut searcher(1), &game, &Request::new().depth(6)).score.value()
    };
    assert_eq!(score("a1,d2,g7,c5/a7,b4,e3,f6 w 0 0"), Some(Value::Draw));
    assert_eq!(score("a1,d1,g4/a7,b4,d7 w 0 0"), Some(Value::Win(1)));
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let mut game = Game::parse("a1,d1,g4,d2,b4/d7,c5,e5 w 0 0", rules("merels")).unwrap();
    game.play_line("b4-b2 d7-a7 b2-b4 a7-d7 b4-b2 d7-a7 b2-b4").unwrap();
    let report = search(&mut searcher(1), &game, &Request::new().depth(8));
    assert_eq!(report.best().unwrap().to_text(game.rules()), "a7-d7");
    assert_eq!(report.lines[0].score.value(), Some(Value::Draw));
}
