//! Whole matches against scripted engines.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use merels_engine::records::{GameResult, Reader};
use merels_engine::{Rules, Side};

/// An engine that answers `go` as its argument says. With `turns` White wins a game of `five`.
const ENGINE: &str = r#"
turns="a1 a5 c1 c5 e1xa5 b2 e3 b4 e5xb2 d2 a1-a3 b4-b3 a3-a1xb3"
actions="a1 b2 d1 d2 g1 xb2 none"
while read -r command rest; do
    case $command in
        uci) echo "option name Known type check default true"; echo uciok ;;
        isready) echo readyok ;;
        position) plies=$(($(echo "$rest" | wc -w) - 2)) ;;
        quit) exit ;;
        go) case $1 in
            plays) echo "bestmove $(echo $turns | cut -d ' ' -f $((plies + 1)))" ;;
            apart) echo "info depth 1 bestmove $(echo $actions | cut -d ' ' -f $((plies + 1)))" ;;
            crashes) exit 3 ;;
            cheats) echo "bestmove a1-e5" ;;
            babbles) while echo "info depth 1"; do :; done ;;
        esac ;;
    esac
done
"#;

struct Match {
    succeeded: bool,
    /// Standard output, then standard error.
    text: String,
    pgn: String,
}

fn play(rules: &str, first: &[&str], second: &[&str]) -> Match {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("engine"), ENGINE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_merels-match"));
    command.current_dir(&folder).args(["--rules", rules, "--games", "2", "--pgn", "games.pgn"]);
    command.args(["--any-opening", "--opening-plies", "0", "--time", "1", "--grace", "0.2"]);
    for (flag, engine) in [("--first", first), ("--second", second)] {
        command.args([flag, "sh", &format!("args=engine {}", engine[0])]);
        command.arg(format!("name={}", engine[0])).args(&engine[1..]);
    }
    let output = command.output().unwrap();
    Match {
        succeeded: output.status.success(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        pgn: fs::read_to_string(folder.path().join("games.pgn")).unwrap(),
    }
}

fn results(pgn: &str) -> Vec<(usize, GameResult)> {
    let records = Reader::new(pgn.as_bytes(), Rules::default()).map(Result::unwrap);
    records.map(|record| (record.game().moves().len(), record.result())).collect()
}

#[test]
fn an_opening_is_played_with_both_colours() {
    let Match { succeeded, text, pgn } = play("five", &["plays", "Known=true"], &["plays"]);
    assert!(succeeded && text.contains("1 won, 0 drawn, 1 lost\nScore 50.0%"), "{text}");
    assert_eq!(results(&pgn), [(13, GameResult::Won(Side::White)); 2]);
}

#[test]
fn a_faulty_engine_loses_and_the_match_goes_on() {
    for (fault, reason) in [
        ("crashes", "crashed"),
        ("cheats", "illegal"),
        ("hangs", "in time"),
        ("babbles", "in time"),
    ] {
        let Match { succeeded, text, pgn } = play("five", &["plays"], &[fault]);
        assert!(succeeded && text.contains("2 won, 0 drawn, 0 lost"), "{text}");
        assert!(text.contains("2 forfeits") && text.matches(reason).count() == 2, "{text}");
        let expected = [(1, GameResult::Won(Side::White)), (0, GameResult::Won(Side::Black))];
        assert_eq!(results(&pgn), expected);
    }
}

#[test]
fn sanmills_capture_is_asked_for_apart() {
    let engine = ["apart", "dialect=sanmill"];
    let Match { text, pgn, .. } = play("standard", &engine, &engine);
    assert!(pgn.contains("3. g1xb2") && text.contains("its move \"none\" is illegal"), "{text}");
}

#[test]
fn a_misspelt_option_stops_the_match_before_it_starts() {
    let Match { succeeded, text, .. } = play("five", &["plays", "Knwon=true"], &["plays"]);
    assert!(!succeeded && text.contains("no option \"Knwon\""), "{text}");
}
