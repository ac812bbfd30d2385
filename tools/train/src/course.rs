//! The course of training. Each lesson plays with the networks of the lessons before, so its
//! positions come ever closer to those that the finished engine meets.

use std::cell::LazyCell;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use merels_core::Position;
use merels_search::training::{Evaluator, Phase, Weights};
use merels_tables::Tables;

use crate::fit;
use crate::play::Player;
use crate::sample::{self, Sample};

/// One round of playing, labelling and fitting.
#[derive(Clone, Copy)]
struct Lesson {
    phase: Phase,
    /// The new positions to label.
    positions: usize,
    /// The samples to draw for gradient descent, old and new.
    draws: usize,
    /// The first learning rate.
    rate: f32,
}

/// The placing phase learns from the moving phase, and so comes last. Its one early lesson only
/// makes the openings of the later games sensible.
const LESSONS: [Lesson; 8] = [
    Lesson { phase: Phase::Moving, positions: 200_000, draws: 3_000_000, rate: 0.008 },
    Lesson { phase: Phase::Placing, positions: 100_000, draws: 2_000_000, rate: 0.008 },
    Lesson { phase: Phase::Moving, positions: 600_000, draws: 12_000_000, rate: 0.006 },
    Lesson { phase: Phase::Moving, positions: 600_000, draws: 18_000_000, rate: 0.004 },
    Lesson { phase: Phase::Moving, positions: 600_000, draws: 22_000_000, rate: 0.0025 },
    Lesson { phase: Phase::Placing, positions: 250_000, draws: 6_000_000, rate: 0.006 },
    Lesson { phase: Phase::Placing, positions: 400_000, draws: 9_000_000, rate: 0.004 },
    Lesson { phase: Phase::Placing, positions: 600_000, draws: 14_000_000, rate: 0.003 },
];

/// How often in a lesson the positions outside the tables are labelled afresh. Each time, what the
/// tables teach travels one search's depth further back.
const SWEEPS: usize = 2;

/// One in so many exact samples, the newest, are kept out of a lesson to measure it.
const HELD_OUT: usize = 50;

/// The training of one game's networks.
pub struct Course<'a> {
    pub tables: &'a Tables,
    pub work: &'a Path,
    pub seed: u64,
    /// The size of each lesson, in percent.
    pub effort: usize,
}

/// What one lesson did.
pub struct Progress {
    phase: Phase,
    exact: usize,
    searched: usize,
    /// On exact samples that it has not seen, if there are any.
    error: Option<f32>,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { phase, exact, searched, error } = self;
        write!(f, "{phase:?}: {exact} labels from tables, {searched} from search")?;
        error.map_or(Ok(()), |error| write!(f, ", error {error:.4}"))
    }
}

/// One phase's network, and the exact samples of all its lessons so far.
struct Pupil {
    weights: Box<Weights>,
    exact: Vec<Sample>,
}

impl Course<'_> {
    /// The file of weights after at most so many lessons: the placing network, then the moving one.
    pub fn run(&self, lessons: usize, on_lesson: &dyn Fn(&Progress)) -> Result<Vec<u8>> {
        let (rules, mut random) = (self.tables.rules(), Rng::with_seed(self.seed));
        let (tables, mut evaluator) = (self.tables, Evaluator::default());
        let mut pupils = [(); 2]
            .map(|()| Pupil { weights: fit::random_weights(&mut random), exact: Vec::new() });
        for (number, lesson) in LESSONS.into_iter().enumerate().take(lessons) {
            let pupil = &mut pupils[lesson.phase as usize];
            let (games, mut random) = (random.fork(), random.fork());
            let leaves = LazyCell::new(|| {
                let mut player = Player { rules, evaluator: &evaluator, random: games };
                player.leaves(lesson.phase, self.scaled(lesson.positions))
            });
            let values = sample::kept(&self.file(number, "values"), || {
                Ok(sample::encode(&sample::probe(&leaves, tables)?))
            })?;
            pupil.exact.extend(sample::from_values(&sample::decode(&values, rules)?, rules));
            let file = self.file(number, "weights");
            let bytes = sample::kept(&file, || {
                let open: Vec<_> = leaves.iter().filter(|it| !tables.covers(it)).copied().collect();
                on_lesson(&self.teach(pupil, lesson, &open, evaluator.clone(), &mut random)?);
                Ok(pupil.weights.clone().into_bytes())
            })?;
            pupil.weights = Weights::from_bytes(&bytes)
                .with_context(|| format!("{} is of another network: delete it", file.display()))?;
            drop(leaves);
            evaluator.set(lesson.phase, &pupil.weights, rules);
        }
        Ok(pupils.into_iter().flat_map(|pupil| pupil.weights.into_bytes()).collect())
    }

    /// Fits a network to its exact samples, and to searches from the positions that no table holds.
    fn teach(
        &self,
        pupil: &mut Pupil,
        Lesson { phase, draws, rate, .. }: Lesson,
        open: &[Position],
        mut evaluator: Evaluator,
        random: &mut Rng,
    ) -> Result<Progress> {
        let rules = self.tables.rules();
        let (exact, held_out) =
            pupil.exact.split_at(pupil.exact.len() - pupil.exact.len() / HELD_OUT);
        let sweeps = if open.is_empty() { 1 } else { SWEEPS };
        for sweep in 1..=sweeps {
            let samples = [exact, &sample::search(open, rules, &evaluator)?].concat();
            let (draws, rate) = (self.scaled(draws) / sweeps, rate / sweep as f32);
            fit::fit(&mut pupil.weights, &samples, rules, draws, rate, random);
            evaluator.set(phase, &pupil.weights, rules);
        }
        let error = (!held_out.is_empty()).then(|| fit::error(&pupil.weights, held_out, rules));
        Ok(Progress { phase, exact: exact.len(), searched: open.len(), error })
    }

    fn scaled(&self, size: usize) -> usize {
        size / 100 * self.effort
    }

    fn file(&self, lesson: usize, kind: &str) -> PathBuf {
        self.work.join(format!(
            "{}-effort-{}-lesson-{lesson}.{kind}",
            self.tables.rules(),
            self.effort
        ))
    }
}
