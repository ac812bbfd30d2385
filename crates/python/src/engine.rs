//! The engine's calls. `merels.Engine` checks their numbers and documents them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use merels::records;
use merels::{Engine, Material, Phase, Player, Request, Score, Stop};
use pyo3::prelude::*;

use crate::bulk::{Batch, Labels, MoveLabels, labels};
use crate::error::{self, value_error};
use crate::game::Game;
use crate::position::{Move, Position, side_name};
use crate::record::Record;
use crate::rows::Rows;
use crate::rules::AnyRules;
use crate::value::Value;
use crate::watch::{watch, watch_with};

/// How long a search may try to show that no drawing rule spoils a game's table value.
const PROOF_TIME: Duration = Duration::from_secs(2);
/// A sample that finds no table at all asks for these, which take seconds to build.
const FEW_MEN: u8 = 5;

/// The fields of `Score`, `Line`, `Analysis` and `MoveReview` in `answers.py`.
type ScoreFields = (Option<Value>, bool, Option<f64>, String);
type LineFields = (ScoreFields, Vec<Move>);
type AnalysisFields = (ScoreFields, Vec<LineFields>, u32, u64);
type VerdictFields = (&'static str, String, bool, LineFields, LineFields);

fn score_fields(score: Score) -> ScoreFields {
    match score {
        Score::Proved { value, plies_exact } => {
            (Some(Value(value)), plies_exact, None, score.to_string())
        }
        Score::Estimate(men) => (None, false, Some(f64::from(men) / 100.0), score.to_string()),
    }
}

/// The bounds of a search, as in `_arguments.py`.
#[derive(FromPyObject)]
struct Limits {
    time: Option<f64>,
    search_time: Option<f64>,
    depth: Option<u32>,
    nodes: Option<u64>,
}

impl Limits {
    fn request(&self) -> PyResult<Request> {
        let duration = |seconds: Option<f64>| {
            seconds.map(Duration::try_from_secs_f64).transpose().map_err(value_error)
        };
        let request = duration(self.time)?.into_iter().fold(Request::new(), Request::time);
        let request = duration(self.search_time)?.into_iter().fold(request, Request::search_time);
        let request = self.depth.into_iter().fold(request, Request::depth);
        Ok(self.nodes.into_iter().fold(request, Request::nodes))
    }
}

/// What a sample may hold, as in `_arguments.py`.
#[derive(FromPyObject)]
struct Filter {
    phases: Vec<String>,
    /// The men that the side to move may have, and the other. Without them, any built table will do.
    men: Option<[Vec<u8>; 2]>,
    outcomes: Vec<String>,
    plies: Option<Vec<u16>>,
}

impl Filter {
    fn takes_table(&self, material: Material) -> bool {
        let [mover, waiter] = material.totals();
        self.phases.iter().any(|phase| phase == Phase::of_table(material).name())
            && self.men.as_ref().is_none_or(|it| it[0].contains(&mover) && it[1].contains(&waiter))
    }

    fn takes_value(&self, value: merels::Value) -> bool {
        self.outcomes.iter().any(|outcome| outcome == value.word())
            && self
                .plies
                .as_ref()
                .is_none_or(|all| value.plies().is_some_and(|it| all.contains(&it)))
    }
}

#[pyclass(frozen, module = "merels._native")]
pub struct NativeEngine(Engine);

impl NativeEngine {
    /// Makes a call that may take long, on a sibling that Ctrl-C stops.
    fn call<T: Send>(
        &self,
        py: Python,
        call: impl FnOnce(&Engine, &Stop) -> Result<T, merels::Error> + Send,
    ) -> PyResult<T> {
        watch(py, |stop| call(&self.0.with_stop(stop), stop).map_err(|error| self.refusal(error)))
    }

    /// The same for a question about a position. Where it is a mere look-up, a thread to watch it
    /// would cost many times as much as the answer.
    fn ask<T: Send>(
        &self,
        position: &Bound<PyAny>,
        question: impl FnOnce(&Engine, &merels::Position) -> Result<T, merels::Error> + Send,
        is_quick: impl FnOnce(&merels::Position) -> bool,
    ) -> PyResult<T> {
        let (py, position) = (position.py(), Position::read(position, self.0.rules())?);
        match is_quick(&position) {
            true => question(&self.0, &position).map_err(|error| self.refusal(error)),
            false => self.call(py, |engine, _| question(engine, &position)),
        }
    }

    fn in_bulk<T: Send>(
        &self,
        rows: &Bound<Rows>,
        (bytes, first): (&[u8], usize),
        work: impl FnOnce(&Batch) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (py, rows) = (rows.py(), rows.get());
        watch(py, |stop| work(&Batch::new(self.0.with_stop(stop), rows, bytes, first)?))
    }

    fn refusal(&self, error: merels::Error) -> PyErr {
        error::of_engine(&self.0, error)
    }

    fn line(&self, score: Score, moves: &[merels::Move]) -> LineFields {
        (score_fields(score), Move::list(moves, self.0.rules()))
    }
}

fn is_moving(position: &merels::Position) -> bool {
    Material::of(position).is_moving()
}

#[pymethods]
impl NativeEngine {
    #[new]
    fn new(
        rules: AnyRules,
        db: Option<PathBuf>,
        threads: Option<usize>,
        memory: Option<u64>,
    ) -> PyResult<Self> {
        let engine = Engine::new(rules.0);
        let folder = db.map_or_else(Engine::default_folder, Ok);
        let folder = folder.map_err(|error| error::of_engine(&engine, error))?;
        let engine = engine.with_folder(std::path::absolute(folder)?);
        let engine = threads.into_iter().fold(engine, |it, threads| it.with_threads(threads));
        Ok(Self(memory.into_iter().fold(engine, |it, bytes| it.with_memory(bytes))))
    }

    #[getter]
    fn db(&self) -> Option<&Path> {
        self.0.folder()
    }

    #[getter]
    fn threads(&self) -> usize {
        self.0.threads()
    }

    /// Keeps it from ever being dropped, which would wait for threads that a fork has left behind.
    fn leak(&self) {
        std::mem::forget(self.0.clone());
    }

    fn is_complete(&self) -> bool {
        self.0.is_complete()
    }

    fn refresh(&self) {
        self.0.refresh();
    }

    fn build(&self, py: Python, up_to: Option<u8>, on_progress: Py<PyAny>) -> PyResult<()> {
        // The builder's threads leave word here, so that Python is called on its own thread.
        let latest = Mutex::new(None);
        let lock = || latest.lock().unwrap_or_else(PoisonError::into_inner);
        let on_tick = |py: Python| {
            let news: Option<(f64, String)> = lock().clone();
            news.map_or(Ok(()), |news| on_progress.call1(py, news).map(drop))
        };
        watch_with(py, on_tick, |stop| {
            let note = |it: merels::Progress| *lock() = Some((it.share, it.table.to_string()));
            self.0.with_stop(stop).build(up_to, note).map_err(|error| self.refusal(error))
        })?;
        let last = lock().take();
        last.map_or(Ok(()), |(_, table)| on_progress.call1(py, (1.0, table)).map(drop))
    }

    fn solves(&self, position: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.0.solves(&Position::read(position, self.0.rules())?))
    }

    fn value(&self, position: &Bound<PyAny>) -> PyResult<Value> {
        if !position.is_instance_of::<Game>() {
            return self
                .ask(position, Engine::value, |it| is_moving(it) || self.0.stores(it))
                .map(Value);
        }
        let game = Game::read(position, self.0.rules())?;
        let request = Request::new().search_time(PROOF_TIME);
        self.call(position.py(), |engine, stop| engine.solve(&game, &request.stop(stop))).map(Value)
    }

    fn move_values(&self, position: &Bound<PyAny>) -> PyResult<Vec<(Move, Value)>> {
        let values = self.ask(position, Engine::move_values, is_moving)?.into_iter();
        Ok(values.map(|(played, value)| (Move::of(played, self.0.rules()), Value(value))).collect())
    }

    fn analyse(
        &self,
        game: &Bound<PyAny>,
        limits: Limits,
        lines: Option<usize>,
    ) -> PyResult<AnalysisFields> {
        let (py, game) = (game.py(), Game::read(game, self.0.rules())?);
        let request = lines.into_iter().fold(limits.request()?.all_lines(), Request::lines);
        let found = self.call(py, |it, stop| it.analyse(&game, &request.stop(stop), |_| {}))?;
        let lines = found.lines.iter().map(|line| self.line(line.score, &line.pv)).collect();
        Ok((score_fields(found.score), lines, found.depth, found.nodes))
    }

    fn choose(
        &self,
        game: &Bound<PyAny>,
        limits: Limits,
        level: &str,
        seed: u64,
    ) -> PyResult<Move> {
        let (py, game) = (game.py(), Game::read(game, self.0.rules())?);
        let player = Player::new(level.parse().map_err(value_error)?).seed(seed);
        let request = limits.request()?;
        let found =
            self.call(py, |it, stop| it.choose(&game, player, &request.stop(stop), |_| {}))?;
        let best = found.best().ok_or_else(|| value_error("the game is over"))?;
        Ok(Move::of(best, self.0.rules()))
    }

    fn review(
        &self,
        game: &Bound<PyAny>,
        limits: Limits,
    ) -> PyResult<(Vec<VerdictFields>, Record)> {
        let record = match game.cast::<Record>() {
            Ok(record) => record.get().0.clone(),
            Err(_) => records::Record::new(Game::read(game, self.0.rules())?),
        };
        let request = limits.request()?;
        let review =
            self.call(game.py(), |it, stop| it.review(record, &request.stop(stop), |_| {}))?;
        let verdicts = review.moves().iter().map(|it| {
            let played = self.line(it.score, &[&[it.played], &it.sequel[..]].concat());
            let best = self.line(it.best_score, &it.best_line);
            (side_name(it.side), it.verdict.to_string(), it.is_exact(), played, best)
        });
        Ok((verdicts.collect(), Record(review.annotated())))
    }

    fn values(&self, rows: &Bound<Rows>, part: (&[u8], usize)) -> PyResult<Labels> {
        self.in_bulk(rows, part, |batch| batch.values())
    }

    fn action_values(&self, rows: &Bound<Rows>, part: (&[u8], usize)) -> PyResult<MoveLabels> {
        self.in_bulk(rows, part, |batch| batch.action_values())
    }

    fn capture_values(
        &self,
        rows: &Bound<Rows>,
        part: (&[u8], usize),
        actions: Vec<i64>,
    ) -> PyResult<MoveLabels> {
        self.in_bulk(rows, part, |batch| batch.capture_values(&actions))
    }

    fn sample(
        &self,
        py: Python,
        rows: &Rows,
        count: usize,
        seed: u64,
        filter: Filter,
    ) -> PyResult<(Vec<u8>, Labels)> {
        watch(py, |stop| {
            let tables = self.0.tables().map_err(|error| self.refusal(error))?;
            let mut built = Vec::from_iter(tables.iter().map(merels::TableInfo::material));
            built.retain(|&table| filter.takes_table(table));
            let takes_table = |table| match filter.men {
                Some(_) => filter.takes_table(table),
                None if built.is_empty() => {
                    filter.takes_table(table) && table.most_men() <= FEW_MEN
                }
                None => built.contains(&table),
            };
            let sample = (self.0.with_stop(stop))
                .sample(count, seed, takes_table, |value| filter.takes_value(value))
                .map_err(|error| error::of_sample(&self.0, error))?;
            let mut bytes = Vec::new();
            let positions = sample.iter().take_while(|_| !stop.is_stopped());
            positions.for_each(|(position, _)| rows.write(position, &mut bytes));
            Ok((bytes, labels(sample.iter().map(|&(_, value)| value))))
        })
    }
}
