use merels_core::{Game, Rules};

const OURS: &str = "a1,a7,d6/b4,g4 b 5 6";
const RINGS: &str = "********/O*****@*/**@**O*O b p p 3 5 2 6";
const MALOM: &str = "-1,0,-1,-1,1,-1,-1,0,1,-1,0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,\
    1,0,0,1,4,3,3,2,False";
const STATE: &str = "\
W------.------.
|      |      |
| .----W----. |
| |    |    | |
| | .--.--. | |
| | |     | | |
.-B-.     .-.-B
| | |     | | |
| | .--.--. | |
| |    |    | |
| .----.----. |
|      |      |
W------.------.

Current player: B
Turn number: 7
Men to deploy: 5 6
Num men: 8 8
";

fn read(text: &str, rules: &str) -> Result<(String, u32), String> {
    let game = Game::parse(text, rules.parse().unwrap()).map_err(|error| error.to_string())?;
    Ok((game.position().to_text(game.rules()), game.quiet_plies()))
}

#[test]
fn every_format_gives_the_same_position() {
    for (text, quiet_plies) in [
        (format!("{RINGS} 0 7 4"), 7),
        (format!("{RINGS} 0 0 7 4"), 7),
        (format!("{RINGS} 0 0 29 30 0 0 7 4"), 7),
        (format!("{RINGS} 0 0 0 0 0 0 0 7 4"), 7),
        (format!("{RINGS} 0 0 -1 -1 -1 -1 0 7 4 ids:nodes p:3"), 7),
        (format!("{MALOM},9,7,0,3,malom2"), 7),
        (format!("{MALOM},9,7,malom"), 7),
        (format!("{MALOM},9,malom"), 0),
        (format!("{MALOM},malom").replace(',', ", "), 0),
        (STATE.into(), 0),
        (STATE.replace('\n', "\r\n"), 0),
        ("WxxxWxxxxxBxxxBxxxxxxWxx top b 5 6".into(), 0),
        ("WxxxxxxxxxBxxxBxxxxWxWxx bottom b 5 6".into(), 0),
        ("xWxxBxxWBxWxxxxxxxxxxxxx malom b 5 6".into(), 0),
        ("xxxxxxxxWxxxxxBxxxBxxWxW rings b 5 6".into(), 0),
        (format!("\u{200e}{OURS}\u{200f}"), 0),
    ] {
        assert_eq!(read(&text, "standard"), Ok((OURS.into(), quiet_plies)), "{text}");
    }
}

#[test]
fn the_data_sets_mover_is_white() {
    for row in ["EOOOEOOOOOMOOOMOOOOOOEOO6523", "EOOOEOOOOOMOOOMOOOOOOEOO6523-a4"] {
        assert_eq!(read(row, "standard").unwrap().0, "b4,g4/a1,a7,d6 w 6 5");
    }
}

#[test]
fn maloms_hands_follow_from_the_rules() {
    assert_eq!(read(&format!("{MALOM},malom"), "lasker").unwrap().0, "a1,a7,d6/b4,g4 b 6 7");
}

#[test]
fn a_refusal_names_the_format_and_the_cause() {
    let malom = format!("{MALOM},9,7,0,3,malom2");
    for (text, cause) in [
        (format!("{RINGS} 1 7 4"), "FEN stands between a mill and its capture"),
        (format!("{RINGS} 0 0 0 7 4"), "FEN has 13 fields"),
        (format!("{RINGS} 0 7 moves"), "FEN has \"moves\" where it needs a number"),
        (malom.replace("False", "True"), "Malom position stands between a mill"),
        (malom.replace("3,2,False", "3,3,False"), "counts 3 men for Black, but shows 2"),
        (malom.replace(",4,3,", ",10,3,"), "lasker or morabaraba"),
        (malom.replace(",9,7", ",7"), "has 37 fields"),
        (MALOM.into(), "has 33 fields"),
        (format!("{STATE}Last move formed a mill. Capture time!"), "state stands between a mill"),
        (STATE.replace("8 8", "9 8"), "counts 9 men for White, but shows 8"),
        (STATE.replace("| .----.----. |\n", ""), "describes 21 points"),
        ("EOOOEOOOOOMOOOMOOOOOOEOO6533".into(), "counts 3 men for White, but shows 2"),
        ("EOOOEOOOOOMOOOMOOOOOOEOO".into(), "needs four digits"),
        ("WxxxWxxxxxBxxxBxxxxxxWxx".into(), "Add ORDER SIDE WHITE_HAND BLACK_HAND"),
        ("WxxxWxxxxxBxxxBxxxxxxWx".into(), "describes 23 points"),
    ] {
        let message = read(&text, "standard").unwrap_err();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_fens_barred_mill_is_kept_or_warned_of() {
    // White has just gone from one mill to another, d1-d2, and may not go straight back.
    let men = "@*@*@***/***OOO**/***O*O** b m s 5 0 3 0 0 0";
    let read = |points: &str, rules: &str| {
        let rules: Rules = rules.parse().unwrap();
        let (game, warning) = Game::parse_with_warning(&format!("{men} {points}"), rules).unwrap();
        (game.position().to_text(&rules), warning.is_some())
    };
    let ours = "a1,b2,d2,f2,g1/d3,d5,e4 b 0 0";
    for points in ["20 12 -1 -1 0 0 9 ids:nodes", "28 20 0 0 0 0 9"] {
        assert_eq!(read(points, "morabaraba"), (ours.into(), true));
        assert_eq!(read(points, "morabaraba --no-return"), (format!("{ours} d2-d1/-"), false));
    }
    assert_eq!(read("-1 12 -1 -1 0 0 9 ids:nodes", "morabaraba"), (ours.into(), false));
}
