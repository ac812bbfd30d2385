//! The tree of the first plies, and the traps in it.

use std::cmp::Reverse;
use std::collections::HashSet;

use merels_engine::{Error, Game, Move, Position, Rules, Value};

use crate::Coach;
use crate::explanation::same_outcome;
use crate::mirror::canonical;

const MOST_TRAPS: usize = 5;

/// The moves from a position, as a tree. It serialises as `merels openings --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Openings {
    /// The rules in force.
    pub rules: Rules,
    /// The root.
    pub position: Position,
    /// Its moves: the sound ones first, and of those the ones that most replies lose to.
    pub branches: Vec<Branch>,
}

/// A move, which stands for its mirror images too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The first of them in the alphabet.
    pub played: Move,
    /// The other moves that reach a mirror image of the same position.
    pub mirrors: Vec<Move>,
    /// What it brings the side that plays it.
    pub value: Value,
    /// How the opponent fares after a sound move that draws, if the tables reach so far.
    pub replies: Option<Replies>,
    /// The opponent's moves, if the tree goes on here.
    pub branches: Vec<Branch>,
}

/// The replies to a move that draws, mirror images counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replies {
    /// The legal ones.
    pub all: usize,
    /// Those that lose.
    pub losing: usize,
}

/// A line in which neither side gives up the draw, and after which many replies lose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trap {
    /// The moves from the root. The last sets the trap.
    pub moves: Vec<Move>,
    /// The replies to that.
    pub replies: Replies,
}

impl Replies {
    fn per_mille_losing(self) -> usize {
        1000 * self.losing / self.all.max(1)
    }
}

impl Coach {
    /// The tree of so many plies from the game's present position. It has every move of each
    /// position that it enters, and goes on from the `width` that are most trappy. Values are those
    /// of the tables, which know nothing of repetitions.
    ///
    /// # Errors
    /// If tables that the first ply needs are missing. Further on, the tree ends where they do.
    pub fn openings(&self, game: &Game, plies: u8, width: usize) -> Result<Openings, Error> {
        let (rules, position) = (*game.rules(), *game.position());
        Ok(Openings { rules, position, branches: self.branches(&position, plies, width)? })
    }

    fn branches(&self, position: &Position, plies: u8, width: usize) -> Result<Vec<Branch>, Error> {
        let rules = self.engine.rules();
        let mut values = self.engine.move_values(position)?;
        let Some(&(_, best)) = values.first() else { return Ok(Vec::new()) };
        values.sort_by_cached_key(|(played, _)| played.to_text(rules));
        let reached = |played| position.play_unchecked(played, rules);
        let mut branches: Vec<Branch> = Vec::new();
        for (played, value) in values {
            let image = canonical(&reached(played), rules);
            match branches.iter_mut().find(|it| canonical(&reached(it.played), rules) == image) {
                Some(twin) => twin.mirrors.push(played),
                None => {
                    let is_trappy = best == Value::Draw && value == Value::Draw;
                    let replies = is_trappy.then(|| self.replies(&reached(played)));
                    let (replies, mirrors) = (replies.transpose()?.flatten(), Vec::new());
                    branches.push(Branch { played, mirrors, value, replies, branches: Vec::new() });
                }
            }
        }
        branches.sort_by_key(|it| Reverse((it.value, it.replies.map(Replies::per_mille_losing))));
        for branch in branches.iter_mut().take(if plies > 1 { width } else { 0 }) {
            let next = reached(branch.played);
            if same_outcome(branch.value, best) && self.engine.solves(&next) {
                branch.branches = self.branches(&next, plies - 1, width)?;
            }
        }
        Ok(branches)
    }

    fn replies(&self, position: &Position) -> Result<Option<Replies>, Error> {
        if !self.engine.solves(position) {
            return Ok(None);
        }
        let (moves, mut losing) = (position.moves(self.engine.rules()), 0);
        for &reply in &moves {
            losing += usize::from(!self.engine.move_reaches(position, reply, Value::Draw)?);
        }
        Ok(Some(Replies { all: moves.len(), losing }))
    }
}

impl Openings {
    /// The best few traps of the tree, each position once: those with the greatest share of losing
    /// replies, and of those the shortest. Threatening a mill is too plain to count as one.
    pub fn traps(&self) -> Vec<Trap> {
        let mut traps = Vec::new();
        let mut pending = vec![(Vec::new(), self.position, &self.branches)];
        while let Some((line, position, branches)) = pending.pop() {
            for branch in branches {
                let moves = [&line[..], &[branch.played]].concat();
                let next = position.play_unchecked(branch.played, &self.rules);
                let gaps = self.rules.board().completions(next.waiter().men);
                let is_quiet = (gaps & next.empty(&self.rules)).is_empty();
                if let Some(replies) = branch.replies.filter(|it| it.losing > 0 && is_quiet) {
                    let trap = Trap { moves: moves.clone(), replies };
                    traps.push((canonical(&next, &self.rules), trap));
                }
                pending.push((moves, next, &branch.branches));
            }
        }
        traps.sort_by_key(|(_, it)| (Reverse(it.replies.per_mille_losing()), it.moves.len()));
        let mut seen = HashSet::new();
        traps
            .into_iter()
            .filter(|(at, _)| seen.insert(*at))
            .map(|it| it.1)
            .take(MOST_TRAPS)
            .collect()
    }
}
