//! Each move's value, and the engine's own move.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use merels_engine::{Level, Player, Request};

use super::{Answer, Asked, Question, Shared};
use crate::refusal::Refusal;

/// No analysis runs longer, whether it searches or reads tables.
const MAX_TIME: Duration = Duration::from_secs(30);

impl Question {
    fn request(&self, default_seconds: f64) -> Answer<Request> {
        let time = Duration::try_from_secs_f64(self.seconds.unwrap_or(default_seconds));
        match time.ok().filter(|&time| time <= MAX_TIME) {
            Some(time) => Ok(Request::new().search_time(time)),
            None => Err(Refusal::invalid(format!("seconds runs from 0 to {}", MAX_TIME.as_secs()))),
        }
    }

    fn player(&self) -> Answer<Player> {
        let level = self.level.map_or(Ok(Level::PERFECT), |level| level.to_string().parse());
        Ok(Player::new(level.map_err(Refusal::invalid)?).seed(self.seed.unwrap_or(0)))
    }
}

pub(super) async fn analyze(State(app): Shared, asked: Asked) -> Answer<Response> {
    let asked = asked?;
    let (game, request) = (asked.game(&app)?, asked.request(2.0)?.all_lines());
    let answer = app.engines.stream(*game.rules(), MAX_TIME, move |engine, client| {
        let request = request.stop(&client.stop);
        // Values come at once, and the order of the drawn moves follows.
        if engine.solves(game.position()) {
            client.send(&engine.analyse(&game, &request.clone().rank_draws(false), |_| {})?);
        }
        let analysis = engine.analyse(&game, &request, |update| client.send(update))?;
        client.send(&analysis);
        Ok(())
    });
    answer.await
}

pub(super) async fn choose(State(app): Shared, asked: Asked) -> Answer<Response> {
    let asked = asked?;
    let (game, request, player) = (asked.game(&app)?, asked.request(1.0)?, asked.player()?);
    let answer = app.engines.stream(*game.rules(), MAX_TIME, move |engine, client| {
        client.send(&engine.choose(&game, player, &request.stop(&client.stop), |_| {})?);
        Ok(())
    });
    answer.await
}
