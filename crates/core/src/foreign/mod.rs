//! Other programs' positions. Each lists the 24 points in its own order, and then some counts.

mod fen;
mod letters;
mod malom;
mod openspiel;

use crate::notation::{Parsed, parse_count};
use crate::text::excerpt;
use crate::{Army, Point, PointOrder, PositionError, Rules, Side};

/// Reads a text that is in lower case and singly spaced, if it has the shape of a foreign format.
pub(crate) fn parse(text: &str, rules: &Rules) -> Option<Result<Parsed, PositionError>> {
    let (fields, first) = (|| Vec::from_iter(text.split(' ')), text.split(' ').next()?);
    Some(match () {
        () if fen::is_fen(first) => fen::parse(&fields(), rules),
        () if malom::is_clipboard(text) => malom::parse(text, rules),
        () if openspiel::is_state(text) => openspiel::parse(text, rules),
        () if letters::is_row(first) => letters::parse(&fields(), rules),
        () => return None,
    })
}

fn points(order: PointOrder, rules: &Rules) -> Option<Vec<Point>> {
    order.names().map(|name| rules.board().point(name)).collect()
}

/// What the formats share, with each one's way of wording a refusal.
#[derive(Clone, Copy)]
struct Format(fn(String) -> PositionError);

impl Format {
    fn refuse<T>(self, reason: impl Into<String>) -> Result<T, PositionError> {
        Err(self.0(reason.into()))
    }

    fn refuse_mid_turn<T>(self) -> Result<T, PositionError> {
        self.refuse("stands between a mill and its capture: give it before or after")
    }

    /// White's and Black's men, from one mark a point. `key` has White's, Black's and nobody's.
    fn armies(
        self,
        marks: &[&str],
        key: [&str; 3],
        order: PointOrder,
        rules: &Rules,
    ) -> Result<[Army; 2], PositionError> {
        let Some(points) = points(order, rules) else {
            return self.refuse(format!("describes 24 points, which {rules} does not have"));
        };
        if marks.len() != points.len() {
            return self.refuse(format!("describes {} points, and needs 24", marks.len()));
        }
        let mut armies = [Army::default(); 2];
        for (mark, point) in marks.iter().zip(points) {
            let Some(owner) = key.iter().position(|known| known.eq_ignore_ascii_case(mark)) else {
                let (mark, [white, black, empty]) = (excerpt(mark), key);
                return self.refuse(format!(
                    "marks a point {mark:?}; we know only {white}, {black} and {empty}"
                ));
            };
            armies.get_mut(owner).into_iter().for_each(|army| army.men |= point);
        }
        Ok(armies)
    }

    /// Holds the stated counts of White's and Black's men against those that were found.
    fn check_counts(self, stated: [&str; 2], found: [usize; 2]) -> Result<(), PositionError> {
        for ((side, stated), found) in [Side::White, Side::Black].iter().zip(stated).zip(found) {
            if usize::from(parse_count(stated)?) != found {
                return self.refuse(format!("counts {stated} men for {side}, but shows {found}"));
            }
        }
        Ok(())
    }

    fn quiet_plies(self, field: &str) -> Result<u32, PositionError> {
        let refuse = || format!("has {:?} for its count of quiet plies", excerpt(field));
        field.parse().or_else(|_| self.refuse(refuse()))
    }
}

/// Each character of the text.
fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}

fn with_hands([white, black]: [Army; 2], hands: [&str; 2]) -> Result<[Army; 2], PositionError> {
    let with_hand = |army, hand| Ok(Army { hand: parse_count(hand)?, ..army });
    Ok([with_hand(white, hands[0])?, with_hand(black, hands[1])?])
}
