//! The engine's options.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use merels_analysis::Level;
use merels_core::Rules;
use merels_search::Searcher;

use super::sanmill::{self, Sanmill};
use super::{Args, split_at_word};
use crate::context::{Context, MOST_HASH, MOST_THREADS};

/// No position has more moves.
const MOST_LINES: u64 = 512;
const MOST_OVERHEAD: u64 = 10_000;
/// Graphical boards keep their numbers in 32 signed bits.
const MOST_SEED: u64 = i32::MAX as u64;

pub struct Options {
    pub threads: usize,
    pub hash: usize,
    pub lines: usize,
    pub folder: PathBuf,
    pub use_tables: bool,
    pub level: Level,
    pub seed: u64,
    pub rank_draws: bool,
    /// What each move costs on the way to the clock and back.
    pub overhead: Duration,
    /// Present in Sanmill's dialect.
    pub sanmill: Option<Sanmill>,
    rules: Rules,
    /// The rules that Sanmill's options start from.
    sanmill_rules: Rules,
}

impl Options {
    pub fn new(args: &Args, context: &Context) -> Self {
        Self {
            threads: context.threads,
            hash: Searcher::DEFAULT_HASH,
            lines: 1,
            folder: context.folder.clone(),
            use_tables: !args.no_db,
            level: Level::PERFECT,
            seed: 0,
            rank_draws: true,
            overhead: Duration::from_millis(10),
            sanmill: args.sanmill.then(Sanmill::new),
            rules: context.rules,
            sanmill_rules: context.rules_for_record(Some(sanmill::default_rules())),
        }
    }

    /// The rules in force, unless Sanmill's options describe a game that we do not play.
    pub fn rules(&self) -> Result<Rules> {
        self.sanmill.as_ref().map_or(Ok(self.rules), |sanmill| sanmill.rules(self.sanmill_rules))
    }

    /// The answer to `uci`.
    pub fn greeting(&self) -> String {
        let spin = |name, now: u64, least: u64, most: u64| {
            format!("{name} type spin default {now} min {least} max {most}")
        };
        let check = |name, now: bool| format!("{name} type check default {now}");
        let mut options = vec![
            spin("Threads", self.threads as u64, 1, MOST_THREADS),
            spin("Hash", self.hash as u64, 1, MOST_HASH),
            "Clear Hash type button".to_owned(),
            spin("MultiPV", self.lines as u64, 1, MOST_LINES),
            format!("Rules type string default {}", self.rules().unwrap_or(self.rules)),
            format!("Tables type string default {}", self.folder.display()),
            check("UseTables", self.use_tables),
            spin("Level", self.level.number().into(), 1, Level::PERFECT.number().into()),
            spin("Seed", self.seed, 0, MOST_SEED),
            check("RankDraws", self.rank_draws),
            spin("Move Overhead", self.overhead.as_millis() as u64, 0, MOST_OVERHEAD),
            check("SanmillDialect", self.sanmill.is_some()),
        ];
        options.extend(self.sanmill.iter().flat_map(|_| sanmill::declarations()));
        let options = String::from_iter(options.iter().map(|it| format!("option name {it}\n")));
        let version = env!("CARGO_PKG_VERSION");
        format!("id name merels {version}\nid author the merels project\n{options}uciok")
    }

    /// Obeys `setoption`, or changes nothing.
    pub fn set(&mut self, text: &str) -> Result<()> {
        let words = Vec::from_iter(text.split_whitespace());
        let (name, value) = split_at_word(split_at_word(&words, "name").1, "value");
        let (name, value) = (name.join(" "), value.join(" "));
        self.assign(&name.to_ascii_lowercase(), &value)
            .with_context(|| format!("cannot set option {name:?} to {value:?}"))
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "threads" => self.threads = number(value, 1..=MOST_THREADS)? as usize,
            "hash" => self.hash = number(value, 1..=MOST_HASH)? as usize,
            "multipv" => self.lines = number(value, 1..=MOST_LINES)? as usize,
            "tables" if ["", "<empty>"].contains(&value) => {
                bail!("name a folder, or unset UseTables")
            }
            "tables" => self.folder = value.into(),
            "usetables" => self.use_tables = switch(value)?,
            "level" => self.level = value.parse()?,
            "seed" => self.seed = number(value, 0..=u64::MAX)?,
            "rankdraws" => self.rank_draws = switch(value)?,
            "move overhead" => {
                self.overhead = Duration::from_millis(number(value, 0..=MOST_OVERHEAD)?);
            }
            "rules" => {
                self.rules = value.parse()?;
                self.sanmill_rules = self.rules;
                self.sanmill.iter_mut().for_each(Sanmill::forget_rules);
            }
            "sanmilldialect" => {
                self.sanmill =
                    switch(value)?.then(|| self.sanmill.take().unwrap_or_else(Sanmill::new));
            }
            _ => match (&mut self.sanmill, name) {
                (Some(_), "skilllevel") => self.level = sanmill::level(value)?,
                (Some(_), "searchshuffleseed") => self.seed = number(value, 0..=u64::MAX)?,
                (Some(sanmill), _) => sanmill.set(name, value)?,
                (None, _) => bail!("there is no such option (Sanmill's need SanmillDialect first)"),
            },
        }
        Ok(())
    }
}

pub fn number(value: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("it takes a number from {} to {}", range.start(), range.end()))
}

pub fn switch(value: &str) -> Result<bool> {
    value.to_ascii_lowercase().parse().ok().context("it takes true or false")
}
