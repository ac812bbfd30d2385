//! The `position` command.

use anyhow::{Context, Result, ensure};
use merels_engine::{Army, Game, IllegalMove, Move, Position, Rules};

use super::split_at_word;
use crate::sanmill::Sanmill;

/// What is to be searched.
pub struct Turn {
    pub game: Game,
    /// In Sanmill's dialect: a step that has closed a mill, whose capture is still to be chosen.
    pub closing: Option<Move>,
    /// What the rules cannot keep of the position's text.
    pub warning: Option<String>,
}

impl Turn {
    /// Reads `startpos`, or a position with or without `fen` before it; then any `moves`.
    pub fn parse(text: &str, rules: Rules, sanmill: Option<&Sanmill>) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let words = Vec::from_iter(text.split_whitespace());
        let (start, moves) = split_at_word(&words, "moves");
        let known = start.iter().position(|word| ["startpos", "fen"].contains(word));
        let ((mut game, warning), step) = match &start[known.unwrap_or(0)..] {
            ["startpos", unknown @ ..] => {
                let has_move = unknown.iter().any(|word| Move::parse(word, &rules).is_ok());
                ensure!(!has_move, "put the word moves before the moves");
                ((Game::new(rules), None), None)
            }
            ["fen", fen @ ..] if sanmill.is_some() && fen.get(3) == Some(&"r") && fen[2] != "o" => {
                let (game, step) = before_mill(fen, rules)?;
                ((game, None), Some(step))
            }
            ["fen", position @ ..] | position => {
                (Game::parse_with_warning(&position.join(" "), rules)?, None)
            }
        };
        let step = step.map(|step| step.to_text(&rules));
        let moves = Vec::from_iter(step.as_deref().into_iter().chain(moves.iter().copied()));
        let mut closing = None;
        if let Err(error) = game.play_line(&moves.join(" ")) {
            let captures = moves.iter().filter(|word| word.starts_with('x')).count();
            let is_last = error.number + captures == moves.len();
            let unfinished = matches!(error.reason, IllegalMove::CaptureMissing(_));
            ensure!(sanmill.is_some() && is_last && unfinished, error);
            closing = Some(Move::parse(&error.text, &rules)?);
        }
        let game = sanmill.into_iter().fold(game, |game, sanmill| sanmill.remembered(game));
        Ok(Self { game, closing, warning })
    }

    /// The legal moves that finish this turn.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let moves = self.game.position().moves(self.game.rules()).into_iter();
        moves.filter(|&played| self.closing.is_none_or(|step| step == without_capture(played)))
    }

    /// The move as far as Sanmill's dialect names it now: its step, or else its capture.
    pub fn action(&self, played: Move) -> String {
        let rules = self.game.rules();
        match self.closing.and(played.capture()) {
            Some(man) => format!("x{}", rules.board().point_name(man)),
            None => without_capture(played).to_text(rules),
        }
    }
}

fn without_capture(played: Move) -> Move {
    Move::new(played.from(), played.to(), None)
}

/// A FEN that stands between a mill and its capture is no position of ours. Putting one man of the
/// mill back in hand makes one, from which placing that man leads to the same choice.
fn before_mill(fen: &[&str], rules: Rules) -> Result<(Game, Move)> {
    let mut fields = fen.to_vec();
    ensure!(fields.len() > 9, "this Sanmill FEN is cut short");
    let owed = if fields[1] == "w" { ["1", "0"] } else { ["0", "1"] };
    ensure!(fields[8..10] == owed, "under our rules a mill takes exactly one man");
    fields[3] = "p";
    fields[8..10].fill("0");
    let after = Position::parse(&fields.join(" "), &rules)?;
    let Army { men, hand, .. } = *after.mover();
    let man = rules.board().in_mills(men).next().context("this FEN owes a capture with no mill")?;
    let mover = Army { men: men - man, hand: hand + 1, bar: None };
    let before = Position::new(&rules, after.side(), mover, *after.waiter())?;
    Ok((Game::from_position(rules, before), Move::new(None, man, None)))
}
