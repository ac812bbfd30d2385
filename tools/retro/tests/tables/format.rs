//! Files of each released format must open for ever.
//!
//! `merels db build` made those in `tests/format-N`, for `five` and `five --no-return`.

use std::fs;
use std::path::{Path, PathBuf};

use merels_core::{Position, Value};
use merels_retro::{Builder, Verifier, upgrade};
use merels_tables::{Prober, Tables};
use tempfile::TempDir;

use crate::{built, files};

fn stored(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format-{format}"))
}

fn copy_into(folder: &Path, from: &Path) {
    for (name, bytes) in files(from) {
        fs::create_dir_all(folder.join(&name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

fn outdated() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_into(folder.path(), &stored(1));
    folder
}

fn is_upgraded(folder: &Path) -> bool {
    let mut found = files(folder);
    found.remove(Path::new("builder.lock"));
    found == files(&stored(2))
}

#[test]
fn every_format_opens_whole() {
    for (name, position, value) in [
        ("five", "a3,c2,e1/a5,e3,e5 w 0 0", Value::Win(3)),
        ("five --no-return", "a3,d3,e5/b2,b3,c4 w 0 0 -/c4-b4", Value::Loss(6)),
    ] {
        let (fresh, rules) = built(name, None);
        let fresh = Tables::open(fresh.path(), &rules).list().unwrap();
        let position = Position::parse(position, &rules).unwrap();
        for format in [1, 2] {
            let old = Tables::open(&stored(format), &rules);
            assert_eq!(Prober::new(&old).probe(&position).unwrap(), Some(value));
            let verdict = Verifier::new(&stored(format), &rules).run(&|_| {}).unwrap();
            assert!(verdict.faults.is_empty() && !verdict.sound.is_empty(), "{verdict:?}");
            for old in old.list().unwrap() {
                let new = fresh.iter().find(|it| it.material() == old.material()).unwrap();
                assert_eq!(
                    (old.format(), old.hash(), old.draws()),
                    (format, new.hash(), new.draws())
                );
                assert!(old.histogram().eq(new.histogram()));
            }
        }
    }
}

/// `db build --rules standard --draw-after 26 --up-to 3` made this file, which is a header alone.
#[test]
fn a_limits_file_that_shares_the_plain_one_opens_whole() {
    let ((folder, _), rules) = (built("standard", Some(3)), "standard --draw-after 26");
    copy_into(folder.path(), &stored(2).with_file_name("format-2-shared"));
    let verdict = Verifier::new(folder.path(), &rules.parse().unwrap()).run(&|_| {}).unwrap();
    assert!(verdict.faults.is_empty() && verdict.sound.len() == 2, "{verdict:?}");
}

#[test]
fn the_header_has_the_specified_bytes() {
    let (folder, _) = built("five --no-return", Some(3));
    let bytes = fs::read(folder.path().join("five-no-return/3v3.values")).unwrap();
    assert_eq!(bytes[..12], *b"MERELSDB\x02\0\0\0");
    assert_eq!(bytes[16..42], *b"\x12\0\0\0\0\0\0\0five-no-return/3v3");
    assert_eq!(bytes[74..82], 59_200u64.to_le_bytes());
    let directory = 24 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    assert_eq!((directory % 64, &bytes[directory - 8..directory]), (0, &bytes[bytes.len() - 8..]));
}

#[test]
fn an_upgrade_writes_what_a_build_does() {
    let folder = outdated();
    assert_eq!(upgrade(folder.path(), &|_| {}).unwrap().tables, 6);
    assert!(is_upgraded(folder.path()));
    assert_eq!(upgrade(folder.path(), &|_| {}).unwrap().tables, 0);
    let fresh = files(built("five", None).0.path());
    assert!(
        files(&stored(2).join("five"))
            .iter()
            .all(|it| fresh[&Path::new("five").join(it.0)] == *it.1)
    );
}

#[test]
fn an_upgrade_goes_on_from_wherever_it_was_killed() {
    let folder = outdated();
    copy_into(folder.path(), &stored(2));
    fs::remove_file(folder.path().join("five/3v3.table")).unwrap();
    fs::remove_file(folder.path().join("five/4v4.values")).unwrap();
    fs::write(folder.path().join("five/4v3.values"), "MERELS").unwrap();
    fs::write(folder.path().join("partial-table.tmp"), "half a table").unwrap();
    assert!(upgrade(folder.path(), &|_| {}).unwrap().faults.is_empty());
    assert!(is_upgraded(folder.path()));
}

#[test]
fn an_upgrade_leaves_a_damaged_table_until_a_build_has_replaced_it() {
    let (folder, rules) = (outdated(), "five".parse().unwrap());
    let path = folder.path().join("five/4v4.table");
    let mut bytes = fs::read(&path).unwrap();
    bytes[5000] ^= 1;
    fs::write(&path, &bytes).unwrap();
    let upgraded = upgrade(folder.path(), &|_| {}).unwrap();
    assert_eq!((upgraded.tables, upgraded.faults[0].path()), (5, &*path));
    assert!(fs::read(&path).unwrap() == bytes && !path.with_extension("values").exists());

    Builder::new(folder.path(), &rules).up_to(4).run(&|_| {}).unwrap();
    assert!(upgrade(folder.path(), &|_| {}).unwrap().faults.is_empty());
    assert!(is_upgraded(folder.path()));
}

#[test]
fn a_build_adds_to_a_folder_of_format_1_and_leaves_its_files() {
    let (folder, rules) = (outdated(), "five".parse().unwrap());
    Builder::new(folder.path(), &rules).run(&|_| {}).unwrap();
    let all = files(folder.path());
    assert!(files(&stored(1)).iter().all(|(name, bytes)| all[name] == *bytes));
    assert!(!all.contains_key(Path::new("five/4v4.values")));
    let verdict = Verifier::new(folder.path(), &rules).run(&|_| {}).unwrap();
    assert_eq!((verdict.sound.len(), verdict.faults.len()), (19, 0));
}
