//! The native part of the Python package `merels`.
//!
//! It holds what is hot or belongs to the library, and hands back plain tuples and bytes. The modules
//! in `python/merels` make dataclasses and NumPy arrays of those, and `_native.pyi` has the types.

mod bulk;
mod engine;
mod error;
mod game;
mod position;
mod record;
mod rows;
mod rules;
mod value;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        engine::NativeEngine,
        error::{MissingTableError, TableError, UnsolvedError},
        game::Game,
        position::{Move, Position},
        record::{Reader, Record},
        rows::Rows,
        rules::Rules,
        value::Value,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
