//! `merels db`, with interruption and damage.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::{answer, bare, json, refusal, text};

/// The files of the `five` board below a folder, which must hold nothing else but the lock.
fn tables(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = |folder: &Path| folder.read_dir().unwrap().map(Result::unwrap);
    let mut names: Vec<_> = entries(folder).map(|entry| entry.file_name()).collect();
    names.sort();
    assert_eq!(names, ["builder.lock", "five"]);
    entries(&folder.join("five")).map(|it| (it.file_name(), fs::read(it.path()).unwrap())).collect()
}

fn build_six(folder: &Path) -> std::process::Command {
    let mut command = bare(&["db", "build", "--rules", "six"], folder);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn built_six() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(build_six(folder.path()).status().unwrap().success());
    folder
}

#[test]
fn a_killed_build_goes_on_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let finished = || folder.path().join("five").read_dir().map_or(0, Iterator::count);
    let kill_after = |tables| {
        let mut builder = build_six(folder.path()).spawn().unwrap();
        while finished() < tables && builder.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        builder.kill().unwrap();
        (!builder.wait().unwrap().success()).then(finished)
    };
    let left_by_kills = [2, 9, 15, 20].map(kill_after);
    assert!(build_six(folder.path()).status().unwrap().success());
    // A late kill may come after the end, but the first has most of the build before it.
    assert!(
        left_by_kills[0].is_some_and(|left| (2..finished()).contains(&left)),
        "{left_by_kills:?}"
    );
    assert!(tables(folder.path()) == tables(built_six().path()));
}

#[test]
fn the_portable_code_writes_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    assert!(build_six(folder.path()).env("MERELS_PORTABLE", "1").status().unwrap().success());
    assert!(tables(folder.path()) == tables(built_six().path()));

    let barred = ["db", "build", "--rules", "five", "--no-return"];
    assert!(bare(&barred, folder.path()).output().unwrap().status.success());
    let mut verify = bare(&["db", "verify", "--rules", "five", "--no-return"], folder.path());
    assert!(verify.env("MERELS_PORTABLE", "1").output().unwrap().status.success());
}

#[test]
fn verify_names_a_damaged_table_and_build_mends_it() {
    let folder = built_six();
    let (whole, path) = (tables(folder.path()), folder.path().join("five/5v4.values"));
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 4;
    fs::write(&path, bytes).unwrap();

    let verified = bare(&["db", "verify", "--rules", "six"], folder.path()).output().unwrap();
    assert_eq!(verified.status.code(), Some(1));
    let message = text(&verified.stderr);
    assert!(message.contains("5v4.values is damaged") && message.contains("db build"), "{message}");
    assert!(build_six(folder.path()).status().unwrap().success());
    assert!(tables(folder.path()) == whole);
}

#[test]
fn a_dry_run_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        bare(&["db", "build", "--up-to", "5", "--dry-run"], folder.path()).output().unwrap();
    assert!(output.status.success() && text(&output.stdout).contains("9 tables to build"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn stats_and_find_agree() {
    let stats = json(&["db", "stats", "4v3", "--histogram", "--rules", "five"]);
    assert_eq!([&stats["wins"], &stats["draws"], &stats["longest_win"]], [379_328, 0, 25]);
    assert_eq!(stats["histogram"].as_array().unwrap().last().unwrap()["plies"], 25);
    assert_eq!(answer(&["db", "stats", "--json", "--rules", "five"]).lines().count(), 9);

    let longest = answer(&["db", "find", "4v3", "--longest", "--limit", "1", "--rules", "five"]);
    assert!(longest.ends_with("\twin\t25\n"), "{longest}");
    assert_eq!(answer(&["solve", longest.split('\t').next().unwrap(), "--rules", "five"]), longest);
    assert!(refusal(&["db", "find", "6v200", "--rules", "five"]).contains("no table 6v200"));
}

#[test]
fn verify_fails_where_tables_are_missing() {
    let folder = built_six();
    let verify = |folder: &Path| {
        let output = bare(&["db", "verify", "--quick", "--rules", "six"], folder).output().unwrap();
        (output.status.code(), text(&output.stderr).to_owned())
    };
    assert_eq!(verify(folder.path()).0, Some(0));
    for empty in ["nowhere", "five"] {
        let (status, message) = verify(&folder.path().join(empty));
        assert!(status == Some(1) && message.contains("no tables to check"), "{message}");
    }
    for table in ["2+4v2+4", "6v6", "3v3"] {
        fs::remove_file(folder.path().join(format!("five/{table}.values"))).unwrap();
        let (status, message) = verify(folder.path());
        assert!(status == Some(1) && message.contains(&format!("depend on {table}")), "{message}");
    }
}

#[test]
fn upgrade_converts_the_tables_of_every_game() {
    let (folder, old) = (tempfile::tempdir().unwrap(), "../../tools/retro/tests/format-1");
    fs::create_dir(folder.path().join("five")).unwrap();
    let table = "five/3v3.table";
    fs::copy(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(old).join(table),
        folder.path().join(table),
    )
    .unwrap();
    let run =
        |words: &[&str]| text(&bare(words, folder.path()).output().unwrap().stdout).to_owned();
    let before = run(&["db", "stats", "--rules", "five"]);
    assert!(run(&["db", "upgrade"]).starts_with("Upgraded 1 table"));
    assert_eq!(Vec::from_iter(tables(folder.path()).into_keys()), ["3v3.values"]);
    assert_eq!(
        run(&["db", "stats", "--rules", "five"]).rsplit(' ').next(),
        before.rsplit(' ').next()
    );
}

#[test]
fn stats_name_the_rules_and_their_hash() {
    let row = json(&["db", "stats", "--placing", "--histogram", "0+3v1+3", "--rules", "five"]);
    assert_eq!([&row["rules"], &row["table"]], ["five", "0+3v1+3"]);
    let summary = answer(&["db", "stats", "--rules", "five"]);
    assert!(summary.trim().ends_with(row["game_hash"].as_str().unwrap()));
}
