//! A game with its players: all that a saved file must bring back.

use merels::records::{GameResult, Record};
use merels::{Game, Level, Side};

/// The engine's name in a record, before its level.
const ENGINE: &str = "merels, level ";

pub struct Sitting {
    pub game: Game,
    /// The engine's side, unless two people play.
    pub engine: Option<Side>,
    pub level: Level,
    /// A result that the board does not show, as after a resignation.
    pub conceded: Option<GameResult>,
}

impl Sitting {
    pub fn new(game: Game) -> Self {
        Self { game, engine: Some(Side::Black), level: Level::ALL[2], conceded: None }
    }

    /// The game of any record. It is between two people unless it names the engine.
    pub fn from_record(record: &Record) -> Self {
        let level = |side: Side| record.tag(&side.to_string())?.strip_prefix(ENGINE)?.parse().ok();
        let engine = [Side::Black, Side::White].into_iter().find(|&side| level(side).is_some());
        let fresh = Self::new(record.game().clone());
        let is_live = fresh.game.outcome().is_none();
        let conceded = Some(record.result()).filter(|&it| is_live && it != GameResult::Unfinished);
        Self { engine, level: engine.and_then(level).unwrap_or(fresh.level), conceded, ..fresh }
    }

    pub fn to_pgn(&self) -> String {
        let mut record = Record::new(self.game.clone());
        if let Some(side) = self.engine {
            record.set_tag(&side.to_string(), &format!("{ENGINE}{}", self.level.number()));
        }
        if let Some(result) = self.conceded {
            record.set_result(result);
        }
        record.to_pgn()
    }

    pub fn is_over(&self) -> bool {
        self.conceded.is_some() || self.game.outcome().is_some()
    }

    pub fn engine_is_to_move(&self) -> bool {
        !self.is_over() && self.engine == Some(self.game.position().side())
    }

    /// Takes back a resignation, or else a person's last move with the engine's reply.
    pub fn undo(&mut self) -> bool {
        if self.conceded.take().is_some() {
            return true;
        }
        let played = &self.game.positions()[..self.game.moves().len()];
        let last = played.iter().rposition(|position| Some(position.side()) != self.engine);
        while last.is_some_and(|last| self.game.moves().len() > last) {
            self.game.undo();
        }
        last.is_some()
    }
}
