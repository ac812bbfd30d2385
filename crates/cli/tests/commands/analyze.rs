use serde_json::json;

use crate::{WIN_IN_ONE, answer, json, merels, text};

#[test]
fn a_proof_has_a_value_and_no_score() {
    let found = json(&["analyze", WIN_IN_ONE, "--depth", "3"]);
    for part in [&found, &found["lines"][0]] {
        let fields = ["exact", "value", "plies", "plies_exact", "score"].map(|it| part[it].clone());
        assert_eq!(json!(fields), json!([true, "win", 1, true, null]));
    }
    assert_eq!((&found["rules"], &found["position"]), (&json!("merels"), &json!(WIN_IN_ONE)));
    assert!(found["best"].as_str().unwrap().starts_with("g4-g1x"));
    assert_eq!(found["lines"][0]["pv"], json!([found["best"]]));
}

#[test]
fn an_estimate_has_a_score_and_no_value() {
    let found = json(&["analyze", "--no-db", "--depth", "4", "--lines", "all"]);
    let fields = ["exact", "value", "plies", "depth", "table_hits"].map(|it| found[it].clone());
    assert_eq!(json!(fields), json!([false, null, null, 4, 0]));
    assert!(found["score"].is_i64() && found["nodes"].is_u64() && found["seconds"].is_f64());
    assert_eq!(found["lines"].as_array().unwrap().len(), 24);
}

#[test]
fn no_time_still_gives_a_move() {
    assert!(json(&["analyze", "--no-db", "--time", "0"])["best"].is_string());
}

#[test]
fn a_finished_game_has_no_best_move() {
    let lost = json(&["analyze", WIN_IN_ONE, "--moves", "g4-g1xb4"]);
    assert_eq!(json!([lost["best"], lost["value"], lost["plies"]]), json!([null, "loss", 0]));
    let repeated = "a1-a4 d7-g7 a4-a1 g7-d7 ".repeat(2);
    let drawn = json(&["analyze", WIN_IN_ONE, "--moves", &repeated]);
    assert_eq!(json!([drawn["best"], drawn["value"]]), json!([null, "draw"]));
    let quiet = answer(&["analyze", WIN_IN_ONE, "--draw-after", "50", "--quiet-plies", "50"]);
    assert!(quiet.contains("Drawn: too long"), "{quiet}");
}

#[test]
fn a_small_game_is_exact_from_the_first_move() {
    let page = answer(&["analyze", "--rules", "five"]);
    assert!(
        page.contains("Rules  five") && page.contains("A draw with best play. Exact"),
        "{page}"
    );
    assert!(page.contains("replies hold") && !page.contains('\u{1b}'), "{page}");
    assert_eq!(json(&["analyze", "--rules", "five", "--no-db", "--depth", "2"])["exact"], false);
}

#[test]
fn without_tables_it_says_how_to_get_them() {
    let advice = |more: &[&str]| {
        let args = [&["analyze", WIN_IN_ONE, "--rules", "standard"], more].concat();
        text(&merels(&args).assert().success().get_output().stderr)
    };
    assert!(advice(&[]).contains("merels db build --rules standard --up-to 6"));
    assert_eq!(advice(&["--no-db"]), "");
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_best_so_far() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command =
        crate::bare(&["analyze", "-", "--no-db", "--json", "--time", "600"], ".".as_ref());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    writeln!(child.stdin.as_ref().unwrap(), "{WIN_IN_ONE}\n-/- w 9 9").unwrap();
    // The first answer shows that the handler is in place, and the second search follows at once.
    assert!(answers.next().unwrap().unwrap().contains("\"win\""));
    std::thread::sleep(std::time::Duration::from_millis(500));
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap();
    assert!(answers.next().unwrap().unwrap().contains("\"pv\":[\""));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
