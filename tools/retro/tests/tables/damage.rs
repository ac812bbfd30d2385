//! A bad file is named, never believed, and mended.

use std::fs;
use std::path::Path;

use merels_core::{Position, Rules};
use merels_retro::{Builder, Verifier};
use merels_tables::raw::{Grade, PIECE, Packer, Table, TableId, Unpacker, write_table};
use merels_tables::{Fault, Material, Prober, TableError, Tables};

use crate::{built, files};

fn probe(folder: &Path, rules: &Rules) -> TableError {
    let position = Position::parse("a1,c1,e3/a5,b3,c5 w 0 0", rules).unwrap();
    Prober::new(&Tables::open(folder, rules)).probe(&position).unwrap_err()
}

#[test]
fn each_kind_of_bad_file_is_named_and_mended() {
    let (folder, rules) = built("five", Some(4));
    let (whole, path) = (files(folder.path()), folder.path().join("five/3v3.table"));
    let good = fs::read(&path).unwrap();
    let foreign = fs::read(built("five --flying", Some(3)).0.path().join("five-flying/3v3.table"));
    let cases = [
        (Vec::new(), "is empty"),
        (good[..5].to_vec(), "is cut short"),
        (good[..good.len() - 1].to_vec(), "is cut short"),
        ([&good[..], &[0]].concat(), "is damaged"),
        (b"<html>not found</html>".to_vec(), "is not a table"),
        ([&good[..8], &[2], &good[9..]].concat(), "has format 2, which needs a newer merels"),
        (foreign.unwrap(), "belongs to other rules"),
        (whole[Path::new("five/4v3.table")].clone(), "belongs to other rules or men"),
    ];
    for (bytes, words) in cases {
        fs::write(&path, bytes).unwrap();
        let message = probe(folder.path(), &rules).to_string();
        let parts = [words, "3v3.table", "merels db build --rules five --up-to 3"];
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        let verdict = Verifier::new(folder.path(), &rules).run(&|_| {}).unwrap();
        assert_eq!(verdict.faults.iter().map(TableError::path).collect::<Vec<_>>(), [&path]);
        Builder::new(folder.path(), &rules).up_to(3).run(&|_| {}).unwrap();
        assert!(files(folder.path()) == whole);
    }
}

#[test]
fn a_flipped_bit_is_found_in_any_byte() {
    let (folder, rules) = built("five", Some(3));
    let path = folder.path().join("five/3v3.table");
    let good = fs::read(&path).unwrap();
    for byte in 0..good.len() {
        let mut bytes = good.clone();
        bytes[byte] ^= 1 << (byte % 8);
        fs::write(&path, bytes).unwrap();
        assert_eq!(probe(folder.path(), &rules).path(), path, "byte {byte}");
    }
}

/// Writes a table again with right checksums, but with the grades that `change` leaves.
fn forge(folder: &Path, rules: &Rules, material: Material, change: impl Fn(&mut [Grade])) {
    let table = Table::open(folder, rules, material).unwrap();
    let mut grades = vec![Grade::NONE; table.layout().entries()];
    for (number, grades) in grades.chunks_mut(PIECE).enumerate() {
        table.unpack(number, &mut Unpacker::default()).unwrap().expand(grades);
    }
    change(&mut grades);
    let pack = |grades| Packer::new().unwrap().pack(grades, !material.is_moving()).unwrap();
    let (id, pieces) =
        (TableId::new(rules, material), grades.chunks(PIECE).map(pack).collect::<Vec<_>>());
    let mut bytes = Vec::new();
    write_table(&mut bytes, id.clone(), grades.len(), table.counts().clone(), &pieces).unwrap();
    drop(table);
    fs::write(folder.join(id.path()), bytes).unwrap();
}

fn is_called_wrong(verifier: &Verifier, table: &str) -> bool {
    let names = |fault: &TableError| fault.path().ends_with(format!("{table}.table"));
    let faults = verifier.run(&|_| {}).unwrap().faults;
    faults.iter().any(|fault| names(fault) && matches!(fault.fault(), Fault::Wrong(_)))
}

#[test]
fn the_full_check_finds_one_wrong_value() {
    for (name, table) in [("five", "5v4"), ("five --no-return", "4v4"), ("five", "2+3v2+3")] {
        let (folder, rules) = built(name, None);
        forge(folder.path(), &rules, table.parse().unwrap(), |grades| {
            grades.iter_mut().rfind(|grade| grade.is_loss()).unwrap().0 += 1;
        });
        assert!(is_called_wrong(&Verifier::new(folder.path(), &rules), table), "{name} {table}");
    }
}

#[test]
fn the_sampled_check_finds_many() {
    let (folder, rules) = built("five", Some(4));
    forge(folder.path(), &rules, Material::moving(4, 4), |grades| grades.fill(Grade::DRAW));
    assert!(is_called_wrong(&Verifier::new(folder.path(), &rules).sampled(), "4v4"));
}
