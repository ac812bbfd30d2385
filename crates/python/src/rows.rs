//! Positions as rows of signed bytes.
//!
//! A row has a cell for each point: 1 for a man of the side to move, -1 for one of the other side,
//! or 0. Then come the hands of those two sides, and the turn: 0 for White, 1 for Black. Under
//! no-return each of the two then has the points of its barred move, or -1 twice.

use std::array;

use merels::{Army, Point, Points, Side, Slide};
use pyo3::prelude::*;

use crate::error::value_error;
use crate::position::{Position, action};
use crate::rules::{AnyRules, numbered};

/// The lowest bit of each of eight cells.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// Multiplying by this gathers those bits in the top byte.
const GATHER: u64 = 0x0102_0408_1020_4080;
const MINUS_ONE: u8 = u8::MAX;

/// Turns the positions of some rules into rows, and back.
#[pyclass(frozen, module = "merels._native")]
pub struct Rows {
    pub rules: merels::Rules,
    points: Vec<Point>,
    /// The number of the point at each bit.
    numbers: [usize; 32],
    /// For each run of eight cells, the points that each choice of them stands for.
    sets: [[Points; 256]; 3],
}

impl Rows {
    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    pub fn number(&self, point: Point) -> usize {
        self.numbers[point.index()]
    }

    pub fn action(&self, played: merels::Move) -> usize {
        action(played, self.point_count(), |point| self.number(point))
    }

    pub fn write(&self, position: &merels::Position, rows: &mut Vec<u8>) {
        let (start, armies) = (rows.len(), [position.mover(), position.waiter()]);
        rows.resize(start + self.point_count(), 0);
        for (army, cell) in armies.into_iter().zip([1, MINUS_ONE]) {
            army.men.for_each(|point| rows[start + self.number(point)] = cell);
        }
        rows.extend([armies[0].hand, armies[1].hand, u8::from(position.side() == Side::Black)]);
        if self.rules.no_return() {
            let ends = |Slide { from, to }| [from, to].map(|point| self.number(point) as u8);
            rows.extend(armies.into_iter().flat_map(|it| it.bar.map_or([MINUS_ONE; 2], ends)));
        }
    }

    /// The positions of some rows, the `first` of which has this number in the caller's array.
    pub fn read(&self, rows: &[u8], first: usize) -> PyResult<Vec<merels::Position>> {
        let mut positions = Vec::with_capacity(rows.len() / self.width());
        for (row, number) in rows.chunks_exact(self.width()).zip(first..) {
            let refusal = |cause| value_error(format!("row {number}: {cause}"));
            positions.push(self.read_row(row).map_err(refusal)?);
        }
        Ok(positions)
    }

    /// Takes eight cells at a time, since a loop over them would cost a good part of a look-up.
    fn read_row(&self, row: &[u8]) -> Result<merels::Position, String> {
        let (cells, rest) = row.split_at(self.point_count());
        let cells: [u8; 24] = cells.try_into().unwrap_or_else(|_| {
            array::from_fn(|number| cells.get(number).copied().unwrap_or_default())
        });
        let mut armies = [rest[0], rest[1]].map(|hand| Army { hand, ..Army::default() });
        for (&cells, sets) in cells.as_chunks().0.iter().zip(&self.sets) {
            let cells = u64::from_le_bytes(cells);
            let (odd, negative) = (cells & LOW_BITS, cells >> 7 & LOW_BITS);
            if cells != odd | (negative * u64::from(MINUS_ONE)) {
                return Err("a point must hold 1, 0 or -1".into());
            }
            for (army, men) in armies.iter_mut().zip([odd ^ negative, negative]) {
                army.men |= sets[(men.wrapping_mul(GATHER) >> 56) as usize];
            }
        }
        if (rest[0] | rest[1]).cast_signed() < 0 {
            return Err("a hand cannot be negative".into());
        }
        let side = match rest[2] {
            0 => Side::White,
            1 => Side::Black,
            _ => return Err("the turn must be 0 for White or 1 for Black".into()),
        };
        for (army, &ends) in armies.iter_mut().zip(rest[3..].as_chunks::<2>().0) {
            army.bar = match ends.map(|end| self.points.get(usize::from(end))) {
                [Some(&from), Some(&to)] => Some(Slide { from, to }),
                _ if ends == [MINUS_ONE; 2] => None,
                _ => return Err("a bar must be two points, or -1 twice".into()),
            };
        }
        merels::Position::new(&self.rules, side, armies[0], armies[1]).map_err(|it| it.to_string())
    }
}

#[pymethods]
impl Rows {
    #[new]
    fn new(rules: AnyRules) -> Self {
        let points = numbered(rules.0.board());
        let mut numbers = [0; 32];
        points.iter().enumerate().for_each(|(number, point)| numbers[point.index()] = number);
        let set = |run: usize, choice: usize| {
            let chosen = (0..8).filter(|cell| choice >> cell & 1 == 1);
            chosen.filter_map(|cell| points.get(8 * run + cell).copied()).collect()
        };
        let sets = array::from_fn(|run| array::from_fn(|choice| set(run, choice)));
        Self { rules: rules.0, points, numbers, sets }
    }

    #[getter]
    fn width(&self) -> usize {
        self.point_count() + if self.rules.no_return() { 7 } else { 3 }
    }

    fn encode(&self, positions: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        let (py, mut rows) = (positions.py(), Vec::new());
        for (number, given) in positions.try_iter()?.enumerate() {
            py.check_signals()?;
            let position = Position::read(&given?, &self.rules).map_err(|cause| {
                let message = format!("position {number}: {}", cause.value(py));
                PyErr::from_type(cause.get_type(py), message)
            })?;
            self.write(&position, &mut rows);
        }
        Ok(rows)
    }

    fn decode(&self, rows: &[u8], first: usize) -> PyResult<Vec<Position>> {
        Ok(self.read(rows, first)?.into_iter().map(|it| Position::of(it, &self.rules)).collect())
    }

    fn check(&self, rows: &[u8], first: usize) -> PyResult<()> {
        self.read(rows, first).map(drop)
    }

    /// For each row, a byte for each action: 1 if it is legal.
    fn legal(&self, py: Python, rows: &[u8], first: usize) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let positions = self.read(rows, first)?;
            let mut mask = vec![0; positions.len() * self.actions()];
            for (position, mask) in positions.iter().zip(mask.chunks_mut(self.actions())) {
                position.for_each_move(&self.rules, |played| mask[self.action(played)] = 1);
            }
            Ok(mask)
        })
    }

    #[getter]
    pub fn actions(&self) -> usize {
        self.point_count() * (1 + self.point_count())
    }
}
