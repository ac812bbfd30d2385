//! Other programs' lines, put into our notation before they are lexed.

use merels_core::PointOrder;

use super::prose;
use super::token::Token;
use crate::text::excerpt;

/// A program that is known by the way it writes a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Program {
    Sanmill,
    GoldToken,
    OpenSpiel,
    Ludii,
}

/// What a line of another program says.
pub(super) enum Line {
    /// Moves, in our notation.
    Moves(Program, String),
    /// The protocol's `position`: a FEN unless it is the start, and moves in our notation.
    Command(Option<String>, String),
    /// The first line of a Ludii trial.
    Trial,
    /// The first line of an OpenSpiel state.
    State,
    /// Nothing that matters.
    Skipped,
    /// A setting, or a reason to refuse the game.
    Token(Token),
}

impl Line {
    fn refused(reason: impl Into<String>) -> Self {
        Self::Token(Token::Refusal(reason.into()))
    }
}

/// What the lines so far make of the next one.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Context {
    #[default]
    Fresh,
    /// After moves in our notation or PlayOK's.
    Moves,
    Settings,
    GoldToken,
    /// In the rest of GoldToken's page.
    PageFooter,
    /// After one of OpenSpiel's actions, and whether a comma promises another.
    OpenSpiel {
        goes_on: bool,
    },
    /// In a trial, and who moved last: 1 is White, 2 Black.
    Ludii {
        mover: usize,
    },
}

impl Context {
    /// Reads a line that is not blank, if it is another program's.
    pub(super) fn translate(&mut self, line: &str, after_blank: bool) -> Option<Line> {
        let lower = line.to_ascii_lowercase();
        let (translated, context) = (self.goldtoken(&lower))
            .or_else(|| self.ludii(line))
            .or_else(|| self.openspiel(&lower, after_blank))
            .or_else(|| self.sanmill(line))?;
        *self = context;
        Some(translated)
    }

    fn goldtoken(self, line: &str) -> Option<(Line, Self)> {
        let is_heading = line == "past moves" || line.starts_with("turn\t");
        match self {
            _ if is_heading => return Some((Line::Skipped, Self::Fresh)),
            Self::PageFooter => return Some((Line::Skipped, self)),
            Self::GoldToken if line.starts_with("quick jump") => {
                return Some((Line::Skipped, Self::PageFooter));
            }
            _ => {}
        }
        let row = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let moves = row.replace("place to ", "").replace(", take ", " x");
        let number = moves.split(' ').next().filter(|word| word.parse::<usize>().is_ok());
        // A remark may follow, so the first cell decides.
        let first = moves.split(' ').nth(number.iter().len()).unwrap_or_default();
        let is_row = prose::is_moves(first) && (moves != row || self == Self::GoldToken);
        let moves = number.map_or(moves.clone(), |it| moves.replacen(it, &format!("{it}."), 1));
        is_row.then_some((Line::Moves(Program::GoldToken, moves), Self::GoldToken))
    }

    fn ludii(self, line: &str) -> Option<(Line, Self)> {
        if let Some(path) = line.strip_prefix("game=") {
            let game = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let read = match &*game.replace('’', "'") {
                "Nine Men's Morris.lud" => Line::Trial,
                _ => Line::refused(format!(
                    "this Ludii trial is of {}, not of Nine Men's Morris.lud",
                    excerpt(game)
                )),
            };
            return Some((read, Self::Ludii { mover: 2 }));
        }
        let is_move = line.starts_with("Move=[");
        let refuse = |reason: &str| Some((Line::refused(reason), self));
        let Self::Ludii { mover: last } = self else {
            return refuse("a Ludii trial needs its first line, game=").filter(|_| is_move);
        };
        if !is_move {
            let goes_on = !prose::is_moves(line) && !prose::is_tag(line);
            return goes_on.then_some((Line::Skipped, self));
        }
        let field = |name: &str| line.split_once(name)?.1.split([',', ']']).next()?.parse().ok();
        let point = |name: &str| PointOrder::Bottom.name(field(name)?);
        let (mover, removes) = (field(":mover="), line.contains("[Remove:"));
        let moves = match (mover, point(",from="), point(",to=")) {
            (Some(0), ..) => return Some((Line::Skipped, self)),
            _ if line.contains("[Pass:") => {
                return refuse(
                    "a player passes here: in Ludii a blocked side does, but here it loses",
                );
            }
            _ if mover != Some(if removes { last } else { 3 - last }) => {
                return refuse("this move is out of turn: is a line of the trial missing?");
            }
            (_, _, Some(to)) if removes => format!("x{to}"),
            (_, Some(from), Some(to)) => format!("{from}-{to}"),
            (_, _, Some(to)) if matches!(field(",from="), Some(24 | 25)) => to.into(),
            _ => return refuse("this move of the Ludii trial is not between points of the board"),
        };
        Some((Line::Moves(Program::Ludii, moves), Self::Ludii { mover: mover? }))
    }

    fn openspiel(self, line: &str, after_blank: bool) -> Option<(Line, Self)> {
        if line.replace(['w', 'b'], ".") == ".------.------." {
            return Some((Line::State, Self::OpenSpiel { goes_on: false }));
        }
        let is_ours = matches!(self, Self::OpenSpiel { .. });
        if !is_ours && self != Self::Fresh && !after_blank {
            return None;
        }
        if is_ours && line.contains("capture time!") {
            let reason = "this OpenSpiel state stands between a mill and its capture";
            return Some((Line::refused(format!("{reason}: give it before or after")), self));
        }
        let list = line.trim_start_matches('[').trim_end_matches([']', ',']);
        // PlayOK has bare numbers too, so it takes a comma or a bracket to make them actions.
        let is_list = is_ours || list != line || list.contains(',');
        let is_numbers = list.chars().all(|c| c.is_ascii_digit() || ", \t".contains(c));
        let actions: Option<Vec<(Option<usize>, usize)>> = match is_numbers && is_list {
            true => list.split(',').flat_map(numbered_actions).collect(),
            false => list.split(',').map(named_action).collect(),
        };
        let Some(actions) = actions else {
            let is_slip = is_ours && (line.starts_with("point") || line.starts_with("move "));
            let reason = format!("\"{}\" is no action of OpenSpiel", excerpt(line));
            return is_slip.then_some((Line::refused(reason), self));
        };
        let name = |(from, to): (Option<usize>, usize)| match from {
            Some(from) => {
                Some(format!("{}-{} ", PointOrder::Top.name(from)?, PointOrder::Top.name(to)?))
            }
            None => Some(format!("{} ", PointOrder::Top.name(to)?)),
        };
        let Some(moves) = actions.into_iter().map(name).collect::<Option<String>>() else {
            let reason = "OpenSpiel's points go from 0 to 23, and its actions from 0 to 599";
            return Some((Line::refused(reason), self));
        };
        // A file may have a history on each line.
        let goes_on = line.ends_with(',');
        let continues = self == Self::OpenSpiel { goes_on: true };
        let ends = !goes_on && (continues || line.contains([',', ']']));
        let moves = if ends { moves + "*" } else { moves };
        Some((Line::Moves(Program::OpenSpiel, moves), Self::OpenSpiel { goes_on }))
    }

    fn sanmill(self, line: &str) -> Option<(Line, Self)> {
        if let Some((name, value)) = line.split_once('=') {
            let (name, value) = (name.trim(), value.trim());
            let is_known = name == "SkillLevel" || crate::sanmill::is_option(name);
            if is_known || self == Self::Settings && name.chars().all(char::is_alphanumeric) {
                return Some((
                    Line::Token(Token::Setting(name.into(), value.into())),
                    Self::Settings,
                ));
            }
        }
        let (ours, context) =
            (rename_rings(line), if self == Self::Settings { self } else { Self::Moves });
        let lower = ours.to_ascii_lowercase();
        let words: Vec<&str> = lower.split_whitespace().collect();
        let mut parts = words.splitn(2, |&word| word == "moves");
        let fen = match parts.next()? {
            ["position", "startpos"] => None,
            ["position", "fen", fen @ ..] => Some(fen.join(" ")),
            ["position", ours @ ..] if prose::is_position(&ours.join(" ")) => Some(ours.join(" ")),
            _ => {
                // Brackets with two numbers in them may also be part of a title or a comment.
                let [before, after] =
                    [line, &ours].map(|it| it.split(['{', ';']).next().unwrap_or(it));
                let has_rings =
                    !prose::is_tag(line) && !before.ends_with(&after[prose::length(after)..]);
                return has_rings.then_some((Line::Moves(Program::Sanmill, ours), context));
            }
        };
        Some((Line::Command(fen, parts.next().unwrap_or_default().join(" ")), context))
    }
}

/// The actions between two commas, each as its from-point and its to-point. No action is `None`.
fn numbered_actions(text: &str) -> impl Iterator<Item = Option<(Option<usize>, usize)>> {
    let action = |word: &str| match word.parse::<usize>().ok().filter(|&number| number < 1000)? {
        point @ ..24 => Some((None, point)),
        slide => Some((Some(slide / 24 - 1), slide % 24)),
    };
    text.trim()
        .split([' ', '\t'])
        .filter(move |word| *word == text.trim() || !word.is_empty())
        .map(action)
}

/// `Point 3` or `Move 3 -> 4`, perhaps in the quotes of a printed list.
fn named_action(text: &str) -> Option<(Option<usize>, usize)> {
    let words: Vec<&str> = text.trim().trim_matches(['\'', '"']).split_whitespace().collect();
    match words[..] {
        ["point", to] => Some((None, to.parse().ok()?)),
        ["move", from, "->" | "→", to] => Some((Some(from.parse().ok()?), to.parse().ok()?)),
        _ => None,
    }
}

/// Puts names in place of Sanmill's old `(ring,point)`, and `x` in place of a capture's dash.
fn rename_rings(line: &str) -> String {
    let mut parts = line.split('(');
    let mut ours = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let named = part.split_once(')').and_then(|(inside, rest)| {
            let (ring, point) = inside.split_once(',')?;
            let [ring, point] =
                [ring, point].map(|it| it.trim().parse::<u8>().ok()?.checked_sub(1));
            let number = 8 * usize::from(ring?) + usize::from(point.filter(|&it| it < 8)?);
            Some((PointOrder::Rings.name(number)?, rest))
        });
        match (named, ours.strip_suffix('-')) {
            (Some((name, rest)), Some(before)) => {
                ours.truncate(before.len());
                ours.extend(["x", name, rest]);
            }
            (Some((name, rest)), None) => ours.extend([" ", name, rest]),
            (None, _) => ours.extend(["(", part]),
        }
    }
    ours
}
