//! Sanmill's options, so that a program written for that engine can drive this one.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use merels_analysis::Level;
use merels_core::{Board, RuleSet, Rules};

use self::Kind::{Check, Spin};
use super::options::{number, switch};

/// An option's type with its default; a number also has its least and its most.
#[derive(Clone, Copy)]
enum Kind {
    Check(bool),
    Spin(u64, u64, u64),
}

impl Kind {
    fn default(self) -> u64 {
        match self {
            Check(default) => default.into(),
            Spin(default, ..) => default,
        }
    }

    fn parse(self, value: &str) -> Result<u64> {
        match self {
            Check(_) => switch(value).map(u64::from),
            Spin(_, least, most) => number(value, least..=most),
        }
    }
}

/// The rules that we can vary.
const RULES: &[(&str, Kind)] = &[
    ("PiecesCount", Spin(9, 9, 12)),
    ("HasDiagonalLines", Check(false)),
    ("MayFly", Check(true)),
    ("MayMoveInPlacingPhase", Check(false)),
    ("BoardFullAction", Spin(0, 0, 4)),
    ("NMoveRule", Spin(100, 10, 200)),
    ("EndgameNMoveRule", Spin(100, 5, 200)),
    ("ThreefoldRepetitionRule", Check(true)),
];

/// The rules that we play only as they are by default.
const FIXED_RULES: &[(&str, Kind)] = &[
    ("flyPieceCount", Spin(3, 3, 4)),
    ("PiecesAtLeastCount", Spin(3, 3, 5)),
    ("MayRemoveMultiple", Check(false)),
    ("MayRemoveFromMillsAlways", Check(false)),
    ("IsDefenderMoveFirst", Check(false)),
    ("RestrictRepeatedMillsFormation", Check(false)),
    ("OneTimeUseMill", Check(false)),
    ("StopPlacingWhenTwoEmptySquares", Check(false)),
    ("MillFormationActionInPlacingPhase", Spin(0, 0, 5)),
    ("StalemateAction", Spin(0, 0, 4)),
    ("CustodianCaptureEnabled", Check(false)),
    ("InterventionCaptureEnabled", Check(false)),
    ("LeapCaptureEnabled", Check(false)),
];

/// The options of its search that mean something to ours.
const SEARCH: &[(&str, Kind)] = &[
    ("SkillLevel", Spin(MOST_SKILL, 0, MOST_SKILL)),
    ("MoveTime", Spin(1, 0, 60)),
    ("MoveTimeMs", Spin(1000, 0, 60_000)),
    ("SearchShuffleSeed", Spin(0, 0, i32::MAX as u64)),
];

/// The options of its search and its database that do not.
const IGNORED: &str = "Algorithm IDSEnabled Shuffling DeveloperMode DrawOnHumanExperience AiIsLazy \
    DepthExtension MaxQuiescenceDepth ConsiderMobility FocusOnBlockingPaths UseLazySmp Ponder \
    StrictFailurePolicy StrictRefereeProfile UsePerfectDatabase PerfectDatabasePath \
    PerfectDatabaseCacheSectors PerfectDatabaseOrdering PatchPath TrapPath PatchAvoidTraps \
    PatchMakeTraps nodestime";

/// The rest of these families only refine a kind of capture that is off.
const IGNORED_FAMILIES: [&str; 4] = ["custodian", "intervention", "leap", "slow mover"];

const MOST_SKILL: u64 = 30;
const FULL_BOARD_DRAWS: u64 = 4;

/// What has been set in Sanmill's terms.
pub struct Sanmill {
    /// The time for a `go` that gives none.
    pub move_time: Option<Duration>,
    rules: BTreeMap<&'static str, u64>,
}

impl Sanmill {
    pub fn new() -> Self {
        Self { move_time: Some(Duration::from_secs(1)), rules: BTreeMap::new() }
    }

    /// Sets the option with this name, which is in lower case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let Some((name, kind)) = options().find(|(it, _)| it.eq_ignore_ascii_case(name)) else {
            let known = IGNORED.split_whitespace().any(|it| it.eq_ignore_ascii_case(name))
                || IGNORED_FAMILIES.iter().any(|family| name.starts_with(family));
            ensure!(known, "there is no such option");
            return Ok(());
        };
        let value = kind.parse(value)?;
        match name {
            "MoveTime" => self.move_time = (value > 0).then(|| Duration::from_secs(value)),
            "MoveTimeMs" => self.move_time = (value > 0).then(|| Duration::from_millis(value)),
            _ => drop(self.rules.insert(name, value)),
        }
        Ok(())
    }

    pub fn forget_rules(&mut self) {
        self.rules.clear();
    }

    pub fn counts_repetitions(&self) -> bool {
        self.rules.get("ThreefoldRepetitionRule") != Some(&0)
    }

    /// `base` with the rule options applied, if that is a game of ours.
    pub fn rules(&self, base: Rules) -> Result<Rules> {
        let value = |name: &str, otherwise: u64| *self.rules.get(name).unwrap_or(&otherwise);
        let is_on = |name: &str, otherwise: bool| value(name, otherwise.into()) != 0;
        for &(name, kind) in FIXED_RULES {
            let usual = value(name, kind.default()) == kind.default();
            ensure!(usual, "merels plays {name} only at its default");
        }
        let full_board = if base.full_board_draws() { FULL_BOARD_DRAWS } else { 0 };
        let set = match (
            value("PiecesCount", base.men().into()),
            is_on("HasDiagonalLines", base.board() == Board::twelve()),
            is_on("MayMoveInPlacingPhase", base.slides_while_placing()),
            value("BoardFullAction", full_board),
        ) {
            (..9, false, false, _) => base.set(),
            (9, false, false, _) if is_on("MayFly", base.flying()) => RuleSet::Standard,
            (9, false, false, _) => RuleSet::Merels,
            (10, false, true, _) => RuleSet::Lasker,
            (12, true, false, 0) => RuleSet::Twelve,
            (12, true, false, FULL_BOARD_DRAWS) => RuleSet::Morabaraba,
            _ => bail!(
                "no game of ours has this PiecesCount, HasDiagonalLines, MayMoveInPlacingPhase \
                 and BoardFullAction together: see `merels rules`"
            ),
        };
        let quiet_plies = value("NMoveRule", base.draw_after().map_or(0, |it| it.get().into()));
        let in_time = value("EndgameNMoveRule", quiet_plies) >= quiet_plies;
        ensure!(in_time, "merels plays no EndgameNMoveRule shorter than the NMoveRule");
        Ok(Rules::new(set)
            .with_flying(is_on("MayFly", base.flying()))
            .with_no_return(base.no_return())
            .with_draw_after(NonZeroU16::new(quiet_plies as u16)))
    }
}

/// The game that Sanmill plays until it is told otherwise.
pub fn default_rules() -> Rules {
    Rules::new(RuleSet::Standard).with_draw_after(NonZeroU16::new(100))
}

/// Our level for a `SkillLevel`, the two scales laid end to end.
pub fn level(skill: &str) -> Result<Level> {
    let steps = Level::ALL.len() as u64 - 1;
    Ok(Level::ALL[(number(skill, 0..=MOST_SKILL)? * steps / MOST_SKILL) as usize])
}

/// The options as `uci` lists them, each without its `option name`.
pub fn declarations() -> impl Iterator<Item = String> {
    let declare = |(name, kind)| match kind {
        Check(default) => format!("{name} type check default {default}"),
        Spin(default, min, max) => {
            format!("{name} type spin default {default} min {min} max {max}")
        }
    };
    options().map(declare)
}

fn options() -> impl Iterator<Item = (&'static str, Kind)> {
    [RULES, FIXED_RULES, SEARCH].into_iter().flatten().copied()
}
