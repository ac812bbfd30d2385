//! A test of the search without tables, marked by the tables.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use merels_core::{Game, Move, Position, Rules, Value};
use merels_search::training::{Evaluator, Phase};
use merels_search::{Request, Searcher};
use merels_tables::{Solver, Tables};

use crate::play::Player;
use crate::sample;

/// Earlier positions take too long to solve, and few of their moves spoil anything.
const MAX_HAND: u8 = 3;

/// A position in which at least half of the moves spoil the outcome.
pub struct Question {
    position: Position,
    value: Value,
    /// The moves that keep the outcome.
    answers: Vec<Move>,
}

/// Questions from games that owe nothing to the networks, one from each.
pub fn questions(tables: &Tables, work: &Path, count: usize, seed: u64) -> Result<Vec<Question>> {
    let rules = tables.rules();
    let file = work.join(format!("{rules}-{count}.exam"));
    let bytes = sample::kept(&file, || Ok(sample::encode(&set(tables, count, seed)?)))?;
    // Each position is followed by those that its right moves reach.
    let mut records = sample::decode(&bytes, rules)?.into_iter().peekable();
    let mut questions = Vec::new();
    while let Some((position, value)) = records.next() {
        let is_next = |played: &Move| {
            let next = position.play_unchecked(*played, rules);
            records
                .next_if(|(it, _)| (it.mover(), it.waiter()) == (next.mover(), next.waiter()))
                .is_some()
        };
        let answers = position.moves(rules).into_iter().filter(is_next).collect();
        questions.push(Question { position, value, answers });
    }
    Ok(questions)
}

fn set(tables: &Tables, count: usize, seed: u64) -> Result<Vec<(Position, Value)>> {
    let (rules, mut solver) = (tables.rules(), Solver::new(tables));
    let mut player =
        Player { rules, evaluator: &Evaluator::default(), random: Rng::with_seed(!seed) };
    let (mut records, mut found) = (Vec::new(), 0);
    ensure!(!tables.is_empty(), "there are no tables: run `{}`", tables.build_command(None));
    while found < count {
        let game = player.game(Phase::Moving);
        let position = game[player.random.usize(..game.len())];
        if position.mover().hand > MAX_HAND || !tables.solves(&position) {
            continue;
        }
        let values = solver.move_values(&position)?;
        let best = values[0].1;
        let keeps =
            |played: &Move| values.iter().any(|it| it.0 == *played && it.1.word() == best.word());
        let right: Vec<Move> = position.moves(rules).into_iter().filter(keeps).collect();
        if 2 * right.len() <= values.len() && best != Value::Win(1) {
            records.push((position, best));
            records
                .extend(right.iter().map(|&it| (position.play_unchecked(it, rules), Value::Draw)));
            found += 1;
        }
    }
    Ok(records)
}

/// The right moves and the questions, for each phase.
#[derive(Default)]
pub struct Marks([(usize, usize); 2]);

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [(placing, of_placing), (moving, of_moving)] = self.0;
        let share = 100.0 * (placing + moving) as f64 / (of_placing + of_moving) as f64;
        write!(
            f,
            "{share:.2}% right (placing {placing} of {of_placing}, moving {moving} of {of_moving})"
        )
    }
}

/// Searches each question afresh. A false proof is an error.
pub fn sit(questions: &[Question], rules: &Rules, nodes: u64) -> Result<Marks> {
    let (mut searcher, mut marks) = (Searcher::new(), Marks::default());
    searcher.set_hash(1 + (nodes >> 17) as usize);
    for Question { position, value, answers } in questions {
        searcher.clear();
        let game = Game::from_position(*rules, *position);
        let report = searcher.search(&game, &Request::new().nodes(nodes), |_| {})?;
        let proved = report.score.value().unwrap_or(*value);
        ensure!(proved.word() == value.word(), "false proof in {}", position.to_text(rules));
        let (right, asked) = &mut marks.0[Phase::of(position) as usize];
        *right += usize::from(report.best().is_some_and(|best| answers.contains(&best)));
        *asked += 1;
    }
    Ok(marks)
}
