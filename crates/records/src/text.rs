//! Users' text, as a record keeps it.

use merels_core::printable;

/// The text on one line, with no character that commands a terminal or reorders what follows.
pub(crate) fn plain(text: &str) -> String {
    let words = text.split_whitespace().map(printable);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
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
