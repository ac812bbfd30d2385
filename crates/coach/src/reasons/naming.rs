//! What players would call a forced line, and the points that show it.

use merels_engine::{Move, Points, Position, Rules};

use super::forcing::{Attack, Spent};
use super::goal::{self, Goal};
use super::wording::Facts;
use super::{Claim, Kind, Reason};

/// The reason for or against a move that a successful attack gives.
pub(super) fn name(claim: Claim, played: Move, attack: &mut Attack) -> Result<Reason, Spent> {
    let (start, rules) = (attack.start, attack.rules);
    let after = |plies: &[Move]| plies.iter().fold(start, |at, &it| at.play_unchecked(it, &rules));
    let (keyed, end) = (after(&claim.line[..1]), after(&claim.line));
    // What the attacker could do if it were to move again at once.
    let idle = goal::passed(&keyed, &rules).filter(|_| claim.moves > 1);
    let threats = idle.map_or(Points::NONE, |idle| goal::closings(&idle, &rules));
    let is_zugzwang = match idle.filter(|_| keyed.mover().hand == 0) {
        Some(idle) => !attack.forces(&idle, claim.moves)?,
        None => false,
    };
    let capture = (0..claim.line.len()).step_by(2).find(|&ply| claim.line[ply].capture().is_some());
    let first_mill = capture.map_or(Points::NONE, |ply| {
        mills(after(&claim.line[..=ply]).waiter().men, claim.line[ply].to().into(), &rules)
    });
    let is_blocked = end.final_value(&rules).is_some() && end.mover().total() >= 3;
    let (kind, points) = match claim.goal {
        _ if is_blocked => (Kind::ShutIn, end.mover().men),
        Goal::RunningMill if end.final_value(&rules).is_none() => {
            (Kind::RunningMill, running_mill(&end, &rules))
        }
        Goal::Cramp(_) | Goal::ShutIn(_) => (Kind::ShutIn, goal::shut_in(&end, &rules)),
        Goal::Crossings(_) => (Kind::Crossings, goal::crossings(end.waiter().men, &rules)),
        _ if capture == Some(0) => (Kind::OpenMill, first_mill),
        _ if is_zugzwang => (Kind::Zugzwang, keyed.mover().men - goal::shut_in(&keyed, &rules)),
        _ if threats.len() > 1 => (Kind::DoubleThreat, mills(keyed.waiter().men, threats, &rules)),
        _ => (Kind::ForcedMill, first_mill),
    };
    let text = Facts { side: start.side(), played, kind, threats }.sentence(&claim, &rules);
    Ok(Reason { kind, text, points, claim: Some(claim) })
}

/// The points of the mills that two of some men make with any one of `through`.
fn mills(men: Points, through: Points, rules: &Rules) -> Points {
    let is_made = |mill: &Points| (*mill & through).any(|gap| (men | gap).contains_all(*mill));
    rules.board().mills().iter().copied().filter(is_made).flatten().collect()
}

/// The two mills between which the side that has just moved can slide.
fn running_mill(position: &Position, rules: &Rules) -> Points {
    let men = position.waiter().men;
    let slide = goal::passed(position, rules).and_then(|idle| goal::shuttle(&idle, rules));
    slide.map_or(rules.board().in_mills(men), |slide| {
        mills(men - slide.from, Points::from(slide.from) | slide.to, rules)
    })
}
