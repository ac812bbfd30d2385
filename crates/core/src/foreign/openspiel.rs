//! OpenSpiel's state: a drawing of the board, then the side to move and the counts.

use super::{Format, with_hands};
use crate::notation::{Parsed, parse_side};
use crate::{PointOrder, Position, PositionError, Rules};

const OPENSPIEL: Format =
    Format(|reason| PositionError::Foreign { format: "OpenSpiel state", reason });

pub(super) fn is_state(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    first.replace(['w', 'b'], ".") == ".------.------."
}

pub(super) fn parse(text: &str, rules: &Rules) -> Result<Parsed, PositionError> {
    if text.ends_with("capture time!") {
        return OPENSPIEL.refuse_mid_turn();
    }
    let (drawing, facts) = text.split_once("current player:").unwrap_or((text, ""));
    let facts: Vec<&str> = facts.split_whitespace().collect();
    let (side, hands, totals) = match facts[..] {
        [side, "turn", "number:", _, "men", "to", "deploy:", white, black, ref rest @ ..] => {
            (side, [white, black], rest)
        }
        _ => return OPENSPIEL.refuse("needs its lines from \"Current player\" to \"Num men\""),
    };
    let ["num", "men:", white_total, black_total] = *totals else {
        return OPENSPIEL.refuse("must end with its line \"Num men\"");
    };
    let marks: Vec<&str> = drawing.matches(|mark| !"-| ".contains(mark)).collect();
    let armies = OPENSPIEL.armies(&marks, ["W", "B", "."], PointOrder::Top, rules)?;
    let armies = with_hands(armies, hands)?;
    OPENSPIEL.check_counts([white_total, black_total], armies.map(|army| army.total()))?;
    Ok(Position::from_colours(rules, parse_side(side)?, armies)?.into())
}
