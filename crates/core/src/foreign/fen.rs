//! Sanmill's FEN: three rings, the side, the phase, the action and four counts of men; then some
//! fields that vary with its age; then the quiet plies and the move's number.

use super::{Format, characters, points, with_hands};
use crate::notation::{Parsed, parse_side, side_letter};
use crate::text::excerpt;
use crate::{Army, Point, PointOrder, Position, PositionError, Rules, Side, Slide};

const FEN: Format = Format(PositionError::Fen);

/// Without the token `ids:nodes`, points are numbered from here.
const OLD_FIRST_POINT: usize = 8;

pub(super) fn is_fen(first: &str) -> bool {
    first.contains(['*', '@', 'o']) && first.matches('/').count() == 2
}

pub(super) fn parse(words: &[&str], rules: &Rules) -> Result<Parsed, PositionError> {
    let tokens = words.iter().rev().take_while(|word| word.contains(':')).count();
    let fields = &words[..words.len() - tokens];
    // Only today's form has tokens, or -1 for no point.
    let is_new = words.contains(&"ids:nodes") || fields.iter().skip(10).any(|&it| it == "-1");
    let (owed, mill_moves) = match (fields.len(), is_new || tokens > 0) {
        (17, _) => (&fields[8..10], &fields[10..14]),
        // The oldest forms note the last mill moves whether or not a rule looks at them.
        (12 | 16, false) => (&fields[8..10], &[][..]),
        (11, false) => (&fields[8..9], &[][..]),
        (count, true) => return FEN.refuse(format!("has {count} fields, and needs 17")),
        (count, false) => {
            return FEN.refuse(format!("has {count} fields, and needs 17 (once 11, 12 or 16)"));
        }
    };
    if let Some(odd) = fields[8..].iter().find(|field| field.parse::<i128>().is_err()) {
        return FEN.refuse(format!("has {:?} where it needs a number", excerpt(odd)));
    }
    if fields[0].split('/').any(|ring| ring.len() != 8) {
        return FEN.refuse("needs three rings of eight points");
    }
    let marks = fields[0].replace('/', "");
    let armies = FEN.armies(&characters(&marks), ["O", "@", "*"], PointOrder::Rings, rules)?;
    FEN.check_counts([fields[4], fields[6]], armies.map(|army| army.men.len()))?;
    let mut armies = with_hands(armies, [fields[5], fields[7]])?;
    let finished = match fields[2] {
        "o" => true,
        "p" | "m" | "r" | "n" => false,
        phase => return FEN.refuse(format!("has the unknown phase {:?}", excerpt(phase))),
    };
    if !finished && (fields[3] == "r" || owed.iter().any(|&count| count != "0")) {
        return FEN.refuse_mid_turn();
    }
    for (army, mill_move) in armies.iter_mut().zip(mill_moves.chunks(2)) {
        army.bar = way_back(mill_move, if is_new { 0 } else { OLD_FIRST_POINT }, rules);
    }
    let side = parse_side(fields[1])?;
    let set_up = |armies, rules: &Rules| {
        let with = |side| Position::from_colours(rules, side, armies);
        // A finished FEN names White whoever has lost.
        let lost = |side| with(side).ok().filter(|it| finished && it.final_value(rules).is_some());
        lost(side).or_else(|| lost(!side)).map_or_else(|| with(side), Ok)
    };
    let free = set_up(armies.map(|army| Army { bar: None, ..army }), rules)?;
    let barred = set_up(armies, &rules.with_no_return(true))?;
    let warning = (barred != free && !rules.no_return()).then(|| {
        format!(
            "this FEN bars a mill from being closed again at once (fields 11 to 14), but {rules} \
             allows that: only --no-return keeps the bar"
        )
    });
    let position = if rules.no_return() { barred } else { free };
    Ok(Parsed { position, quiet_plies: FEN.quiet_plies(fields[fields.len() - 2])?, warning })
}

/// The reverse of a side's last mill move, which `RestrictRepeatedMillsFormation` bars.
fn way_back(mill_move: &[&str], first: usize, rules: &Rules) -> Option<Slide> {
    let point = |field: &str| {
        let number = field.parse::<usize>().ok()?.checked_sub(first)?;
        rules.board().point(PointOrder::Rings.name(number)?)
    };
    Some(Slide { from: point(mill_move[1])?, to: point(mill_move[0])? })
}

impl Position {
    /// The position as a Sanmill FEN, without any bars. The small boards have none.
    pub fn to_fen(&self, rules: &Rules, quiet_plies: u32) -> Option<String> {
        let [white, black] = [Side::White, Side::Black].map(|side| self.army(side));
        let mark = |&point: &Point| match (white.men.contains(point), black.men.contains(point)) {
            (true, _) => 'O',
            (_, true) => '@',
            _ => '*',
        };
        let rings: Vec<String> = points(PointOrder::Rings, rules)?
            .chunks(8)
            .map(|ring| ring.iter().map(mark).collect())
            .collect();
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
