//! A few analysers, lent to requests. A search ends when its client leaves or its time is up.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use merels_analysis::{Analyser, AnalysisError, Database, Stop};
use merels_core::Rules;
use serde::Serialize;
use tokio::sync::{Semaphore, mpsc};

use crate::refusal::Refusal;

/// An analysis, a review and the engine's move may run side by side.
const MAX_SEARCHES: usize = 3;
/// A request waits this long for its turn, which lets a cancelled search wind up.
const QUEUE_TIME: Duration = Duration::from_secs(2);

/// Analysers that keep what they have learnt, the last used last.
type Idle = Arc<Mutex<Vec<(Rules, Analyser)>>>;

pub(crate) struct Engines {
    pub(crate) folder: PathBuf,
    pub(crate) threads: usize,
    turns: Arc<Semaphore>,
    idle: Idle,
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
    pub(crate) fn new(folder: &Path) -> Self {
        let turns = Arc::new(Semaphore::new(MAX_SEARCHES));
        Self { folder: folder.into(), threads: 1, turns, idle: Idle::default() }
    }

    /// Makes later searches open the folder anew, and so find tables that were built meanwhile.
    pub(crate) fn refresh(&self) {
        lock(&self.idle).clear();
    }

    /// Runs a job on a thread of its own, and streams what it sends. A failure is the last line.
    pub(crate) async fn stream(
        &self,
        rules: Rules,
        limit: Duration,
        job: impl FnOnce(&mut Analyser, &Client) -> Result<(), AnalysisError> + Send + 'static,
    ) -> Result<Response, Refusal> {
        let turn = tokio::time::timeout(QUEUE_TIME, self.turns.clone().acquire_owned()).await;
        let Ok(Ok(turn)) = turn else {
            let message = format!("{MAX_SEARCHES} searches are running: try again when one ends");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
        };
        let (lines, mut receiver) = mpsc::unbounded_channel();
        let client = Client { stop: Stop::new(), lines };
        let [on_leaving, on_time] = [(); 2].map(|()| StopOnDrop(client.stop.clone()));
        let (folder, threads, idle) = (self.folder.clone(), self.threads, self.idle.clone());
        let work = tokio::task::spawn_blocking(move || {
            let done = borrow(&idle, &folder, rules).and_then(|mut analyser| {
                analyser.set_threads(threads);
                job(&mut analyser, &client)?;
                give_back(&idle, rules, analyser);
                Ok(())
            });
            if let Err(error) = done {
                client.send(&serde_json::json!({ "error": error.to_string() }));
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

fn lock(idle: &Idle) -> MutexGuard<'_, Vec<(Rules, Analyser)>> {
    idle.lock().unwrap_or_else(PoisonError::into_inner)
}

fn borrow(idle: &Idle, folder: &Path, rules: Rules) -> Result<Analyser, AnalysisError> {
    let mut idle = lock(idle);
    if let Some(index) = idle.iter().rposition(|&(known, _)| known == rules) {
        return Ok(idle.remove(index).1);
    }
    drop(idle);
    Ok(Analyser::new(&Database::open(folder, &rules)?))
}

fn give_back(idle: &Idle, rules: Rules, analyser: Analyser) {
    let mut idle = lock(idle);
    idle.push((rules, analyser));
    if idle.len() > MAX_SEARCHES {
        idle.remove(0);
    }
}
