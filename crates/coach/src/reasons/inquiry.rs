//! Looking for the shortest thing that one move forces or allows, and another does not.

use std::cell::Cell;

use merels_engine::{Game, Move, Points, Position, Rules};

use super::forcing::{Attack, Spent};
use super::goal::{self, Goal};
use super::{Claim, Kind, Reason, Stance, naming, wording};

/// Nobody would call a longer sequence a short reason.
const MOST_MOVES: u8 = 6;
/// A vaguer reason, such as room to move while men are still placed, must come sooner.
const FEW_MOVES: u8 = 3;
/// So many of the better moves are tried, for one that prevents what the bad one allows.
const MOST_BETTER: usize = 4;
/// The positions that one search may enter. A count, so that answers are repeatable.
const BUDGET: u32 = 300_000;
/// Each of these can be forced only where the one before it can.
const GAINS: [Goal; 4] = [Goal::Mill, Goal::Men(1), Goal::Men(2), Goal::Win];

/// A question about one move of a game.
pub(crate) struct Inquiry<'a> {
    game: &'a Game,
    rules: Rules,
    played: Move,
    /// The positions that have stood on the board twice.
    repeated: Vec<Position>,
}

/// A position, and the moves to try in it.
#[derive(Clone, Copy)]
struct Try<'a>(Position, &'a [Move]);

/// A case in which something may be forced, and others, in one of which it must not be.
#[derive(Clone, Copy)]
struct Contrast<'a> {
    yes: Try<'a>,
    no: &'a [(Stance, Try<'a>)],
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(game: &'a Game, played: Move) -> Self {
        let recent = || game.positions().iter().rev().take(game.quiet_plies() as usize + 1);
        let repeated = recent().filter(|&it| recent().filter(|&other| other == it).count() > 1);
        Self { game, rules: *game.rules(), played, repeated: repeated.copied().collect() }
    }

    /// Why the move is worse than the `better` ones, the best first. Only one of the `punishing`
    /// replies may stand for what it allows: a mill that throws the win away is no reason.
    pub(crate) fn faults(&self, better: &[Move], punishing: &[Move]) -> Vec<Reason> {
        let (now, Some(&best)) = (*self.game.position(), better.first()) else { return Vec::new() };
        let (after, after_best) = (self.after(self.played), self.after(best));
        let (played, reached) =
            ([self.played], better.iter().take(MOST_BETTER).map(|&it| (it, self.after(it))));
        let replies =
            Vec::from_iter(reached.map(|(better, at)| (better, at, at.moves(&self.rules))));
        let mends = Vec::from_iter(
            replies
                .iter()
                .map(|&(better, at, ref moves)| (Stance::Allows { better }, Try(at, moves))),
        );
        // A move that repeats for the third time ends the game, and allows nothing.
        let punishing = if self.repeated.contains(&after) { &[] } else { punishing };
        let allows = Contrast { yes: Try(after, punishing), no: &mends };
        let misses = Contrast { yes: Try(now, better), no: &[(Stance::Misses, Try(now, &played))] };
        let mut reasons = self.find(&[allows, misses]);
        if reasons.is_empty() {
            reasons.extend(self.lost_tempo(allows, misses));
        }
        if after.mover().flies(&self.rules) && !after_best.mover().flies(&self.rules) {
            let text = wording::flying(now.side(), self.played, best, &self.rules);
            let points = after.mover().men;
            reasons.insert(0, Reason { kind: Kind::Flying, text, points, claim: None });
        }
        reasons
    }

    /// What a sound move forces, and what threat it meets.
    pub(crate) fn merits(&self) -> Vec<Reason> {
        let (now, after) = (*self.game.position(), self.after(self.played));
        let (idle, played) = (goal::passed(&now, &self.rules).unwrap_or(now), [self.played]);
        let (threats, replies) = (idle.moves(&self.rules), after.moves(&self.rules));
        self.find(&[
            Contrast { yes: Try(now, &played), no: &[(Stance::Achieves, Try(now, &[]))] },
            Contrast { yes: Try(idle, &threats), no: &[(Stance::Stops, Try(after, &replies))] },
        ])
    }

    /// The plies of the past that can bear on the move: none, until a position has come twice.
    pub(crate) fn plies_that_count(&self) -> usize {
        let quiet = self.game.moves().len().min(self.game.quiet_plies() as usize);
        if self.repeated.is_empty() { 0 } else { quiet }
    }

    fn after(&self, played: Move) -> Position {
        self.game.position().play_unchecked(played, &self.rules)
    }

    /// The reasons of the most telling sort that has any, the shortest first. Mills say more than
    /// room to move, so they count even where they take longer.
    fn find(&self, contrasts: &[Contrast]) -> Vec<Reason> {
        let sorts = [Self::mills, Self::cramp, Self::crossings];
        let found = sorts
            .iter()
            .map(|sort| Vec::from_iter(contrasts.iter().filter_map(|&it| sort(self, it))));
        let mut reasons = found.into_iter().find(|reasons| !reasons.is_empty()).unwrap_or_default();
        reasons.sort_by_key(length);
        reasons
    }

    fn mills(&self, contrast: Contrast) -> Option<Reason> {
        let gain = self.climb(contrast, &GAINS, MOST_MOVES, 1);
        let running =
            self.climb(contrast, &[Goal::RunningMill], gain.as_ref().map_or(MOST_MOVES, length), 1);
        running.filter(|reason| reason.kind == Kind::RunningMill).or(gain)
    }

    fn cramp(&self, contrast: Contrast) -> Option<Reason> {
        let idle = goal::passed(&contrast.yes.0, &self.rules)?;
        let (army, stuck) = (idle.mover(), goal::shut_in(&idle, &self.rules).len() as u8);
        if army.hand <= 2 {
            let most = 3.min((army.total() as u8 - 1) / 2);
            self.climb(contrast, &Vec::from_iter((1..=most).rev().map(Goal::Cramp)), MOST_MOVES, 1)
        } else {
            let ladder = Vec::from_iter((3.max(stuck + 1)..=5).map(Goal::ShutIn));
            self.climb(contrast, &ladder, FEW_MOVES, 1)
        }
    }

    fn crossings(&self, contrast: Contrast) -> Option<Reason> {
        let position = contrast.yes.0;
        let (held, free) = (
            self.count_crossings(position.mover().men),
            self.count_crossings(position.empty(&self.rules)),
        );
        let ladder =
            (2.max(held + 1)..=held + free.min(position.mover().hand)).map(Goal::Crossings);
        self.climb(contrast, &Vec::from_iter(ladder), FEW_MOVES, 1)
    }

    fn count_crossings(&self, points: Points) -> u8 {
        goal::crossings(points, &self.rules).len() as u8
    }

    /// What comes soon in one case and may come a turn later in the other: a mill, or a crossing
    /// where no other move will do.
    fn lost_tempo(&self, allows: Contrast, misses: Contrast) -> Option<Reason> {
        let Try(now, better) = misses.yes;
        let crossing = [Goal::Crossings(self.count_crossings(now.mover().men) + 1)];
        let is_needed = better.iter().all(|it| self.count_crossings(it.to().into()) == 1);
        let sooner = |contrast| self.climb(contrast, &GAINS, FEW_MOVES, 0);
        (sooner(allows).or_else(|| sooner(misses)))
            .or_else(|| self.climb(misses, &crossing, 1, 0).filter(|_| is_needed))
    }

    /// Climbs a ladder of ever harder goals as far as each number of moves allows, until it finds a
    /// rung that another case does not reach even with `grace` moves more.
    fn climb(&self, contrast: Contrast, ladder: &[Goal], most: u8, grace: u8) -> Option<Reason> {
        let (Contrast { yes, no }, budget) = (contrast, Cell::new(BUDGET));
        let attack = |at, goal, repeated| Attack::new(self.rules, at, goal, repeated, &budget);
        let mut rungs = Vec::from_iter(
            ladder.iter().map(|&goal| (goal, attack(yes.0, goal, &self.repeated[..]))),
        );
        let mut step = |moves| -> Result<Option<Reason>, Spent> {
            let mut highest = None;
            for (index, (_, attack)) in rungs.iter_mut().enumerate() {
                let Some(key) = attack.key(yes.1, moves)? else { break };
                highest = Some((index, key));
            }
            let Some((index, key)) = highest else { return Ok(None) };
            let (goal, mut forced) =
                rungs.drain(..=index).next_back().expect("it was just climbed");
            let escape = |&(stance, Try(at, among)): &(Stance, Try)| {
                let key = attack(at, goal, &[]).key(among, moves + grace);
                key.map(|key| key.is_none().then_some(stance)).transpose()
            };
            let Some(stance) = no.iter().find_map(escape).transpose()? else { return Ok(None) };
            budget.set(u32::MAX);
            let (line, or_wins) = (forced.line(key, moves)?, forced.won_instead && moves > 1);
            let claim = Claim { stance, goal, or_wins, moves, horizon: moves + grace, line };
            naming::name(claim, self.played, &mut forced).map(Some)
        };
        (1..=most.min(self.moves_left())).find_map(|moves| step(moves).transpose())?.ok()
    }

    /// The moves for which the quiet count is sure to leave time.
    fn moves_left(&self) -> u8 {
        let limit = self.rules.draw_after().map_or(u32::MAX, |limit| limit.get().into());
        (limit.saturating_sub(self.game.quiet_plies()) / 2).try_into().unwrap_or(u8::MAX)
    }
}

fn length(reason: &Reason) -> u8 {
    reason.claim.as_ref().map_or(0, |claim| claim.moves)
}
