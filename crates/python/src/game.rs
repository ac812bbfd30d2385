//! Games, which know their past.

use merels::PositionError;
use merels::records::{Diagram, GameError, GameResult, read_game};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::error::{text_of, value_error};
use crate::position::{Move, Position, side_name, warn};
use crate::rules::{AnyRules, Rules};

/// A start and the moves played from it, which repetitions and the quiet count depend on.
///
/// The start is a position, its text, or the text of a whole game in any form that we read.
#[pyclass(eq, module = "merels")]
#[derive(PartialEq)]
pub struct Game(pub merels::Game);

impl Game {
    /// A game as it stands, or one that starts from a position or a text.
    pub fn read(given: &Bound<PyAny>, rules: &merels::Rules) -> PyResult<merels::Game> {
        if let Ok(game) = given.cast::<Self>() {
            return Ok(game.try_borrow()?.0.clone());
        }
        if given.is_instance_of::<Position>() {
            return Ok(merels::Game::from_position(*rules, Position::read(given, rules)?));
        }
        let text = text_of(given, "a Game, a Position")?;
        let read = match read_game(text, "", *rules) {
            Err(GameError::Position(PositionError::Malformed)) if !text.contains('/') => {
                read_game("", text, *rules)
            }
            read => read,
        };
        let (game, warnings) = read.map_err(value_error)?;
        warn(given.py(), warnings)?;
        Ok(game)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (start = None, rules = None))]
    fn new(start: Option<&Bound<PyAny>>, rules: Option<AnyRules>) -> PyResult<Self> {
        let own = || Some(start?.cast::<Position>().ok()?.get().rules().0);
        let rules = rules.map(|rules| rules.0).or_else(own).unwrap_or_default();
        start.map_or(Ok(merels::Game::new(rules)), |start| Self::read(start, &rules)).map(Self)
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(*self.0.rules())
    }

    /// The position now.
    #[getter]
    fn position(&self) -> Position {
        Position::of(*self.0.position(), self.0.rules())
    }

    /// Every position so far, from the start to the present one.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.0.positions().iter().map(|&position| Position::of(position, self.0.rules())).collect()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        Move::list(self.0.moves(), self.0.rules())
    }

    /// The plies since the last placing or capture.
    #[getter]
    fn quiet_plies(&self) -> u32 {
        self.0.quiet_plies()
    }

    /// `"1-0"`, `"0-1"`, `"1/2-1/2"`, or `"*"` while play goes on.
    #[getter]
    fn result(&self) -> String {
        GameResult::from(self.0.outcome()).to_string()
    }

    /// The side that has won, if one has.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.outcome()?.winner().map(side_name)
    }

    /// How the game has ended, in words, if it has.
    #[getter]
    fn termination(&self) -> Option<String> {
        Some(self.0.outcome()?.to_string())
    }

    /// Whether the game has ended, on the board or by a drawing rule.
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// The legal moves of the position. As in a record, play may go on past a drawing rule.
    fn legal_moves(&self) -> Vec<Move> {
        self.position().legal_moves()
    }

    /// Plays a move.
    fn push(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let played = Move::read(r#move, self.0.rules())?;
        self.0.play(played).map_err(|cause| Move::of(played, self.0.rules()).refusal(cause))
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        let played = self.0.undo().ok_or_else(|| PyIndexError::new_err("no move to take back"))?;
        Ok(Move::of(played, self.0.rules()))
    }

    /// A game of its own with the same moves.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The position as a Sanmill FEN, with the quiet count.
    fn fen(&self) -> PyResult<String> {
        self.position().fen(self.0.quiet_plies())
    }

    /// A picture of the board, with the last move marked.
    fn svg(&self) -> String {
        let diagram = Diagram::new(self.0.position(), self.0.rules());
        diagram.with_last_move(self.0.moves().last().copied()).to_svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __repr__(&self) -> String {
        format!("<Game of {} plies at {}>", self.0.moves().len(), self.position().__repr__())
    }

    /// Not by way of PGN, which has a limit on a game's length.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Position,), (u32, String)) {
        let mut start = self.0.clone();
        while start.undo().is_some() {}
        let moves = Vec::from_iter(self.0.moves().iter().map(|it| it.to_text(self.0.rules())));
        let state = (start.quiet_plies(), moves.join(" "));
        (py.get_type::<Self>(), (Self(start).position(),), state)
    }

    fn __setstate__(&mut self, state: (u32, String)) -> PyResult<()> {
        self.0 = self.0.clone().with_quiet_plies(state.0);
        self.0.play_line(&state.1).map_err(value_error)
    }
}
