//! Seeded positions under every rule set and switch.

use fastrand::Rng;
use merels_core::{Army, Move, Point, Position, RuleSet, Rules, Side};

pub fn all_rules() -> impl Iterator<Item = Rules> {
    let switches = [(false, false), (false, true), (true, false), (true, true)];
    RuleSet::ALL.iter().flat_map(move |&set| {
        switches.map(|(flying, bars)| Rules::new(set).with_flying(flying).with_no_return(bars))
    })
}

/// Any set-up that the rules accept, whether or not a game can reach it.
pub fn set_up(rules: &Rules, rng: &mut Rng) -> Position {
    let mut free: Vec<Point> = rules.board().points().collect();
    rng.shuffle(&mut free);
    let placing = rng.bool();
    let mut army = || {
        let total = rng.u8(3..=rules.men());
        let hand = if placing { rng.u8(..=total) } else { 0 };
        Army { men: free.drain(..usize::from(total - hand)).collect(), hand, bar: None }
    };
    let (mover, waiter) = (army(), army());
    Position::new(rules, if rng.bool() { Side::White } else { Side::Black }, mover, waiter).unwrap()
}

/// A random move that likes to open mills, since uniform play seldom meets a bar.
pub fn pick(position: &Position, rules: &Rules, rng: &mut Rng) -> Option<Move> {
    let (moves, in_mills) = (position.moves(rules), rules.board().in_mills(position.mover().men));
    let opens = |played: &Move| played.from().is_some_and(|from| in_mills.contains(from));
    let opening = rng.choice(Vec::from_iter(moves.iter().copied().filter(opens)));
    opening.filter(|_| rng.bool()).or_else(|| rng.choice(moves))
}

/// Calls `check` with the positions of short random games from `starts` set-ups.
pub fn for_each_position(starts: usize, mut check: impl FnMut(&Position, &Rules)) {
    let mut rng = Rng::with_seed(9);
    for rules in all_rules() {
        for _ in 0..starts {
            let mut position = set_up(&rules, &mut rng);
            for _ in 0..12 {
                check(&position, &rules);
                let Some(played) = pick(&position, &rules, &mut rng) else { break };
                position = position.play_unchecked(played, &rules);
            }
        }
    }
}
