//! `merels-tables` and `merels-retro`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use merels_core::{Move, Position, Rules, Value};
use merels_retro::*;
use merels_tables::*;

functions! {
    TableError { path(&This) -> &Path; fault(&This) -> &Fault; }
    TableInfo {
        material(&This) -> Material; path(&This) -> &Path; bytes(&This) -> u64;
        entries(&This) -> u64; hash(&This) -> u64; wins(&This) -> u64; draws(&This) -> u64;
        losses(&This) -> u64; longest_win(&This) -> Option<u16>; longest_loss(&This) -> Option<u16>;
    }
    Material {
        moving(u8, u8) -> This; of(&Position) -> This; is_moving(This) -> bool;
        totals(This) -> [u8; 2]; most_men(This) -> u8;
    }
    Prober {
        new(&Tables) -> This; with_cache(&Tables, usize) -> This; tables(&This) -> &Tables;
        probe(&mut This, &Position) -> Result<Option<Value>, TableError>;
        probe_until(&mut This, &Position, Value) -> Result<Option<Value>, TableError>;
    }
    Tables {
        open(&Path, &Rules) -> This; none(&Rules) -> This; without_openings(&This) -> This;
        rules(&This) -> &Rules; is_empty(&This) -> bool;
        list(&This) -> Result<Vec<TableInfo>, TableError>;
        build_command(&This, Option<u8>) -> String; covers(&This, &Position) -> bool;
        solves(&This, &Position) -> bool;
    }
    Solver {
        new(&Tables) -> This; stop_when(&mut This, fn() -> bool); tables(&This) -> &Tables;
        nodes(&This) -> u64; table_hits(&This) -> u64;
        solve(&mut This, &Position) -> Result<Value, SolveError>;
        move_values(&mut This, &Position) -> Result<Vec<(Move, Value)>, SolveError>;
        move_reaches(&mut This, &Position, Move, Value) -> Result<bool, SolveError>;
        line(&mut This, &Position) -> Result<Vec<Move>, SolveError>;
    }
}

functions! {
    Builder {
        new(&Path, &Rules) -> This; up_to(This, u8) -> This; forecast(&This) -> Forecast;
        run(&This, &(dyn Fn(Progress) + Sync)) -> Result<(), BuildError>;
    }
    Finder {
        new(&Path, &Rules, Material) -> This; theme(This, Theme) -> This; sample(This, u64) -> This;
    }
    Forecast { check(&This, &Path) -> Result<(), BuildError>; }
    Verifier {
        new(&Path, &Rules) -> This; up_to(This, u8) -> This; sampled(This) -> This;
        run(&This, &(dyn Fn(Progress) + Sync)) -> Result<Verdict, BuildError>;
    }
}

fields! {
    Forecast { tables: usize, time: Duration, memory: u64, scratch: u64, disk: u64 }
    Progress { table: Material, share: f64 }
    Verdict { sound: Vec<Material>, unchecked: Vec<Material>, faults: Vec<TableError> }
}

variants! {
    Fault {
        Unreadable(io::Error), Empty, NotATable, NewerFormat(u32), CutShort, Foreign(String),
        Damaged, Wrong(String)
    }
    SolveError {
        Table(TableError), Missing { material: Material, command: String }, MixedPhase, Unreachable,
        Stopped
    }
    BuildError {
        Busy(PathBuf), TooLittleMemory { needed: u64, free: u64 },
        TooLittleDisk { needed: u64, free: u64 }, Disk { folder: PathBuf, cause: io::Error },
        OutOfMemory(io::Error), TooLong(Material), Table(TableError),
        NoSuchTable { material: Material, command: String }, Solve(SolveError)
    }
    Theme { Zugzwang, OnlyMove }
}

const _: fn(TableError) -> BuildError = BuildError::from;
const _: fn(TableError) -> BuildError = |error| SolveError::from(error).into();

#[test]
fn a_table_is_built_checked_and_read() {
    const THREE: Material = Material::moving(3, 3);
    let (folder, rules) = (tempfile::tempdir().unwrap(), "five".parse().unwrap());
    Builder::new(folder.path(), &rules).up_to(3).run(&|_| {}).unwrap();
    assert_eq!(Verifier::new(folder.path(), &rules).run(&|_| {}).unwrap().sound, [THREE]);
    let tables = Tables::open(folder.path(), &rules);
    let material = Material { mover: 3_u8, waiter: 3_u8, mover_hand: 0_u8, waiter_hand: 0_u8 };
    assert_eq!(Vec::from_iter(tables.files()), [material]);
    let histogram: Vec<(Value, u64)> = tables.list().unwrap()[0].histogram().collect();
    assert!(histogram.iter().any(|&(value, _)| value == Value::Win(1)));

    let mut found = None;
    let keep = |position, _| found.replace(position).is_some();
    Finder::new(folder.path(), &rules, THREE).run(|value| value == Value::Win(1), keep).unwrap();
    assert_eq!(Prober::new(&tables).probe(&found.unwrap()).unwrap(), Some(Value::Win(1)));
}
