//! Rules, and the numbers that arrays give to their points.

use std::cmp::Reverse;

use merels::{Board, Point};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::error::{text_of, value_error};

/// A rule set with its switches, written as on the command line: `"standard --no-return"`.
#[pyclass(frozen, eq, str = "{0}", module = "merels")]
#[derive(PartialEq)]
pub struct Rules(pub merels::Rules);

/// Rules, or their text.
#[derive(Default)]
pub struct AnyRules(pub merels::Rules);

impl FromPyObject<'_, '_> for AnyRules {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        match given.cast::<Rules>() {
            Ok(rules) => Ok(Self(rules.get().0)),
            Err(_) => text_of(&given, "Rules")?.parse().map(Self).map_err(value_error),
        }
    }
}

/// A board's points as one reads them: row by row from the top left.
pub fn numbered(board: &Board) -> Vec<Point> {
    let mut points = Vec::from_iter(board.points());
    points.sort_by_key(|&point| place(board, point));
    points
}

/// A point's place in [`numbered`].
pub fn number(board: &Board, point: Point) -> usize {
    board.points().filter(|&other| place(board, other) < place(board, point)).count()
}

fn place(board: &Board, point: Point) -> impl Ord + use<> {
    let (file, rank) = board.coordinates(point);
    (Reverse(rank), file)
}

pub fn names(board: &Board, points: impl IntoIterator<Item = Point>) -> Vec<&'static str> {
    let mut names = Vec::from_iter(points.into_iter().map(|point| board.point_name(point)));
    names.sort_unstable();
    names
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (rules = AnyRules::default()))]
    fn new(rules: AnyRules) -> Self {
        Self(rules.0)
    }

    /// The men that each side starts with.
    #[getter]
    fn men(&self) -> u8 {
        self.0.men()
    }

    /// Whether a side with three men moves to any empty point.
    #[getter]
    fn flying(&self) -> bool {
        self.0.flying()
    }

    /// Whether a man that has just left a mill is barred from closing it again at once.
    #[getter]
    fn no_return(&self) -> bool {
        self.0.no_return()
    }

    /// The plies with no placing and no capture that draw a game, if any do.
    #[getter]
    fn draw_after(&self) -> Option<u16> {
        self.0.draw_after().map(u16::from)
    }

    /// The names of the points, in the order in which arrays number them.
    #[getter]
    fn points(&self) -> Vec<&'static str> {
        let board = self.0.board();
        numbered(board).into_iter().map(|point| board.point_name(point)).collect()
    }

    /// Each pair of neighbouring points.
    #[getter]
    fn edges(&self) -> Vec<Vec<&'static str>> {
        self.0.board().edges().iter().map(|&edge| names(self.0.board(), edge)).collect()
    }

    /// Each three points that make a mill.
    #[getter]
    fn mills(&self) -> Vec<Vec<&'static str>> {
        self.0.board().mills().iter().map(|&mill| names(self.0.board(), mill)).collect()
    }

    /// For each symmetry, the identity first, the number of the point that each point goes to.
    #[getter]
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let (board, points) = (self.0.board(), numbered(self.0.board()));
        let images = |symmetry: &merels::Symmetry| {
            points.iter().map(|&point| number(board, symmetry.point(point))).collect()
        };
        board.symmetries().iter().map(images).collect()
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.0.to_string().into_pyobject(py)?.hash()
    }

    fn __repr__(&self) -> String {
        format!("Rules('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}
