use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{TABLES, WIN_IN_ONE, answer, bare, json, merels, refusal, text};

#[test]
fn a_position_may_begin_with_a_hyphen_or_come_unquoted() {
    assert_eq!(answer(&["perft", "1", "-/d2 w 9 8"]), "23\n");
    assert_eq!(answer(&["perft", "1", "-/d2", "w", "9", "8", "--rules", "standard"]), "23\n");
    assert_eq!(answer(&["--rules", "five", "perft", "1", "- / -  W 5 5"]), "16\n");
}

#[test]
fn flags_outrank_the_environment() {
    let rules = |args: &[&str]| {
        let mut command = merels(&[&["perft", "0", "--json"], args].concat());
        let output = command.env("MERELS_RULES", "six --flying").unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["rules"].clone()
    };
    assert_eq!(rules(&[]), "six --flying");
    assert_eq!(rules(&["--no-flying", "--no-return"]), "six --no-return");
    assert_eq!(rules(&["--rules", "standard", "--draw-after", "9"]), "standard --draw-after 9");
    assert_eq!(json(&["perft", "0"])["rules"], "merels");
    merels(&["perft", "0"]).env("MERELS_RULES", "chess").assert().code(1);
}

#[test]
fn bad_usage_has_status_2() {
    for args in [
        &["analyze", "--tiem", "1"][..],
        &["analyze", "--time", "nan"],
        &["analyze", "--time=-1"],
        &["analyze", "--lines", "0"],
        &["analyze", "--threads", "0"],
        &["analyze", "--rules", "chess"],
        &["solve", "--memory", "512"],
        &["solve", "--memory", "2X"],
        &["solve", "--memory", "nan"],
        &["perft", "100000"],
        &[],
    ] {
        merels(args).assert().code(2).stdout("");
    }
}

#[test]
fn impossible_positions_and_illegal_moves_are_explained() {
    for command in [&["analyze"][..], &["solve"], &["perft", "1"]] {
        let refusal = |args: &[&str]| refusal(&[command, args].concat());
        assert!(refusal(&["a1,d1,g1/a1,a7,d7 w 0 0"]).contains("a1 is named twice"));
        assert!(refusal(&["--moves", "d2 d6 d2"]).contains("move 3 (d2) is illegal: d2 is occ"));
        assert!(refusal(&[WIN_IN_ONE, "--moves", "a1-e5"]).contains("--rules standard"));
        assert!(!refusal(&["--moves", "\u{1b}[2J"]).contains('\u{1b}'));
        assert!(!refusal(&["\u{1b}[2J/- w 8 9"]).contains('\u{1b}'));
    }
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    let clean = format!("-/- w 9 9\n{WIN_IN_ONE}\n");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for saved in [
        format!("# two positions\n\n  {}", clean.to_uppercase().replace('\n', "  # note\n")).into(),
        format!("\"-/- w 9 9\"\n\"{WIN_IN_ONE}\"").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ] {
        merels(&["perft", "1", "-"])
            .write_stdin::<Vec<u8>>(saved)
            .assert()
            .success()
            .stdout("24\n8\n");
    }
}

#[test]
fn a_bad_line_is_numbered_and_the_rest_are_answered() {
    let input = b"-/- w 9 9\n\n\xff\xfe nonsense\nd2/- b 8 9\n";
    let done = merels(&["perft", "1", "-"]).write_stdin(input).assert().code(1).stdout("24\n23\n");
    assert!(text(&done.get_output().stderr).starts_with("error: line 3: "));
}

#[test]
fn a_line_with_no_end_is_refused() {
    let done = merels(&["perft", "1", "-"]).write_stdin("# list\r-/- w 9 9\r").assert().code(1);
    assert!(text(&done.get_output().stderr).contains("LF or CRLF"));
    let done = merels(&["perft", "1", "-"]).write_stdin("a1,".repeat(5000)).assert().code(1);
    assert!(text(&done.get_output().stderr).contains("at most 4096 bytes"));
}

#[test]
fn each_line_is_answered_as_it_arrives_and_a_closed_pipe_is_quiet() {
    for (command, answer) in [("perft 1", "16"), ("solve", "draw"), ("analyze --json", "draw")] {
        let args = Vec::from_iter(command.split(' ').chain(["-", "--rules", "five"]));
        let mut command = bare(&args, &TABLES);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // Half a line must not hold back the answer to the whole one before it.
        input.write_all(b"-/- w 5 5\n-/- ").unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert!(first.unwrap().unwrap().contains(answer));
        // A child that another test is starting may hold the pipe open for an instant longer.
        while input.write_all(b"w 5 5\n-/- ").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr).as_str()), (Some(0), ""));
    }
}

#[test]
fn other_programs_positions_and_numbered_moves_are_taken() {
    let malom = format!("{}0,0,0,1,0,0,0,0,False,0,0,0,0,malom2", "-1,".repeat(24));
    for args in [&[&malom, "--moves", "1. d2 d6?!"][..], &["19, 4"], &["--moves", "(2,5) (2,1)"]] {
        let answer = json(&[&["perft", "0", "--rules", "standard"], args].concat());
        assert_eq!(answer["position"], "d2/d6 w 8 8");
    }
    assert!(refusal(&["perft", "1", ""]).contains("write a position as"));
}

#[test]
fn the_limit_on_a_line_leaves_out_its_ending() {
    let run = |line: String| merels(&["perft", "1", "-"]).write_stdin(line).assert();
    run(format!("{:4096}\r\n", "-/- w 9 9")).success().stdout("24\n");
    run(format!("{:4097}\n", "-/- w 9 9")).code(1);
}
