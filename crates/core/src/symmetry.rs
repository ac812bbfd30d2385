//! The symmetries of a board.

use crate::points::{ByteTable, byte_table, union_of};
use crate::{Point, Points};

/// A permutation of a board's points that keeps its edges and mills.
pub struct Symmetry {
    images: [Point; 32],
    table: ByteTable<Points>,
}

impl Symmetry {
    /// The image of a point.
    #[inline]
    pub fn point(&self, point: Point) -> Point {
        self.images[point.index() & 31]
    }

    /// The image of a set of points.
    #[inline]
    pub fn points(&self, set: Points) -> Points {
        union_of(&self.table, set)
    }
}

/// The square's eight symmetries, and each again with the squares turned inside out where that
/// keeps the edges.
pub(crate) fn derive(coordinates: &[(u8, u8)], neighbours: &[Points]) -> Vec<Symmetry> {
    let centre = coordinates.iter().map(|&(file, _)| file as i8).max().unwrap_or(0) / 2;
    let offsets: Vec<(i8, i8)> = coordinates
        .iter()
        .map(|&(file, rank)| (file as i8 - centre, rank as i8 - centre))
        .collect();
    let turn = |(x, y): (i8, i8), bits: u8| {
        let (x, y) = if bits & 1 == 0 { (x, y) } else { (-x, y) };
        let (x, y) = if bits & 2 == 0 { (x, y) } else { (x, -y) };
        let (x, y) = if bits & 4 == 0 { (x, y) } else { (y, x) };
        let inverted = centre + 1 - x.abs().max(y.abs());
        if bits & 8 == 0 { (x, y) } else { (x.signum() * inverted, y.signum() * inverted) }
    };
    let symmetry = |bits| {
        let mut images = [Point(0); 32];
        for (image, &offset) in images.iter_mut().zip(&offsets) {
            let index = offsets.iter().position(|&other| other == turn(offset, bits));
            *image = Point(index.expect("boards are square") as u8);
        }
        Symmetry {
            images,
            table: byte_table(|set| set.map(|point| images[point.index()]).collect()),
        }
    };
    let keeps_edges = |symmetry: &Symmetry| {
        (0..offsets.len()).all(|point| {
            symmetry.points(neighbours[point]) == neighbours[symmetry.images[point].index()]
        })
    };
    (0..16).map(symmetry).filter(keeps_edges).collect()
}
