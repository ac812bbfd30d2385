//! Malom's clipboard: 24 points and the state of its game, parted by commas.

use super::Format;
use crate::notation::{Parsed, parse_count};
use crate::text::excerpt;
use crate::{PointOrder, Position, PositionError, Rules, Side};

const MALOM: Format = Format(|reason| PositionError::Foreign { format: "Malom position", reason });

const SIDE: usize = 24;
const PLACED: [usize; 2] = [28, 29];
const ON_BOARD: [usize; 2] = [30, 31];
const CAPTURE_OWED: usize = 32;
const QUIET_PLIES: usize = 34;

/// Its points tell it too, so that a text whose end is missing gets the right refusal.
pub(super) fn is_clipboard(text: &str) -> bool {
    let points = text.split(',').take_while(|mark| ["-1", "0", "1"].contains(mark)).count();
    points >= 24 || points > 0 && text.contains(",malom")
}

pub(super) fn parse(text: &str, rules: &Rules) -> Result<Parsed, PositionError> {
    let all: Vec<&str> = text.split(',').collect();
    let fields = match (all.split_last(), all.len()) {
        (Some((&"malom2", fields)), 38) | (Some((&"malom", fields)), 34..=36) => fields,
        (_, count) => {
            return MALOM.refuse(format!("has {count} fields: copy all 38, up to malom2"));
        }
    };
    let mut armies = MALOM.armies(&fields[..SIDE], ["0", "1", "-1"], PointOrder::Malom, rules)?;
    MALOM.check_counts(ON_BOARD.map(|field| fields[field]), armies.map(|army| army.men.len()))?;
    for (army, field) in armies.iter_mut().zip(PLACED) {
        let (placed, men) = (parse_count(fields[field])?, rules.men());
        let Some(hand) = men.checked_sub(placed) else {
            return MALOM.refuse(format!(
                "has {placed} men placed by one side, but {rules} has only {men}: it does not \
                 name its game, which may be lasker or morabaraba"
            ));
        };
        army.hand = hand;
    }
    let side = match (fields[SIDE], fields[CAPTURE_OWED]) {
        ("0", "false") => Side::White,
        ("1", "false") => Side::Black,
        (_, "true") => return MALOM.refuse_mid_turn(),
        (odd, "false") | (_, odd) => {
            return MALOM.refuse(format!("has {:?} for whose turn it is", excerpt(odd)));
        }
    };
    let quiet_plies = fields.get(QUIET_PLIES).map_or(Ok(0), |field| MALOM.quiet_plies(field))?;
    Ok(Parsed { quiet_plies, ..Position::from_colours(rules, side, armies)?.into() })
}
