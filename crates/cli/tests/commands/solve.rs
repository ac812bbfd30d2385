use std::fs;
use std::path::Path;

use merels_core::Rules;
use merels_tables::Tables;

use crate::{TABLES, WIN_IN_ONE, answer, merels, refusal};

/// Three men each, and White wins with e3-e1.
const SMALL_WIN: &str = "a1,c1,e3/a5,b4,d4 w 0 0";

#[test]
fn values_come_as_position_value_and_plies() {
    let input = format!("-/- w 5 5\n{}\na1,c1/a5,b4,d4 w 0 0", SMALL_WIN.to_uppercase());
    let expected =
        format!("-/- w 5 5\tdraw\t\n{SMALL_WIN}\twin\t1\na1,c1/a5,b4,d4 w 0 0\tloss\t0\n");
    merels(&["solve", "-", "--rules", "five"])
        .write_stdin(input)
        .assert()
        .success()
        .stdout(expected);
}

#[test]
fn alpha_beta_agrees_with_the_stored_openings() {
    for moves in ["", "a1 c4", "c4 a1 c2 a5", "a1 e5 c1 a5"] {
        let args = ["solve", "--rules", "five", "--moves", moves, "--no-openings"];
        assert_eq!(answer(&args), answer(&args[..5]));
    }
}

#[test]
fn a_missing_table_comes_with_the_command_that_builds_it() {
    let message = refusal(&["solve", WIN_IN_ONE, "--rules", "standard"]);
    assert!(message.contains("merels db build --rules standard --up-to 3"), "{message}");
}

fn three_men_table(folder: &Path, rules: &str) -> std::path::PathBuf {
    let rules: Rules = rules.parse().unwrap();
    Tables::open(folder, &rules).list().unwrap()[0].path().to_owned()
}

#[test]
fn a_bad_table_is_named_with_its_mend() {
    let folder = tempfile::tempdir().unwrap();
    let db = ["--rules", "five", "--flying", "--db", folder.path().to_str().unwrap()];
    let right = answer(&[&["solve", SMALL_WIN], &db[..]].concat());
    let path = three_men_table(folder.path(), "five --flying");
    let good = fs::read(&path).unwrap();
    let flipped = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 4;
        bytes
    };
    for (bytes, fault) in [
        (Vec::new(), "is empty"),
        (good[..good.len() - 1].to_vec(), "is cut short"),
        (flipped(good.len() / 2), "is damaged"),
        (flipped(8), "newer"),
        (fs::read(three_men_table(&TABLES, "five")).unwrap(), "other rules"),
    ] {
        fs::write(&path, bytes).unwrap();
        for command in ["solve", "analyze"] {
            let message = refusal(&[&[command, SMALL_WIN], &db[..]].concat());
            let parts = [path.to_str().unwrap(), fault, "merels db build --rules five --flying"];
            assert!(parts.iter().all(|part| message.contains(part)), "{fault}: {message}");
        }
    }
    fs::remove_file(&path).unwrap();
    assert_eq!(answer(&[&["solve", SMALL_WIN], &db[..]].concat()), right);
}
