//! The ways in which a move can close a mill. They are a table's exits, and the only moves that the
//! no-return variation can bar.

use std::ops::Index;

use merels_core::{Board, Point, Points, Slide, Symmetry};

/// A way to close one mill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closing {
    /// The mill's empty point.
    pub to: Point,
    /// The man that slides there. A flying side has no choice: it moves its third man.
    pub from: Option<Point>,
    /// The two men that stand in the mill already.
    pub pair: Points,
}

impl Closing {
    /// The points that must hold the side's men.
    #[inline(always)]
    pub fn men(&self) -> Points {
        self.pair | self.from
    }

    /// Those points, and the one that must be empty.
    #[inline(always)]
    pub fn points(&self) -> Points {
        self.men() | self.to
    }

    /// The move by which `men`, who fit it, close the mill.
    #[inline(always)]
    pub fn slide(&self, men: Points) -> Slide {
        let from = self.from.or((men - self.pair).next()).unwrap_or(self.to);
        Slide { from, to: self.to }
    }

    /// Its image.
    #[must_use]
    pub fn mapped(&self, symmetry: &Symmetry) -> Self {
        let from = self.from.map(|from| symmetry.point(from));
        Self { to: symmetry.point(self.to), from, pair: symmetry.points(self.pair) }
    }
}

/// All closings of a side that flies, or of one that slides. Sets of them are bits of a `u128`.
pub struct Closings {
    list: Vec<Closing>,
    /// For each point, the closings that need it.
    using: [u128; 24],
    /// For each point, the closings that end on it.
    ending: [u128; 24],
}

impl Closings {
    /// The closings in order of target, then origin, then pair.
    pub fn new(board: &Board, flying: bool) -> Self {
        let mut list = Vec::new();
        for &mill in board.mills() {
            for to in mill {
                let closing = |from| Closing { to, from, pair: mill - to };
                if flying {
                    list.push(closing(None));
                } else {
                    list.extend((board.neighbours(to) - mill).map(Some).map(closing));
                }
            }
        }
        list.sort_unstable();
        let (mut using, mut ending) = ([0; 24], [0; 24]);
        for (index, closing) in list.iter().enumerate() {
            closing.points().for_each(|point| using[point.index()] |= 1 << index);
            ending[closing.to.index()] |= 1 << index;
        }
        Self { list, using, ending }
    }

    /// The closings that need none of the `taken` points.
    #[inline]
    pub(super) fn avoiding(&self, taken: Points) -> u128 {
        taken.fold((1 << self.list.len()) - 1, |set, point| set & !self.using[point.index()])
    }

    /// The closings that end on one of `targets`.
    #[inline(always)]
    fn ending_on(&self, targets: Points) -> u128 {
        targets.fold(0, |set, point| set | self.ending[point.index()])
    }

    /// The members of a set, each with its number.
    #[inline(always)]
    pub fn each(&self, mut set: u128) -> impl Iterator<Item = (usize, &Closing)> {
        std::iter::from_fn(move || {
            let index = set.trailing_zeros() as usize;
            set &= set.wrapping_sub(1);
            Some((index, self.list.get(index)?))
        })
    }

    /// The first closing that `slide` makes for `men`. A slide may close two mills at once.
    #[inline(always)]
    pub fn find(&self, men: Points, slide: Slide) -> Option<(usize, &Closing)> {
        self.each(self.ending[slide.to.index()]).find(|(_, closing)| {
            closing.from.is_none_or(|from| from == slide.from)
                && (men - slide.from).contains_all(closing.pair)
        })
    }

    /// The pairs of the earlier closings that are the same slide as this one.
    pub fn earlier_pairs(&self, number: usize) -> impl Iterator<Item = Points> {
        let Closing { to, from, .. } = self.list[number];
        let earlier = self.list[..number].iter().rev();
        earlier
            .take_while(move |it| from.is_some() && (it.to, it.from) == (to, from))
            .map(|it| it.pair)
    }

    /// The moves that close a mill for `men` on an otherwise empty board, each once and in order.
    #[inline]
    pub fn slides(&self, board: &Board, men: Points) -> impl Iterator<Item = Slide> {
        let mut last = None;
        self.each(self.ending_on(board.completions(men) - men))
            .filter(move |(_, closing)| men.contains_all(closing.men()))
            .map(move |(_, closing)| closing.slide(men))
            .filter(move |&slide| last.replace(slide) != Some(slide))
    }
}

impl Index<usize> for Closings {
    type Output = Closing;

    #[inline(always)]
    fn index(&self, number: usize) -> &Closing {
        &self.list[number]
    }
}
