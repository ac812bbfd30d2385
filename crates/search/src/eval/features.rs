//! What a network sees of a position.

use merels_core::{Army, Points, Position, Rules};

/// The sets of points that are seen point by point.
pub(super) const PLANES: usize = 2;

/// How many values each tally takes.
const TALLIES: [usize; 5] = [10 * 10, 13 * 2, 7 * 7, 7 * 7, 7 * 7];

/// The number of inputs. Each has a row of weights: first the planes' points, then the tallies.
pub(super) const ROWS: usize = first_row(TALLIES.len());

const fn first_row(tally: usize) -> usize {
    match tally {
        0 => PLANES * 24,
        _ => first_row(tally - 1) + TALLIES[tally - 1],
    }
}

/// The inputs that a position switches on.
pub struct Features {
    pub(super) planes: [Points; PLANES],
    /// One row for each tally.
    pub(super) tallies: [usize; TALLIES.len()],
}

impl Features {
    /// The features of a live position.
    #[inline(always)]
    pub fn of(position: &Position, rules: &Rules) -> Self {
        let (mover, waiter) = (position.mover(), position.waiter());
        let (own, enemy) =
            (Prospects::of(mover, position, rules), Prospects::of(waiter, position, rules));
        let spare_men = |army: &Army| army.total().saturating_sub(3);
        Self {
            planes: [mover.men, waiter.men],
            tallies: [
                const { first_row(0) } + spare_men(mover) * 10 + spare_men(waiter),
                const { first_row(1) }
                    + usize::from(mover.hand) * 2
                    + usize::from(mover.hand > waiter.hand),
                const { first_row(2) } + own.freedom,
                const { first_row(3) } + enemy.freedom,
                const { first_row(4) } + own.threats * 7 + enemy.threats,
            ],
        }
    }

    /// The rows of the inputs that are on.
    #[inline(always)]
    pub fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        for (plane, &points) in self.planes.iter().enumerate() {
            for point in points {
                visit(plane * 24 + point.index());
            }
        }
        for row in self.tallies {
            visit(row);
        }
    }
}

/// What one side could do if it were to move. Both numbers are below 49 and 7.
struct Prospects {
    /// The men that can slide, and the points that they can reach.
    freedom: usize,
    /// The mills that lack one man, and whether a man stands ready to close one.
    threats: usize,
}

impl Prospects {
    #[inline(always)]
    fn of(army: &Army, position: &Position, rules: &Rules) -> Self {
        let (board, empty) = (rules.board(), position.empty(rules));
        let free_men = (board.adjacent(empty) & army.men).len().min(6);
        let room = (board.adjacent(army.men) & empty).len().min(9);
        let gaps = board.completions(army.men) & empty;
        let mut ready = 0;
        for gap in gaps {
            let mut closers = board.neighbours(gap) & army.men;
            ready +=
                usize::from(closers.any(|man| board.completions(army.men - man).contains(gap)));
        }
        Self {
            freedom: free_men * 7 + [0, 1, 2, 3, 4, 4, 5, 5, 6, 6][room],
            threats: [[0, 1, 2, 2], [3, 3, 4, 5], [6; 4]][ready.min(2)][gaps.len().min(3)],
        }
    }
}
