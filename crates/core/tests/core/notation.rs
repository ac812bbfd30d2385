use fastrand::Rng;
use merels_core::{Army, Game, Move, Position, Rules, Side};

use crate::samples::{all_rules, for_each_position};

const FEN: &str = "********/******@*/@**OOO*@ w m s 3 0 3 0 0 0 -1 -1 -1 -1 0 7 1 ids:nodes";

fn read(text: &str, rules: &str) -> Result<String, String> {
    let rules = rules.parse().unwrap();
    Position::parse(text, &rules).map(|it| it.to_text(&rules)).map_err(|error| error.to_string())
}

#[test]
fn positions_and_moves_survive_the_round_trip() {
    for_each_position(10, |position, rules| {
        let text = position.to_text(rules);
        let untidy = format!("\u{feff} {}\r\n", text.to_uppercase().replace(' ', " \t "));
        assert_eq!(Position::parse(&text, rules).as_ref(), Ok(position));
        assert_eq!(Position::parse(&untidy, rules).as_ref(), Ok(position));
        for played in position.moves(rules) {
            assert_eq!(Move::parse(&played.to_text(rules).to_uppercase(), rules), Ok(played));
            assert_eq!(Move::from_bits(played.to_bits()), Some(played));
        }
    });
}

#[test]
fn a_fen_keeps_everything_but_the_bars() {
    for_each_position(10, |position, rules| {
        let Some(fen) = position.to_fen(rules, 42) else {
            return assert!(rules.board().points().len() < 24);
        };
        let game = Game::parse(&fen, *rules).unwrap();
        assert_eq!((game.position().side(), game.quiet_plies()), (position.side(), 42), "{fen}");
        for side in [Side::White, Side::Black] {
            assert_eq!(*game.position().army(side), Army { bar: None, ..*position.army(side) });
        }
    });
}

#[test]
fn rules_survive_the_round_trip() {
    for rules in all_rules()
        .flat_map(|it| [it, it.with_late_flying(true).with_draw_after(100.try_into().ok())])
    {
        assert_eq!(rules.to_string().parse(), Ok(rules));
    }
}

#[test]
fn both_forms_of_fen_are_read() {
    let old_form = "********/******@*/@**OOO*@ w m s 3 0 3 0 0 0 0 0 0 0 0 0 1";
    assert_eq!(read(FEN, "standard").unwrap(), "a1,d1,g1/a7,b4,d7 w 0 0");
    assert_eq!(read(old_form, "standard").unwrap(), "a1,d1,g1/a7,b4,d7 w 0 0");
}

#[test]
fn in_a_finished_fen_the_loser_is_to_move() {
    let fen = "@@******/********/*****OOO w o r 3 0 2 0 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
    assert_eq!(read(fen, "standard").unwrap(), "a1,a4,a7/d5,e5 b 0 0");
}

#[test]
fn a_bar_that_forbids_nothing_is_dropped() {
    let (men, rules) = ("a1,b2,d1,g4/a7,b6,c5,e4 w 0 0", "merels --no-return");
    assert_eq!(read(&format!("{men} g4-g1/-"), rules).unwrap(), format!("{men} g4-g1/-"));
    assert_eq!(read(&format!("{men} g4-g7/a7-d7"), rules).unwrap(), men);
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("", "write a position as"),
        ("a1,d1,g1 w 0 0", "write a position as"),
        ("a1,d1,g1/g1,a7,d7 w 0 0", "g1 is named twice"),
        ("a1,a1,g1/b4,a7,d7 w 0 0", "a1 is named twice"),
        ("a1,d1,h9/b4,a7,d7 w 0 0", "no point \"h9\""),
        ("a1/b4 w 9 8", "White has 10 men"),
        ("-/- w 9 nine", "\"nine\" is not a number"),
        ("-/- white 9 9", "w or b"),
        ("a1,d1,g1/a7,d7 w 0 0", "Black must be the side to move"),
        ("-/- w 9 9 -/-", "--no-return"),
        (&FEN.replace("m s 3", "m s 4"), "counts 4 men for White"),
        (&FEN.replace("m s", "m r"), "between a mill and its capture"),
        (&FEN[..40], "needs 17"),
        (&FEN.replace(" 7 1", " 7"), "has 16 fields"),
        (&FEN.replace(" 7 1 ids:nodes", " 7"), "has 16 fields"),
        (&FEN.replace(" 7 1", " 0 7 1"), "has 18 fields"),
        (&FEN.replace("ids:nodes", "moves a1-a4"), "has 19 fields"),
    ] {
        let message = read(text, "merels").unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!(read(FEN, "five").unwrap_err().contains("24 points"));
}

#[test]
fn mistyped_positions_are_refused_or_read_as_legal_ones() {
    let rules: Rules = "standard --no-return".parse().unwrap();
    let keys = Vec::from_iter("abdg0149wxO@*/,- é\u{feff}\0".chars());
    let mut rng = Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let sample = rng.choice([FEN, "a1,b2,d1,g4/a7,b6,c5,e4 w 0 0 g4-g1/-"]).unwrap();
        let mut text = Vec::from_iter(sample.chars());
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..text.len());
            let typed = rng.choice(&keys).copied().filter(|_| rng.bool());
            text.splice(at..at + rng.usize(..2), typed);
        }
        if let Ok(position) = Position::parse(&String::from_iter(text), &rules) {
            assert_eq!(Position::parse(&position.to_text(&rules), &rules), Ok(position));
            accepted += 1;
        }
    }
    assert!((1..20_000).contains(&accepted));
}
