//! Seeded samples from the tables.

use merels_engine::{Engine, Error, Material, Phase, SampleError, Side, Stop, Value};

use crate::{five, rules};

#[test]
fn a_sample_is_spread_as_the_tables_are() {
    const COUNT: usize = 40_000;
    let engine = five();
    let is_win = |value| value > Value::Draw;
    let sample = engine.sample(COUNT, 1, Material::is_moving, is_win).unwrap();
    assert_eq!(sample.len(), COUNT);
    let is_near = |found: usize, share: f64| {
        let expected = share * COUNT as f64;
        (found as f64 - expected).abs() <= 4.0 * expected.sqrt() + 1.0
    };

    let mut tables = engine.tables().unwrap();
    tables.retain(|table| table.material().is_moving());
    let wins: u64 = tables.iter().map(|table| table.wins()).sum();
    for table in &tables {
        for (value, count) in table.histogram().filter(|&(value, _)| is_win(value)) {
            let found = sample
                .iter()
                .filter(|it| (Material::of(&it.0), it.1) == (table.material(), value))
                .count();
            assert!(is_near(found, count as f64 / wins as f64), "{} {value}", table.material());
        }
    }
    assert!(is_near(sample.iter().filter(|it| it.0.side() == Side::Black).count(), 0.5));
}

#[test]
fn a_sample_has_true_values_and_follows_its_seed() {
    let engine = five();
    let is_placing = |table| Phase::of_table(table) == Phase::Placing;
    let sample = |engine: &Engine, seed| engine.sample(300, seed, is_placing, |_| true).unwrap();
    let first = sample(&engine, 7);
    for (position, value) in &first {
        assert_eq!(Phase::of(position), Phase::Placing);
        assert!(engine.stores(position) && !engine.without_openings().stores(position));
        assert_eq!(engine.without_openings().value(position).unwrap(), *value);
    }
    assert_eq!(first, sample(&engine.with_threads(3), 7));
    assert_ne!(first, sample(&engine, 8));
}

#[test]
fn a_sample_that_cannot_be_had_is_refused() {
    let engine = five();
    let refusal = |engine: &Engine, count, wanted: Option<Value>| {
        let is_wanted = |value| wanted.is_none_or(|wanted| wanted == value);
        engine.sample(count, 0, |it| it.is_moving() && it.most_men() <= 4, is_wanted).unwrap_err()
    };
    assert!(matches!(refusal(&engine, 1, Some(Value::Win(251))), SampleError::NoMatch));
    assert!(matches!(refusal(&engine, usize::MAX, None), SampleError::TooLarge));
    assert!(matches!(refusal(&engine, 50_000_000, Some(Value::Loss(0))), SampleError::TooRare(_)));
    assert!(matches!(
        refusal(&Engine::new(rules("five")), 1, None),
        SampleError::Engine(Error::Missing { up_to: Some(4), .. })
    ));
    let stop = Stop::new();
    stop.stop();
    let stopped = refusal(&engine.with_stop(&stop), 1, None);
    assert!(matches!(stopped, SampleError::Engine(Error::Stopped)));
}
