//! The builder, the files and their readers together, on games small enough for a test.

mod damage;
mod finding;
mod format;
mod known;
mod naive;
mod probing;
mod resuming;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use merels_core::Rules;
use merels_retro::Builder;
use tempfile::TempDir;

/// A new folder with the tables of some rules.
fn built(rules: &str, up_to: Option<u8>) -> (TempDir, Rules) {
    let (folder, rules) = (tempfile::tempdir().unwrap(), rules.parse().unwrap());
    let builder = Builder::new(folder.path(), &rules);
    up_to.into_iter().fold(builder, Builder::up_to).run(&|_| {}).unwrap();
    (folder, rules)
}

/// Every file below a folder, with its bytes.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = PathBuf::from(path.file_name().unwrap());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name, std::fs::read(&path).unwrap());
        }
    }
    found
}
