//! Reading records, one game at a time.
//!
//! [`lexer`] turns lines into tokens, with [`prose`] telling titles from moves; [`draft`] cuts the
//! tokens into games; [`replay`] plays a draft's moves; and [`check`] holds the game against what
//! its tags say.

mod check;
mod draft;
mod lexer;
mod prose;
mod replay;
mod token;

use std::io::Read;

use merels_core::{RuleSet, Rules};

use crate::text::excerpt;
use crate::{Fault, Record, RecordError, Warning, tags};
use draft::Draft;
use lexer::Lexer;

/// The most plies in one game's main line.
pub const MAX_PLIES: usize = 5_000;
/// The most variations that may lie one inside another.
pub const MAX_NESTING: usize = 64;
/// The most text that one game may have.
pub const MAX_BYTES: usize = 4 << 20;

/// The games of a file, in order. It holds one at a time, and goes on after one that is refused.
pub struct Reader<R> {
    lexer: Lexer<R>,
    default: Rules,
    forced: Option<Rules>,
    switches: Box<dyn Fn(Rules) -> Rules + Send>,
    started: bool,
    stopped: bool,
}

impl<R: Read> Reader<R> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. `default` serves games that name no rules.
    pub fn new(input: R, default: Rules) -> Self {
        Self {
            lexer: Lexer::new(input),
            default,
            forced: None,
            switches: Box::new(|rules| rules),
            started: false,
            stopped: false,
        }
    }

    /// Reads every game under these rules, whatever it names.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { forced: Some(rules), ..self }
    }

    /// Changes the rules that a game names, as by turning flying on.
    #[must_use]
    pub fn with_switches(self, switches: impl Fn(Rules) -> Rules + Send + 'static) -> Self {
        Self { switches: Box::new(switches), ..self }
    }

    fn rules(&self, draft: &mut Draft) -> Result<Rules, RecordError> {
        if let Some(rules) = self.forced {
            return Ok(rules);
        }
        if let Some(tag) = draft.tag("Rules") {
            let named = tags::variant_rules(&tag.value).map_or_else(|| tag.value.parse(), Ok);
            return named.map(&self.switches).map_err(|error| Fault::Rules(error).at(tag.line));
        }
        let variant = draft.tag("Variant").and_then(|tag| tags::variant_rules(&tag.value));
        let site = draft.tag("Site").is_some_and(|tag| tag.value.to_lowercase().contains("playok"));
        let playok = (site || draft.numbers_points()).then(|| Rules::new(RuleSet::Standard));
        if let Some(named) = variant.or(playok) {
            return Ok((self.switches)(named));
        }
        if let Some(tag) = draft.tag("Variant") {
            let (name, default) = (excerpt(&tag.value), self.default);
            let message = format!("the variant \"{name}\" is unknown, so the rules are {default}");
            draft.warnings.push(Warning { line: tag.line, message });
        }
        Ok(self.default)
    }

    fn record(&self, mut draft: Draft) -> Result<Record, RecordError> {
        draft.fault.take().map_or(Ok(()), Err)?;
        let rules = self.rules(&mut draft)?;
        let mut record = replay::replay(&draft, rules).map_err(|mut error| {
            if let Fault::Illegal { allowed_by, .. } | Fault::Start { allowed_by, .. } =
                &mut *error.fault
            {
                *allowed_by = other_rules(&draft, rules);
            }
            error
        })?;
        check::complete(&mut record, draft);
        Ok(record)
    }
}

/// The plain rule sets that allow the game or, failing those, the ones that need a switch for it.
fn other_rules(draft: &Draft, refusing: Rules) -> Vec<Rules> {
    let allows = |&rules: &Rules| replay::replay(draft, rules).is_ok();
    let without_bars = refusing.with_no_return(false);
    if allows(&without_bars) {
        return vec![without_bars];
    }
    let plain = RuleSet::ALL.iter().map(|&set| Rules::new(set));
    let found: Vec<Rules> = plain.clone().filter(allows).collect();
    match found.is_empty() {
        true => plain.map(|rules| rules.with_flying(true)).filter(allows).collect(),
        false => found,
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.stopped {
            return None;
        }
        let first = !std::mem::replace(&mut self.started, true);
        let draft = Draft::read(&mut self.lexer);
        self.stopped = !matches!(draft, Ok(Some(_)));
        match draft {
            Ok(Some(draft)) => Some(self.record(draft)),
            Ok(None) => first.then(|| Err(Fault::NoGame.at(1))),
            Err(error) => Some(Err(error)),
        }
    }
}
