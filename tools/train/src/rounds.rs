//! The course of training. Each round plays with the networks of the round before, so the positions
//! come ever closer to those that the finished engine meets.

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

pub const ROUNDS: u32 = 4;

/// For each round: the new positions of each phase, the samples drawn, and the first learning rate.
const SCHEDULE: [(usize, usize, f32); ROUNDS as usize] = [
    (100_000, 3_000_000, 0.01),
    (400_000, 12_000_000, 0.008),
    (600_000, 24_000_000, 0.006),
    (600_000, 36_000_000, 0.004),
];

/// How often in a round the positions outside the tables are labelled afresh. Each time, what the
/// tables teach travels one search's depth further back.
const SWEEPS: usize = 3;

/// The newest exact samples, which are kept out of their round's training to measure it.
const HELD_OUT: usize = 10_000;

/// The training of one game's networks.
pub struct Course<'a> {
    pub tables: &'a Tables,
    pub work: &'a Path,
    pub seed: u64,
}

/// What one round did for one phase.
pub struct Lesson {
    round: u32,
    phase: Phase,
    exact: usize,
    searched: usize,
    /// On exact samples that it has not seen, if there are any.
    error: Option<f32>,
}

impl fmt::Display for Lesson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, phase, exact, searched, error } = self;
        write!(f, "round {round}, {phase:?}: {exact} labels from tables, {searched} from search")?;
        error.map_or(Ok(()), |error| write!(f, ", error {error:.4}"))
    }
}

/// One phase's network, and the exact samples of all rounds so far.
struct Pupil {
    phase: Phase,
    weights: Weights,
    exact: Vec<Sample>,
}

impl Course<'_> {
    /// The file of weights after so many rounds: the placing network, then the moving one.
    pub fn run(&self, rounds: u32, on_lesson: &dyn Fn(&Lesson)) -> Result<Vec<u8>> {
        let (rules, mut random) = (self.tables.rules(), Rng::with_seed(self.seed));
        let mut evaluator = Evaluator::default();
        // The moving phase goes first, because the placing phase learns from it.
        let mut pupils = [Phase::Moving, Phase::Placing].map(|phase| Pupil {
            phase,
            weights: fit::random_weights(&mut random),
            exact: Vec::new(),
        });
        for round in 1..=rounds {
            for pupil in &mut pupils {
                let (phase, count) = (pupil.phase, SCHEDULE[round as usize - 1].0);
                let (play_seed, mut random) = (random.u64(..), random.fork());
                let leaves = std::cell::LazyCell::new(|| {
                    let random = Rng::with_seed(play_seed);
                    Player { rules, evaluator: &evaluator, random }.leaves(phase, count)
                });
                let values = sample::kept(&self.file(round, phase, "values"), || {
                    Ok(sample::encode(&sample::probe(&leaves, self.tables)?))
                })?;
                pupil.exact.extend(sample::from_values(&sample::decode(&values, rules)?, rules));
                let file = self.file(round, phase, "weights");
                let bytes = sample::kept(&file, || {
                    let leaves: &[Position] =
                        if values.len() == count * 10 { &[] } else { &leaves };
                    on_lesson(&self.teach(pupil, round, leaves, evaluator.clone(), &mut random)?);
                    Ok(pupil.weights.clone().into_bytes())
                })?;
                pupil.weights = Weights::from_bytes(&bytes).with_context(|| {
                    format!("{} is of another network: delete it", file.display())
                })?;
                evaluator.set(phase, &pupil.weights, rules);
            }
        }
        Ok(pupils.into_iter().rev().flat_map(|pupil| pupil.weights.into_bytes()).collect())
    }

    /// Fits a network to its exact samples, and to searches from the leaves that no table holds.
    fn teach(
        &self,
        pupil: &mut Pupil,
        round: u32,
        leaves: &[Position],
        mut evaluator: Evaluator,
        random: &mut Rng,
    ) -> Result<Lesson> {
        let (rules, (_, draws, rate)) = (self.tables.rules(), SCHEDULE[round as usize - 1]);
        let (exact, held_out) = pupil.exact.split_at(pupil.exact.len().saturating_sub(HELD_OUT));
        let open: Vec<Position> =
            leaves.iter().filter(|it| !self.tables.covers(it)).copied().collect();
        let sweeps = if open.is_empty() { 1 } else { SWEEPS };
        for sweep in 0..sweeps {
            let samples = [exact, &sample::search(&open, rules, &evaluator)?].concat();
            let rate = rate / (sweep + 1) as f32;
            fit::fit(&mut pupil.weights, &samples, rules, draws / sweeps, rate, random);
            evaluator.set(pupil.phase, &pupil.weights, rules);
        }
        let error = (!held_out.is_empty()).then(|| fit::error(&pupil.weights, held_out, rules));
        Ok(Lesson { round, phase: pupil.phase, exact: exact.len(), searched: open.len(), error })
    }

    fn file(&self, round: u32, phase: Phase, kind: &str) -> PathBuf {
        self.work.join(format!("{}-{round}-{phase:?}.{kind}", self.tables.rules()).to_lowercase())
    }
}
