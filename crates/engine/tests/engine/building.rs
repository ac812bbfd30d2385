use merels_engine::{BuildError, Engine, Error, Stop, Value};

use crate::rules;

#[test]
fn opening_writes_nothing_and_a_build_serves_every_sibling() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("tables");
    let [engine, stranger] = [(); 2].map(|()| Engine::open(rules("five"), &folder));
    let sibling = engine.with_rules(rules("five --draw-after 50"));
    let position = engine.position("a1,c1,e3/a5,b4,d4 w 0 0").unwrap();
    assert!(sibling.value(&position).is_err() && !stranger.has_tables());
    assert_eq!(engine.forecast(Some(4)).unwrap().tables, 4);
    assert!(!folder.exists());

    engine.build(Some(4), |_| {}).unwrap();
    assert_eq!(sibling.value(&position).unwrap(), Value::Win(1));
    assert_eq!((engine.tables().unwrap().len(), engine.is_complete()), (4, false));
    assert!(!stranger.has_tables());
    stranger.refresh();
    assert!(stranger.has_tables());
    assert!(matches!(engine.without_tables().build(None, |_| {}), Err(Error::NoFolder)));
}

#[test]
fn a_build_is_cancelled_or_refused_and_then_goes_on() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::new());
    let engine = Engine::open(rules("five"), &folder);
    let stopped = engine.with_stop(&stop).build(None, |_| stop.stop());
    assert!(matches!(stopped, Err(Error::Stopped)) && !engine.is_complete());
    let refused = engine.with_memory(1 << 20).build(None, |_| {});
    assert!(matches!(refused, Err(Error::Build(BuildError::TooLittleMemory { .. }))));
    engine.prepare(|_| {}).unwrap();
    assert!(engine.is_complete() && !engine.is_temporary() && !engine.needs_preparing());
}

#[test]
fn a_folder_that_takes_no_files_is_replaced_for_the_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let engine = Engine::open(rules("five"), file.path().join("tables"));
    engine.prepare(|_| {}).unwrap();
    engine.refresh();
    assert!(engine.is_temporary());
    assert_eq!(engine.value(engine.new_game().position()).unwrap(), Value::Draw);
}
