//! From lines to tokens.

use std::collections::VecDeque;
use std::io::Read;

use super::foreign::{Context, Line, Program};
use super::lines::Lines;
use super::prose::{self, Place};
use super::token::{self, Token, is_separator};
use crate::text::excerpt;
use crate::{GameResult, RecordError, tags};

/// An OpenSpiel state has 18 lines, and twice as many where a mail program has spaced them out.
const MOST_STATE_LINES: usize = 36;

const NOT_UTF8: &str = "some letters here are not UTF-8, and are lost: save the record as UTF-8";
const SEMICOLON: &str = "what follows the semicolon looks like moves, but is read as a comment";

pub(super) struct Lexer<R> {
    lines: Lines<R>,
    /// Tokens that are lexed and not yet taken, each with its line.
    queue: VecDeque<(Token, usize)>,
    context: Context,
    /// Whether the last line of moves had one move number, at its start.
    in_list: bool,
    /// The round brackets that are open.
    depth: usize,
    after_blank: bool,
    /// A comment that is still open, and its first line.
    comment: Option<(String, usize)>,
    /// The front of a word that a line break may have cut in two.
    stub: String,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            queue: VecDeque::new(),
            context: Context::Fresh,
            in_list: false,
            depth: 0,
            after_blank: false,
            comment: None,
            stub: String::new(),
        }
    }

    pub(super) fn start_game(&mut self) {
        self.lines.start_game();
    }

    /// The token so many places ahead.
    pub(super) fn peek(&mut self, ahead: usize) -> Result<Option<&Token>, RecordError> {
        while self.queue.len() <= ahead {
            let Some(line) = self.lines.next_line()? else {
                self.give_up_comment();
                let stub = std::mem::take(&mut self.stub);
                self.push_word(&stub);
                break;
            };
            self.lex_line(&line)?;
        }
        Ok(self.queue.get(ahead).map(|(token, _)| token))
    }

    /// Takes the token that `peek(0)` has shown.
    pub(super) fn take(&mut self) -> Option<(Token, usize)> {
        self.queue.pop_front()
    }

    /// Takes what is left of the present line and is no move, without waiting for input.
    pub(super) fn take_afterword(&mut self) -> Option<(Token, usize)> {
        self.queue.pop_front_if(|(token, _)| {
            matches!(token, Token::Comment(_) | Token::Warning(_) | Token::From(_))
        })
    }

    fn push(&mut self, token: Token) {
        self.queue.push_back((token, self.lines.number));
    }

    fn push_word(&mut self, word: &str) {
        token::split(word).into_iter().for_each(|token| self.push(token));
    }

    fn give_up_comment(&mut self) {
        self.queue.extend(self.comment.take().map(|(_, line)| (Token::OpenComment, line)));
    }

    fn lex_line(&mut self, line: &str) -> Result<(), RecordError> {
        let after_blank = std::mem::replace(&mut self.after_blank, line.is_empty());
        // A brace or bracket that was never closed must not swallow the file's other games.
        if after_blank {
            self.depth = 0;
            if tags::parse(line).is_some() {
                self.give_up_comment();
            }
        }
        let stub = std::mem::take(&mut self.stub);
        if self.comment.is_some() {
            let rest = self.continue_comment(line);
            self.lex_moves(rest);
        } else if !stub.is_empty() && line.starts_with(|c: char| c.is_ascii_digit()) {
            self.lex_moves(&(stub + line));
        } else {
            self.push_word(&stub);
            if line.is_empty() || line.starts_with('%') {
                return Ok(());
            } else if prose::is_position(line) && !line.to_lowercase().starts_with("position ") {
                self.push(Token::Tag("Position".into(), line.into()));
                self.context = Context::Fresh;
            } else if let Some(translated) = self.context.translate(line, after_blank) {
                self.lex_foreign_line(translated, line)?;
            } else {
                self.lex_fresh_line(line, after_blank);
            }
        }
        if line.contains(char::REPLACEMENT_CHARACTER) {
            self.push(Token::Warning(NOT_UTF8));
        }
        Ok(())
    }

    fn lex_foreign_line(&mut self, translated: Line, line: &str) -> Result<(), RecordError> {
        let program = match translated {
            Line::Moves(program, moves) => {
                let context = self.context;
                self.lex_fresh_line(&moves, false);
                self.context = context;
                program
            }
            Line::Command(fen, moves) => {
                let start = self.queue.len();
                self.push(match fen {
                    Some(fen) => Token::Tag("FEN".into(), fen),
                    None => Token::Tag("SetUp".into(), "0".into()),
                });
                self.lex_moves(&moves);
                if self.context == Context::Settings {
                    let command = self.queue.drain(start..).map(|(token, _)| token).collect();
                    self.push(Token::Restart(command));
                    return Ok(());
                }
                // With neither a FEN nor rings, the command may as well be for our own engine.
                if !line.contains(['*', '(']) {
                    return Ok(());
                }
                Program::Sanmill
            }
            Line::Trial => {
                self.push(Token::Tag("Site".into(), "Ludii".into()));
                Program::Ludii
            }
            Line::State => {
                let (mut state, first) = (line.to_owned(), self.lines.number);
                while self.lines.number < first + MOST_STATE_LINES
                    && !state.to_ascii_lowercase().contains("num men")
                    && let Some(line) = self.lines.next_line()?
                {
                    state.extend([" ", &line]);
                }
                self.queue.push_back((Token::Tag("Position".into(), state), first));
                Program::OpenSpiel
            }
            Line::Token(token) => {
                self.push(token);
                return Ok(());
            }
            Line::Skipped => return Ok(()),
        };
        self.push(Token::From(program));
        Ok(())
    }

    fn lex_fresh_line(&mut self, line: &str, after_blank: bool) {
        let line = prose::unbulleted(line);
        let is_tag = prose::is_tag(line);
        let (prose, moves) = line.split_at(match () {
            () if is_tag || self.depth > 0 && line.contains(')') => 0,
            () if self.in_list && prose::is_remark(line, after_blank) => line.len(),
            () => prose::length(line),
        });
        if !prose.is_empty() {
            self.push(Token::Prose(prose.into(), after_blank));
        }
        let start = self.queue.len();
        self.lex_moves(moves);
        let tokens = || self.queue.range(start..).map(|(token, _)| token);
        if is_tag {
            (self.context, self.in_list) = (Context::Fresh, false);
        } else if tokens().any(Token::is_point) {
            let numbers = tokens().filter(|token| matches!(token, Token::MoveNumber(_))).count();
            let in_list = prose::is_numbered(moves) && numbers <= 1;
            (self.context, self.in_list) = (Context::Moves, in_list);
        }
    }

    /// Reads on in the open comment, and gives what follows its end.
    fn continue_comment<'a>(&mut self, text: &'a str) -> &'a str {
        let (mut comment, line) = self.comment.take().unwrap_or((String::new(), self.lines.number));
        let Some((inside, rest)) = text.split_once('}') else {
            comment.extend([text, " "]);
            self.comment = Some((comment, line));
            return "";
        };
        self.queue.push_back((Token::Comment(comment + inside), line));
        rest
    }

    fn lex_moves(&mut self, mut text: &str) {
        // Known once for a line: deciding anew at each semicolon would take quadratic time.
        let mut semicolons_separate = false;
        let (is_numbered, mut after_move) = (prose::is_numbered(text), false);
        // Likewise: once a word that is no remark has refused the game, the rest need no look.
        let mut may_remark = true;
        loop {
            let spaced = text.starts_with(char::is_whitespace);
            text = text.trim_start_matches(is_separator);
            let Some(first) = text.chars().next() else { return };
            let rest = &text[first.len_utf8()..];
            if may_remark && prose::starts_remark(text) {
                let place = match after_move {
                    _ if self.depth > 0 => Place::InBrackets,
                    true if is_numbered => Place::AfterNumberedMove,
                    _ => Place::Elsewhere,
                };
                if let Some(length) = prose::remark_length(text, place) {
                    self.push_remark(&text[..length]);
                    text = &text[length..];
                    continue;
                }
                may_remark = false;
            }
            text = match first {
                '{' => self.continue_comment(rest),
                '(' => {
                    self.depth += 1;
                    self.push(Token::Open);
                    rest
                }
                ')' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.push(Token::Close);
                    rest
                }
                '[' => self.lex_tag(text),
                ';' if semicolons_separate || !spaced && prose::is_moves(rest) => {
                    semicolons_separate = true;
                    rest
                }
                ';' => {
                    if prose::is_moves(rest) {
                        self.push(Token::Warning(SEMICOLON));
                    }
                    return self.push(Token::Comment(rest.into()));
                }
                _ => {
                    let start = self.queue.len();
                    let rest = self.lex_word(text);
                    after_move |= self.queue.range(start..).any(|(token, _)| token.is_point());
                    rest
                }
            };
        }
    }

    /// A result still ends the game where it follows a remark, as in `resigns 1-0`.
    fn push_remark(&mut self, remark: &str) {
        let last = remark.rsplit_once(' ').filter(|_| self.depth == 0);
        let ending = last.and_then(|(words, last)| Some((words, GameResult::parse(last)?)));
        self.push(Token::Prose(ending.map_or(remark, |(words, _)| words).into(), false));
        ending.into_iter().for_each(|(_, result)| self.push(Token::Result(result)));
    }

    fn lex_tag<'a>(&mut self, text: &'a str) -> &'a str {
        let Some((name, value, rest)) = tags::parse(text) else {
            self.push(Token::BrokenTag(excerpt(text)));
            return "";
        };
        self.push(Token::Tag(name.into(), value));
        rest
    }

    fn lex_word<'a>(&mut self, text: &'a str) -> &'a str {
        let end = text.find(|c| is_separator(c) || "{()[;".contains(c)).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        match rest.is_empty() && token::is_cut(word) {
            true => self.stub = word.into(),
            false => self.push_word(word),
        }
        rest
    }
}
