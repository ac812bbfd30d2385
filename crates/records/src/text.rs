//! Users' text, kept harmless.

/// The text on one line, with no character that commands a terminal or reorders what follows.
pub(crate) fn plain(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let harmless = |c: char| !(c.is_control() || reorders(c) || c == '\u{fffe}' || c == '\u{ffff}');
    let words = text.split_whitespace().map(|word| word.chars().filter(|&c| harmless(c)).collect());
    words.filter(|word: &String| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As much of the text as a message needs.
pub(crate) fn excerpt(text: &str) -> String {
    let shown = text.chars().take(40);
    plain(&shown.map(|c| if c.is_control() { '?' } else { c }).collect::<String>())
}

/// Adds more words to a comment.
pub(crate) fn append(comment: &mut String, more: &str) {
    let more = plain(more);
    if !comment.is_empty() && !more.is_empty() {
        comment.push(' ');
    }
    comment.push_str(&more);
}
