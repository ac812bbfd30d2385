//! Where each player goes wrong, over many games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use merels_engine::{Army, Move, Position, Rules, Side};

use crate::mirror::{armies, identity};
use crate::{ExplainedReview, Explanation, Kind, Phase};

/// The habits of each player in some games. Players without a name count as White and Black.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    players: BTreeMap<String, Habits>,
}

/// One player's moves in one phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// All of them.
    pub moves: usize,
    /// Those that worsened the outcome.
    pub blunders: usize,
}

/// A position in which a player blundered, as it stood the first time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeated {
    /// The rules in force.
    pub rules: Rules,
    /// The position.
    pub position: Position,
    /// The move played each time, mirrored to fit that position.
    pub played: Vec<Move>,
    /// A right move.
    pub best: Move,
}

/// One player's record. It serialises as `merels review --json --summary` prints it.
#[derive(Clone, Debug, Default)]
pub struct Habits {
    name: String,
    games: usize,
    phases: BTreeMap<Phase, Tally>,
    kinds: BTreeMap<Kind, usize>,
    /// By the rules and the least mirror image of the position, whichever colour was to move.
    slips: BTreeMap<(String, [Army; 2]), Repeated>,
}

impl Summary {
    /// Counts one more game.
    pub fn add(&mut self, explained: &ExplainedReview) {
        let (record, moves) = (explained.review().record(), explained.review().moves());
        for side in [Side::White, Side::Black] {
            let colour = side.to_string();
            let name = record.tag(&colour).unwrap_or(&colour);
            let habits = (self.players.entry(name.into()))
                .or_insert_with(|| Habits { name: name.into(), ..Habits::default() });
            habits.games += 1;
            for (index, _) in moves.iter().enumerate().filter(|(_, judged)| judged.side == side) {
                habits.count(&record.game().positions()[index], explained.blunder(index));
            }
        }
    }

    /// The players, those with most games first.
    pub fn players(&self) -> Vec<&Habits> {
        let mut players: Vec<_> = self.players.values().collect();
        players.sort_by_key(|habits| (Reverse(habits.games), habits.name == "Black"));
        players
    }
}

impl Habits {
    /// The name in the records.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The games played.
    pub fn games(&self) -> usize {
        self.games
    }

    /// The moves and blunders in a phase.
    pub fn tally(&self, phase: Phase) -> Tally {
        self.phases.get(&phase).copied().unwrap_or_default()
    }

    /// How many blunders had each kind as their first reason, the commonest first.
    pub fn reasons(&self) -> Vec<(Kind, usize)> {
        let mut counts: Vec<_> = self.kinds.iter().map(|(&kind, &count)| (kind, count)).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    /// The positions, up to symmetry, that went wrong more than once, the commonest first.
    pub fn repeated(&self) -> Vec<&Repeated> {
        let mut repeated: Vec<_> = self.slips.values().filter(|it| it.played.len() > 1).collect();
        repeated.sort_by_key(|it| Reverse(it.played.len()));
        repeated
    }

    fn count(&mut self, position: &Position, blunder: Option<&Explanation>) {
        let tally = self.phases.entry(Phase::of(position)).or_default();
        tally.moves += 1;
        let Some(&Explanation { rules, ref judged, ref reasons, .. }) = blunder else { return };
        tally.blunders += 1;
        if let Some(reason) = reasons.first() {
            *self.kinds.entry(reason.kind).or_default() += 1;
        }
        let fresh = Repeated { rules, position: *position, played: Vec::new(), best: judged.best };
        let slip = self.slips.entry(identity(position, &rules)).or_insert(fresh);
        let mut symmetries = rules.board().symmetries().iter();
        let fitting = symmetries.find(|it| armies(&position.mapped(it)) == armies(&slip.position));
        slip.played.extend(fitting.map(|symmetry| judged.played.mapped(symmetry)));
    }
}
