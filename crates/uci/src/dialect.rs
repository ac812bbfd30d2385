//! What differs between the two ways of speaking, for either end.

use merels_engine::records::{SanmillRules, SettingError};
use merels_engine::{Move, Rules};

use crate::sanmill;

/// The way an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A move includes its capture, and the option `Rules` names the game.
    Merels,
    /// A capture is a move of its own, and each rule has an option.
    Sanmill,
}

impl Dialect {
    /// The game that is played when an engine of this dialect is asked for `rules`.
    pub fn reading_of(self, rules: Rules) -> Rules {
        rules.with_late_flying(rules.late_flying() || self == Self::Sanmill)
    }

    /// The options, by name and value, that make an engine play these rules as well as it can.
    pub(crate) fn options(
        self,
        rules: &Rules,
    ) -> Result<Vec<(&'static str, String)>, SettingError> {
        let strength = sanmill::FULL_STRENGTH.map(|(name, value)| (name, value.to_owned()));
        Ok(match self {
            Self::Merels => vec![("Rules", rules.to_string())],
            Self::Sanmill => SanmillRules::of(rules)?.settings().chain(strength).collect(),
        })
    }

    /// Moves as they stand in a command or an answer.
    pub(crate) fn line(self, moves: &[Move], rules: &Rules) -> String {
        let line = Vec::from_iter(moves.iter().map(|played| played.to_text(rules))).join(" ");
        match self {
            Self::Merels => line,
            Self::Sanmill => line.replace('x', " x"),
        }
    }
}
