//! The orders in which other programs list the 24 points.

/// A numbering of the points of the three squares, from 0.
///
/// ```
/// use merels_core::PointOrder;
///
/// assert_eq!(PointOrder::Top.name(0), Some("a7"));
/// assert_eq!(PointOrder::Rings.name(24), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointOrder {
    /// Row by row from `a7`, as in OpenSpiel. PlayOK counts the same way from 1.
    Top,
    /// Row by row from `a1`, as in Ludii.
    Bottom,
    /// From the outer square inwards, each clockwise from its left side, as in Malom.
    Malom,
    /// From the inner square outwards, each clockwise from its top side, as in Sanmill.
    Rings,
}

impl PointOrder {
    /// The name of the point with this number.
    pub fn name(self, number: usize) -> Option<&'static str> {
        self.names().nth(number)
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Top => "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1",
            Self::Bottom => {
                "a1 d1 g1 b2 d2 f2 c3 d3 e3 a4 b4 c4 e4 f4 g4 c5 d5 e5 b6 d6 f6 a7 d7 g7"
            }
            Self::Malom => {
                "a4 a7 d7 g7 g4 g1 d1 a1 b4 b6 d6 f6 f4 f2 d2 b2 c4 c5 d5 e5 e4 e3 d3 c3"
            }
            Self::Rings => {
                "d5 e5 e4 e3 d3 c3 c4 c5 d6 f6 f4 f2 d2 b2 b4 b6 d7 g7 g4 g1 d1 a1 a4 a7"
            }
        };
        names.split(' ')
    }
}
