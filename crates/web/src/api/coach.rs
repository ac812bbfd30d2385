//! The coach: explanations, puzzles, exercises, openings, repertoires and summaries.

use std::time::Duration;

use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::response::Response;
use axum::routing::post;
use axum::{Json, Router};
use merels_coach::{Aim, Coach, CoachError, Exercise, Kind, Order, Phase, Repertoire, Summary};
use merels_engine::records::Record;
use merels_engine::{Engine, Error, Level, Request, Review, Rules, Side};
use serde::Deserialize;
use serde_json::json;

use super::records::{self, Asked as Queried, Text};
use super::{Answer, Asked, Shared, apart, parse_rules};
use crate::App;
use crate::engines::Client;
use crate::refusal::Refusal;

const MAX_TIME: Duration = Duration::from_secs(30);
/// A whole file or a build may take this long.
const MAX_LONG_TIME: Duration = Duration::from_secs(300);
const TIME_FOR_A_QUESTION: Duration = Duration::from_millis(500);
const TIME_FOR_A_MOVE: Duration = Duration::from_millis(20);
/// The tree of openings is sent once for each of these depths, with so many moves followed.
const DEPTHS: [u8; 2] = [1, 3];
const WIDTH: usize = 4;

pub(super) fn routes() -> Router<std::sync::Arc<App>> {
    Router::new()
        .route("/api/why", post(why))
        .route("/api/puzzle", post(puzzle))
        .route("/api/exercise", post(exercise))
        .route("/api/ending", post(ending))
        .route("/api/build", post(build))
        .route("/api/openings", post(openings))
        .route("/api/repertoire", post(repertoire))
        .route("/api/summary", post(summary))
        .route("/api/blunders", post(blunders))
}

/// The body of a request for something that the server chooses or makes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wish {
    rules: Option<String>,
    #[serde(default)]
    seed: u64,
    theme: Option<String>,
    phase: Option<String>,
    difficulty: Option<u8>,
    ending: Option<String>,
    aim: Option<String>,
    men: Option<u8>,
}

type Wished = Result<Json<Wish>, JsonRejection>;

impl Wish {
    fn rules(&self, app: &App) -> Answer<Rules> {
        Ok(parse_rules(self.rules.as_deref())?.unwrap_or(app.rules))
    }
}

/// The one of `all` that a field names, if it is given.
fn one_of<T: Copy>(
    text: Option<&str>,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Answer<Option<T>> {
    let find = |text| {
        let names: Vec<_> = all.iter().map(|&it| name(it)).collect();
        let found = all.iter().copied().find(|&it| name(it) == text);
        found.ok_or_else(|| Refusal::invalid(format!("expected one of {}", names.join(", "))))
    };
    text.map(find).transpose()
}

fn search(time: Duration, client: &Client) -> Request {
    Request::new().search_time(time).stop(&client.stop)
}

fn coach(engine: &Engine, client: &Client) -> Coach {
    Coach::new(&engine.with_stop(&client.stop))
}

async fn why(State(app): Shared, asked: Asked) -> Answer<Response> {
    let mut game = asked?.game(&app)?;
    let played = game.undo().ok_or_else(|| Refusal::invalid("there is no move to explain"))?;
    let answer = app.engines.stream(*game.rules(), MAX_TIME, move |engine, client| {
        let request = search(TIME_FOR_A_QUESTION, client);
        client.send(&coach(engine, client).explain(&game, played, &request)?);
        Ok(())
    });
    answer.await
}

async fn puzzle(State(app): Shared, wish: Wished) -> Answer<Response> {
    let (wish, mut order) = (wish?, Order::default());
    order.theme = one_of(wish.theme.as_deref(), Kind::ALL, Kind::name)?;
    order.phase = one_of(wish.phase.as_deref(), Phase::ALL, Phase::name)?;
    let level = wish.difficulty.map(|level| level.to_string().parse::<Level>());
    order.difficulty = level.transpose().map_err(Refusal::invalid)?;
    let answer = app.engines.stream(wish.rules(&app)?, MAX_TIME, move |engine, client| {
        let mut setter = Coach::new(engine).puzzles(order, wish.seed).with_stop(&client.stop);
        match setter.next().transpose() {
            Err(CoachError::NoPuzzle | CoachError::Engine(Error::Stopped)) => {
                client.send(&json!({ "error": "no such puzzle was found: choose another kind, or build more tables" }));
            }
            puzzle => client.send(&puzzle?),
        }
        Ok(())
    });
    answer.await
}

/// Sends an exercise, or the size of the small tables that it lacks.
fn offer(exercise: Result<Exercise, CoachError>, client: &Client) -> Result<(), CoachError> {
    match exercise.as_ref().err().and_then(CoachError::small_tables) {
        Some(men) => client.send(&json!({ "missing": men })),
        None => client.send(&exercise?),
    }
    Ok(())
}

async fn exercise(State(app): Shared, asked: Asked) -> Answer<Response> {
    let game = asked?.game(&app)?;
    let answer = app.engines.stream(*game.rules(), MAX_TIME, move |engine, client| {
        offer(coach(engine, client).exercise(&game, &search(TIME_FOR_A_QUESTION, client)), client)
    });
    answer.await
}

async fn ending(State(app): Shared, wish: Wished) -> Answer<Response> {
    let wish = wish?;
    let material = wish.ending.as_deref().unwrap_or_default().parse().map_err(Refusal::invalid)?;
    let aim = one_of(wish.aim.as_deref(), Aim::ALL, Aim::name)?.unwrap_or(Aim::Win);
    let answer = app.engines.stream(wish.rules(&app)?, MAX_TIME, move |engine, client| {
        offer(coach(engine, client).ending(material, aim, wish.seed), client)
    });
    answer.await
}

async fn build(State(app): Shared, wish: Wished) -> Answer<Response> {
    let (wish, most) = (wish?, Exercise::SMALL_TABLES);
    let men = wish.men.filter(|men| (3..=most).contains(men));
    let men = men.ok_or_else(|| Refusal::invalid(format!("men runs from 3 to {most}")))?;
    let answer = app.engines.stream(wish.rules(&app)?, MAX_LONG_TIME, move |engine, client| {
        let progress = |it: merels_engine::Progress| client.send(&json!({ "done": it.share }));
        Ok(engine.with_stop(&client.stop).build(Some(men), progress)?)
    });
    answer.await
}

async fn openings(State(app): Shared, asked: Asked) -> Answer<Response> {
    let game = asked?.game(&app)?;
    let answer = app.engines.stream(*game.rules(), MAX_TIME, move |engine, client| {
        for plies in DEPTHS {
            client.send(&coach(engine, client).openings(&game, plies, WIDTH)?);
        }
        Ok(())
    });
    answer.await
}

/// Every game of a record. One that cannot be read refuses the whole.
async fn read(app: &App, options: &records::Options, text: Text) -> Answer<Vec<Record>> {
    let reader = options.reader(app, text?)?;
    let numbered = |(index, record): (usize, Result<Record, _>)| {
        record.map_err(|error| Refusal::invalid(format!("game {}, {error}", index + 1)))
    };
    apart(move || reader.enumerate().map(numbered).collect()).await
}

async fn repertoire(State(app): Shared, asked: Queried, text: Text) -> Answer<Response> {
    let (options, mut repertoire) = (asked?, Repertoire::default());
    let name = |side| if side == Side::White { "white" } else { "black" };
    let side = one_of(options.side.as_deref(), &[Side::White, Side::Black], name)?;
    for record in read(&app, &options, text).await? {
        repertoire.add(&record).map_err(Refusal::invalid)?;
    }
    let rules = *repertoire.rules().unwrap_or(&app.rules);
    let answer = app.engines.stream(rules, MAX_LONG_TIME, move |engine, client| {
        let request = search(TIME_FOR_A_MOVE, client);
        client.send(&coach(engine, client).check(&repertoire, side, &request, |_| {})?);
        Ok(())
    });
    answer.await
}

/// Reviews one game after another, and tells the client how far that has got.
fn review_all(
    records: Vec<Record>,
    (engine, client): (&Engine, &Client),
    mut take: impl FnMut(Coach, Review) -> Result<(), CoachError>,
) -> Result<(), CoachError> {
    let games = records.len() as f64;
    for (index, record) in records.into_iter().enumerate() {
        let engine = engine.with_rules(*record.game().rules());
        engine.prepare(|_| {})?;
        let review = engine.review(record, &search(TIME_FOR_A_MOVE, client), |_| {})?;
        if client.stop.is_stopped() {
            return Err(Error::Stopped.into());
        }
        take(coach(&engine, client), review)?;
        client.send(&json!({ "done": (index + 1) as f64 / games }));
    }
    Ok(())
}

async fn summary(State(app): Shared, asked: Queried, text: Text) -> Answer<Response> {
    let records = read(&app, &*asked?, text).await?;
    let answer = app.engines.stream(app.rules, MAX_LONG_TIME, move |engine, client| {
        let mut summary = Summary::default();
        review_all(records, (engine, client), |coach, review| {
            summary.add(&coach.explain_review(review)?);
            Ok(())
        })?;
        client.send(&json!({ "players": summary.players() }));
        Ok(())
    });
    answer.await
}

async fn blunders(State(app): Shared, asked: Queried, text: Text) -> Answer<Response> {
    let records = read(&app, &*asked?, text).await?;
    let answer = app.engines.stream(app.rules, MAX_LONG_TIME, move |engine, client| {
        let (mut setter, mut puzzles) =
            (Coach::new(engine).puzzles(Order::default(), 0), Vec::new());
        review_all(records, (engine, client), |_, review| {
            puzzles.extend(setter.blunders(&review)?);
            Ok(())
        })?;
        client.send(&json!({ "puzzles": puzzles }));
        Ok(())
    });
    answer.await
}
