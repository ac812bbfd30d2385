use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::{TABLES, bare};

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
fn a_small_game_is_solved_when_the_rules_call_for_it() {
    let mut engine = Engine::start(&["--memory", "64M"]);
    engine.set("Rules", "five");
    assert!(engine.ask("go depth 1", "bestmove").contains("wdl 0 1000 0"));
    engine.set("UseTables", "false");
    assert!(!engine.ask("go depth 1", "bestmove").contains("wdl"));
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
fn sanmills_dialect_starts_with_its_rules_unless_others_are_named() {
    for (args, rules) in [
        (&["--sanmill"][..], "Rules  standard --draw-after 100"),
        (&["--sanmill", "--rules", "lasker"], "Rules  lasker --late-flying"),
    ] {
        let board = Engine::start(args).ask("d\nisready", "readyok");
        assert!(board.contains(rules) && board.contains("White to move"), "{board}");
    }
}
