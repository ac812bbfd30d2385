//! Positions like those at a search's leaves: a few careless moves away from a sensible game.

use fastrand::Rng;
use merels_core::{Position, Rules};
use merels_search::training::{Evaluator, LOGIT, Phase};

/// How long a game goes on after the placing phase. Later it mostly shuffles.
const MOVING_PLIES: usize = 50;

/// The logit beyond which a game is as good as over.
const DECIDED: f32 = 3.5;

/// Plays games one ply deep, with a different amount of noise in each.
pub struct Player<'a> {
    pub rules: &'a Rules,
    pub evaluator: &'a Evaluator,
    pub random: Rng,
}

impl Player<'_> {
    /// So many live positions of one phase, mostly those whose outcome is in doubt.
    pub fn leaves(&mut self, phase: Phase, count: usize) -> Vec<Position> {
        let mut leaves = Vec::with_capacity(count);
        while leaves.len() < count {
            for position in self.game(phase) {
                if Phase::of(&position) == phase
                    && self.random.f32() < self.interest(&position)
                    && let Some(branch) = self.stray(position)
                {
                    leaves.extend(self.twigs(branch).filter(|leaf| Phase::of(leaf) == phase));
                }
            }
        }
        leaves.truncate(count);
        leaves
    }

    /// The live positions of one game, up to the end of a phase.
    pub fn game(&mut self, last: Phase) -> Vec<Position> {
        let noise = 0.05 + self.random.f32().powi(3);
        let plies = 2 * usize::from(self.rules.men()) + MOVING_PLIES;
        let mut positions = vec![Position::start(self.rules)];
        while let Some(&position) = positions.last()
            && positions.len() < plies
            && (last == Phase::Moving || Phase::of(&position) == last)
            && (self.logit(&position).abs() < DECIDED || self.random.f32() < 0.85)
            && let Some(next) = self.step(&position, noise, &positions)
        {
            positions.push(next);
        }
        positions
    }

    /// Up to three plies on, with one side playing anything and the other its best, as in alpha-beta.
    fn stray(&mut self, mut position: Position) -> Option<Position> {
        let careless = self.random.usize(..2);
        for ply in 0..self.random.usize(..4) {
            position = self.step(&position, if ply % 2 == careless { 3.0 } else { 0.2 }, &[])?;
        }
        Some(position)
    }

    /// A position and a few of its live successors, which cost far less than further games.
    fn twigs(&mut self, branch: Position) -> impl Iterator<Item = Position> + use<> {
        let rules = *self.rules;
        let moves = self.random.choose_multiple(branch.moves(&rules), 2);
        let successors = moves.into_iter().map(move |played| branch.play_unchecked(played, &rules));
        successors.filter(move |leaf| leaf.final_value(&rules).is_none()).chain([branch])
    }

    /// The position after the move that looks best through so much noise, unless it ends the game.
    fn step(&mut self, position: &Position, noise: f32, seen: &[Position]) -> Option<Position> {
        let mut best = (f32::MIN, None);
        for played in position.moves(self.rules) {
            let next = position.play_unchecked(played, self.rules);
            if next.final_value(self.rules).is_some() {
                return None;
            }
            let merit = 2.0 * noise * self.random.f32() - self.logit(&next);
            if merit > best.0 && !seen.iter().rev().take(12).any(|earlier| *earlier == next) {
                best = (merit, Some(next));
            }
        }
        best.1
    }

    /// The chance of branching from a position. Clear wins teach little, and nor do the first plies.
    fn interest(&self, position: &Position) -> f32 {
        let men = (position.mover().men | position.waiter().men).len() as f32;
        let doubt = if self.logit(position).abs() < 2.0 { 1.0 } else { 0.3 };
        doubt * (men / 10.0).powi(2).min(1.0)
    }

    fn logit(&self, position: &Position) -> f32 {
        self.evaluator.rate(position, self.rules) as f32 / LOGIT as f32
    }
}
