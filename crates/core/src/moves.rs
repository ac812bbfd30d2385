//! Moves: whole turns, each with its capture.

use std::fmt;

use crate::{Point, Rules, Symmetry};

/// A man's way from one point to another, along a line or flying.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slide {
    /// Where the man stands.
    pub from: Point,
    /// Where it goes.
    pub to: Point,
}

impl Slide {
    /// The slide's image under a symmetry.
    #[must_use]
    #[inline]
    pub fn mapped(self, symmetry: &Symmetry) -> Self {
        Self { from: symmetry.point(self.from), to: symmetry.point(self.to) }
    }
}

/// One ply: a placing, slide or flight, with its capture if it closes a mill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

/// Stands in a five-bit field of a move for no point.
const NOWHERE: u16 = 31;

impl Move {
    /// A move from a point, or from the hand. Nothing says that it is legal anywhere.
    #[inline]
    pub fn new(from: Option<Point>, to: Point, capture: Option<Point>) -> Self {
        let field = |point: Option<Point>| point.map_or(NOWHERE, |point| point.0.into());
        Self(u16::from(to.0) | field(from) << 5 | field(capture) << 10)
    }

    /// Where the man comes from, unless it comes from the hand.
    #[inline]
    pub fn from(self) -> Option<Point> {
        self.field(5)
    }

    /// Where the man goes.
    #[inline]
    pub fn to(self) -> Point {
        Point((self.0 & 31) as u8)
    }

    /// The enemy man that it takes.
    #[inline]
    pub fn capture(self) -> Option<Point> {
        self.field(10)
    }

    /// Whether it neither places nor captures.
    #[inline]
    pub fn is_quiet(self) -> bool {
        self.from().is_some() && self.capture().is_none()
    }

    /// The move's image under a symmetry.
    #[must_use]
    #[inline]
    pub fn mapped(self, symmetry: &Symmetry) -> Self {
        let image = |point| symmetry.point(point);
        Self::new(self.from().map(image), image(self.to()), self.capture().map(image))
    }

    /// The move in 15 bits, for compact storage. Zero is never a move.
    #[inline]
    #[doc(hidden)]
    pub fn to_bits(self) -> u16 {
        self.0
    }

    /// The move that [`Move::to_bits`] packed, if these bits can be one.
    #[inline]
    #[doc(hidden)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        let packed = Self(bits);
        let on_board = |point: Option<Point>| point.is_none_or(|point| point.index() < 24);
        let points = [packed.from(), Some(packed.to()), packed.capture()];
        (bits != 0 && bits < 1 << 15 && points.into_iter().all(on_board)).then_some(packed)
    }

    /// The move in our notation: `d2`, `d2xa1`, `a1-a4` or `a1-a4xg7`.
    pub fn to_text(self, rules: &Rules) -> String {
        let board = rules.board();
        let from = self.from().map_or(["", ""], |from| [board.point_name(from), "-"]);
        let capture = self.capture().map_or(["", ""], |man| ["x", board.point_name(man)]);
        [from[0], from[1], board.point_name(self.to()), capture[0], capture[1]].concat()
    }

    #[inline]
    fn field(self, shift: u32) -> Option<Point> {
        let field = self.0 >> shift & 31;
        (field != NOWHERE).then_some(Point(field as u8))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Move").field(&self.from()).field(&self.to()).field(&self.capture()).finish()
    }
}
