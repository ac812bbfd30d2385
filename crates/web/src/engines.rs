//! The engine, lent to a few requests at a time. A search ends when its client leaves or its time is up.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use merels_coach::CoachError;
use merels_engine::{Engine, Error, Rules, Stop};
use serde::Serialize;
use tokio::sync::{Semaphore, mpsc};

use crate::Mend;
use crate::refusal::Refusal;

/// An analysis, a review and the engine's move may run side by side.
const MAX_SEARCHES: usize = 3;
/// A request waits this long for its turn, which lets a cancelled search wind up.
const QUEUE_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Engines {
    /// Has the rules of requests that name none. Its siblings serve the others.
    pub(crate) engine: Engine,
    pub(crate) mend: Mend,
    turns: Arc<Semaphore>,
}

/// A search's link to its client.
pub(crate) struct Client {
    pub(crate) stop: Stop,
    lines: mpsc::UnboundedSender<String>,
}

impl Client {
    /// Sends one line of JSON. A client that has left has also raised the stop.
    pub(crate) fn send(&self, update: &impl Serialize) {
        let line = serde_json::to_string(update).expect("updates have only text for keys");
        let _ = self.lines.send(line + "\n");
    }
}

struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Engines {
    pub(crate) fn new(engine: Engine) -> Self {
        Self { engine, mend: |_| None, turns: Arc::new(Semaphore::new(MAX_SEARCHES)) }
    }

    /// Runs a job on a thread of its own, and streams what it sends. A failure is the last line.
    pub(crate) async fn stream(
        &self,
        rules: Rules,
        limit: Duration,
        job: impl FnOnce(&Engine, &Client) -> Result<(), CoachError> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let turn = tokio::time::timeout(QUEUE_TIME, self.turns.clone().acquire_owned()).await;
        let Ok(Ok(turn)) = turn else {
            let message = format!("{MAX_SEARCHES} searches are running: try again when one ends");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
        };
        let (lines, mut receiver) = mpsc::unbounded_channel();
        let client = Client { stop: Stop::new(), lines };
        let [on_leaving, on_time] = [(); 2].map(|()| StopOnDrop(client.stop.clone()));
        let (engine, mend) = (self.engine.with_rules(rules), self.mend);
        let work = tokio::task::spawn_blocking(move || {
            let prepared = engine.prepare(|_| {}).map_err(CoachError::from);
            if let Err(error) = prepared.and_then(|()| job(&engine, &client)) {
                let message = match error {
                    CoachError::Engine(error) => explain(&error, mend),
                    error => error.to_string(),
                };
                client.send(&serde_json::json!({ "error": message }));
            }
            drop(turn);
        });
        tokio::spawn(async move {
            let _ = tokio::time::timeout(limit, work).await;
            drop(on_time);
        });
        let lines = futures_util::stream::poll_fn(move |context| {
            let _held_while_the_client_listens = &on_leaving;
            receiver.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }
}

pub(crate) fn explain(error: &Error, mend: Mend) -> String {
    mend(error).map_or_else(|| error.to_string(), |mend| format!("{error}; {mend}"))
}
