//! Move generation on one thread, in leaves a second.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use merels_core::{Position, Rules, perft};

/// A name, the rules, a position, a depth and the count.
const CASES: [(&str, &str, &str, u32, u64); 3] = [
    ("placing", "standard", "-/- w 9 9", 6, 99_274_176),
    ("sliding", "standard", "a4,b2,d3,d6,f4,g1,g7/b4,c5,d2,d7,e4,g4 w 0 0", 7, 7_850_031),
    ("flying", "standard", "a1,d2,g4/a7,b4,e5 w 0 0", 4, 8_554_744),
];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("perft");
    for (name, rules, position, depth, leaves) in CASES {
        let rules: Rules = rules.parse().expect("the cases name rules");
        let position = Position::parse(position, &rules).expect("the cases are legal");
        group.throughput(Throughput::Elements(leaves)).bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(perft(black_box(&position), &rules, depth), leaves));
        });
    }
    group.finish();
    criterion.final_summary();
}
