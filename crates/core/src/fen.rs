//! Sanmill's FEN: three rings, then sixteen fields of which we need the side, phase and counts.

use crate::notation::{excerpt, parse_count, parse_side, side_letter};
use crate::{Army, Point, Position, PositionError, Rules, Side};

/// The points in the order of the FEN's first field.
const ORDER: &str = "d5 e5 e4 e3 d3 c3 c4 c5 d6 f6 f4 f2 d2 b2 b4 b6 d7 g7 g4 g1 d1 a1 a4 a7";

/// The FEN's points, unless the board is one of the small ones.
fn points(rules: &Rules) -> Option<Vec<Point>> {
    ORDER.split(' ').map(|name| rules.board().point(name)).collect()
}

/// Reads the lower-cased fields of a FEN into a position and its quiet plies.
pub(crate) fn parse(fields: &[&str], rules: &Rules) -> Result<(Position, u32), PositionError> {
    let refuse = |reason: String| Err(PositionError::Fen(reason));
    let Some(points) = points(rules) else {
        return refuse(format!("describes 24 points, which {rules} does not have"));
    };
    if fields.len() < 17 {
        return refuse(format!("has {} fields, and needs 17", fields.len()));
    }
    if fields[0].split('/').any(|ring| ring.len() != 8) {
        return refuse("needs three rings of eight points".into());
    }
    let mut armies = [Army::default(); 2];
    for (mark, point) in fields[0].chars().filter(|&mark| mark != '/').zip(points) {
        match mark {
            'o' => armies[0].men |= point,
            '@' => armies[1].men |= point,
            '*' => {}
            _ => return refuse(format!("marks a point {mark:?}; we know only O, @ and *")),
        }
    }
    let counts = [(Side::White, &fields[4..6]), (Side::Black, &fields[6..8])];
    for (army, (side, counts)) in armies.iter_mut().zip(counts) {
        let (stated, shown) = (parse_count(counts[0])?, army.men.len());
        if usize::from(stated) != shown {
            return refuse(format!("counts {stated} men for {side}, but its board shows {shown}"));
        }
        army.hand = parse_count(counts[1])?;
    }
    let finished = match fields[2] {
        "o" => true,
        "p" | "m" | "r" | "n" => false,
        phase => return refuse(format!("has the unknown phase {:?}", excerpt(phase))),
    };
    if !finished && (fields[3] == "r" || fields[8..10] != ["0", "0"]) {
        return refuse("stands between a mill and its capture: give it before or after".into());
    }
    let Ok(quiet_plies) = fields[15].parse() else {
        return refuse(format!("has {:?} for its count of quiet plies", excerpt(fields[15])));
    };
    let side = parse_side(fields[1])?;
    let with = |side| Position::from_colours(rules, side, armies);
    // A finished FEN names White whoever has lost.
    let lost = |side| with(side).ok().filter(|it| finished && it.final_value(rules).is_some());
    let position = lost(side).or_else(|| lost(!side)).map_or_else(|| with(side), Ok)?;
    Ok((position, quiet_plies))
}

impl Position {
    /// The position as a Sanmill FEN, which has no place for bars. The small boards have none.
    pub fn to_fen(&self, rules: &Rules, quiet_plies: u32) -> Option<String> {
        let [white, black] = [Side::White, Side::Black].map(|side| self.army(side));
        let mark = |&point: &Point| match (white.men.contains(point), black.men.contains(point)) {
            (true, _) => 'O',
            (_, true) => '@',
            _ => '*',
        };
        let rings: Vec<String> =
            points(rules)?.chunks(8).map(|ring| ring.iter().map(mark).collect()).collect();
        let phase = match self.final_value(rules) {
            Some(_) => "o ?",
            None if self.mover().hand > 0 => "p p",
            None => "m s",
        };
        let counts = |army: &Army| format!("{} {}", army.men.len(), army.hand);
        Some(format!(
            "{} {} {phase} {} {} 0 0 -1 -1 -1 -1 0 {quiet_plies} 1 ids:nodes",
            rings.join("/"),
            side_letter(self.side()),
            counts(white),
            counts(black),
        ))
    }
}
