//! Pasted and dropped records. The body is the record's own bytes, as a file would hold them.

use std::io::Cursor;
use std::num::NonZeroUsize;
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::response::Response;
use merels_coach::Coach;
use merels_engine::records::{Reader, Record, RecordError};
use merels_engine::{Position, Request};
use serde::Deserialize;
use serde_json::{Value as JsonValue, json};

use super::{Answer, Shared, Variation, apart, move_texts, parse_rules};
use crate::App;
use crate::refusal::Refusal;

const MAX_GAMES: usize = 500;
const TIME_FOR_A_MOVE: Duration = Duration::from_millis(80);
/// A long game's moves share this much search, to end well within the limit.
const TIME_FOR_A_GAME: Duration = Duration::from_secs(40);
const MAX_TIME: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Options {
    /// The rules of every game, whatever it names.
    rules: Option<String>,
    /// The rules of games that name none.
    default: Option<String>,
    game: Option<NonZeroUsize>,
    /// Whose repertoire it is.
    pub(super) side: Option<String>,
}

pub(super) type Asked = Result<Query<Options>, QueryRejection>;
pub(super) type Text = Result<Bytes, BytesRejection>;

impl Options {
    pub(super) fn reader(&self, app: &App, text: Bytes) -> Answer<Reader<Cursor<Bytes>>> {
        let default = parse_rules(self.default.as_deref())?.unwrap_or(app.rules);
        let reader = Reader::new(Cursor::new(text), default);
        Ok(match parse_rules(self.rules.as_deref())? {
            Some(rules) => reader.with_rules(rules),
            None => reader,
        })
    }
}

pub(super) async fn list(State(app): Shared, asked: Asked, text: Text) -> Answer {
    let mut reader = asked?.reader(&app, text?)?;
    let listed = apart(move || {
        let games: Vec<JsonValue> = reader.by_ref().take(MAX_GAMES).map(summary).collect();
        Ok(Json(json!({ "games": games, "more": reader.next().is_some() })))
    });
    listed.await
}

fn summary(record: Result<Record, RecordError>) -> JsonValue {
    let record = match record {
        Ok(record) => record,
        Err(error) => return json!({ "refused": error.to_string() }),
    };
    let (game, rules) = (record.game(), record.game().rules());
    let start = Some(game.positions()[0]).filter(|&start| start != Position::start(rules));
    json!({
        "white": record.tag("White"),
        "black": record.tag("Black"),
        "event": record.tag("Event"),
        "result": record.result().to_string(),
        "rules": rules.to_string(),
        "start": start.map(|start| start.to_text(rules)).unwrap_or_default(),
        "moves": move_texts(game.moves(), rules),
        "variations": variations(&record),
        "warnings": record.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

fn variations(record: &Record) -> Vec<Variation> {
    let rules = record.game().rules();
    let at_each_ply = record.notes().iter().enumerate().flat_map(|(index, note)| {
        let ply = NonZeroUsize::MIN.saturating_add(index);
        note.variations().map(move |moves| Variation { ply, moves: move_texts(moves, rules) })
    });
    at_each_ply.collect()
}

pub(super) async fn review(State(app): Shared, asked: Asked, text: Text) -> Answer<Response> {
    let options = asked?;
    let (mut reader, number) = (options.reader(&app, text?)?, options.game.map_or(1, Into::into));
    let found = apart(move || match reader.nth(number - 1) {
        Some(record) => record.map_err(Refusal::invalid),
        None => Err(Refusal::invalid(format!("the record has no game {number}"))),
    });
    let record = found.await?;
    let (rules, plies) = (*record.game().rules(), record.notes().len());
    let time = TIME_FOR_A_MOVE.min(TIME_FOR_A_GAME / plies.max(1) as u32);
    let answer = app.engines.stream(rules, MAX_TIME, move |engine, client| {
        let request = Request::new().search_time(time).stop(&client.stop);
        let progress = |done| client.send(&json!({ "done": done, "plies": plies }));
        let review =
            Coach::new(engine).explain_review(engine.review(record, &request, progress)?)?;
        client.send(&json!({ "review": review, "pgn": review.annotated().to_pgn() }));
        Ok(())
    });
    answer.await
}
