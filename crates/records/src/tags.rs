//! PGN tags: their syntax, and the names that other programs give to our rules.

use merels_core::{RuleSet, Rules};

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Reads `[Name "value"]` from the front of the text into its name, its value and the rest.
///
/// The value ends at a quote before the bracket, since few programs escape the quotes in a name.
pub(crate) fn parse(text: &str) -> Option<(&str, String, &str)> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    let text = text.strip_prefix('[')?.trim_start();
    let (name, text) = text.split_at(text.find(|c| !is_name_char(c)).filter(|&end| end > 0)?);
    let text = text.trim_start();
    let closers = if text.starts_with('"') { &QUOTES[..1] } else { &QUOTES[..] };
    let mut chars = text.strip_prefix(QUOTES)?.chars();
    let mut value = String::new();
    loop {
        let c = chars.next()?;
        if c == '\\' && chars.as_str().starts_with(['"', '\\']) {
            value.extend(chars.next());
        } else if closers.contains(&c)
            && let Some(rest) = chars.as_str().trim_start().strip_prefix(']')
        {
            return Some((name, value, rest));
        } else {
            value.push(c);
        }
    }
}

pub(crate) fn format(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', "\\\""))
}

/// Sanmill's `Variant` names.
fn variants() -> [(&'static str, Rules); 5] {
    [
        ("Nine Men's Morris", Rules::new(RuleSet::Standard)),
        ("Cheng San Qi", Rules::new(RuleSet::Merels)),
        ("Twelve Men's Morris", Rules::new(RuleSet::Twelve).with_flying(true)),
        ("Morabaraba", Rules::new(RuleSet::Morabaraba)),
        ("Lasker Morris", Rules::new(RuleSet::Lasker)),
    ]
}

/// A name whatever its letter case and its kind of apostrophe.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "")
}

pub(crate) fn variant_rules(name: &str) -> Option<Rules> {
    let known = variants().into_iter().find(|(known, _)| letters(known) == letters(name));
    known.map(|(_, rules)| rules).or_else(|| name.parse().ok())
}

/// How Sanmill's preset of this name differs from the game that we read it as.
pub(crate) fn preset_caveat(name: &str) -> Option<&'static str> {
    match &*letters(name) {
        "chengsanqi" => Some(
            "in Sanmill's Cheng San Qi a man taken while placing blocks its point until all are \
             placed: we do not have that rule, and go on without it",
        ),
        "morabaraba" => Some(
            "Sanmill's Morabaraba bars a mill from being closed again at once \
             (RestrictRepeatedMillsFormation): we do not have that rule, and go on without it",
        ),
        _ => None,
    }
}

/// The preset under which Sanmill can replay a game. Ours without flying is legal with it too.
pub(crate) fn variant_name(rules: &Rules) -> Option<&'static str> {
    let rules = match rules.with_draw_after(None).with_late_flying(false) {
        rules if rules == Rules::new(RuleSet::Merels) => Rules::new(RuleSet::Standard),
        rules => rules,
    };
    variants().into_iter().find(|&(_, known)| known == rules).map(|(name, _)| name)
}
