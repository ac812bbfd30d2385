//! Game records, in and out.

use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use merels::Side;
use merels::records::{self, GameResult};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::error::value_error;
use crate::game::Game;
use crate::rules::AnyRules;

const RESULTS: [GameResult; 4] = [
    GameResult::Won(Side::White),
    GameResult::Won(Side::Black),
    GameResult::Drawn,
    GameResult::Unfinished,
];

/// A game with its tags, comments and variations. `str(record)` is its PGN.
///
/// The result is the one that the board shows, unless another is given, as after a resignation.
#[pyclass(frozen, module = "merels")]
pub struct Record(pub records::Record);

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, tags = None, result = None))]
    fn new(game: &Game, tags: Option<&Bound<PyDict>>, result: Option<&str>) -> PyResult<Self> {
        let mut record = records::Record::new(game.0.clone());
        for (name, value) in tags.into_iter().flatten() {
            record.set_tag(name.extract()?, value.extract()?);
        }
        if let Some(text) = result {
            let result = RESULTS.into_iter().find(|result| result.to_string() == text);
            let refusal = || value_error("a result is \"1-0\", \"0-1\", \"1/2-1/2\" or \"*\"");
            record.set_result(result.ok_or_else(refusal)?);
        }
        Ok(Self(record))
    }

    /// A copy of its main line.
    #[getter]
    fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    /// A copy of its tags.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.tags().into_py_dict(py)
    }

    /// The comment after each move, empty where there is none.
    #[getter]
    fn comments(&self) -> Vec<&str> {
        self.0.notes().iter().map(records::Note::comment).collect()
    }

    /// `"1-0"`, `"0-1"`, `"1/2-1/2"` or `"*"`.
    #[getter]
    fn result(&self) -> String {
        self.0.result().to_string()
    }

    /// What the reader found odd.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_pgn()
    }

    fn __repr__(&self) -> String {
        let game = self.0.game();
        format!("<Record of {} plies of {}: {}>", game.moves().len(), game.rules(), self.result())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.import("merels")?.getattr("parse_record")?, (self.__str__(),)))
    }
}

/// The records in some bytes. It goes on after one that it has refused.
#[pyclass(frozen, module = "merels._native")]
pub struct Reader(Mutex<records::Reader<Cursor<Vec<u8>>>>);

#[pymethods]
impl Reader {
    #[new]
    fn new(data: &[u8], rules: AnyRules) -> Self {
        Self(records::Reader::new(Cursor::new(data.to_vec()), rules.0).into())
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Record>> {
        py.check_signals()?;
        let next = py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next());
        next.map(|record| record.map(Record).map_err(value_error)).transpose()
    }
}
