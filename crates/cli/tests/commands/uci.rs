use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use merels_core::Game;

use crate::{TABLES, WIN_IN_ONE, bare};

struct Engine {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Engine {
    fn start(args: &[&str]) -> Self {
        let mut command = bare(&[&["uci", "--threads", "1"], args].concat(), &TABLES);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Sends commands, and returns the replies up to the first that starts with `closing`.
    fn ask(&mut self, commands: &str, closing: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{commands}").unwrap();
        let mut replies = String::new();
        loop {
            let line = self.lines.next().unwrap().unwrap();
            replies += &format!("{line}\n");
            if line.starts_with(closing) {
                return replies;
            }
        }
    }

    fn best(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").split_whitespace().last().unwrap().to_owned()
    }

    fn set(&mut self, name: &str, value: &str) -> String {
        self.ask(&format!("setoption name {name} value {value}\nisready"), "readyok")
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn every_listed_option_takes_its_default() {
    for args in [&[][..], &["--sanmill"]] {
        let mut engine = Engine::start(args);
        let greeting = engine.ask("uci", "uciok");
        assert!(greeting.starts_with("id name merels") && greeting.contains("name Level type"));
        for option in greeting.lines().filter_map(|line| line.strip_prefix("option name ")) {
            let (name, rest) = option.split_once(" type ").unwrap();
            let Some((_, default)) = rest.split_once("default ") else { continue };
            assert_eq!(engine.set(name, default.split(" min ").next().unwrap()), "readyok\n");
        }
        assert!(engine.set("Hash", "0").starts_with("info string error: "));
        assert!(engine.set("Contempt", "1").starts_with("info string error: "));
    }
}

#[test]
fn positions_come_in_every_form() {
    let mut engine = Engine::start(&[]);
    let fen = "********/******@*/@*O*OO*@ w m s 3 0 3 0 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
    for position in [WIN_IN_ONE, &format!("fen {WIN_IN_ONE} moves"), &format!("fen {fen}")] {
        let replies = engine.ask(&format!("position {position}\r\ngo depth 3"), "bestmove");
        assert!(
            replies.contains("score mate 1") && replies.contains("bestmove g4-g1x"),
            "{replies}"
        );
    }
    for capture in ["g4-g1xb4", "G4-G1 xb4"] {
        assert_eq!(engine.best(&format!("position {WIN_IN_ONE} moves {capture}\ngo")), "none");
    }
}

#[test]
fn every_limit_ends_with_a_legal_move() {
    let mut engine = Engine::start(&["--no-db"]);
    for limit in ["depth 3", "nodes 500", "movetime 0", "wtime 10 btime 10", "btime -5", "mate 2"] {
        let best = engine.best(&format!("position startpos moves d2\ngo {limit}"));
        Game::new(Default::default()).play_line(&format!("d2 {best}")).unwrap();
    }
    assert_eq!(engine.best("go searchmoves a7 depth 3"), "a7");
    engine.set("MultiPV", "3");
    assert!(engine.ask("go depth 2", "bestmove").contains("info depth 2 multipv 3 score cp"));
}

#[test]
fn a_refused_position_is_not_replaced_by_another() {
    let mut engine = Engine::start(&[]);
    for bad in ["startpos moves d2 d2", "fen a1/a1 w 8 8", "startpos moves a1 b2 d1 d2 g1", ""] {
        assert!(engine.ask(&format!("position {bad}\nisready"), "readyok").contains("error: "));
        assert_eq!(engine.best("go depth 1"), "none");
    }
    assert_ne!(engine.best("position startpos moves g7\ngo depth 1"), "none");
    engine.set("Rules", "five");
    assert_eq!(engine.best("go depth 1"), "none");
    assert!(engine.ask("position startpos\ngo depth 1", "bestmove").contains("wdl 0 1000 0"));
}

#[test]
fn an_infinite_search_answers_isready_and_waits_for_stop() {
    let mut engine = Engine::start(&["--no-db"]);
    for position in ["startpos", WIN_IN_ONE] {
        engine.ask(&format!("position {position}\ngo infinite"), "info depth 1");
        assert!(!engine.ask("isready", "readyok").contains("bestmove"));
        assert_ne!(engine.best("stop"), "none");
    }
}

#[test]
fn quit_and_closed_input_end_any_search() {
    for go in ["go infinite", "go depth 99", "go movetime 600000"] {
        let mut engine = Engine::start(&["--no-db"]);
        engine.ask(go, "info depth 2");
        engine.ask("quit", "bestmove");
        assert!(engine.child.wait().unwrap().success());
        Engine::start(&["--no-db"]).ask(go, "info depth 2");
    }
}

#[test]
fn in_sanmills_dialect_a_capture_is_a_move_of_its_own() {
    let mut engine = Engine::start(&[]);
    engine.set("SanmillDialect", "true");
    assert_eq!(engine.best(&format!("position {WIN_IN_ONE}\ngo depth 2")), "g4-g1");
    let capture = engine.best("position startpos moves a1 b2 d1 d2 g1\ngo depth 2");
    assert!(["xb2", "xd2"].contains(&capture.as_str()), "{capture}");
    let fen = "********/****@@**/***OOO** w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3 ids:nodes";
    assert!(
        ["xb2", "xd2"].contains(&engine.best(&format!("position fen {fen}\ngo depth 2")).as_str())
    );
    let board = engine.ask(&format!("position fen {fen} moves xb2\nd\nisready"), "readyok");
    assert!(board.contains("3 on the board, 6 in hand") && board.contains("Black to move"));
}

#[test]
fn sanmills_rule_options_choose_our_games() {
    let mut engine = Engine::start(&["--sanmill"]);
    for (name, value, expected) in [
        ("SkillLevel", "30", "Rules  standard --draw-after 100"),
        ("MayFly", "false", "Rules  merels --draw-after 100"),
        ("PiecesCount", "12", "error: no game of ours"),
        ("HasDiagonalLines", "true", "Rules  twelve --draw-after 100"),
        ("BoardFullAction", "4", "Rules  morabaraba --no-flying --draw-after 100"),
        ("NMoveRule", "50", "--draw-after 50"),
        ("MayRemoveMultiple", "true", "error: merels plays MayRemoveMultiple only"),
    ] {
        assert_eq!(engine.set(name, value), "readyok\n");
        let board = engine.ask("d\nisready", "readyok");
        assert!(board.contains(expected), "{name}: {board}");
    }
}
