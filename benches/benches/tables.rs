//! Building and probing tables. Each run checks its answer, so that a fast wrong result fails.

use criterion::{Criterion, Throughput};
use merels_core::{Position, Rules, Value};
use merels_engine::Engine;
use merels_retro::Builder;
use merels_tables::{Material, Solver, Tables};
use tempfile::TempDir;

/// Too many for the processor's caches to keep what they read.
const PROBES: usize = 200_000;

fn build(rules: &Rules, men: u8) -> TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder");
    Builder::new(folder.path(), rules).up_to(men).run(&|_| {}).expect("the tables build");
    folder
}

fn building(criterion: &mut Criterion) {
    let rules: Rules = "standard".parse().expect("known rules");
    let mut group = criterion.benchmark_group("build");
    group.sample_size(10).bench_function("standard up to 5", |bencher| {
        bencher.iter(|| {
            let tables = Tables::open(build(&rules, 5).path(), &rules).list().expect("whole files");
            assert_eq!(tables.last().map(|largest| largest.wins()), Some(460_176));
        });
    });
    group.finish();
}

/// On the whole game if the default folder has it, and else on six men a side.
fn probing(criterion: &mut Criterion) {
    let rules: Rules = "standard".parse().expect("known rules");
    let whole = Engine::open(rules, Engine::default_folder().expect("a home folder"));
    let small = (!whole.is_complete()).then(|| build(&rules, 6));
    let (engine, men) = small.as_ref().map_or((whole.clone(), 9), |it| (whole.with_folder(it), 6));
    let (engine, tables) =
        (engine.with_threads(1), |it: Material| it.is_moving() && it.most_men() <= men);
    let sample = engine.sample(PROBES, 1, tables, |_| true).expect("whole files");
    let (positions, values): (Vec<Position>, Vec<Value>) = sample.into_iter().unzip();
    let outcomes = Vec::from_iter(values.iter().map(|value| value.cmp(&Value::Draw)));

    let mut group = criterion.benchmark_group(format!("probe up to {men}"));
    group.sample_size(10).throughput(Throughput::Elements(PROBES as u64));
    group.bench_function("outcomes", |bencher| {
        bencher.iter(|| assert!(engine.outcomes(&positions).iter().flatten().eq(&outcomes)));
    });
    group.bench_function("values", |bencher| {
        bencher.iter(|| assert!(engine.values(&positions).iter().flatten().eq(&values)));
    });
    group.bench_function("values one by one", |bencher| {
        bencher
            .iter(|| assert!(positions.iter().flat_map(|it| engine.value(it)).eq(values.clone())));
    });
    group.finish();
}

fn bridging(criterion: &mut Criterion) {
    let rules: Rules = "seven".parse().expect("known rules");
    let (folder, start) = (build(&rules, 7), Position::start(&rules));
    let tables = Tables::open(folder.path(), &rules);
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10).bench_function("seven, by alpha-beta", |bencher| {
        bencher.iter(|| assert_eq!(Solver::new(&tables).solve(&start).ok(), Some(Value::Win(25))));
    });
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    building(&mut criterion);
    probing(&mut criterion);
    bridging(&mut criterion);
    criterion.final_summary();
}
