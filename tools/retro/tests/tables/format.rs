//! Files of each released format must open for ever.
//!
//! `merels db build` made those in `tests/format-1`, for `five` and `five --no-return`.

use std::path::Path;

use merels_core::{Position, Value};
use merels_retro::Verifier;
use merels_tables::{Prober, Tables};

use crate::built;

fn format_1() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"))
}

#[test]
fn format_1_opens_whole() {
    for (name, position, value) in [
        ("five", "a3,c2,e1/a5,e3,e5 w 0 0", Value::Win(3)),
        ("five --no-return", "a3,d3,e5/b2,b3,c4 w 0 0 -/c4-b4", Value::Loss(6)),
    ] {
        let (fresh, rules) = built(name, None);
        let (old, fresh) = (Tables::open(format_1(), &rules), Tables::open(fresh.path(), &rules));
        let position = Position::parse(position, &rules).unwrap();
        assert_eq!(Prober::new(&old).probe(&position).unwrap(), Some(value));
        let verdict = Verifier::new(format_1(), &rules).run(&|_| {}).unwrap();
        assert!(verdict.faults.is_empty() && !verdict.sound.is_empty(), "{verdict:?}");
        let hashes: Vec<_> =
            fresh.list().unwrap().iter().map(|it| (it.material(), it.hash())).collect();
        assert!(old.list().unwrap().iter().all(|it| hashes.contains(&(it.material(), it.hash()))));
    }
}

#[test]
fn the_header_has_the_specified_bytes() {
    let (folder, _) = built("five --no-return", Some(3));
    let bytes = std::fs::read(folder.path().join("five-no-return/3v3.table")).unwrap();
    assert_eq!(bytes[..12], *b"MERELSDB\x01\0\0\0");
    assert_eq!(bytes[12..16], (59 + 8 * 16u32).to_le_bytes());
    assert_eq!(bytes[16..35], *b"\x04\0\0\0\0\0\0\0five\0\x01\0\x03\0\x03\0");
    assert_eq!(bytes[59..67], 59_200u64.to_le_bytes());
    assert_eq!(bytes[67..75], 16u64.to_le_bytes());
}
