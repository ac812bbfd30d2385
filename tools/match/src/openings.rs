//! Random openings, no two alike.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use merels_engine::{Army, Engine, Game, Position, Rules, Value};

/// So many useless tries in a row mean that few openings, if any, are left to find.
const PATIENCE: u32 = 10_000;

/// `count` games of `plies` random moves that end in different positions, mirror images counting
/// as one. With a judge, each is an exact draw.
pub fn generate(
    rules: Rules,
    count: usize,
    plies: u16,
    judge: Option<&Engine>,
    rng: &mut Rng,
) -> Result<Vec<Game>> {
    let (mut openings, mut seen, mut misses) = (Vec::new(), HashSet::new(), 0);
    while openings.len() < count {
        let found = openings.len();
        ensure!(
            misses < PATIENCE,
            "found {found} of {count} openings of {plies} plies: \
             change --opening-plies or ask for fewer --games"
        );
        misses += 1;
        let game = random_game(rules, plies, rng);
        if game.outcome().is_some() || !seen.insert(canonical(game.position(), &rules)) {
            continue;
        }
        let value = judge.map(|judge| judge.value(game.position())).transpose();
        let value = value.context("cannot prove an opening drawn (--any-opening does not try)")?;
        if value.is_none_or(|value| value == Value::Draw) {
            openings.push(game);
            misses = 0;
        }
    }
    Ok(openings)
}

fn random_game(rules: Rules, plies: u16, rng: &mut Rng) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..plies {
        let Some(played) = rng.choice(game.position().moves(&rules)) else { break };
        game.play(played).expect("generated moves are legal");
    }
    game
}

fn canonical(position: &Position, rules: &Rules) -> Option<[Army; 2]> {
    let images = rules.board().symmetries().iter().map(|symmetry| position.mapped(symmetry));
    images.map(|image| [*image.mover(), *image.waiter()]).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judged_openings_are_drawn_and_others_need_not_be() {
        let (folder, rules) = (tempfile::tempdir().unwrap(), "five".parse().unwrap());
        let judge = Engine::open(rules, &folder);
        judge.prepare(|_| {}).unwrap();
        let judged = generate(rules, 30, 4, Some(&judge), &mut Rng::with_seed(1)).unwrap();
        let any = generate(rules, 30, 4, None, &mut Rng::with_seed(1)).unwrap();
        let is_drawn = |game: &Game| judge.value(game.position()).unwrap() == Value::Draw;
        assert!(judged.iter().all(is_drawn) && !any.iter().all(is_drawn));
    }

    #[test]
    fn mirror_images_count_as_one() {
        let first_moves =
            |count| generate(Rules::default(), count, 1, None, &mut Rng::with_seed(1));
        assert_eq!(first_moves(4).unwrap().len(), 4);
        assert!(first_moves(5).unwrap_err().to_string().starts_with("found 4 of 5"));
    }
}
