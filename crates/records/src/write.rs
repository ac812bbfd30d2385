//! Records as PGN.

use merels_core::{Game, Move, Position, Rules, Side};

use crate::record::MARKS;
use crate::{Note, Record, tags};

const LINE_WIDTH: usize = 79;

/// The tags that PGN wants first, each with its value for "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// The tags that the game itself decides.
const DERIVED: [&str; 8] =
    ["Result", "Rules", "Variant", "SetUp", "FEN", "Position", "QuietPlies", "PlyCount"];

/// Plies since White's first move, real or left out. White's turns are the even ones.
pub(crate) fn turn(game: &Game, index: usize) -> usize {
    index + usize::from(game.positions()[0].side() == Side::Black)
}

pub(crate) fn turn_number(turn: usize) -> String {
    format!("{}{}", turn / 2 + 1, if turn.is_multiple_of(2) { "." } else { "..." })
}

/// The number of a game's move, counted from 0: `3.` for White's third, `3...` for Black's.
pub fn move_number(game: &Game, index: usize) -> String {
    turn_number(turn(game, index))
}

/// A line that starts in place of a game's move, counted from 0, as in `3... d2 4. f4 b4`.
pub fn numbered_line(game: &Game, index: usize, moves: &[Move]) -> String {
    let mut text = Movetext { rules: game.rules(), words: Vec::new() };
    text.line(turn(game, index), moves, &vec![Note::default(); moves.len()]);
    text.words.join(" ")
}

impl Record {
    /// The record as PGN that a [`Reader`](crate::Reader) reads back. It ends with a blank line,
    /// so records may be written one after another.
    pub fn to_pgn(&self) -> String {
        let mut text = Movetext { rules: self.game.rules(), words: Vec::new() };
        text.comment(&self.intro);
        text.line(turn(&self.game, 0), self.game.moves(), &self.notes);
        text.words.push(self.result.to_string());
        format!("{}\n{}\n\n", self.header(), wrap(&text.words))
    }

    fn header(&self) -> String {
        let rules = self.game.rules();
        let mut header: Vec<(&str, String)> = Vec::new();
        header
            .extend(ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown).into())));
        header.extend([("Result", self.result.to_string()), ("Rules", rules.to_string())]);
        header.extend(tags::variant_name(rules).map(|name| ("Variant", name.into())));
        header.extend(start_tags(&self.game));
        let written = ROSTER.map(|(name, _)| name).into_iter().chain(DERIVED);
        let is_new = |name: &str| !written.clone().any(|known| known.eq_ignore_ascii_case(name));
        let others = self.tags().filter(|(name, _)| is_new(name));
        header.extend(others.map(|(name, value)| (name, value.into())));
        header.iter().map(|(name, value)| tags::format(name, value)).collect()
    }
}

/// A FEN, which Sanmill reads, unless it cannot hold the start: a small board, or a barred move.
fn start_tags(game: &Game) -> Vec<(&'static str, String)> {
    let mut start = game.clone();
    while start.undo().is_some() {}
    let (rules, position, quiet) = (game.rules(), start.position(), start.quiet_plies());
    if *position == Position::start(rules) {
        return Vec::new();
    }
    let fen = position.to_fen(rules, quiet);
    match fen.filter(|fen| Position::parse(fen, rules).as_ref() == Ok(position)) {
        Some(fen) => vec![("SetUp", "1".into()), ("FEN", fen)],
        None if quiet == 0 => vec![("Position", position.to_text(rules))],
        None => vec![("Position", position.to_text(rules)), ("QuietPlies", quiet.to_string())],
    }
}

/// The pieces of a game's moves and notes, between which a line may break.
struct Movetext<'a> {
    rules: &'a Rules,
    words: Vec<String>,
}

impl Movetext<'_> {
    fn line(&mut self, first_turn: usize, moves: &[Move], notes: &[Note]) {
        let mut interrupted = true;
        for (turn, (played, note)) in (first_turn..).zip(moves.iter().zip(notes)) {
            let text = played.to_text(self.rules) + note.mark().unwrap_or_default();
            self.words.push(match interrupted || turn.is_multiple_of(2) {
                true => format!("{} {text}", turn_number(turn)),
                false => text,
            });
            let others = note.glyphs.iter().filter(|&&glyph| usize::from(glyph) > MARKS.len());
            self.words.extend(others.map(|glyph| format!("${glyph}")));
            self.comment(&note.comment);
            for variation in &note.variations {
                self.bracketed('(', ')', |text| {
                    text.comment(&variation.intro);
                    text.line(turn, &variation.moves, &variation.notes);
                });
            }
            interrupted = !note.comment.is_empty() || !note.variations.is_empty();
        }
    }

    fn comment(&mut self, comment: &str) {
        // PGN has no escape for a brace.
        let comment = comment.replace('{', "(").replace('}', ")");
        self.bracketed('{', '}', |text| {
            for word in comment.split_whitespace() {
                // At the start of a line, other readers take these for an escape or a tag.
                let sticks = word.starts_with(['%', '[']) && !comment.starts_with(word);
                match text.words.last_mut() {
                    Some(last) if sticks => *last += &format!(" {word}"),
                    _ => text.words.push(word.into()),
                }
            }
        });
    }

    fn bracketed(&mut self, open: char, close: char, write: impl FnOnce(&mut Self)) {
        let start = self.words.len();
        write(self);
        if let Some(last) = self.words[start..].last_mut() {
            last.push(close);
            self.words[start].insert(0, open);
        }
    }
}

fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
