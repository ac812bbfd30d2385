//! From bytes to numbered lines, within the limit on a game's text.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use merels_core::printable;

use crate::{Fault, MAX_BYTES, RecordError};

pub(super) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the last line given, from 1.
    pub(super) number: usize,
    /// Bytes read since the game began.
    bytes: usize,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        let input = BufReader::new(DecodeReaderBytes::new(input));
        Self { input, number: 0, bytes: 0, after_return: false }
    }

    pub(super) fn start_game(&mut self) {
        self.bytes = 0;
    }

    /// A line that ends in LF, CRLF or CR, without the invisible marks that copying brings along.
    pub(super) fn next_line(&mut self) -> Result<Option<String>, RecordError> {
        let number = self.number + 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf().map_err(|error| Fault::Io(error).at(number))?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| self.count(&line)));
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
                Some(_) => return Ok(Some(self.count(&line))),
                None => {}
            }
        }
    }

    fn count(&mut self, line: &[u8]) -> String {
        self.number += 1;
        // A form feed or a line separator still parts two words, and so does a zero-width space.
        let parts = |c: char| c.is_whitespace() && c != '\t' || c == '\u{200b}';
        printable(&String::from_utf8_lossy(line).replace(parts, " ")).trim().into()
    }
}
