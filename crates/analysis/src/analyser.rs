//! The choice between tables and search, and the sharing of time between them.

use std::time::Instant;

use fastrand::Rng;
use merels_core::{Game, Position, Rules, Value};
use merels_search::{Limits, Score, Searcher};
use merels_tables::{SolveError, Solver};

use crate::analysis::exactly;
use crate::history::History;
use crate::level::Handicap;
use crate::pressure::Opponent;
use crate::request::Deadline;
use crate::{Analysis, AnalysisError, Database, Line, Player, Request, Source};
use crate::{exact, history, player};

/// The tenths of the time that exact values may take, so that a search can still stand in.
const TENTHS_FOR_VALUES: u32 = 8;
/// The tenths after which draws are ranked no further, so that the best still gets its line.
const TENTHS_FOR_RANKING: u32 = 9;
/// The hash table of the searches that are weak on purpose, in MiB.
const WEAK_HASH: usize = 1;
/// Enough for a search to wake its helper threads.
const WARM_UP_NODES: u64 = 5000;

/// Analyses games and chooses moves. What it learns in one position speeds up the next.
pub struct Analyser {
    database: Database,
    solver: Solver,
    searcher: Searcher,
    /// One thread and no tables: for the lower levels, the fallible opponent and the last instant.
    weak: Searcher,
}

/// One call's question.
#[derive(Clone, Copy)]
struct Task<'a> {
    game: &'a Game,
    request: &'a Request,
    started: Instant,
}

impl Analyser {
    /// An analyser with one thread. It takes its memory when it first needs it.
    pub fn new(database: &Database) -> Self {
        let (mut searcher, mut weak) = (Searcher::new(), Searcher::new());
        searcher.set_tables(database.tables());
        weak.set_hash(WEAK_HASH);
        Self { database: database.clone(), solver: Solver::new(database.tables()), searcher, weak }
    }

    /// Searches on so many threads. Only one thread is repeatable.
    pub fn set_threads(&mut self, threads: usize) {
        self.searcher.set_threads(threads);
    }

    /// Sizes the search's hash table, in MiB.
    pub fn set_hash(&mut self, mib: usize) {
        self.searcher.set_hash(mib);
    }

    /// Forgets earlier searches.
    pub fn clear(&mut self) {
        self.searcher.clear();
    }

    /// Opens the tables, starts the threads and touches the memory that games of these rules will
    /// need, so that no clock pays for that.
    ///
    /// # Errors
    /// As [`Analyser::analyse`].
    pub fn warm_up(&mut self, rules: &Rules) -> Result<(), AnalysisError> {
        self.database.tables().list().map_err(SolveError::from)?;
        for searcher in [&mut self.searcher, &mut self.weak] {
            searcher.search(&Game::new(*rules), &Limits::new().nodes(WARM_UP_NODES), |_| {})?;
        }
        Ok(())
    }

    /// The tables in use.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// Whether the tables give the value of every move in this position, given a little time.
    pub fn solves(&self, position: &Position) -> bool {
        self.database.tables().solves(position)
    }

    /// Analyses the game's present position. A search calls `on_update` after each depth.
    ///
    /// # Errors
    /// If a table is damaged, the database is for other rules, one of [`Request::moves`] is
    /// illegal, or the system refuses memory or threads.
    pub fn analyse(
        &mut self,
        game: &Game,
        request: &Request,
        mut on_update: impl FnMut(&Analysis),
    ) -> Result<Analysis, AnalysisError> {
        self.answer(Task { game, request, started: Instant::now() }, None, &mut on_update)
    }

    /// The true value of the game's present position, with its distance. The request bounds the
    /// work, which includes a search only where a drawing rule may spoil a table win.
    ///
    /// # Errors
    /// If tables are missing or damaged, or the request's limits come before the proof.
    pub fn solve(&mut self, game: &Game, request: &Request) -> Result<Value, AnalysisError> {
        let task = Task { game, request, started: Instant::now() };
        self.check(task)?;
        if let Some(value) = history::final_value(game) {
            return Ok(value);
        }
        self.limit_solver(task, 10);
        let value = self.solver.solve(game.position())?;
        if History::new(game, &mut self.solver)?.allows(value) {
            return Ok(value);
        }
        let request = request.clone().moves([]).rank_draws(false);
        match self.answer(Task { request: &request, ..task }, None, &mut |_| {})?.score {
            Score::Proved { value, plies_exact: true } => Ok(value),
            _ => Err(AnalysisError::Uncertain(value)),
        }
    }

    /// Analyses as well as the player's level allows. [`Analysis::best`] is the move that it plays.
    ///
    /// # Errors
    /// As [`Analyser::analyse`].
    pub fn choose(
        &mut self,
        game: &Game,
        player: Player,
        request: &Request,
        mut on_update: impl FnMut(&Analysis),
    ) -> Result<Analysis, AnalysisError> {
        let task = Task { game, request, started: Instant::now() };
        let mut dice = player.dice(game);
        let mut analysis = match player.level.handicap() {
            Some(handicap) if game.outcome().is_none() => self.guess(task, handicap, &mut dice)?,
            _ => self.answer(task, Some(&mut dice), &mut on_update)?,
        };
        if request.moves.is_empty() {
            player::mirror(&mut analysis.lines, game, &mut dice);
        }
        Ok(analysis)
    }

    fn answer(
        &mut self,
        task: Task,
        dice: Option<&mut Rng>,
        on_update: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, AnalysisError> {
        let Task { game, request, started } = task;
        self.check(task)?;
        if let Some(value) = history::final_value(game) {
            return Ok(Analysis::new(game, Source::Rules, exactly(value), Vec::new()));
        }
        if request.is_too_short_for_tables() {
            let report = self.weak.search(game, &request.limits(started), |_| {})?;
            return Ok(Analysis::of_report(game, &report, started.elapsed()));
        }
        let (nodes, table_hits) = (self.solver.nodes(), self.solver.table_hits());
        let mut analysis = match self.look_up(task, dice)? {
            Some(analysis) => analysis,
            None => self.search(task, on_update)?,
        };
        self.extend_lines(task, &mut analysis.lines[..])?;
        analysis.lines.truncate(request.lines);
        analysis.nodes += self.solver.nodes() - nodes;
        analysis.table_hits += self.solver.table_hits() - table_hits;
        analysis.elapsed = started.elapsed();
        Ok(analysis)
    }

    fn check(&self, Task { game, request, .. }: Task) -> Result<(), AnalysisError> {
        let (tables, rules) = (*self.database.tables().rules(), game.rules());
        if tables.with_draw_after(None) != rules.with_draw_after(None) {
            return Err(AnalysisError::OtherRules { tables, game: *rules });
        }
        for &played in &request.moves {
            game.position().play(played, rules)?;
        }
        Ok(())
    }

    /// The answer of the tables, if they have one in time.
    fn look_up(
        &mut self,
        task: Task,
        dice: Option<&mut Rng>,
    ) -> Result<Option<Analysis>, AnalysisError> {
        let Task { game, request, .. } = task;
        if !self.solves(game.position()) {
            return Ok(None);
        }
        let lines = if_possible(self.value_moves(task, dice))?;
        let Some(mut lines) = lines.filter(|lines| !lines.is_empty()) else { return Ok(None) };
        exact::sort(&mut lines);
        let searched = self.settle_doubts(task, &mut lines)?;

        let is_drawn = |line: &Line| line.score.value() == Some(Value::Draw);
        if request.rank_draws && lines.iter().take(request.lines).any(is_drawn) {
            let deadline = self.limit_solver(task, TENTHS_FOR_RANKING);
            let mut opponent = Opponent { searcher: &mut self.weak, deadline };
            if_possible(opponent.rate_draws(game, &mut lines, &mut self.solver))?;
            exact::sort(&mut lines);
        }
        let analysis = Analysis::new(game, Source::Tables, exact::score_position(&lines), lines);
        Ok(Some(match searched {
            Some(Analysis { depth, nodes, table_hits, .. }) => {
                Analysis { depth, nodes, table_hits, ..analysis }
            }
            None => analysis,
        }))
    }

    /// The lines of all moves. For a single line those of the best moves do, and cost far less.
    fn value_moves(
        &mut self,
        task: Task,
        dice: Option<&mut Rng>,
    ) -> Result<Vec<Line>, AnalysisError> {
        let Task { game, request, .. } = task;
        let deadline = self.limit_solver(task, TENTHS_FOR_VALUES);
        let value = self.solver.solve(game.position())?;
        let history = History::new(game, &mut self.solver)?;

        let mut moves = game.position().moves(game.rules());
        moves.retain(|played| request.moves.is_empty() || request.moves.contains(played));
        if request.rank_draws && (value == Value::Draw || request.lines > 1) {
            Opponent { searcher: &mut self.weak, deadline }.order(game, &mut moves)?;
        } else if let Some(dice) = dice {
            dice.shuffle(&mut moves);
        }
        Ok(if request.lines == 1 && request.moves.is_empty() && history.allows(value) {
            exact::best_moves(game, &moves, value, &mut self.solver)?
        } else {
            exact::value_moves(game, &moves, &history, &mut self.solver)?
        })
    }

    /// Searches the moves whose table values a drawing rule may spoil, if any of them will be
    /// shown, and keeps what that proves. `lines` stays sorted.
    fn settle_doubts(
        &mut self,
        task: Task,
        lines: &mut [Line],
    ) -> Result<Option<Analysis>, AnalysisError> {
        let in_doubt = |line: &Line| line.table_value.map(|_| line.first);
        if lines.iter().take(task.request.lines).find_map(in_doubt).is_none() {
            return Ok(None);
        }
        let request = task.request.clone().moves(lines.iter().filter_map(in_doubt));
        let searched = self.search(Task { request: &request, ..task }, &mut |_| {})?;
        for line in &mut *lines {
            let proves = |it: &&Line| it.first == line.first && it.score.value().is_some();
            if let Some(proof) = searched.lines.iter().find(proves) {
                // No win is shorter than the tables', so a proof of that length is exact.
                let exact = line.table_value.filter(|&value| proof.score.value() == Some(value));
                *line = Line { score: exact.map_or(proof.score, exactly), ..proof.clone() };
            }
        }
        exact::sort(lines);
        Ok(Some(searched))
    }

    fn search(
        &mut self,
        Task { game, request, started }: Task,
        on_update: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, AnalysisError> {
        let convert = |report: &_| Analysis::of_report(game, report, started.elapsed());
        let limits = request.limits(started);
        Ok(convert(&self.searcher.search(game, &limits, |report| on_update(&convert(report)))?))
    }

    /// The search of a level below the top.
    fn guess(
        &mut self,
        Task { game, request, started }: Task,
        Handicap { depth, nodes, noise }: Handicap,
        dice: &mut Rng,
    ) -> Result<Analysis, AnalysisError> {
        let limits = request.clone().at_most(depth, nodes).limits(started);
        let limits = if noise > 0 { limits.all_lines() } else { limits };
        self.weak.clear();
        let report = self.weak.search(game, &limits, |_| {})?;
        let mut analysis = Analysis::of_report(game, &report, started.elapsed());
        player::misjudge(&mut analysis.lines, noise, dice);
        analysis.lines.truncate(request.lines);
        Ok(analysis)
    }

    /// Plays out through the tables the lines that will be shown, the best first, while time lasts.
    fn extend_lines(&mut self, task: Task, lines: &mut [Line]) -> Result<(), AnalysisError> {
        let deadline = self.limit_solver(task, 10);
        let is_known = |line: &&mut Line| line.score.value().or(line.table_value).is_some();
        for line in lines.iter_mut().take(task.request.lines).filter(is_known) {
            if !deadline.has_passed() {
                let tables = self.database.tables();
                if_possible(exact::extend(line, task.game, tables, &mut self.solver))?;
            }
        }
        Ok(())
    }

    /// Stops the solver once so many tenths of the task's time have passed.
    fn limit_solver(&mut self, task: Task, tenths: u32) -> Deadline {
        let deadline = task.request.deadline(task.started, tenths);
        let watched = deadline.clone();
        self.solver.stop_when(move || watched.has_passed());
        deadline
    }
}

/// Running out of time or off the end of the tables is no failure. Damage is.
fn if_possible<T>(result: Result<T, impl Into<AnalysisError>>) -> Result<Option<T>, AnalysisError> {
    match result.map_err(Into::into) {
        Err(AnalysisError::Solve(error)) if !matches!(error, SolveError::Table(_)) => Ok(None),
        result => result.map(Some),
    }
}
