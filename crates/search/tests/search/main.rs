//! The search, held against a naive minimax, the tables, and its own promises.

mod limits;
mod minimax;
mod tables;

use fastrand::Rng;
use merels_core::{Game, Rules};
use merels_search::{Analysis, Request, Searcher};

fn rules(text: &str) -> Rules {
    text.parse().unwrap()
}

fn searcher(threads: usize) -> Searcher {
    let mut searcher = Searcher::new();
    searcher.set_hash(1);
    searcher.set_threads(threads);
    searcher
}

/// Searches, and checks that each line can be played.
fn search(searcher: &mut Searcher, game: &Game, limits: &Request) -> Analysis {
    let report = searcher.search(game, limits, |_| {}).unwrap();
    for line in &report.lines {
        assert_eq!(line.pv[0], line.first);
        let mut game = game.clone();
        line.pv.iter().for_each(|&played| game.play(played).unwrap());
    }
    report
}

/// Plays on at random, often straight back so that positions repeat. False once the game is over.
fn wander(game: &mut Game, random: &mut Rng) -> bool {
    let moves = game.position().moves(game.rules());
    let own_last = game.moves().iter().nth_back(1);
    let back = moves.iter().find(|it| own_last.is_some_and(|last| last.from() == Some(it.to())));
    let played = back.filter(|_| random.u8(..3) > 0).or_else(|| random.choice(&moves));
    game.play(*played.unwrap()).unwrap();
    game.outcome().is_none()
}

/// The live stages of random games, each game's in order.
fn stages(rules: Rules, count: usize) -> Vec<Game> {
    let (mut random, mut stages) = (Rng::with_seed(7), Vec::new());
    while stages.len() < count {
        let mut game = Game::new(rules);
        while wander(&mut game, &mut random) && game.moves().len() < 50 && stages.len() < count {
            if game.position().mover().hand < 3 {
                stages.push(game.clone());
            }
        }
    }
    stages
}

fn describe(game: &Game) -> String {
    let moves: Vec<String> = game.moves().iter().map(|it| it.to_text(game.rules())).collect();
    format!("{}: {}", game.rules(), moves.join(" "))
}
