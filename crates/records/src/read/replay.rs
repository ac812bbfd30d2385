//! Playing the moves of a draft under some rules.

use merels_core::{Game, IllegalMove, Move, Position, Rules};

use super::draft::Draft;
use super::token::Token;
use crate::record::Variation;
use crate::text::{append, excerpt};
use crate::write::{turn, turn_number};
use crate::{Fault, MAX_PLIES, Note, Record, RecordError, Warning};

/// PlayOK's points 1 to 24.
const PLAYOK: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// The draft's moves and notes, without its tags.
pub(super) fn replay(draft: &Draft, rules: Rules) -> Result<Record, RecordError> {
    let mut game = start(draft, rules)?;
    let mut replay = Replay {
        tokens: &draft.tokens,
        rules,
        numbers_points: draft.numbers_points(),
        warnings: Vec::new(),
    };
    let mut main = Branch::new(*game.position(), turn(&game, 0));
    replay.read(&mut main, true)?;
    for &played in &main.line.moves {
        game.play(played).expect("the move was legal a moment ago");
    }
    let Variation { intro, notes, .. } = main.line;
    Ok(Record { intro, notes, warnings: replay.warnings, ..Record::new(game) })
}

fn start(draft: &Draft, rules: Rules) -> Result<Game, RecordError> {
    let (text, line) = match draft.tag("Position").or(draft.tag("FEN")) {
        Some(tag) => (tag.value.clone(), tag.line),
        None if draft.black_starts() => (format!("-/- b {0} {0}", rules.men()), 1),
        None => return Ok(Game::new(rules)),
    };
    let game = Game::parse(&text, rules)
        .map_err(|reason| Fault::Start { reason, allowed_by: Vec::new() }.at(line))?;
    match draft.tag("QuietPlies").and_then(|tag| tag.value.parse().ok()) {
        Some(plies) => Ok(game.with_quiet_plies(plies)),
        None => Ok(game),
    }
}

/// A line while it is being read.
struct Branch {
    line: Variation,
    first_turn: usize,
    position: Position,
    /// Where a variation on the last move starts.
    previous: Position,
    /// The first move number seen, and the index of the move that it stood before.
    first_number: Option<(usize, usize)>,
    misnumbered: bool,
}

impl Branch {
    fn new(position: Position, first_turn: usize) -> Self {
        Self {
            line: Variation::default(),
            first_turn,
            position,
            previous: position,
            first_number: None,
            misnumbered: false,
        }
    }

    fn turn(&self) -> usize {
        self.first_turn + self.line.moves.len()
    }

    /// Whether a move number fits here, counting pairs of plies or single ones. A game from the
    /// empty board starts at 1, and one from a set-up position wherever it likes.
    fn fits(&mut self, number: usize, marked_black: bool, rules: &Rules) -> bool {
        let played = self.line.moves.len();
        let (first, at) = *self.first_number.get_or_insert((number, played));
        if played == 0 && self.position == Position::start(rules) {
            return number == 1;
        }
        let counted = number.checked_sub(first);
        let pairs = self.turn() / 2 - (self.first_turn + at) / 2;
        let right_side = marked_black || self.turn().is_multiple_of(2);
        counted == Some(played - at) || counted == Some(pairs) && right_side
    }
}

struct Replay<'a> {
    tokens: &'a [(Token, usize)],
    rules: Rules,
    numbers_points: bool,
    warnings: Vec<Warning>,
}

impl<'a> Replay<'a> {
    fn peek(&self) -> Option<&'a Token> {
        self.tokens.first().map(|(token, _)| token)
    }

    fn advance(&mut self) {
        self.tokens.split_off_first();
    }

    fn warn(&mut self, message: String, line: usize) {
        self.warnings.push(Warning { line, message });
    }

    /// Reads up to the bracket that closes the line, or to the end of the game.
    fn read(&mut self, branch: &mut Branch, is_main: bool) -> Result<(), RecordError> {
        let mut after_bare_number = false;
        while let Some(&(ref token, line)) = self.tokens.first() {
            match token {
                Token::Close => break,
                Token::Open => self.read_variation(branch, line),
                Token::Point(_) | Token::Cross | Token::Unknown(_) => {
                    self.read_move(branch, line)?
                }
                Token::Number(_) if self.numbers_points => self.read_move(branch, line)?,
                &Token::MoveNumber(number) if is_main && !after_bare_number => {
                    self.check_number(branch, number, line);
                    self.advance();
                }
                other => {
                    annotate(&mut branch.line, other);
                    self.advance();
                }
            }
            after_bare_number = !self.numbers_points && matches!(token, Token::Number(_));
        }
        Ok(())
    }

    /// A dropped placing leaves a game legal, and only the numbers show it.
    fn check_number(&mut self, branch: &mut Branch, number: usize, line: usize) {
        let marked_black = matches!(self.tokens.get(1), Some((Token::Ellipsis, _)));
        if !branch.fits(number, marked_black, &self.rules) && !branch.misnumbered {
            branch.misnumbered = true;
            let ply = branch.line.moves.len() + 1;
            self.warn(
                format!("move number {number} stands at ply {ply}: is a move missing?"),
                line,
            );
        }
    }

    fn read_variation(&mut self, parent: &mut Branch, line: usize) {
        self.advance();
        let mut branch = Branch::new(parent.previous, parent.turn().saturating_sub(1));
        if parent.line.moves.is_empty() {
            self.warn("this variation follows no move, and is left out".into(), line);
        } else if let Err(error) = self.read(&mut branch, false) {
            let why = match *error.fault {
                Fault::Illegal { number, text, reason, .. } => format!("{number} {text}: {reason}"),
                fault => fault.to_string(),
            };
            self.warn(format!("a variation breaks off at {why}"), error.line);
        }
        if !self.skip_past_close() {
            let message = "this variation never closes, so it takes the rest of the game";
            self.warn(message.into(), line);
        }
        if let Some(note) = parent.line.notes.last_mut() {
            match branch.line.moves.is_empty() {
                true => append(&mut note.comment, &branch.line.intro),
                false => note.variations.push(branch.line),
            }
        }
    }

    fn skip_past_close(&mut self) -> bool {
        let mut depth = 1;
        while let Some((token, _)) = self.tokens.split_off_first() {
            depth += i32::from(*token == Token::Open) - i32::from(*token == Token::Close);
            if depth == 0 {
                return true;
            }
        }
        false
    }

    fn read_move(&mut self, branch: &mut Branch, line: usize) -> Result<(), RecordError> {
        if branch.line.moves.len() == MAX_PLIES {
            return Err(Fault::TooManyPlies.at(line));
        }
        let mut notes = Vec::new();
        let (written, ours) = self.take_move(&mut notes);
        let parsed = Move::parse(&ours, &self.rules);
        let played = parsed.clone().and_then(|it| Ok((it, branch.position.play(it, &self.rules)?)));
        let (played, position) = played.map_err(|reason| {
            let text = if written == ours { written } else { format!("{written}, our {ours}") };
            self.illegal(branch, &text, parsed.ok(), reason).at(line)
        })?;
        branch.previous = std::mem::replace(&mut branch.position, position);
        branch.line.moves.push(played);
        branch.line.notes.push(Note::default());
        notes.into_iter().for_each(|token| annotate(&mut branch.line, token));
        Ok(())
    }

    /// The next move as written and in our notation. Notes may stand before its capture.
    fn take_move(&mut self, notes: &mut Vec<&'a Token>) -> (String, String) {
        let (mut written, mut ours) = self.take_point();
        loop {
            let is_note = |token: &Token| matches!(token, Token::Comment(_) | Token::Glyph(_));
            let skipped = self.tokens.iter().take_while(|(token, _)| is_note(token)).count();
            let joint = match self.tokens.get(skipped) {
                // A dash after a whole slide or a capture only parts two moves.
                Some((Token::Dash, _)) if skipped == 0 && !ours.contains(['-', 'x']) => "-",
                Some((Token::Cross, _)) => "x",
                _ => return (written, ours),
            };
            notes.extend(self.tokens[..skipped].iter().map(|(token, _)| token));
            self.tokens = &self.tokens[skipped + 1..];
            let (point, our_point) = self.take_point();
            written.extend([joint, &point]);
            ours.extend([joint, &our_point]);
        }
    }

    /// A point as written and by name; or nothing, where the move is incomplete.
    fn take_point(&mut self) -> (String, String) {
        let written: String = match self.peek() {
            Some(Token::Point(name)) => name.iter().copied().map(char::from).collect(),
            Some(Token::Unknown(word)) => word.clone(),
            Some(&Token::Number(number)) if self.numbers_points => {
                self.advance();
                let name = number.checked_sub(1).and_then(|index| PLAYOK.get(index));
                return (number.to_string(), name.map_or(number.to_string(), |&name| name.into()));
            }
            _ => return Default::default(),
        };
        self.advance();
        (written.clone(), written)
    }

    fn illegal(&self, at: &Branch, text: &str, tried: Option<Move>, reason: IllegalMove) -> Fault {
        let unlike =
            |legal: Move| tried.map(|it| (legal.from() != it.from(), legal.to() != it.to()));
        let mut legal: Vec<_> = (at.position.moves(&self.rules).into_iter())
            .map(|legal| (unlike(legal), legal.to_text(&self.rules)))
            .collect();
        legal.sort();
        Fault::Illegal {
            ply: at.line.moves.len() + 1,
            number: turn_number(at.turn()),
            text: excerpt(text),
            rules: self.rules,
            reason,
            legal: legal.into_iter().map(|(_, text)| text).collect(),
            allowed_by: Vec::new(),
        }
    }
}

/// Gives a comment or a glyph to the line's last move.
fn annotate(line: &mut Variation, token: &Token) {
    match (token, line.notes.last_mut()) {
        (Token::Comment(text), Some(note)) => append(&mut note.comment, text),
        (Token::Comment(text), None) => append(&mut line.intro, text),
        (&Token::Glyph(glyph), Some(note)) => note.glyphs.push(glyph),
        _ => {}
    }
}
