//! Exact values.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::error::value_error;

/// What best play brings the side to move. Values are ordered by that side's liking.
#[pyclass(frozen, eq, ord, hash, str = "{0}", module = "merels")]
#[derive(PartialEq, PartialOrd, Hash)]
pub struct Value(pub merels::Value);

/// The outcome as arrays hold it: 1, 0 or -1.
pub fn sign(value: merels::Value) -> i8 {
    value.cmp(&merels::Value::Draw) as i8
}

#[pymethods]
impl Value {
    #[new]
    #[pyo3(signature = (outcome, plies = None))]
    fn new(outcome: &str, plies: Option<i64>) -> PyResult<Self> {
        Ok(Self(match (outcome, plies.map(u16::try_from)) {
            ("win", Some(Ok(plies))) if plies % 2 == 1 => merels::Value::Win(plies),
            ("loss", Some(Ok(plies))) if plies % 2 == 0 => merels::Value::Loss(plies),
            ("draw", None) => merels::Value::Draw,
            _ => Err(value_error(
                "a value is a \"win\" in an odd number of plies, a \"loss\" in an even number, \
                 or a \"draw\" with none",
            ))?,
        }))
    }

    /// `"win"`, `"draw"` or `"loss"`.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.word()
    }

    /// The outcome as arrays hold it: 1, 0 or -1.
    #[getter]
    fn sign(&self) -> i8 {
        sign(self.0)
    }

    /// The plies to the end of the game, or `None` for a draw.
    #[getter]
    fn plies(&self) -> Option<u16> {
        self.0.plies()
    }

    fn __repr__(&self) -> String {
        let plies = self.plies().map_or(String::new(), |plies| format!(", {plies}"));
        format!("Value('{}'{plies})", self.outcome())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str, Option<u16>)) {
        (py.get_type::<Self>(), (self.outcome(), self.plies()))
    }
}
