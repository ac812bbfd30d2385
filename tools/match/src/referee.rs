//! Playing one game between two engines, under our rules and on equal time.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use merels_core::{Game, IllegalMove, Move, Outcome, Side};

use crate::engine::Engine;
use crate::spec::{Dialect, Spec};

/// What each engine may spend on a move.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub time: Duration,
    pub nodes: Option<u64>,
    /// How long an engine may take to obey `stop`.
    pub grace: Duration,
}

/// Why a game ended.
#[derive(Clone, Debug)]
pub enum Ending {
    OnTheBoard(Outcome),
    /// This side's engine crashed, hung or moved illegally.
    Forfeit(Side, String),
}

/// A finished game. Arrays hold White's entry, then Black's.
#[derive(Clone, Debug)]
pub struct Played {
    pub game: Game,
    pub ending: Ending,
    pub clocks: [Clock; 2],
}

impl Played {
    pub fn winner(&self) -> Option<Side> {
        match self.ending {
            Ending::OnTheBoard(outcome) => outcome.winner(),
            Ending::Forfeit(loser, _) => Some(!loser),
        }
    }
}

/// The time that one side has used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub moves: u32,
    pub used: Duration,
    /// Time taken beyond the allowance, which later moves pay back.
    debt: Duration,
}

impl Clock {
    fn allowance(&self, time: Duration) -> Duration {
        time - self.debt.min(time / 4)
    }

    fn charge(&mut self, used: Duration, time: Duration) {
        self.moves += 1;
        self.used += used;
        self.debt = (self.debt + used).saturating_sub(time);
    }
}

/// An engine's seat at the board. After a forfeit a fresh process takes it.
pub struct Player<'a> {
    spec: &'a Spec,
    engine: Option<Engine>,
}

impl<'a> Player<'a> {
    pub fn start(spec: &'a Spec) -> Result<Self> {
        let engine = Engine::start(spec).with_context(|| format!("engine {}", spec.name))?;
        Ok(Self { spec, engine: Some(engine) })
    }

    fn engine(&mut self) -> Result<&mut Engine> {
        let engine = self.engine.take().map_or_else(|| Engine::start(self.spec), Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// Asks for a move and plays it.
    fn play(&mut self, game: &mut Game, control: Control) -> Result<()> {
        let position = position_command(game, self.spec.dialect);
        let answer = self.search(&position, control)?;
        let mut played = play_text(game, &answer);
        let mut text = answer;
        if self.spec.dialect == Dialect::Sanmill
            && let Err(IllegalMove::CaptureMissing(_)) = played
        {
            let half = Control { time: control.time / 2, ..control };
            text += &self.search(&format!("{position} {text}"), half)?;
            played = play_text(game, &text);
        }
        played.with_context(|| format!("its move {text:?} is illegal"))
    }

    fn search(&mut self, position: &str, control: Control) -> Result<String> {
        let mut go = match self.spec.dialect {
            Dialect::Merels => format!("go movetime {}", control.time.as_millis()),
            // Sanmill restarts its timer at each depth, so it gets no limit but our `stop`.
            Dialect::Sanmill => "go depth 30 movetime 60000".to_owned(),
        };
        go.extend(control.nodes.map(|nodes| format!(" nodes {nodes}")));
        let engine = self.engine()?;
        engine.send(position)?;
        engine.search(&go, control.time, control.grace)
    }

    fn forfeit(&mut self, side: Side, fault: &anyhow::Error) -> Ending {
        self.engine = None;
        Ending::Forfeit(side, format!("{fault:#}"))
    }
}

/// Plays from an opening to the end, with White's player first.
pub fn play_game(opening: &Game, players: [&mut Player; 2], control: Control) -> Played {
    let (mut game, mut clocks) = (opening.clone(), [Clock::default(); 2]);
    let ending = play_out(&mut game, players, &mut clocks, control);
    Played { game, ending, clocks }
}

fn play_out(
    game: &mut Game,
    mut players: [&mut Player; 2],
    clocks: &mut [Clock; 2],
    control: Control,
) -> Ending {
    for (player, side) in players.iter_mut().zip([Side::White, Side::Black]) {
        if let Err(fault) = player.engine().and_then(Engine::new_game) {
            return player.forfeit(side, &fault);
        }
    }
    loop {
        if let Some(outcome) = game.outcome() {
            return Ending::OnTheBoard(outcome);
        }
        let side = game.position().side();
        let seat = usize::from(side == Side::Black);
        let (player, clock) = (&mut players[seat], &mut clocks[seat]);
        let started = Instant::now();
        let played = player.play(game, Control { time: clock.allowance(control.time), ..control });
        clock.charge(started.elapsed(), control.time);
        if let Err(fault) = played {
            return player.forfeit(side, &fault);
        }
    }
}

fn play_text(game: &mut Game, text: &str) -> Result<(), IllegalMove> {
    game.play(Move::parse(text, game.rules())?)
}

fn position_command(game: &Game, dialect: Dialect) -> String {
    let moves = game.moves().iter().map(|played| format!(" {}", played.to_text(game.rules())));
    let moves = match dialect {
        Dialect::Merels => moves.collect(),
        Dialect::Sanmill => String::from_iter(moves).replace('x', " x"),
    };
    format!("position startpos moves{moves}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_is_paid_back_and_thrift_earns_nothing() {
        let (time, mut clock) = (Duration::from_millis(100), Clock::default());
        clock.charge(Duration::ZERO, time);
        clock.charge(Duration::from_millis(160), time);
        let allowances = [(); 4].map(|()| {
            let allowance = clock.allowance(time);
            clock.charge(allowance, time);
            allowance.as_millis()
        });
        assert_eq!(allowances, [75, 75, 90, 100]);
    }
}
