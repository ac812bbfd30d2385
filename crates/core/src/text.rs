//! Users' text, kept harmless.

/// The text without the characters that command a terminal, hide, or reorder what follows them.
///
/// Line feeds and tabs stay, and so do the joiners that some scripts need.
///
/// ```
/// assert_eq!(merels_core::printable("Zoë\u{202e}\u{1b}[2J"), "Zoë[2J");
/// ```
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t' || is_invisible(c), "")
}

fn is_invisible(c: char) -> bool {
    let directs = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}');
    let hides = matches!(c, '\u{200b}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    directs || hides || matches!(c, '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

/// Notation in lower case, without outer spaces or the invisible marks that copying brings along.
pub(crate) fn clean(text: &str) -> String {
    let is_mark = |c: char| is_invisible(c) && !c.is_whitespace();
    match text.is_ascii() {
        true => text.trim().to_ascii_lowercase(),
        false => text.replace(is_mark, "").trim().to_ascii_lowercase(),
    }
}

/// As much of a user's text as a message needs.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(24).collect()
}
