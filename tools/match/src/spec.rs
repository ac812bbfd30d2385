//! How an engine is started and set up.

use std::process::Command;

use anyhow::{Context, Result, bail};
use merels_engine::Rules;
use merels_uci::{Client, Dialect};

/// An engine, as the command line describes it.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub dialect: Dialect,
    program: String,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
}

impl Spec {
    /// Reads a program and its `KEY=VALUE` settings.
    pub fn parse(words: &[String]) -> Result<Self> {
        let (program, settings) = words.split_first().context("an engine needs a program")?;
        let (mut name, mut arguments, mut dialect) = (None, "uci", Dialect::Merels);
        let mut chosen = Vec::new();
        for setting in settings {
            match setting.split_once('=') {
                Some(("name", value)) => name = Some(value.to_owned()),
                Some(("args", value)) => arguments = value,
                Some(("dialect", "merels")) => dialect = Dialect::Merels,
                Some(("dialect", "sanmill")) => dialect = Dialect::Sanmill,
                Some(("dialect", other)) => bail!("a dialect is merels or sanmill, not {other:?}"),
                Some((option, value)) => chosen.push((option.to_owned(), value.to_owned())),
                None => bail!("write an engine's settings as KEY=VALUE, not as {setting:?}"),
            }
        }
        let name = name.unwrap_or_else(|| default_name(program, &chosen));
        let arguments = arguments.split_whitespace().map(String::from).collect();
        Ok(Self { name, dialect, program: program.clone(), arguments, options: chosen })
    }

    pub fn start(&self, rules: &Rules) -> Result<Client> {
        let mut program = Command::new(&self.program);
        Ok(Client::start(program.args(&self.arguments), self.dialect, rules, &self.options)?)
    }
}

fn default_name(program: &str, options: &[(String, String)]) -> String {
    let file = program.rsplit(std::path::is_separator).next().unwrap_or(program);
    options.iter().fold(file.to_owned(), |name, (key, value)| format!("{name} {key}={value}"))
}
