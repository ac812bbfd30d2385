//! The fixed positions on which the search is timed.

use merels_core::{Game, Rules};

/// Games at the same stages under any rules: the start, then ever later in placing and moving.
///
/// Each is played from the start by a fixed rule that knows nothing of the evaluation, so the
/// positions stay the same when the engine changes. None is over.
pub fn bench_games(rules: &Rules) -> Vec<Game> {
    let placings = 2 * usize::from(rules.men());
    let stages = [0, 2, 4, 6, 8, 9, 11, 13].map(|eighths| placings * eighths / 8);
    let game =
        |(stage, plies)| (0_u64..).find_map(|attempt| play(rules, plies, stage + 8 * attempt));
    (0..).zip(stages).filter_map(game).collect()
}

/// Plays so many plies, closing and blocking mills where it can. `None` if the game ends, or if a
/// side falls behind or runs short of men or moves, which would leave little to search.
fn play(rules: &Rules, plies: usize, seed: u64) -> Option<Game> {
    let mut game = Game::new(*rules);
    let mut state = seed;
    for _ in 0..plies {
        let position = game.position();
        let gaps = rules.board().completions(position.waiter().men);
        let chosen = position.moves(rules).into_iter().max_by_key(|candidate| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (candidate.capture().is_some(), gaps.contains(candidate.to()), state >> 32)
        });
        game.play(chosen?).ok()?;
    }
    let (mover, waiter) = (game.position().mover().total(), game.position().waiter().total());
    let open = mover == waiter && mover > 3 && game.position().count_moves(rules) > 3;
    (open && game.outcome().is_none()).then_some(game)
}
