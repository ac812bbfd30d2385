//! Records as people have them, read and written back.

mod foreign;
mod untidy;

use std::io::{self, Read};

use merels_core::{Game, Position, RuleSet, Rules, Score, Side, Value};
use merels_records::*;

const CLUB: &str = include_str!("samples/club.pgn");
const PASTED: &str = include_str!("samples/pasted.txt");
const PLAYOK: &str = include_str!("samples/playok.txt");
const MOVES: &str = "d2 f4 d6 b4 a1 g4 e4 a4 c4 d1 d5 d7 e5 c5 e3xd7 d7 g7 f6 d2-f2 d1-d2 a1-d1 \
    a4-a7 d1-g1 b4-a4 c4-b4";

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, RecordError>> {
    Reader::new(bytes.as_ref(), Rules::default()).collect()
}

#[track_caller]
fn one(bytes: impl AsRef<[u8]>) -> Record {
    let mut games = read(&bytes);
    assert_eq!(games.len(), 1, "{}", String::from_utf8_lossy(bytes.as_ref()));
    games.remove(0).unwrap_or_else(|e| panic!("{e}\n{}", String::from_utf8_lossy(bytes.as_ref())))
}

#[track_caller]
fn refusal(text: &str) -> String {
    read(text).remove(0).unwrap_err().to_string()
}

fn moves(record: &Record) -> String {
    let game = record.game();
    game.moves().iter().map(|it| it.to_text(game.rules())).collect::<Vec<_>>().join(" ")
}

fn warnings(text: &str) -> String {
    one(text).warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn three_formats_give_one_game() {
    for (text, rules) in [(CLUB, "standard"), (PASTED, "merels"), (PLAYOK, "standard")] {
        let record = one(text);
        assert_eq!(moves(&record), MOVES);
        assert_eq!(record.game().rules().to_string(), rules);
    }
    let club = one(CLUB);
    assert_eq!(club.warnings(), []);
    assert_eq!(club.tag("white"), Some("Zoë"));
    assert_eq!(club.notes()[4].comment(), "A corner so early?");
    assert_eq!(club.notes()[4].variations().next().unwrap().len(), 3);
    assert_eq!(club.notes()[7].mark(), Some("?!"));
    assert_eq!(one(PASTED).tag("Event"), Some("Zoë against Ben, 9 January 2026"));
}

#[test]
fn the_way_a_list_is_typed_changes_nothing() {
    let numbered = PASTED.split_once('\n').unwrap().1;
    let forms = [
        MOVES.to_string(),
        MOVES.to_uppercase(),
        MOVES.replace(' ', "\n\n"),
        MOVES.replace(' ', ", "),
        MOVES.replace(' ', "; "),
        MOVES.replace(' ', "\u{a0}"),
        MOVES.replace('x', " x"),
        MOVES.replace('x', " {a mill} x "),
        MOVES.replace('x', "×").replace('-', " – "),
        MOVES.replace('-', ""),
        format!("Moves: {MOVES}"),
        format!("2nd round, U12\n{MOVES}"),
        format!("* {}", MOVES.replace(' ', "\n* ")),
        format!("- {}", MOVES.replace(' ', "\n- ")),
        format!("```\n{MOVES}\n```"),
        numbered.replace('.', ")"),
        numbered.replace('.', "").replace("    ", "\t"),
        numbered.replace(".    ", "."),
        format!("Zoë v Ben {}", numbered.replace('\n', " ")),
        format!("1. Runde\n========\n09.01.2026 19:30\n\n{numbered}"),
        format!("# Opening d2 f4\n{numbered}"),
        PASTED.replace('\n', "\r\n"),
        PASTED.replace('\n', "\r"),
        format!("\u{feff}{PASTED}\u{1a}"),
    ];
    for form in forms {
        let record = one(&form);
        assert_eq!((&*moves(&record), record.warnings()), (MOVES, &[][..]), "{form}");
    }
    assert_eq!(
        moves(&one(PLAYOK.replace(".\n", ".").replace(". ", ".").replace(" 11.", "\n11."))),
        MOVES
    );
    assert_eq!(one("1. d2 1-0 {Black resigns}").notes()[0].comment(), "Black resigns");
    let utf16 = format!("\u{feff}{CLUB}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(one(utf16).to_pgn(), one(CLUB).to_pgn());
}

#[test]
fn a_list_may_be_wrapped_anywhere() {
    let list = numbered_line(one(PASTED).game(), 0, one(PASTED).game().moves());
    for width in 3..60 {
        let lines: Vec<&[u8]> = list.as_bytes().chunks(width).collect();
        assert_eq!(moves(&one(lines.join(&b'\n'))), MOVES, "at width {width}");
    }
}

#[test]
fn games_follow_one_another_and_a_bad_one_spares_the_rest() {
    let bad = "[Event \"Bad\"]\n\n1. d2 d2 *\n\n[Event \"Worse\"]\n\n1. d2 {never closed\n\n";
    let file = format!("{CLUB}\n{bad}{PLAYOK}\n{PASTED}\n{PASTED}1. a1 a4\n\nLast game\nb2 b4");
    let plies: Vec<_> = read(file).into_iter().map(|it| Some(it.ok()?.notes().len())).collect();
    assert_eq!(plies, [Some(25), None, None, Some(25), Some(25), Some(25), Some(2), Some(2)]);
}

#[test]
fn rules_come_from_the_caller_then_the_record_then_the_default() {
    let named = |tags: &str| one(format!("{tags}\n1. a1")).game().rules().to_string();
    assert_eq!(named("[Variant \"Cheng San Qi\"]"), "merels");
    assert_eq!(named("[Variant \"Twelve Men’s Morris\"]"), "twelve --flying");
    assert_eq!(named("[Site \"PlayOK\"][Rules \"five --no-return\"]"), "five --no-return");
    assert!(warnings("[Variant \"Custom\"] 1. a1").contains("so the rules are merels"));
    assert!(refusal("[Rules \"chess\"] 1. a1").contains("no rules are called"));

    let reader = || Reader::new(CLUB.as_bytes(), Rules::default());
    let first = |mut reader: Reader<_>| reader.next().unwrap().unwrap().game().rules().to_string();
    assert_eq!(first(reader().with_rules(Rules::default())), "merels");
    assert_eq!(first(reader().with_switches(|it| it.with_no_return(true))), "standard --no-return");
}

#[test]
fn a_game_may_start_anywhere() {
    let fen = "********/O*******/******** b p p 1 8 0 9 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
    for text in [format!("[FEN \"{fen}\"]\n1... d2"), format!("{fen}\nd2"), "d6/- b 8 9\nd2".into()]
    {
        assert_eq!(one(text).game().position().to_text(&Rules::default()), "d6/d2 w 8 8");
    }
    assert_eq!(one("1... d2 2. f4").game().positions()[0].side(), Side::Black);
    assert!(refusal(&format!("[FEN \"{fen}\n1... d2")).starts_with("line 1: write a tag"));
}

#[test]
fn a_refusal_gives_the_place_the_reason_and_the_way_out() {
    let message = refusal(&PASTED.replace("e3xd7", "e3"));
    assert!(message.starts_with("line 9: ply 15 (8. e3) is illegal under merels"), "{message}");
    assert!(message.contains("must take a man") && message.contains("Legal moves: e3xa4 e3xb4"));
    let flight = refusal("a1,d1,g4/a7,b4,d7 w 0 0\n1. a1-e5");
    assert!(flight.contains("legal with --rules standard or"), "{flight}");
    assert!(refusal(&PLAYOK.replace("22-23", "22-21")).contains("ply 21 (11. 22-21, our a1-f2)"));
    for (text, ply) in [("d66\nd2", 1), ("1. dd6 d2", 1), ("d2 d6 oops f4", 3), ("d2 d6-", 2)] {
        assert!(refusal(text).contains(&format!("ply {ply} ")), "{text}");
    }
    assert!(refusal("[Rules five]\n1. a1").contains("write a tag"));
    assert!(refusal("").contains("no game") && refusal("Dear Ben,").contains("no game"));
    assert!(refusal("d\x002\x00").contains("not a text file"));
}

#[test]
fn lesser_faults_are_warnings() {
    for (text, warning) in [
        ("1. d2 (1. d6 d6) f4", "a variation breaks off at 1... d6: d6 is occupied"),
        ("1. d2 f4 (1... d6 *", "never closes"),
        ("1. d2 ) f4", "closes no variation"),
        ("[PlyCount \"3\"] 1. d2 f4", "PlyCount says 3"),
        ("[Variant \"Cheng San Qi\"] 1. d2 f4", "blocks its point"),
        ("[Variant \"Morabaraba\"] 1. d2 f4", "RestrictRepeatedMillsFormation"),
        ("[Result \"1-0\"] 1. d2 f4 0-1", "the Result tag says 1-0"),
        ("1. d2 3. f4", "is a move missing?"),
        ("1. d2 f4\nWhite resigns", "read as a comment"),
        ("d2 f4 ; d6 b4", "looks like moves"),
    ] {
        assert!(warnings(text).contains(warning), "{text}: {}", warnings(text));
        assert_eq!(moves(&one(text)), "d2 f4");
    }
    assert!(one(b"[White \"Zo\xeb\"] 1. d2").warnings()[0].message.contains("not UTF-8"));
}

#[test]
fn limits_are_enforced() {
    let shuffle = |plies: usize| {
        format!("a1,d2,g4/a7,b4,d6 w 0 0\n{}", "a1-a4 a7-d7 a4-a1 d7-a7\n".repeat(plies / 4))
    };
    assert_eq!(one(shuffle(MAX_PLIES)).notes().len(), MAX_PLIES);
    assert!(refusal(&shuffle(MAX_PLIES + 4)).contains("limit of 5000 plies"));
    let nested = |depth| format!("d2 {}{}", "(d6 ".repeat(depth), ")".repeat(depth));
    assert_eq!(warnings(&nested(MAX_NESTING)), "");
    assert!(refusal(&nested(MAX_NESTING + 1)).contains("nested"));
    let endless: Vec<_> = Reader::new(b"d2 {".chain(io::repeat(b'a')), Rules::default()).collect();
    assert!(matches!(&endless[..], [Err(error)] if matches!(*error.fault, Fault::TooLong)));
}

#[test]
fn text_stays_text() {
    let text =
        "\u{1b}[2J\u{9b}\"] \\ }\n\n[Event \"x\"] 1. a1 </text><script>&\u{202e}\u{200f}\u{61c}";
    let mut record = one("1. d2 f4");
    record.set_tag("White\"]", text);
    record.notes_mut()[0].set_comment(text);
    let pgn = record.to_pgn();
    assert!(!pgn.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{200f}', '\u{61c}']));
    assert_eq!(moves(&one(&pgn)), "d2 f4");
    assert_eq!(one("[White \"Ben \"B\" Roe\"] d2").tag("White"), Some("Ben \"B\" Roe"));
    assert_eq!(one(&pgn).tag("White"), record.tag("White"));
    let diagram = Diagram::new(record.game().position(), record.game().rules());
    assert!(diagram.with_caption(text).to_svg().contains("&lt;/text&gt;&lt;script&gt;&amp;<"));
}

#[test]
fn written_records_read_back() {
    let pgn = one(CLUB).to_pgn();
    assert!(pgn.replace('\n', " ").contains("(3. g4 d7 (3... a4) 4. a4) 3... g4"), "{pgn}");
    assert_eq!(one(&pgn).to_pgn(), pgn);

    let mut random = fastrand::Rng::with_seed(7);
    let mut play_on = |game: &mut Game| {
        for _ in 0..random.usize(..60) {
            let legal = game.position().moves(game.rules());
            random.choice(legal).into_iter().for_each(|played| game.play(played).unwrap());
        }
    };
    for (round, &set) in RuleSet::ALL.iter().cycle().take(400).enumerate() {
        let mut opening = Game::new(Rules::new(set).with_no_return(round % 3 == 0));
        play_on(&mut opening);
        let mut game = Game::from_position(*opening.rules(), *opening.position())
            .with_quiet_plies(opening.quiet_plies());
        play_on(&mut game);
        let back = one(Record::new(game.clone()).to_pgn());
        assert_eq!((back.game(), back.warnings()), (&game, &[][..]));
    }
}

#[test]
fn damaged_records_never_panic() {
    let mut random = fastrand::Rng::with_seed(11);
    let alphabet: Vec<char> = "{}()[]\"\\;$x-.…é1a \n*/".chars().collect();
    for sample in [CLUB, PASTED, PLAYOK].repeat(700) {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..4 {
            let at = random.usize(..text.len());
            text[at] = alphabet[random.usize(..alphabet.len())];
        }
        for record in read(String::from_iter(text)).into_iter().flatten() {
            assert_eq!(moves(&one(record.to_pgn())), moves(&record));
        }
    }
}

#[test]
fn a_diagram_shows_every_point_and_every_label() {
    for &set in RuleSet::ALL {
        let rules = Rules::new(set);
        let start = Position::start(&rules);
        let labels = start.moves(&rules).into_iter().map(|it| (it, Score::exactly(Value::Win(17))));
        let svg = Diagram::new(&start, &rules).with_scores(labels).to_svg();
        for part in ["<circle", ">W17<", ">win in 17<"] {
            assert_eq!(svg.matches(part).count(), rules.board().points().len());
        }
    }
}
