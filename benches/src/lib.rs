//! Criterion benchmarks of merels.
