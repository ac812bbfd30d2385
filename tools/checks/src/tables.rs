//! A table's file gives errors or true values, and one that is forged at least causes no panic.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use merels_engine::{Army, Engine, Points, Position, RuleSet, Rules, Side, Value};
use merels_retro::Verifier;
use xxhash_rust::xxh3::xxh3_64;

use crate::assert_harmless;

const FORMAT_1: &[u8] = include_bytes!("../../retro/tests/format-1/five/3v3.table");

/// The bits of an input's first byte: its file is named as in format 1; its header is forged.
const OLD_NAME: u8 = 1;
const FORGED: u8 = 2;

/// The table 3v3 of `five`, and the values of positions from all over it.
struct Truth {
    file: Vec<u8>,
    values: Vec<(Position, Value)>,
}

static TRUTH: LazyLock<Truth> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::open(rules(), &folder).with_threads(1);
    engine.build(Some(3), |_| {}).unwrap();
    let sets = (0..1 << 16).map(Points::from_bits).filter(|men| men.len() == 3);
    let armies = Vec::from_iter(sets.map(|men| Army { men, ..Army::default() }));
    let pairs = armies.iter().step_by(7).zip(armies.iter().rev().step_by(5));
    let positions =
        pairs.flat_map(|(&ours, &theirs)| Position::new(&rules(), Side::White, ours, theirs));
    let values = positions.map(|it| (it, engine.value(&it).unwrap())).collect();
    Truth { file: fs::read(folder.path().join(name(0))).unwrap(), values }
});

fn rules() -> Rules {
    Rules::new(RuleSet::Five)
}

fn name(mode: u8) -> PathBuf {
    PathBuf::from("five/3v3").with_extension(if mode & OLD_NAME == 0 { "values" } else { "table" })
}

/// A byte that says how the file is written, and the file.
pub fn seeds() -> Vec<Vec<u8>> {
    let file = |mode| if mode & OLD_NAME == 0 { &TRUTH.file[..] } else { FORMAT_1 };
    (0..=OLD_NAME | FORGED).map(|mode| [&[mode], file(mode)].concat()).collect()
}

/// Gives the header the checksum that fits it, without which a change would get no further.
fn forge(file: &mut [u8]) -> Option<()> {
    let end = 16 + u32::from_le_bytes(*file.get(12..)?.first_chunk()?) as usize;
    let seal = xxh3_64(file.get(..end)?).to_le_bytes();
    *file[end..].first_chunk_mut()? = seal;
    if file[8] > 1 {
        *file.last_chunk_mut()? = seal;
    }
    Some(())
}

/// Puts the file in a folder, and then lists, probes and verifies it.
pub fn check(input: &[u8]) -> bool {
    let Some((&mode, file)) = input.split_first() else { return false };
    let (folder, mut file) = (tempfile::tempdir().unwrap(), file.to_vec());
    let is_forged = mode & FORGED != 0 && forge(&mut file).is_some();
    fs::create_dir(folder.path().join("five")).unwrap();
    fs::write(folder.path().join(name(mode)), file).unwrap();

    let engine = Engine::open(rules(), &folder).with_threads(1).with_memory(1 << 20);
    for table in engine.tables().map_err(assert_harmless).unwrap_or_default() {
        let _ = (
            table.wins(),
            table.draws(),
            table.losses(),
            table.longest_win(),
            table.longest_loss(),
        );
    }
    let mut is_true = true;
    for (position, value) in &TRUTH.values {
        let found = engine.value(position).map_err(assert_harmless);
        assert!(is_forged || found.is_err() || found == Ok(*value), "{position:?} is {found:?}");
        is_true &= found == Ok(*value);
    }
    let verdict = Verifier::new(folder.path(), &rules()).run(&|_| {});
    let is_verified = verdict.is_ok_and(|verdict| verdict.faults.is_empty());
    assert!(is_true || !is_verified, "the verifier passes a table that gives no true value");
    is_verified
}
