//! Points, and sets of them as bitboards.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Sub};

/// A point of a board. [`Board::name`](crate::Board::name) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(crate) u8);

impl Point {
    /// The point's bit in a [`Points`], below 24.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of points. It iterates from the lowest bit up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(u32);

impl Points {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// The set whose members are the low 24 of these bits.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & 0xff_ffff)
    }

    /// One bit for each member, at its [`Point::index`].
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The number of members.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no member.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `point` is a member.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        self.0 >> point.0 & 1 != 0
    }

    /// Whether every point of `other` is a member.
    #[inline]
    pub const fn contains_all(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The three bytes of the set, lowest first, as indices into per-byte tables.
    #[inline]
    pub(crate) const fn bytes(self) -> [usize; 3] {
        [self.0 as u8 as usize, (self.0 >> 8) as u8 as usize, (self.0 >> 16) as u8 as usize]
    }
}

impl From<Point> for Points {
    #[inline]
    fn from(point: Point) -> Self {
        Self(1 << point.0)
    }
}

impl From<Option<Point>> for Points {
    #[inline]
    fn from(point: Option<Point>) -> Self {
        point.map_or(Self::NONE, Self::from)
    }
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        (self.0 != 0).then(|| {
            let point = Point(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            point
        })
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Self::NONE, |set, point| set | point)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, |$left:ident, $right:ident| $bits:expr) => {
        impl<T: Into<Points>> $operator<T> for Points {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                let ($left, $right) = (self.0, other.into().0);
                Self($bits)
            }
        }
    };
}

set_operator!(BitAnd, bitand, |left, right| left & right);
set_operator!(BitOr, bitor, |left, right| left | right);
set_operator!(BitXor, bitxor, |left, right| left ^ right);
set_operator!(Sub, sub, |left, right| left & !right);

impl<T: Into<Points>> BitOrAssign<T> for Points {
    #[inline]
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

/// A function of a set, tabulated for each of its three bytes.
pub(crate) type ByteTable<T> = [[T; 256]; 3];

pub(crate) fn byte_table<T>(entry: impl Fn(Points) -> T) -> ByteTable<T> {
    std::array::from_fn(|byte| {
        std::array::from_fn(|bits| entry(Points((bits as u32) << (8 * byte))))
    })
}

/// Looks `set` up in the table of a function that distributes over union.
#[inline]
pub(crate) fn union_of(table: &ByteTable<Points>, set: Points) -> Points {
    let [low, middle, high] = set.bytes();
    table[0][low] | table[1][middle] | table[2][high]
}
