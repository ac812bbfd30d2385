//! Playing one game between two engines, under our rules and on equal time.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use merels_engine::{Game, Outcome, Rules, Side};
use merels_uci::{Allowance, Client};

use crate::spec::Spec;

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
    rules: Rules,
    engine: Option<Client>,
}

impl<'a> Player<'a> {
    pub fn start(spec: &'a Spec, rules: Rules) -> Result<Self> {
        let engine = spec.start(&rules).with_context(|| format!("engine {}", spec.name))?;
        Ok(Self { spec, rules, engine: Some(engine) })
    }

    fn engine(&mut self) -> Result<&mut Client> {
        let engine = self.engine.take().map_or_else(|| self.spec.start(&self.rules), Ok)?;
        Ok(self.engine.insert(engine))
    }

    /// Asks for a move and plays it.
    fn play(&mut self, game: &mut Game, control: Allowance) -> Result<()> {
        Ok(game.play(self.engine()?.choose(game, control)?)?)
    }

    fn forfeit(&mut self, side: Side, fault: &anyhow::Error) -> Ending {
        self.engine = None;
        Ending::Forfeit(side, format!("{fault:#}"))
    }
}

/// Plays from an opening to the end, with White's player first.
pub fn play_game(opening: &Game, players: [&mut Player; 2], control: Allowance) -> Played {
    let (mut game, mut clocks) = (opening.clone(), [Clock::default(); 2]);
    let ending = play_out(&mut game, players, &mut clocks, control);
    Played { game, ending, clocks }
}

fn play_out(
    game: &mut Game,
    mut players: [&mut Player; 2],
    clocks: &mut [Clock; 2],
    control: Allowance,
) -> Ending {
    for (player, side) in players.iter_mut().zip([Side::White, Side::Black]) {
        if let Err(fault) = player.engine().and_then(|engine| Ok(engine.new_game()?)) {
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
        let played =
            player.play(game, Allowance { time: clock.allowance(control.time), ..control });
        clock.charge(started.elapsed(), control.time);
        if let Err(fault) = played {
            return player.forfeit(side, &fault);
        }
    }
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
