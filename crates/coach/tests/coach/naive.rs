//! What a claim means, worked out again by plain minimax. It shares only the legal moves with the
//! coach: it has no order of moves, no budget, and no bitboard tricks.

use std::collections::HashMap;

use merels_coach::{Claim, Goal, Kind, Reason, Stance};
use merels_engine::{Game, Move, Point, Position, Rules, Side, Value};

pub struct Naive {
    rules: Rules,
    start: Position,
    goal: Goal,
    /// Whether winning the game will do in place of the goal.
    or_wins: bool,
    known: HashMap<(Position, u8), bool>,
}

impl Naive {
    pub fn new(rules: Rules, start: Position, goal: Goal, or_wins: bool) -> Self {
        Self { rules, start, goal, or_wins, known: HashMap::new() }
    }

    pub fn forces(&mut self, at: Position, moves: u8) -> bool {
        if let Some(&known) = self.known.get(&(at, moves)) {
            return known;
        }
        let forced = at.moves(&self.rules).iter().any(|&it| self.forces_by(at, it, moves));
        self.known.insert((at, moves), forced);
        forced
    }

    pub fn forces_by(&mut self, at: Position, played: Move, moves: u8) -> bool {
        let (rules, next) = (self.rules, at.play(played, &self.rules).unwrap());
        match next.final_value(&rules) {
            Some(Value::Draw) => false,
            Some(_) => self.or_wins || self.is_met(&next),
            None if self.is_met(&next) => true,
            None if moves == 1 => false,
            None => (next.moves(&rules).iter())
                .all(|&reply| self.forces(next.play_unchecked(reply, &rules), moves - 1)),
        }
    }

    fn is_met(&self, at: &Position) -> bool {
        let (rules, side) = (&self.rules, self.start.side());
        let lost = |side: Side| (self.start.army(side).total() - at.army(side).total()) as i32;
        let lead = lost(!side) - lost(side);
        let is_safe = || at.moves(rules).iter().all(|reply| reply.capture().is_none());
        let is_grounded = !(rules.flying() && at.mover().total() == 3);
        let stuck = || at.mover().men.filter(|&man| steps(at, man, rules).is_empty()).count();
        match self.goal {
            Goal::Win => at.moves(rules).is_empty(),
            Goal::Mill => lost(!side) > 0,
            Goal::Men(men) => lead >= men.into() && is_safe(),
            Goal::RunningMill => {
                let replies = at.moves(rules);
                !replies.is_empty()
                    && replies.iter().all(|&it| runs(&at.play_unchecked(it, rules), rules))
            }
            Goal::ShutIn(men) => lead >= 0 && is_grounded && stuck() >= men.into() && is_safe(),
            Goal::Cramp(free) => {
                let is_tight = at.mover().men.len() - stuck() <= free.into();
                lead >= 0 && is_grounded && at.mover().hand == 0 && is_tight && is_safe()
            }
            Goal::Crossings(men) => {
                let lines =
                    |man| rules.board().edges().iter().filter(|it| it.contains(&man)).count();
                let held = at.waiter().men.filter(|&man| lines(man) == 4).count();
                lead >= 0 && held >= men.into() && is_safe()
            }
            goal => panic!("{goal:?} has no naive meaning yet"),
        }
    }
}

/// The empty points beside a man.
fn steps(at: &Position, man: Point, rules: &Rules) -> Vec<Point> {
    let edges = rules.board().edges().iter().filter(|edge| edge.contains(&man));
    edges.flatten().copied().filter(|&end| at.empty(rules).contains(end)).collect()
}

/// Whether the side to move can slide a man out of a mill, close another, and come straight back.
fn runs(at: &Position, rules: &Rules) -> bool {
    let is_in_mill = |man| {
        let mut mills = rules.board().mills().iter();
        mills.any(|mill| mill.contains(man) && at.mover().men.contains_all(*mill))
    };
    let is_shuttle = |played: &Move| {
        played
            .from()
            .is_some_and(|from| is_in_mill(from) && steps(at, from, rules).contains(&played.to()))
    };
    !rules.no_return() && at.moves(rules).iter().any(|it| it.capture().is_some() && is_shuttle(it))
}

fn passed(at: &Position, rules: &Rules) -> Position {
    Position::new(rules, !at.side(), *at.waiter(), *at.mover()).unwrap()
}

/// Panics unless all that a reason says of a move is true.
pub fn check(game: &Game, played: Move, reason: &Reason) {
    let (rules, now) = (*game.rules(), *game.position());
    let after = now.play(played, &rules).unwrap();
    let context = format!("{rules}, {}: {}", now.to_text(&rules), reason.text);
    assert!(!reason.points.is_empty(), "nothing is marked: {context}");
    let Some(Claim { stance, goal, or_wins, moves, horizon, ref line, .. }) = reason.claim else {
        assert_eq!(reason.kind, Kind::Flying);
        let flies = |at: &Position, side| rules.flying() && at.army(side).total() == 3;
        return assert!(flies(&after, after.side()) && !flies(&now, after.side()), "{context}");
    };
    let fails = |at: Position| !Naive::new(rules, at, goal, true).forces(at, horizon);
    let (start, contrast) = match stance {
        Stance::Allows { better } => (after, fails(now.play(better, &rules).unwrap())),
        Stance::Stops => (passed(&now, &rules), fails(after)),
        Stance::Misses => {
            (now, !Naive::new(rules, now, goal, true).forces_by(now, played, horizon))
        }
        _ => (now, line[0] == played),
    };
    assert!(horizon >= moves && contrast, "the other move is no different: {context}");
    let mut naive = Naive::new(rules, start, goal, or_wins);
    assert!(naive.forces_by(start, line[0], moves), "there is a defence: {context}");

    let end = line.iter().fold(start, |at, &played| at.play(played, &rules).unwrap());
    assert!(line.len() < 2 * usize::from(moves), "the line is too long: {context}");
    assert!(naive.is_met(&end) || or_wins && end.moves(&rules).is_empty(), "no end: {context}");
    if let Some(limit) = rules.draw_after() {
        assert!(game.quiet_plies() + 2 * u32::from(moves) <= limit.get().into(), "{context}");
    }
    let idle = || passed(&start.play_unchecked(line[0], &rules), &rules);
    let is_named_rightly = match reason.kind {
        Kind::OpenMill => line[0].capture().is_some(),
        Kind::DoubleThreat => {
            let mut mills = idle().moves(&rules);
            mills.retain(|it| it.capture().is_some());
            let is_named = |it: &Move| reason.text.contains(rules.board().point_name(it.to()));
            mills.iter().any(|it| it.to() != mills[0].to()) && mills.iter().all(is_named)
        }
        Kind::Zugzwang => !Naive::new(rules, start, goal, true).forces(idle(), moves),
        Kind::Crossings => end.waiter().men.contains_all(reason.points),
        Kind::RunningMill => goal == Goal::RunningMill,
        Kind::ForcedMill => line.iter().step_by(2).any(|it| it.capture().is_some()),
        _ => end.mover().men.contains_all(reason.points),
    };
    assert!(is_named_rightly, "it is no {}: {context}", reason.kind.name());
}
