//! From bytes to tokens, a line at a time.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::prose;
use super::token::{self, Token, is_separator};
use crate::text::excerpt;
use crate::{Fault, MAX_BYTES, RecordError, tags};

const NOT_UTF8: &str = "some letters here are not UTF-8, and are lost: save the record as UTF-8";
const SEMICOLON: &str = "what follows the semicolon looks like moves, but is read as a comment";

pub(super) struct Lexer<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Tokens that are lexed and not yet taken, each with its line.
    queue: VecDeque<(Token, usize)>,
    line: usize,
    /// Bytes read since the game began.
    bytes: usize,
    after_return: bool,
    after_blank: bool,
    /// A comment that is still open, and its first line.
    comment: Option<(String, usize)>,
    /// The front of a word that a line break may have cut in two.
    stub: String,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input: BufReader::new(DecodeReaderBytes::new(input)),
            queue: VecDeque::new(),
            line: 0,
            bytes: 0,
            after_return: false,
            after_blank: false,
            comment: None,
            stub: String::new(),
        }
    }

    pub(super) fn start_game(&mut self) {
        self.bytes = 0;
    }

    /// The token so many places ahead.
    pub(super) fn peek(&mut self, ahead: usize) -> Result<Option<&Token>, RecordError> {
        while self.queue.len() <= ahead {
            let Some(line) = self.read_line()? else {
                self.give_up_comment();
                let stub = std::mem::take(&mut self.stub);
                self.push_word(&stub);
                break;
            };
            self.line += 1;
            self.lex_line(line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        }
        Ok(self.queue.get(ahead).map(|(token, _)| token))
    }

    /// Takes the token that `peek(0)` has shown.
    pub(super) fn take(&mut self) -> Option<(Token, usize)> {
        self.queue.pop_front()
    }

    /// Takes a comment or a warning that is left of the present line, without waiting for input.
    pub(super) fn take_afterword(&mut self) -> Option<(Token, usize)> {
        self.queue.pop_front_if(|(token, _)| matches!(token, Token::Comment(_) | Token::Warning(_)))
    }

    /// A line that ends in LF, CRLF or CR.
    fn read_line(&mut self) -> Result<Option<String>, RecordError> {
        let number = self.line + 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf().map_err(|error| Fault::Io(error).at(number))?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()));
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| b"\r\n\0".contains(byte));
            let (ending, length) = (end.map(|end| buffer[end]), end.unwrap_or(buffer.len()));
            line.extend_from_slice(&buffer[..length]);
            let taken = length + usize::from(end.is_some());
            self.input.consume(taken);
            self.bytes += taken;
            self.after_return = ending == Some(b'\r');
            match ending {
                _ if self.bytes > MAX_BYTES => return Err(Fault::TooLong.at(number)),
                Some(0) => return Err(Fault::NotText.at(number)),
                Some(_) => return Ok(Some(String::from_utf8_lossy(&line).into())),
                None => {}
            }
        }
    }

    fn push(&mut self, token: Token) {
        self.queue.push_back((token, self.line));
    }

    fn push_word(&mut self, word: &str) {
        token::split(word).into_iter().for_each(|token| self.push(token));
    }

    fn give_up_comment(&mut self) {
        self.queue.extend(self.comment.take().map(|(_, line)| (Token::OpenComment, line)));
    }

    fn lex_line(&mut self, line: &str) {
        let after_blank = std::mem::replace(&mut self.after_blank, line.is_empty());
        // A brace that was never closed must not swallow the file's other games.
        if after_blank && tags::parse(line).is_some() {
            self.give_up_comment();
        }
        let stub = std::mem::take(&mut self.stub);
        if self.comment.is_some() {
            let rest = self.continue_comment(line);
            self.lex_moves(rest);
        } else if !stub.is_empty() && line.starts_with(|c: char| c.is_ascii_digit()) {
            self.lex_moves(&(stub + line));
        } else {
            self.push_word(&stub);
            self.lex_fresh_line(line, after_blank);
        }
        if line.contains(char::REPLACEMENT_CHARACTER) {
            self.push(Token::Warning(NOT_UTF8));
        }
    }

    fn lex_fresh_line(&mut self, line: &str, after_blank: bool) {
        if line.starts_with('%') {
            return;
        }
        if prose::is_position(line) {
            return self.push(Token::Tag("Position".into(), line.into()));
        }
        let line = prose::unbulleted(line);
        let (prose, moves) =
            line.split_at(if prose::is_tag(line) { 0 } else { prose::length(line) });
        if !prose.is_empty() {
            self.push(Token::Prose(prose.into(), after_blank));
        }
        self.lex_moves(moves);
    }

    /// Reads on in the open comment, and gives what follows its end.
    fn continue_comment<'a>(&mut self, text: &'a str) -> &'a str {
        let (mut comment, line) = self.comment.take().unwrap_or((String::new(), self.line));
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
        loop {
            let spaced = text.starts_with(char::is_whitespace);
            text = text.trim_start_matches(is_separator);
            let Some(first) = text.chars().next() else { return };
            let rest = &text[first.len_utf8()..];
            text = match first {
                '{' => self.continue_comment(rest),
                '(' | ')' => {
                    self.push(if first == '(' { Token::Open } else { Token::Close });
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
                _ => self.lex_word(text),
            };
        }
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
        let is_cut = |word: &str| {
            let whole = token::split(&format!("{word}1"));
            word.len() < 16 && matches!(whole.last(), Some(Token::Point(_)))
        };
        match rest.is_empty() && is_cut(word) {
            true => self.stub = word.into(),
            false => self.push_word(word),
        }
        rest
    }
}
