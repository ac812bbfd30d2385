//! Whether a side can force a goal within a few moves, against every defence.
//!
//! The engine's search cannot say: it plays for the game, and prunes what looks unpromising.

use std::cell::Cell;
use std::collections::HashMap;

use merels_engine::{Move, MoveList, Position, Rules, Value};

use super::goal::Goal;

/// The search ran out of positions to enter, and has shown nothing.
pub(super) struct Spent;

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy)]
struct Bounds {
    too_few: u8,
    enough: u8,
}

/// One side's attempt at one goal, from one position.
pub(super) struct Attack<'a> {
    pub(super) rules: Rules,
    pub(super) start: Position,
    goal: Goal,
    /// Positions that would draw the game by standing on the board once more.
    repeated: &'a [Position],
    /// The positions that may still be entered, shared with other attacks.
    budget: &'a Cell<u32>,
    known: HashMap<Position, Bounds>,
    /// Whether a won game has stood in for the goal anywhere.
    pub(super) won_instead: bool,
}

impl<'a> Attack<'a> {
    pub(super) fn new(
        rules: Rules,
        start: Position,
        goal: Goal,
        repeated: &'a [Position],
        budget: &'a Cell<u32>,
    ) -> Self {
        Self { rules, start, goal, repeated, budget, known: HashMap::new(), won_instead: false }
    }

    /// The first of some moves that forces the goal within so many, itself included.
    pub(super) fn key(&mut self, among: &[Move], moves: u8) -> Result<Option<Move>, Spent> {
        let start = self.start;
        self.key_at(&start, among, moves)
    }

    /// Whether the attacker, to move in a later position, forces the goal within so many moves.
    pub(super) fn forces(&mut self, position: &Position, moves: u8) -> Result<bool, Spent> {
        if self.repeated.contains(position)
            || self.goal.is_out_of_reach(&self.start, position, moves, &self.rules)
        {
            return Ok(false);
        }
        // The last move costs less to try than to look up.
        if moves == 1 {
            return Ok(self.key_at(position, &position.moves(&self.rules), 1)?.is_some());
        }
        let unknown = Bounds { too_few: 0, enough: u8::MAX };
        let mut bounds = self.known.get(position).copied().unwrap_or(unknown);
        if moves <= bounds.too_few || moves >= bounds.enough {
            return Ok(moves >= bounds.enough);
        }
        let forced = self.key_at(position, &position.moves(&self.rules), moves)?.is_some();
        *(if forced { &mut bounds.enough } else { &mut bounds.too_few }) = moves;
        self.known.insert(*position, bounds);
        Ok(forced)
    }

    /// The key, and then best play until the goal is met: the longest defence, the shortest attack.
    pub(super) fn line(&mut self, key: Move, mut moves: u8) -> Result<Vec<Move>, Spent> {
        let (rules, mut line) = (self.rules, vec![key]);
        let mut position = self.start.play_unchecked(key, &rules);
        while self.verdict(&position).is_none() {
            let mut longest = None;
            for reply in self.ordered(&position) {
                let next = position.play_unchecked(reply, &rules);
                let mut needed = 1;
                while needed + 1 < moves && !self.forces(&next, needed)? {
                    needed += 1;
                }
                if longest.is_none_or(|(most, _, _)| needed > most) {
                    longest = Some((needed, reply, next));
                }
            }
            let (needed, reply, next) = longest.expect("an unfinished game has a move");
            let key = self.key_at(&next, &self.ordered(&next), needed)?;
            let key = key.expect("the goal is forced after every reply");
            line.extend([reply, key]);
            (position, moves) = (next.play_unchecked(key, &rules), needed);
        }
        Ok(line)
    }

    fn key_at(&mut self, at: &Position, among: &[Move], moves: u8) -> Result<Option<Move>, Spent> {
        self.budget.set(self.budget.get().checked_sub(among.len() as u32).ok_or(Spent)?);
        for &played in among {
            if self.has_no_defence(&at.play_unchecked(played, &self.rules), moves - 1)? {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }

    fn has_no_defence(&mut self, position: &Position, moves: u8) -> Result<bool, Spent> {
        if let Some(met) = self.verdict(position).or((moves == 0).then_some(false)) {
            return Ok(met);
        }
        // One good reply is all that the defender needs, so they are not sorted ahead.
        let mut replies = position.moves(&self.rules);
        let rank = self.rank(position);
        for index in 0..replies.len() {
            let next = (index..replies.len()).min_by_key(|&it| rank(&replies[it]));
            replies.swap(index, next.unwrap_or(index));
            if !self.forces(&position.play_unchecked(replies[index], &self.rules), moves)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the attack has succeeded or failed, with the defender to move.
    fn verdict(&mut self, position: &Position) -> Option<bool> {
        match position.final_value(&self.rules) {
            Some(Value::Draw) => Some(false),
            Some(_) => {
                self.won_instead |= !self.goal.is_met(&self.start, position, &self.rules);
                Some(true)
            }
            None if self.repeated.contains(position) => Some(false),
            None => self.goal.is_met(&self.start, position, &self.rules).then_some(true),
        }
    }

    fn ordered(&self, position: &Position) -> MoveList {
        let mut moves = position.moves(&self.rules);
        moves.sort_by_key(self.rank(position));
        moves
    }

    /// Captures, then blocks, then moves to the points with most room.
    fn rank(&self, position: &Position) -> impl Fn(&Move) -> (bool, bool, usize) + use<> {
        let (board, empty) = (self.rules.board(), position.empty(&self.rules));
        let (threats, enemy) = (board.completions(position.waiter().men), position.waiter().men);
        move |played| {
            let room = (board.neighbours(played.to()) & (empty | enemy)).len();
            (played.capture().is_none(), !threats.contains(played.to()), usize::MAX - room)
        }
    }
}
