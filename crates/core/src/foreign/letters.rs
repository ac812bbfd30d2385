//! Boards as one row of letters, as data sets and courses have them.

use super::{Format, characters, with_hands};
use crate::notation::{Parsed, parse_side};
use crate::{PointOrder, Position, PositionError, Rules, Side};

const ROW: Format = Format(|reason| PositionError::Foreign { format: "row of letters", reason });

/// No board has fewer points.
const SHORTEST: usize = 16;

const AMBIGUOUS: &str = "does not say in which order its points come, whose turn it is, or how \
    many men are in hand. Add ORDER SIDE WHITE_HAND BLACK_HAND, such as \"top w 0 0\". The orders \
    are top (by rows from a7), bottom (by rows from a1), malom and rings (Sanmill's)";

fn leading(word: &str, letters: &str) -> usize {
    word.chars().take_while(|&letter| letters.contains(letter)).count()
}

pub(super) fn is_row(word: &str) -> bool {
    leading(word, "ome").max(leading(word, "wbx")) >= SHORTEST
}

pub(super) fn parse(fields: &[&str], rules: &Rules) -> Result<Parsed, PositionError> {
    let (side, armies) = match leading(fields[0], "ome") {
        0 => {
            let read = |order| ROW.armies(&characters(fields[0]), ["W", "B", "x"], order, rules);
            let (order, side, hands) = match fields[1..] {
                ["top", side, white, black] => (PointOrder::Top, side, [white, black]),
                ["bottom", side, white, black] => (PointOrder::Bottom, side, [white, black]),
                ["malom", side, white, black] => (PointOrder::Malom, side, [white, black]),
                ["rings", side, white, black] => (PointOrder::Rings, side, [white, black]),
                _ => return read(PointOrder::Top).and(ROW.refuse(AMBIGUOUS)),
            };
            (parse_side(side)?, with_hands(read(order)?, hands)?)
        }
        // The data set has a mover and an enemy in place of colours.
        length => {
            let row = fields.concat();
            let (marks, rest) = row.split_at(length);
            let armies = ROW.armies(&characters(marks), ["M", "E", "O"], PointOrder::Top, rules)?;
            let digits = rest.split_once('-').map_or(rest, |(digits, _chosen_move)| digits);
            let [hand, enemy_hand, men, enemy_men] = characters(digits)[..] else {
                return ROW
                    .refuse("needs four digits: both hands, then both sides' men on the board");
            };
            ROW.check_counts([men, enemy_men], armies.map(|army| army.men.len()))?;
            (Side::White, with_hands(armies, [hand, enemy_hand])?)
        }
    };
    Ok(Position::from_colours(rules, side, armies)?.into())
}
