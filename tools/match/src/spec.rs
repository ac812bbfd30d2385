//! How an engine is started and set up.

use anyhow::{Context, Result, bail, ensure};
use merels_core::{Board, Rules};

/// Sanmill plays at its weakest level unless it is told otherwise. A move time above zero makes it
/// deepen step by step, so that it has a move whenever we stop it.
const SANMILL_AT_FULL_STRENGTH: [(&str, &str); 6] = [
    ("SkillLevel", "30"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "false"),
    ("Algorithm", "2"),
    ("AiIsLazy", "false"),
    ("MoveTimeMs", "60000"),
];

/// The way an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A move includes its capture, and the option `Rules` names the game.
    Merels,
    /// A capture is a move of its own, and each rule has an option.
    Sanmill,
}

/// An engine, as the command line describes it.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub program: String,
    pub arguments: Vec<String>,
    pub dialect: Dialect,
    /// The rules, and whatever else every engine of the dialect is told.
    pub usual_options: Vec<(String, String)>,
    /// The options named on the command line, which are set last.
    pub chosen_options: Vec<(String, String)>,
}

impl Spec {
    /// Reads a program and its `KEY=VALUE` settings.
    pub fn parse(words: &[String], rules: &Rules) -> Result<Self> {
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
        let mut usual_options = match dialect {
            Dialect::Merels => vec![("Rules".into(), rules.to_string())],
            Dialect::Sanmill => sanmill_options(rules)?,
        };
        let name = name.unwrap_or_else(|| default_name(program, &chosen));
        usual_options.push(("Threads".into(), "1".into()));
        let arguments = arguments.split_whitespace().map(String::from).collect();
        Ok(Self {
            name,
            program: program.clone(),
            arguments,
            dialect,
            usual_options,
            chosen_options: chosen,
        })
    }
}

fn default_name(program: &str, options: &[(String, String)]) -> String {
    let file = program.rsplit(std::path::is_separator).next().unwrap_or(program);
    options.iter().fold(file.to_owned(), |name, (key, value)| format!("{name} {key}={value}"))
}

fn sanmill_options(rules: &Rules) -> Result<Vec<(String, String)>> {
    let quiet_plies = rules.draw_after().map_or(0, u16::from);
    ensure!(rules.board().points().len() == 24, "Sanmill has no board for {rules}");
    ensure!(!rules.no_return(), "Sanmill does not play --no-return");
    ensure!((10..=200).contains(&quiet_plies), "Sanmill needs --draw-after from 10 to 200");
    let game = [
        ("PiecesCount", rules.men().to_string()),
        ("HasDiagonalLines", (rules.board() == Board::twelve()).to_string()),
        ("MayFly", rules.flying().to_string()),
        ("MayMoveInPlacingPhase", rules.slides_while_placing().to_string()),
        ("BoardFullAction", if rules.full_board_draws() { "4" } else { "0" }.to_owned()),
        ("NMoveRule", quiet_plies.to_string()),
        ("EndgameNMoveRule", quiet_plies.to_string()),
    ];
    let strength = SANMILL_AT_FULL_STRENGTH.map(|(name, value)| (name, value.to_owned()));
    Ok(game.into_iter().chain(strength).map(|(name, value)| (name.to_owned(), value)).collect())
}
