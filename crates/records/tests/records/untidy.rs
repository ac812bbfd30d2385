//! Remarks, games cut short, and texts with no game in them.

use merels_core::{Game, Rules, Side};
use merels_records::Record;

use crate::{MOVES, PASTED, moves, one, read, refusal, warnings};

#[test]
fn remarks_become_comments_and_their_points_are_no_moves() {
    for (line, remark) in [
        ("3. a1 g4 why not a7 here?", "why not a7 here?"),
        ("3. a1 g4 <-- 3... a7 4. d7", "<-- 3... a7 4. d7"),
        ("3. a1 g4 // a7", "// a7"),
        ("3. a1 g4 - why not a7?", "- why not a7?"),
        ("3. a1 g4 :)", ":)"),
        ("3. a1 g4 I expected 3... a7", "I expected 3... a7"),
        ("3. a1 g4 (too slow (or not), a7 wins)", "too slow (or not), a7 wins"),
        ("3. a1 g4 (too slow,\nsince a7 wins)", "too slow, since a7 wins"),
        ("3. a1 g4\nhttps://example.org and elsewhere", "https://example.org and elsewhere"),
        ("3. a1 g4\nSadly, Malom says that it loses", "Sadly, Malom says that it loses"),
        ("3. a1 g4\n.------------.------------.", ".------------.------------."),
        ("3. a1 g4\nNot a7 d7 g7.", "Not a7 d7 g7."),
        ("3. a1 g4\n\nBetter: a7\n", "Better: a7"),
    ] {
        let record = one(PASTED.replace("3.    a1    g4", line));
        assert_eq!((&*moves(&record), record.notes()[5].comment()), (MOVES, remark));
    }
    assert_eq!(moves(&one("1. d2 (hm, a7?) f4 2. d6 (2. a1 is weak) b4")), "d2 f4 d6 b4");
    assert_eq!(moves(&one("d2 f4 what now?")), "d2 f4");
}

#[test]
fn what_looks_like_moves_is_never_dropped() {
    for (text, ply) in [
        ("1. d2 oh f4 2. d6 b4", 2),
        ("d2 f4 and then d6 or so", 3),
        ("1. d2 f4\n2. White puts one on d6", 3),
        ("1. d2 f4\n2. d66 b4", 3),
        ("1. d2 f4\n2. 5 11", 3),
        ("1. d2 / f4", 2),
    ] {
        assert!(refusal(text).contains(&format!("ply {ply} ")), "{text}");
    }
}

#[test]
fn a_record_that_stops_before_its_capture_is_read_to_the_last_whole_move() {
    for text in ["1. a1 b2 2. d1 d2 3. g1", "1. a1 b2 2. d1 d2 3. g1 {and now?} (3. g4) *"] {
        assert_eq!(moves(&one(text)), "a1 b2 d1 d2");
        assert!(warnings(text).contains("the last move (g1) closes a mill"));
    }
    assert!(refusal("1. a1 b2 2. d1 d2 3. g1 g7").contains("ply 5 "));
}

#[test]
fn a_text_with_no_move_and_no_position_is_refused() {
    for text in ["[Event \"Club\"]\n\n*", "[White \"Zoë\"] 1-0", "MayFly = true", "1. (4,9)"] {
        assert!(refusal(text).contains("no game"), "{text}");
    }
    assert_eq!(moves(&one("d2/- b 8 9")), "");
    assert_eq!(moves(&one(Record::new(Game::new(Rules::default())).to_pgn())), "");
    assert!(read("[Round \"1\"] 1-0\n[Round \"2\"] 1. d2 *").iter().all(Result::is_ok));
}

#[test]
fn a_result_that_the_board_does_not_show_is_a_resignation() {
    for (text, resigned) in [
        ("1. d2 f4 0-1", Some(Side::White)),
        ("1. d2 f4 2. d6 {resigns} 1-0", Some(Side::Black)),
        ("1. d2 f4 1/2-1/2", None),
        ("[Termination \"time forfeit\"] 1. d2 f4 0-1", None),
        ("a1,d1,g4/a7,b4,d7 w 0 0\n1. g4-g1xb4 1-0", None),
    ] {
        assert_eq!((one(text).resigned(), &*warnings(text)), (resigned, ""), "{text}");
    }
    assert_eq!(one("1. d2 resigns 1-0").resigned(), Some(Side::Black));
}

#[test]
fn our_default_game_is_not_written_as_cheng_san_qi() {
    let pgn = one("1. d2").to_pgn();
    assert!(pgn.contains("[Rules \"merels\"]\n[Variant \"Nine Men's Morris\"]"), "{pgn}");
    for saved in [&pgn, &pgn.replace("Nine Men's Morris", "Cheng San Qi")] {
        assert_eq!((*one(saved).game().rules(), &*warnings(saved)), (Rules::default(), ""));
    }
}
