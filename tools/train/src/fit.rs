//! Gradient descent on one network: cross-entropy, Adam, and a random symmetry for each sample.

use std::array;

use arrayvec::ArrayVec;
use fastrand::Rng;
use merels_core::{Position, Rules, cpu};
use merels_search::training::{HIDDEN, Surveyor, WIDTH, Weights};

use crate::sample::{Sample, logistic};

const BATCH: usize = 512;

/// As many of the first layer's units as fit in the vector registers.
const STRIP: usize = 64;

/// The share of the gradient that draws a clipped unit of the second layer back between its bounds.
/// With none, most of those units end up stuck.
const LEAK: f32 = 0.01;

/// The learning rate of each of [`Weights::parts`]. The second layer's inputs are all positive, so
/// the steps of its weights add up, and must be smaller.
const PACES: [f32; 4] = [1.0, 0.25, 1.0, 1.0];

/// Small weights that leave most units between their bounds.
pub fn random_weights(random: &mut Rng) -> Box<Weights> {
    let mut weights = Weights::zero();
    let spreads = [(0.01, 0.12), (0.0, 0.12), (0.4, 0.1), (0.0, 1.0)];
    for (part, (mean, spread)) in weights.parts().into_iter().zip(spreads) {
        part.fill_with(|| mean + spread * (2.0 * random.f32() - 1.0));
    }
    weights
}

/// Trains on `draws` random samples, at a rate that falls from `rate` to nothing.
pub fn fit(
    weights: &mut Weights,
    samples: &[Sample],
    rules: &Rules,
    draws: usize,
    rate: f32,
    random: &mut Rng,
) {
    let (mut adam, mut gradient) = (Adam::new(), Weights::zero());
    let (steps, symmetries) = (draws / BATCH, rules.board().symmetries());
    let surveyor = Surveyor::new(rules.board());
    for step in 0..steps {
        // Fetched together, so that their cache misses overlap.
        let batch: [Sample; BATCH] = array::from_fn(|_| samples[random.usize(..samples.len())]);
        let warmth = (step as f32 / 100.0).min(1.0);
        let rate = rate * warmth * (1.0 - step as f32 / steps as f32);
        cpu::tuned(
            #[inline(always)]
            || {
                for Sample { position, target } in &batch {
                    let image = position.mapped(&symmetries[random.usize(..symmetries.len())]);
                    let pass = Pass::forward(weights, &surveyor, &image);
                    let error = logistic(pass.logit) - target;
                    pass.backward(weights, error, &mut gradient);
                }
                adam.step(weights, &mut gradient, rate);
            },
        );
    }
}

/// The root of the mean squared error, on the targets' scale of 0 to 1.
pub fn error(weights: &Weights, samples: &[Sample], rules: &Rules) -> f32 {
    let surveyor = Surveyor::new(rules.board());
    let squared = |sample: &Sample| {
        let pass = Pass::forward(weights, &surveyor, &sample.position);
        (logistic(pass.logit) - sample.target).powi(2)
    };
    (samples.iter().map(squared).sum::<f32>() / samples.len() as f32).sqrt()
}

/// The layers' values for one sample.
struct Pass {
    /// The inputs that are on.
    rows: ArrayVec<usize, 64>,
    first: [f32; WIDTH],
    second: [f32; HIDDEN],
    logit: f32,
}

impl Pass {
    #[inline(always)]
    fn forward(weights: &Weights, surveyor: &Surveyor, position: &Position) -> Self {
        let mut rows = ArrayVec::new();
        surveyor.features(position).for_each_row(|row| rows.push(row));
        let mut first = [0.0; WIDTH];
        for (strip, units) in first.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
            let mut sums = [0.0; STRIP];
            for &row in &rows {
                add(&mut sums, &weights.rows[row].as_chunks().0[strip], 1.0);
            }
            for (unit, sum) in units.iter_mut().zip(sums) {
                *unit = sum.clamp(0.0, 1.0);
            }
        }
        let mut second = weights.biases;
        for (unit, mix) in second.iter_mut().zip(&weights.mix) {
            *unit = (*unit + dot(mix, &first)).clamp(0.0, 1.0);
        }
        Self { rows, first, second, logit: dot(&second, &weights.output) }
    }

    /// Adds this sample's share to the gradient, given that of the loss by the logit.
    #[inline(always)]
    fn backward(&self, weights: &Weights, error: f32, gradient: &mut Weights) {
        let unclipped = |unit: f32| (unit > 0.0) & (unit < 1.0);
        add(&mut gradient.output, &self.second, error);
        let mut errors = ArrayVec::<_, HIDDEN>::new();
        for (unit, &value) in self.second.iter().enumerate() {
            let mut error = error * weights.output[unit];
            if unclipped(value) {
                errors.push((unit, error));
            } else if (value > 0.0) == (error > 0.0) {
                error *= LEAK;
            } else {
                continue;
            }
            gradient.biases[unit] += error;
            add(&mut gradient.mix[unit], &self.first, error);
        }
        for (strip, units) in self.first.as_chunks::<STRIP>().0.iter().enumerate() {
            let mut blame = [0.0; STRIP];
            for &(unit, error) in &errors {
                add(&mut blame, &weights.mix[unit].as_chunks().0[strip], error);
            }
            for (blame, &unit) in blame.iter_mut().zip(units) {
                *blame = if unclipped(unit) { *blame } else { 0.0 };
            }
            for &row in &self.rows {
                add(&mut gradient.rows[row].as_chunks_mut().0[strip], &blame, 1.0);
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// Summed in sixteen lanes, since the compiler may not reorder one sum into vectors.
#[inline(always)]
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    // Or the compiler would narrow the loop's vectors to suit the sum below.
    let lanes = std::hint::black_box(lanes);
    let quarter = |at: usize| (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

/// The running means of each parameter's gradient and of its square.
struct Adam {
    means: Box<Weights>,
    squares: Box<Weights>,
}

impl Adam {
    /// Keeps the means of unused rows from fading into subnormal numbers, which are slow.
    const FLOOR: f32 = 1e-12;

    fn new() -> Self {
        Self { means: Weights::zero(), squares: Weights::zero() }
    }

    /// Moves the weights against the gradient, and clears it.
    #[inline(always)]
    fn step(&mut self, weights: &mut Weights, gradient: &mut Weights, rate: f32) {
        let moments = self.means.parts().into_iter().zip(self.squares.parts());
        let parts = weights.parts().into_iter().zip(gradient.parts()).zip(moments);
        for (part, ((weights, slopes), (means, squares))) in parts.enumerate() {
            let (rate, limit) = (rate * PACES[part], Weights::LIMITS[part]);
            let moments = means.iter_mut().zip(squares);
            for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(moments) {
                let slope = std::mem::take(slope) + Self::FLOOR;
                *mean += 0.1 * (slope - *mean);
                *square += 0.005 * (slope * slope - *square);
                *weight = (*weight - rate * *mean / (square.sqrt() + 1e-3)).clamp(-limit, limit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use merels_search::training::{Evaluator, LOGIT, Phase};

    use super::*;
    use crate::play::Player;

    #[test]
    fn a_network_learns_and_plays_as_it_was_trained() {
        let (rules, mut random) = (Rules::default(), Rng::with_seed(1));
        let mut evaluator = Evaluator::default();
        let expectation = |evaluator: &Evaluator, position| {
            logistic(evaluator.rate(&position, &rules) as f32 / LOGIT as f32)
        };
        let mut player = Player { rules: &rules, evaluator: &evaluator, random: random.fork() };
        let samples: Vec<Sample> = (player.leaves(Phase::Moving, 3000).into_iter())
            .map(|position| Sample { position, target: expectation(&evaluator, position) })
            .collect();
        let (unseen, seen) = samples.split_at(500);

        let mut weights = random_weights(&mut random);
        let before = error(&weights, unseen, &rules);
        fit(&mut weights, seen, &rules, 60_000, 0.02, &mut random);
        assert!(error(&weights, unseen, &rules) < before / 3.0);

        let stored = Weights::from_bytes(&weights.clone().into_bytes()).unwrap();
        evaluator.set(Phase::Moving, &stored, &rules);
        let in_integers: Vec<Sample> = (unseen.iter())
            .map(|&Sample { position, .. }| Sample {
                position,
                target: expectation(&evaluator, position),
            })
            .collect();
        assert!(error(&weights, &in_integers, &rules) < 0.02);
    }
}
