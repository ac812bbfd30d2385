//! The pieces of a record. A move is several, so that spaces and line breaks may fall inside it.

use super::foreign::Program;
use crate::GameResult;
use crate::record::glyph;
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Tag(String, String),
    BrokenTag(String),
    /// A line of words that are not moves, and whether a blank line stands before it.
    Prose(String, bool),
    /// One of Sanmill's settings: its name and its value.
    Setting(String, String),
    /// The tokens of a `position` command that stands among those settings.
    Restart(Vec<Token>),
    /// Follows the tokens of a line that only this program writes.
    From(Program),
    /// Why another program's line cannot be read.
    Refusal(String),
    Comment(String),
    OpenComment,
    Warning(&'static str),
    Open,
    Close,
    Glyph(u8),
    Result(GameResult),
    /// Digits with a dot after them.
    MoveNumber(usize),
    /// The dots that stand for White's move.
    Ellipsis,
    /// Bare digits: a point for PlayOK, and otherwise a move number.
    Number(usize),
    Point([u8; 2]),
    Dash,
    Cross,
    Unknown(String),
}

impl Token {
    /// Whether it may be a point, by name or by number.
    pub(super) fn is_point(&self) -> bool {
        matches!(self, Self::Point(_) | Self::Number(_))
    }
}

/// Whether the word is a move but for the digit that a line break has cut off.
pub(super) fn is_cut(word: &str) -> bool {
    word.len() < 16 && matches!(split(&format!("{word}1")).last(), Some(Token::Point(_)))
}

/// What word processors and web pages make of the characters in a move, made plain again.
pub(super) fn simplify(word: &str) -> String {
    let simple = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '→' => '-',
        '×' => 'x',
        c => c.to_ascii_lowercase(),
    };
    word.replace('…', "...").chars().map(simple).collect()
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",|>`\"".contains(c)
}

/// The tokens of a word that has no separator or bracket in it.
pub(super) fn split(word: &str) -> Vec<Token> {
    let simple = simplify(word);
    if let Some(result) = GameResult::parse(simple.trim_end_matches('.')) {
        return vec![Token::Result(result)];
    }
    let (mut rest, mut tokens) = (&*simple, Vec::new());
    while !rest.is_empty() {
        match take(rest, &mut tokens) {
            Some(length) => rest = &rest[length..],
            None => return vec![Token::Unknown(excerpt(word))],
        }
    }
    tokens
}

/// Reads from the front of the text, and says how many bytes it took.
fn take(text: &str, tokens: &mut Vec<Token>) -> Option<usize> {
    let run = |from: usize, of: &str| text[from..].chars().take_while(|&c| of.contains(c)).count();
    let digits = |from| run(from, "0123456789");
    let (token, length) = match *text.as_bytes() {
        [b'-', ..] => (Some(Token::Dash), run(0, "-")),
        [b'x', ..] => (Some(Token::Cross), 1),
        [b'+' | b'#', ..] => (None, 1),
        [b'.', b'.', ..] => (Some(Token::Ellipsis), run(0, ".")),
        [b'.', ..] => (None, 1),
        [b'!' | b'?', ..] => (glyph(&text[..run(0, "!?")]).map(Token::Glyph), run(0, "!?")),
        [b'$', ..] => (Some(Token::Glyph(text[1..=digits(1)].parse().ok()?)), 1 + digits(1)),
        [file @ b'a'..=b'z', rank @ b'0'..=b'9', ..] if digits(1) == 1 => {
            if matches!(tokens.last(), Some(Token::Point(_))) {
                tokens.push(Token::Dash);
            }
            (Some(Token::Point([file, rank])), 2)
        }
        _ => {
            let (digits, rest) = text.split_at(digits(0));
            let number = digits.parse().ok()?;
            match rest.starts_with(['.', ':']) {
                true if rest.starts_with("..") => (Some(Token::MoveNumber(number)), digits.len()),
                true => (Some(Token::MoveNumber(number)), digits.len() + 1),
                false => (Some(Token::Number(number)), digits.len()),
            }
        }
    };
    tokens.extend(token);
    Some(length)
}
