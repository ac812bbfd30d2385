//! The library's errors as Python's exceptions, each with the call that mends it.

use std::fmt::Display;

use merels::{BuildError, Error, SampleError};
use pyo3::create_exception;
use pyo3::exceptions::{PyLookupError, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

create_exception!(merels, MissingTableError, PyLookupError, "A table has not been built.");
create_exception!(merels, UnsolvedError, PyLookupError, "No table can give this exact value.");
create_exception!(merels, TableError, PyOSError, "A table is there, but cannot be used.");

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The text that was given in place of an object.
pub fn text_of<'a>(given: &'a Bound<PyAny>, object: &str) -> PyResult<&'a str> {
    let Ok(text) = given.cast::<PyString>() else {
        let found = given.get_type().name()?;
        return Err(PyTypeError::new_err(format!("expected {object} or a text, not {found}")));
    };
    text.to_str()
}

pub fn of_engine(engine: &merels::Engine, error: Error) -> PyErr {
    of_engine_at(engine, "", error)
}

/// The same, after some words on where it arose.
pub fn of_engine_at(engine: &merels::Engine, place: &str, error: Error) -> PyErr {
    let build = |up_to: Option<u8>| {
        let argument = up_to.map_or(String::new(), |men| format!("up_to={men}"));
        format!("with engine.build({argument}), or with `{}`", engine.build_command(up_to))
    };
    let problem = format!("{place}{error}");
    match error {
        Error::Missing { up_to, .. } => {
            MissingTableError::new_err(format!("{problem}; build it {}", build(up_to)))
        }
        Error::Table { cause, .. } | Error::Build(BuildError::Table(cause)) => {
            TableError::new_err(match cause.is_damage() {
                true => format!("{problem}; build it again {}", build(cause.up_to())),
                false => problem,
            })
        }
        Error::Unsolvable(_) | Error::Uncertain(_) => {
            UnsolvedError::new_err(format!("{problem}; engine.analyse gives an estimate"))
        }
        Error::Build(BuildError::TooLittleMemory { .. } | BuildError::OutOfMemory(_)) => {
            PyMemoryError::new_err(format!("{problem}; up_to takes fewer tables"))
        }
        Error::NoFolder => PyOSError::new_err(format!("{problem}; name one with db=")),
        Error::Build(_) | Error::Search(_) => PyOSError::new_err(problem),
        _ => value_error(problem),
    }
}

pub fn of_sample(engine: &merels::Engine, error: SampleError) -> PyErr {
    match error {
        SampleError::Engine(error) => of_engine(engine, error),
        SampleError::TooRare(_) => {
            value_error(format!("{error}; widen the filters, or list them with `merels db find`"))
        }
        _ => value_error(error),
    }
}
