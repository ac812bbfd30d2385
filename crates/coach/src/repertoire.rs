//! A player's prepared lines: checked for unsound moves, and cut into lines to drill.

use std::collections::HashMap;

use merels_engine::records::{Note, Record};
use merels_engine::{Game, Move, Position, Request, Rules, Side, Verdict};

use crate::{Coach, CoachError, Explanation};

/// Every line of some records, with all their side lines.
#[derive(Clone, Debug, Default)]
pub struct Repertoire {
    lines: Vec<Game>,
}

/// A move of a repertoire that worsens the outcome.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unsound {
    /// The first line that has it, which ends with it.
    pub line: Game,
    /// Why it is unsound.
    pub why: Explanation,
}

/// What a check has found. It serialises as `merels repertoire --json` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The rules in force.
    pub rules: Rules,
    /// The moves judged. One that several lines reach counts once.
    pub moves: usize,
    /// Those that are not proved either way, for want of tables.
    pub unproved: usize,
    /// The blunders among them.
    pub unsound: Vec<Unsound>,
    /// The lines to drill, which stop short of those.
    pub lines: Vec<DrillLine>,
}

/// A line to play from memory. It ends with a move of the pupil.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrillLine {
    /// The line.
    pub game: Game,
    /// For each ply of the pupil, the sound moves that any line has in that position.
    pub answers: Vec<Option<Vec<Move>>>,
}

impl Repertoire {
    /// The most lines that it takes.
    pub const MOST_LINES: usize = 10_000;

    /// Adds a record's main line and its side lines, however deeply they nest.
    ///
    /// # Errors
    /// If its rules are not those of the earlier records, or there are too many lines.
    pub fn add(&mut self, record: &Record) -> Result<(), CoachError> {
        let mut start = record.game().clone();
        if let Some(&rules) = self.rules().filter(|&rules| rules != start.rules()) {
            return Err(CoachError::MixedRules(rules, *start.rules()));
        }
        while start.undo().is_some() {}
        self.add_line(start, record.game().moves(), record.notes())
    }

    /// Its rules, unless it is empty.
    pub fn rules(&self) -> Option<&Rules> {
        self.lines.first().map(Game::rules)
    }

    fn add_line(
        &mut self,
        mut game: Game,
        moves: &[Move],
        notes: &[Note],
    ) -> Result<(), CoachError> {
        if self.lines.len() == Self::MOST_LINES {
            return Err(CoachError::TooManyLines);
        }
        // The line's place is kept for it, so that it comes before its side lines.
        let place = self.lines.len();
        self.lines.push(game.clone());
        for (&played, note) in moves.iter().zip(notes) {
            for (moves, notes) in note.side_lines() {
                self.add_line(game.clone(), moves, notes)?;
            }
            game.play(played).expect("records hold legal moves");
        }
        self.lines[place] = game;
        Ok(())
    }
}

impl Coach {
    /// Judges each move of one side, or of both, and calls `on_line` with the share that is done.
    /// The lines to drill are that side's, or else White's.
    ///
    /// # Errors
    /// As [`Coach::explain`].
    pub fn check(
        &self,
        repertoire: &Repertoire,
        side: Option<Side>,
        request: &Request,
        mut on_line: impl FnMut(f64),
    ) -> Result<Checked, CoachError> {
        let (mut unproved, mut unsound) = (0, Vec::new());
        let mut soundness = Soundness::new();
        for (number, line) in repertoire.lines.iter().enumerate() {
            let (mut game, first_fault) = (line.clone(), unsound.len());
            while let Some(played) = game.undo() {
                let known = soundness.entry(*game.position()).or_default();
                let is_wanted = side.is_none_or(|side| side == game.position().side());
                if !is_wanted || known.iter().any(|&(other, _)| other == played) {
                    continue;
                }
                let judged = self.judge(&game, played, request)?;
                known.push((played, judged.verdict != Verdict::Blunder));
                if judged.verdict == Verdict::Blunder {
                    let (why, mut line) = (self.give_reasons(&game, judged)?, game.clone());
                    line.play(played).expect("the move was just taken back");
                    unsound.insert(first_fault, Unsound { line, why });
                } else {
                    unproved += usize::from(!judged.is_exact());
                }
            }
            on_line((number + 1) as f64 / repertoire.lines.len() as f64);
        }
        let lines = drill_lines(repertoire, side.unwrap_or(Side::White), &soundness);
        let moves = soundness.values().map(Vec::len).sum();
        Ok(Checked { rules: *self.engine.rules(), moves, unproved, unsound, lines })
    }
}

/// The moves that a repertoire has in each position, and whether each is sound.
type Soundness = HashMap<Position, Vec<(Move, bool)>>;

fn drill_lines(repertoire: &Repertoire, pupil: Side, soundness: &Soundness) -> Vec<DrillLine> {
    let sound_moves = |position: &Position| -> Vec<Move> {
        soundness[position].iter().filter(|&&(_, is_sound)| is_sound).map(|it| it.0).collect()
    };
    let mut lines: Vec<DrillLine> = Vec::new();
    for line in &repertoire.lines {
        let mut answers: Vec<_> = (line.positions().iter().zip(line.moves()))
            .map(|(at, played)| ((at.side() == pupil).then(|| sound_moves(at)), played))
            .take_while(|(answers, played)| answers.as_ref().is_none_or(|it| it.contains(played)))
            .map(|(answers, _)| answers)
            .collect();
        answers.pop_if(|last| last.is_none());
        let mut game = line.clone();
        while game.moves().len() > answers.len() {
            game.undo();
        }
        let covers = |long: &Game, short: &Game| long.positions().starts_with(short.positions());
        if !answers.is_empty() && !lines.iter().any(|other| covers(&other.game, &game)) {
            lines.retain(|other| !covers(&game, &other.game));
            lines.push(DrillLine { game, answers });
        }
    }
    lines
}
