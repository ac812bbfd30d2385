//! Building and probing tables. Each run checks its answer, so that a fast wrong result fails.

use criterion::{Criterion, Throughput};
use merels_core::{Position, Rules, Value};
use merels_retro::{Builder, Finder};
use merels_tables::{Material, Prober, Solver, Tables};
use tempfile::TempDir;

const PROBES: usize = 1000;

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

fn probing(criterion: &mut Criterion) {
    let rules = Rules::default();
    let folder = build(&rules, 5);
    let tables = Tables::open(folder.path(), &rules);
    let mut sample: Vec<(Position, Value)> = Vec::new();
    let keep = |position, value| {
        sample.push((position, value));
        sample.len() < PROBES
    };
    let finder = Finder::new(folder.path(), &rules, Material::moving(5, 5)).sample(1);
    finder.run(|_| true, keep).expect("whole files");
    let probe_all = |prober: &mut Prober| {
        for (position, value) in &sample {
            assert_eq!(prober.probe(position).expect("whole files"), Some(*value));
        }
    };

    let mut group = criterion.benchmark_group("probe");
    group.throughput(Throughput::Elements(PROBES as u64));
    for (name, cache) in [("unpacking", 0), ("cached", usize::MAX)] {
        let mut prober = Prober::with_cache(&tables, cache);
        group.bench_function(name, |bencher| bencher.iter(|| probe_all(&mut prober)));
    }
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
