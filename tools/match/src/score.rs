//! What a match's results say: score, Elo and the sequential test.
//!
//! The two games of an opening are not independent, so the unit of evidence is the pair.

/// Both error rates of the sequential test.
const ERROR_RATE: f64 = 0.05;
/// Standard errors on each side of a 95% interval.
const CONFIDENCE: f64 = 1.96;

/// How a game ended for the first engine. The number is its half points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Loss = 0,
    Draw = 1,
    Win = 2,
}

/// The first engine's results.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    games: [u32; 3],
    /// The pairs in which it took 0 to 4 half points.
    pairs: [u32; 5],
}

impl Tally {
    pub fn add(&mut self, pair: [GameResult; 2]) {
        pair.iter().for_each(|&result| self.games[result as usize] += 1);
        self.pairs[pair[0] as usize + pair[1] as usize] += 1;
    }

    pub fn count(&self, result: GameResult) -> u32 {
        self.games[result as usize]
    }

    pub fn games(&self) -> u32 {
        self.games.iter().sum()
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> f64 {
        let half_points = self.count(GameResult::Draw) + 2 * self.count(GameResult::Win);
        f64::from(half_points) / f64::from(2 * self.games())
    }

    /// The 95% interval of the score.
    pub fn interval(&self) -> [f64; 2] {
        let margin = CONFIDENCE * self.variance_of_score().sqrt();
        [self.score() - margin, self.score() + margin].map(|score| score.clamp(0.0, 1.0))
    }

    /// One imagined pair, half won and half lost, keeps a short run of equal results from
    /// claiming to have no variance.
    fn variance_of_score(&self) -> f64 {
        let (score, pairs) = (self.score(), f64::from(self.games() / 2));
        let square = |half_points: u8| (f64::from(half_points) / 4.0 - score).powi(2);
        let seen: f64 =
            (0..).zip(self.pairs).map(|(it, count)| square(it) * f64::from(count)).sum();
        (seen + (square(0) + square(4)) / 2.0) / (pairs + 1.0) / pairs
    }
}

/// The rating difference that makes this score expected.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A sequential probability ratio test between two guesses at the first engine's lead in Elo.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub lower: f64,
    pub upper: f64,
}

impl Sprt {
    /// The log-likelihood ratio at which the test ends, on either side of zero.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The evidence for `upper` against `lower`, in the normal approximation.
    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        let (lower, upper) = (expected_score(self.lower), expected_score(self.upper));
        (upper - lower) * (2.0 * tally.score() - lower - upper) / (2.0 * tally.variance_of_score())
    }

    /// The guess that the test accepts, once it has ended.
    pub fn accepted(self, tally: &Tally) -> Option<f64> {
        let ratio = self.log_likelihood_ratio(tally);
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 { self.upper } else { self.lower })
    }
}

#[cfg(test)]
mod tests {
    use super::GameResult::{Draw, Loss, Win};
    use super::*;

    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let mut tally = Tally::default();
        (0..50).for_each(|_| [[Win, Win], [Win, Loss]].into_iter().for_each(|it| tally.add(it)));
        assert_eq!((tally.games(), tally.score()), (200, 0.75));
        assert_eq!(elo(tally.score()).round(), 191.0);
        // The pairs' standard deviation is a quarter, so the margin is near 1.96 * 0.25 / 10.
        assert_eq!(tally.interval().map(|score| (score * 100.0).round()), [70.0, 80.0]);
    }

    #[test]
    fn one_pair_decides_nothing() {
        for pair in [[Win, Win], [Draw, Draw], [Loss, Loss]] {
            let mut tally = Tally::default();
            tally.add(pair);
            assert_eq!(Sprt { lower: 0.0, upper: 50.0 }.accepted(&tally), None);
        }
    }

    #[test]
    fn the_sequential_test_keeps_its_error_rates() {
        let (sprt, mut rng) = (Sprt { lower: 0.0, upper: 30.0 }, fastrand::Rng::with_seed(3));
        for truth in [sprt.lower, sprt.upper] {
            let wins = expected_score(truth) - 0.3;
            let mut game = || match rng.f64() {
                chance if chance < wins => Win,
                chance if chance < wins + 0.6 => Draw,
                _ => Loss,
            };
            let mut run = || {
                let mut tally = Tally::default();
                loop {
                    tally.add([game(), game()]);
                    if let Some(accepted) = sprt.accepted(&tally) {
                        return accepted;
                    }
                }
            };
            let errors = (0..1000).filter(|_| run() != truth).count();
            assert!((20..70).contains(&errors), "{errors} errors in 1000 tests");
        }
    }
}
