//! A game with all that is written about it.

use std::fmt;

use merels_core::{Game, Move, Outcome, Side};

use crate::Warning;
use crate::text::{append, plain};

/// What a record says about the end of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// This side won: `1-0` or `0-1`.
    Won(Side),
    /// `1/2-1/2`.
    Drawn,
    /// `*`.
    Unfinished,
}

impl GameResult {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" | "1:0" => Some(Self::Won(Side::White)),
            "0-1" | "0:1" => Some(Self::Won(Side::Black)),
            "1/2-1/2" | "½-½" | "1/2" | "0.5-0.5" => Some(Self::Drawn),
            "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

impl From<Option<Outcome>> for GameResult {
    fn from(outcome: Option<Outcome>) -> Self {
        outcome.map_or(Self::Unfinished, |outcome| outcome.winner().map_or(Self::Drawn, Self::Won))
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Won(Side::White) => "1-0",
            Self::Won(Side::Black) => "0-1",
            Self::Drawn => "1/2-1/2",
            Self::Unfinished => "*",
        })
    }
}

/// The marks that PGN's glyphs 1 to 6 stand for.
pub(crate) const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

pub(crate) fn glyph(mark: &str) -> Option<u8> {
    (1..).zip(MARKS).find(|&(_, known)| known == mark).map(|(glyph, _)| glyph)
}

/// Moves played in place of another, each with its note.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variation {
    pub(crate) intro: String,
    pub(crate) moves: Vec<Move>,
    pub(crate) notes: Vec<Note>,
}

/// What is written about one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    pub(crate) glyphs: Vec<u8>,
    pub(crate) comment: String,
    pub(crate) variations: Vec<Variation>,
}

impl Note {
    /// The comment after the move: one line of plain text, empty if there is none.
    pub fn comment(&self) -> &str {
        &self.comment
    }

    /// Replaces the comment.
    pub fn set_comment(&mut self, comment: &str) {
        self.comment = plain(comment);
    }

    /// The move's mark: `!`, `?`, `!!`, `??`, `!?` or `?!`.
    pub fn mark(&self) -> Option<&'static str> {
        self.glyphs.iter().find_map(|&glyph| MARKS.get(usize::from(glyph).checked_sub(1)?).copied())
    }

    /// Replaces the mark. Any text but one of the six only removes the old one.
    pub fn set_mark(&mut self, mark: &str) {
        self.glyphs.retain(|&glyph| !(1..=MARKS.len()).contains(&glyph.into()));
        self.glyphs.splice(..0, glyph(mark));
    }

    /// The lines given in place of the move, without their own side lines.
    pub fn variations(&self) -> impl Iterator<Item = &[Move]> {
        self.variations.iter().map(|variation| &variation.moves[..])
    }

    /// The same lines, each with the note on each of its moves, and so with its own side lines.
    pub fn side_lines(&self) -> impl Iterator<Item = (&[Move], &[Note])> {
        self.variations.iter().map(|variation| (&variation.moves[..], &variation.notes[..]))
    }

    /// Adds a legal line in place of the move, unless the note already has it.
    pub fn add_variation(&mut self, moves: &[Move]) {
        if !moves.is_empty() && !self.variations().any(|known| known.starts_with(moves)) {
            let notes = vec![Self::default(); moves.len()];
            self.variations.push(Variation { intro: String::new(), moves: moves.to_vec(), notes });
        }
    }
}

/// A game with its tags, comments and variations. Its text never holds a control character.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) game: Game,
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) intro: String,
    /// One for each move of the game.
    pub(crate) notes: Vec<Note>,
    pub(crate) result: GameResult,
    pub(crate) warnings: Vec<Warning>,
}

impl Record {
    /// A record of the game, with no tags and the result that its board shows.
    pub fn new(game: Game) -> Self {
        Self {
            tags: Vec::new(),
            intro: String::new(),
            notes: vec![Note::default(); game.moves().len()],
            result: game.outcome().into(),
            warnings: Vec::new(),
            game,
        }
    }

    /// The main line, with its rules and its start.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Each tag's name and value, in order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The value of a tag, unless it is missing or says "unknown" (`?`, `-` or nothing).
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value).filter(|value| !value.chars().all(|c| "?-.".contains(c)))
    }

    /// Sets a tag. The writer derives those for the rules, the start, the length and the result.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        let name: String = name.chars().filter(|&c| crate::tags::is_name_char(c)).collect();
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
            Some((_, old)) => *old = plain(value),
            None if name.is_empty() => {}
            None => self.tags.push((name, plain(value))),
        }
    }

    /// Adds to the comment before the first move.
    pub fn add_intro(&mut self, comment: &str) {
        append(&mut self.intro, comment);
    }

    /// The note on each move of the main line.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The same, to annotate.
    pub fn notes_mut(&mut self) -> &mut [Note] {
        &mut self.notes
    }

    /// The stated result, or else the one that the board shows.
    pub fn result(&self) -> GameResult {
        self.result
    }

    /// The side that lost a game which was not over on the board, unless a `Termination` tag gives
    /// another cause, such as its clock.
    pub fn resigned(&self) -> Option<Side> {
        let resigns = |cause: &str| cause == "normal" || cause.contains("resign");
        let by_choice = self.tag("Termination").is_none_or(|it| resigns(&it.to_lowercase()));
        match (self.result, self.game.outcome()) {
            (GameResult::Won(winner), None) if by_choice => Some(!winner),
            _ => None,
        }
    }

    /// States a result that the board need not show, as after a resignation or a forfeit.
    pub fn set_result(&mut self, result: GameResult) {
        self.result = result;
    }

    /// What the reader found odd.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
