//! Lines of a bounded length.

use std::io::{self, BufRead, Read};

/// The next line without its ending, or `None` at the end of the input.
///
/// # Errors
/// If the input fails, or as soon as the line has more than `longest` bytes.
pub fn read_line(input: &mut impl BufRead, longest: usize) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.take((longest + "\r\n".len()) as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    line.pop_if(|last| *last == b'\n');
    line.pop_if(|last| *last == b'\r');
    match line.len() > longest {
        true => Err(io::Error::other(format!("a line may have at most {longest} bytes"))),
        false => Ok(Some(String::from_utf8_lossy(&line).into_owned())),
    }
}
