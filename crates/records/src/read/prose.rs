//! Telling a title or a remark from a line of moves.
//!
//! The costly mistake is to take a mistyped move for a title, since the game may then read as
//! another legal game. So whatever looks even roughly like moves is read, and refused, as moves.

use super::token::{self, Token, is_separator};
use crate::GameResult;

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Move,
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
    let is_date =
        word.split(['.', '/', '-']).filter(|part| part.parse::<u32>().is_ok()).count() > 2;
    let is_time = word.split_once(':').is_some_and(|(hours, minutes)| {
        minutes.len() == 2 && [hours, minutes].iter().all(|part| part.parse::<u8>().is_ok())
    });
    match () {
        () if GameResult::parse(&token::simplify(word)).is_some() => Word::Neutral,
        () if run(3, char::is_alphabetic) || is_date || is_time => Word::Prose,
        () if has_letter && has_digit => Word::Move,
        () if run(4, |c| c.is_ascii_digit()) && !word.ends_with('.') => Word::Prose,
        () if run(2, char::is_alphabetic) || run(3, |c| "-=_*~".contains(c)) => Word::Prose,
        () => Word::Neutral,
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || "();".contains(c)).filter(|word| !word.is_empty())
}

/// The length of the prose with which a line starts: all of it, none, or a label before the moves.
pub(super) fn length(line: &str) -> usize {
    if line.starts_with('#') {
        return line.len();
    }
    let before_comment = line.split(['{', ';']).next().unwrap_or_default();
    if words(before_comment).map(classify).find(|&word| word != Word::Neutral) != Some(Word::Prose)
    {
        return 0;
    }
    let count = |kind| words(line).filter(|word| classify(word) == kind).count();
    let numbered = line.rfind(" 1.").map(|space| space + 1);
    let labelled = line.rfind(": ").map(|colon| colon + 1);
    match [numbered, labelled].into_iter().flatten().find(|&start| is_moves(&line[start..])) {
        Some(start) => start,
        None if count(Word::Prose) > count(Word::Move) => line.len(),
        None => 0,
    }
}

/// Whether the text has a move and, up to any comment, nothing that a list of moves would not have.
pub(super) fn is_moves(text: &str) -> bool {
    let text = text.split('{').next().unwrap_or_default();
    let tokens: Vec<Token> = words(text).flat_map(token::split).collect();
    tokens.iter().any(|token| matches!(token, Token::Point(_)))
        && !tokens.iter().any(|token| matches!(token, Token::Unknown(_)))
}

/// Whether the line is shaped like a position or a FEN: men, a slash, the side and two more fields.
pub(super) fn is_position(line: &str) -> bool {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let side = fields.iter().position(|field| ["w", "b", "W", "B"].contains(field));
    side.is_some_and(|side| {
        let men = fields[..side].concat();
        let is_men = |c: char| c.is_ascii_alphanumeric() || ",-/*@".contains(c);
        men.contains('/') && men.chars().all(is_men) && fields.len() > side + 2
    })
}
