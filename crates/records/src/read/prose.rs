//! Telling a title or a remark from a line of moves.
//!
//! The costly mistake is to take a mistyped move for a title, since the game may then read as
//! another legal game. So whatever looks even roughly like moves is read, and refused, as moves.

use merels_core::{Position, PositionError, Rules};

use super::token::{self, Token, is_separator};
use crate::GameResult;

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Move,
    /// Letters and digits that make no move: a slip of the finger, or a word such as "2nd".
    Odd,
    Prose,
    /// A number, a result or punctuation: at home in either kind of line.
    Neutral,
}

fn classify(word: &str) -> Word {
    let run = |length: usize, of: fn(char) -> bool| {
        word.split(|c| !of(c)).any(|run| run.chars().count() >= length)
    };
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let has_letter = word.contains(char::is_alphabetic);
    let is_date = ['.', '/', '-'].into_iter().any(|separator| {
        word.split(separator).filter(|part| part.parse::<u32>().is_ok()).count() > 2
    });
    let is_time = word.split_once(':').is_some_and(|(hours, minutes)| {
        minutes.len() == 2 && [hours, minutes].iter().all(|part| part.parse::<u8>().is_ok())
    });
    match () {
        () if GameResult::parse(&token::simplify(word)).is_some() => Word::Neutral,
        () if run(3, char::is_alphabetic) || is_date || is_time => Word::Prose,
        () if has_letter && has_digit => {
            let on_board = |token: &Token| match *token {
                Token::Point([file, _]) => file <= b'g',
                Token::Cross => true,
                _ => false,
            };
            if token::split(word).iter().any(on_board) { Word::Move } else { Word::Odd }
        }
        () if run(4, |c| c.is_ascii_digit()) && !word.ends_with('.') => Word::Prose,
        () if run(2, char::is_alphabetic) || run(3, |c| "-=_*~".contains(c)) => Word::Prose,
        () => Word::Neutral,
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| is_separator(c) || "();".contains(c)).filter(|word| !word.is_empty())
}

/// The length of the prose with which a line starts: all of it, none, or a label before the moves.
pub(super) fn length(line: &str) -> usize {
    if line.starts_with('#') {
        return line.len();
    }
    if line.strip_prefix('(').is_some_and(starts_remark) && line.contains(')') {
        return 0;
    }
    let before_comment = line.split(['{', ';']).next().unwrap_or_default();
    let telling = |word: &Word| matches!(word, Word::Move | Word::Prose);
    if words(before_comment).map(classify).find(telling) != Some(Word::Prose) {
        return 0;
    }
    let count = |kind| words(line).filter(|word| classify(word) == kind).count();
    let numbered = line.rfind(" 1.").map(|space| space + 1);
    let labelled = line.rfind(": ").map(|colon| colon + 1);
    match [numbered, labelled].into_iter().flatten().find(|&start| is_moves(&line[start..])) {
        Some(start) => start,
        // A row of a list that we cannot read.
        None if is_numbered(line) && count(Word::Move) > 0 => 0,
        None if count(Word::Prose) > count(Word::Move) => line.len(),
        None => 0,
    }
}

/// Whether the line starts with a move number: `12.`, `12)`, or `12` in a column of its own.
pub(super) fn is_numbered(line: &str) -> bool {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marked = rest.starts_with(['.', ')', '\t']) || rest.starts_with("  ");
    marked && (1..=4).contains(&(line.len() - rest.len()))
}

/// Where on a line of moves a remark starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    AfterNumberedMove,
    InBrackets,
    Elsewhere,
}

fn starts_with_marker(text: &str) -> bool {
    ["<-", "←", "//"].iter().any(|marker| text.starts_with(marker))
}

/// Whether the text starts with an arrow, two slashes, or a word that no slip makes of a move.
pub(super) fn starts_remark(text: &str) -> bool {
    let text = ["- ", "– ", "— "].iter().find_map(|dash| text.strip_prefix(dash)).unwrap_or(text);
    let word = text.split(|c| is_separator(c) || "{()[;".contains(c)).next().unwrap_or_default();
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    // Signs alone, such as a smiley, count only at the end of a line.
    let is_last = text.len() < 16 && !has_digit(text);
    let is_word = (is_last || word.contains(char::is_alphabetic)) && !has_digit(word);
    let is_move = || {
        !matches!(token::split(word)[..], [Token::Unknown(_)])
            || word == text && token::is_cut(word)
    };
    starts_with_marker(text) || is_word && !is_move()
}

/// Whether a line amid a numbered list is a remark, and not the next game with its title.
pub(super) fn is_remark(line: &str, after_blank: bool) -> bool {
    starts_remark(line) && !(after_blank && is_numbered(&line[length(line)..]))
}

/// The length of the remark with which the text starts, unless it would swallow the game's moves.
pub(super) fn remark_length(text: &str, place: Place) -> Option<usize> {
    // In "1. d2 oh d6 2. f4", the word is a slip among the moves.
    let list_goes_on = || {
        let mut tail: Vec<&str> = words(text).rev().take_while(|it| !starts_remark(it)).collect();
        tail.reverse();
        let tokens: Vec<Token> = tail.into_iter().flat_map(token::split).collect();
        tokens.windows(2).any(|pair| matches!(pair[0], Token::MoveNumber(_)) && pair[1].is_point())
    };
    let hides_moves = match place {
        Place::InBrackets => {
            let mut depth = 0;
            let closes = |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth < 0
            };
            return text.find(closes).or(Some(text.len()));
        }
        _ if starts_with_marker(text) => false,
        Place::AfterNumberedMove => list_goes_on(),
        Place::Elsewhere => words(text).any(|it| classify(it) == Word::Move),
    };
    (!hides_moves).then_some(text.len())
}

/// Whether the text has a move and, up to any comment, nothing that a list of moves would not have.
pub(super) fn is_moves(text: &str) -> bool {
    let text = text.split('{').next().unwrap_or_default();
    let tokens: Vec<Token> = words(text).flat_map(token::split).collect();
    tokens.iter().any(|token| matches!(token, Token::Point(_)))
        && !tokens.iter().any(|token| matches!(token, Token::Unknown(_)))
}

/// Whether the line is meant for a tag. One that decides the game must not pass for a title.
pub(super) fn is_tag(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('[') else { return false };
    let name = words(rest).next().unwrap_or_default().to_lowercase();
    rest.contains(['"', '“', '”']) || ["rules", "variant", "fen", "position"].contains(&&*name)
}

/// The line without the bullet of a list.
pub(super) fn unbulleted(line: &str) -> &str {
    let item = ["* ", "- ", "• "].into_iter().find_map(|bullet| line.strip_prefix(bullet));
    item.filter(|item| is_moves(item)).unwrap_or(line)
}

/// Whether the line is shaped like a position on one line, right or wrong.
pub(super) fn is_position(line: &str) -> bool {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let side = fields.iter().position(|field| ["w", "b", "W", "B"].contains(field));
    // Ours and a FEN have men, a slash, the side and at least two more fields.
    let has_fields = side.is_some_and(|side| {
        let men = fields[..side].concat();
        let is_men = |c: char| c.is_ascii_alphanumeric() || ",-/*@".contains(c);
        men.contains('/') && men.chars().all(is_men) && fields.len() > side + 2
    });
    // The length leaves out the first line of an OpenSpiel state, which is not all of it.
    let is_foreign = || {
        let read = Position::parse(line, &Rules::default());
        matches!(read, Ok(_) | Err(PositionError::Foreign { .. }))
    };
    has_fields || line.len() >= 24 && is_foreign()
}
