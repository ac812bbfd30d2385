//! Results that others have found.

use merels_core::{Position, Value};
use merels_retro::{Builder, Verifier};
use merels_tables::{Material, SolveError, Solver, Tables};

use crate::{built, files};

#[test]
fn tables_have_the_known_counts() {
    // The counts of `standard` are those of Gévay and Danner's Malom.
    let known = [
        ("standard", "3v3", [2_232_160, 4_112, 455_648], Some(25), Some(26)),
        ("standard", "3v4", [1_629_336, 10_484_304, 0], Some(33), None),
        ("standard", "4v4", [2_456, 51_480_175, 339], Some(9), Some(8)),
        ("twelve", "4v4", [31_513_484, 5_847_749, 14_121_737], Some(43), Some(44)),
        ("five --no-return", "4v3", [399_952, 392, 56], Some(25), Some(10)),
    ];
    for rows in known.chunk_by(|one, other| one.0 == other.0) {
        let (folder, rules) = built(rows[0].0, Some(4));
        let tables = Tables::open(folder.path(), &rules).list().unwrap();
        for &(_, table, counts, longest_win, longest_loss) in rows {
            let info = tables.iter().find(|it| it.material() == table.parse().unwrap()).unwrap();
            assert_eq!([info.wins(), info.draws(), info.losses()], counts, "{rules} {table}");
            assert_eq!((info.longest_win(), info.longest_loss()), (longest_win, longest_loss));
        }
    }
}

/// The first four are as in the first release. `.ci/cross` holds the Arm kernels to all of them.
#[test]
fn hashes_do_not_change() {
    let known = [
        ("six", None, 0xa787_23ff_c8f2_c773),
        ("five --no-return", None, 0x3baa_2bd2_5bef_3ed1),
        ("standard", Some(4), 0x3ac9_a7c5_6907_49bb),
        ("twelve", Some(4), 0x04d8_b427_01e7_88ae),
        ("five --draw-after 6", None, 0xf0ae_4116_92f3_a6f7),
        ("lasker", Some(4), 0x855f_066e_3dd3_23e3),
    ];
    for (name, up_to, hash) in known {
        let (folder, rules) = built(name, up_to);
        let tables = Tables::open(folder.path(), &rules);
        let files = tables.limited().unwrap_or(&tables).list().unwrap();
        assert_eq!(files.iter().map(|it| it.hash()).fold(0, u64::wrapping_add), hash, "{name}");
    }
}

#[test]
fn both_methods_give_the_known_starts() {
    for (name, value) in [("six", Value::Draw), ("seven", Value::Win(25))] {
        let (folder, rules) = built(name, None);
        let (tables, start) = (Tables::open(folder.path(), &rules), Position::start(&rules));
        assert!(tables.covers(&start) && !tables.without_openings().covers(&start));
        for tables in [tables.without_openings(), tables] {
            assert_eq!(Solver::new(&tables).solve(&start).unwrap(), value, "{name}");
        }
    }
}

#[test]
fn a_search_narrows_the_value_down_step_by_step() {
    let (folder, rules) = built("six", None);
    let (start, mut steps) = (Position::parse("-/- w 6 3", &rules).unwrap(), Vec::new());
    let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
    let value = solver.narrow(&start, &mut |least, most| steps.push((least, most))).unwrap();
    assert!(value > Value::Draw && steps.len() > 2 && steps.last() == Some(&(value, value)));
    assert!(steps.is_sorted_by(|wide, narrow| wide.0 <= narrow.0 && narrow.1 <= wide.1));
}

#[test]
fn a_winning_line_runs_to_the_end_of_the_game() {
    let (folder, rules) = built("five", None);
    let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
    let start = Position::parse("a1,c1/b2,b3 w 3 2", &rules).unwrap();
    let (value, line) = (solver.solve(&start).unwrap(), solver.line(&start).unwrap());
    assert_eq!(Some(line.len() as u16), value.plies());
    let end = line.iter().fold(start, |position, &played| position.play(played, &rules).unwrap());
    assert_eq!(end.final_value(&rules), Some(Value::Loss(0)));
}

#[test]
fn only_the_same_game_shares_files() {
    let (folder, _) = built("standard", Some(3));
    let serves = |name: &str| !Tables::open(folder.path(), &name.parse().unwrap()).is_empty();
    for name in ["standard", "lasker", "merels --flying", "standard --draw-after 50"] {
        assert!(serves(name), "{name}");
    }
    for name in ["merels", "standard --no-return", "morabaraba", "five --flying"] {
        assert!(!serves(name), "{name}");
    }
}

/// With three men a side a capture ends the game, and no loss takes more than 26 plies.
#[test]
fn a_limit_shares_the_files_that_it_does_not_change() {
    for (limit, is_shared) in [(26, true), (25, false)] {
        let (folder, rules) = built(&format!("standard --draw-after {limit}"), Some(3));
        let tables = Tables::open(folder.path(), &rules);
        let [plain, limited] = [&tables, tables.limited().unwrap()].map(|it| it.list().unwrap());
        let own = folder.path().join(format!("nine-flying-limit-{limit}/3v3.values"));
        assert_eq!(own.metadata().unwrap().len() < 1000, is_shared);
        assert_eq!(limited[0].path() == plain[0].path(), is_shared);
        let verifier = Verifier::new(folder.path(), &rules);
        assert_eq!(verifier.run(&|_| {}).unwrap().sound.len(), 2);

        let whole = files(folder.path());
        std::fs::write(plain[0].path(), "").unwrap();
        assert_eq!(verifier.run(&|_| {}).unwrap().faults.len(), 1);
        Builder::new(folder.path(), &rules).up_to(3).run(&|_| {}).unwrap();
        assert!(files(folder.path()) == whole);
    }
}

#[test]
fn what_cannot_be_solved_is_refused_with_the_reason() {
    let (folder, rules) = built("lasker", Some(3));
    let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
    let position = Position::parse("a1,d1,d2,d3,f4/a7,b4,d7 w 0 0", &rules).unwrap();
    let missing = solver.solve(&position).unwrap_err();
    let SolveError::Missing { material, up_to, command, .. } = missing else { panic!("{missing}") };
    assert_eq!((material, up_to), (Material::moving(5, 3), Some(5)));
    assert!(command.contains("db build --rules lasker --up-to 5"));
}

#[test]
fn a_table_whose_successor_is_missing_stays_unchecked() {
    let (folder, rules) = built("five", Some(4));
    std::fs::remove_file(folder.path().join("five/3v4.values")).unwrap();
    let verdict = Verifier::new(folder.path(), &rules).run(&|_| {}).unwrap();
    assert_eq!(verdict.sound, [Material::moving(3, 3)]);
    assert_eq!(verdict.unchecked, [Material::moving(4, 3), Material::moving(4, 4)]);
    assert_eq!(verdict.missing, [Material::moving(3, 4)]);
}

#[test]
fn laskers_first_plies_are_built_in() {
    let (folder, rules) = (tempfile::tempdir().unwrap(), "lasker".parse().unwrap());
    let tables = Tables::open(folder.path(), &rules);
    let position = |text| Position::parse(text, &rules).unwrap();
    let replies = Solver::new(&tables).move_values(&position("d2/- b 9 10")).unwrap();
    assert_eq!(replies.iter().filter(|it| it.1 == Value::Draw).count(), 3);
    assert!(tables.solves(&position("a1,d2,f4/b4,d6,g7 w 7 7")));
    assert!(tables.covers(&position("a1,d2,e3,f4/b4,d6,g7 b 6 7")));
    assert!(!tables.covers(&position("a1,d2,e3,f4/b4,c5,d6,g7 w 6 6")));
}

#[test]
fn the_built_in_openings_need_no_folder() {
    // A double mill decides this one.
    let doubles =
        [("merels", None), ("standard", Some(Value::Draw)), ("tournament", Some(Value::Win(49)))];
    for (name, doubles) in doubles {
        let (folder, rules) = (tempfile::tempdir().unwrap(), name.parse().unwrap());
        let (tables, start) = (Tables::open(folder.path(), &rules), Position::start(&rules));
        assert!(tables.is_empty() && tables.solves(&start));
        let moves = Solver::new(&tables).move_values(&start).unwrap();
        assert_eq!((moves.len(), moves[0].1), (24, Value::Draw), "{name}");
        let value =
            Solver::new(&tables).solve(&Position::parse("d5,e4/a1,c3 w 7 7", &rules).unwrap());
        assert!(doubles.is_none_or(|expected| value.unwrap() == expected), "{name}");
    }
}
