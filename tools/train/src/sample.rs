//! Positions with the result to expect from them, and their files.

use std::path::Path;

use anyhow::{Context, Result};
use merels_core::{Army, Game, Points, Position, Rules, Side, Value};
use merels_search::training::{Evaluator, LOGIT, MAN};
use merels_search::{Request, Score, Searcher};
use merels_tables::{Prober, Tables};

/// The depth of the search that labels positions outside the tables.
const LABEL_DEPTH: u32 = 2;

/// What a side's lead in men and room adds to a draw at most. It makes the engine press.
const PRESSURE: f32 = 0.06;

/// A position, and its worth to the side to move from 0 (lost) to 1 (won).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub position: Position,
    pub target: f32,
}

impl Sample {
    /// Long wins count for less than short ones, so that the search can tell progress.
    fn exact(position: Position, value: Value, rules: &Rules) -> Self {
        let edge = |plies: u16| 0.38 + 0.115 * (-f32::from(plies) / 40.0).exp();
        let lead = || Evaluator::default().rate(&position, rules) as f32 / (2 * MAN) as f32;
        let target = match value {
            Value::Win(plies) => 0.5 + edge(plies),
            Value::Draw => 0.5 + PRESSURE * lead().tanh(),
            Value::Loss(plies) => 0.5 - edge(plies),
        };
        Self { position, target }
    }
}

pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The values of those positions that the tables hold.
pub fn probe(positions: &[Position], tables: &Tables) -> Result<Vec<(Position, Value)>> {
    let mut prober = Prober::new(tables);
    let mut values = Vec::new();
    for position in positions {
        values.extend(prober.probe(position)?.map(|value| (*position, value)));
    }
    Ok(values)
}

pub fn from_values(values: &[(Position, Value)], rules: &Rules) -> Vec<Sample> {
    values.iter().map(|&(position, value)| Sample::exact(position, value, rules)).collect()
}

/// Labels positions by a short search, which hands what the evaluator knows of later positions
/// back to earlier ones.
pub fn search(positions: &[Position], rules: &Rules, evaluator: &Evaluator) -> Result<Vec<Sample>> {
    let mut searcher = Searcher::with_evaluator(evaluator.clone());
    searcher.set_hash(1);
    let limits = Request::new().depth(LABEL_DEPTH);
    let label = |&position: &Position| {
        let report = searcher.search(&Game::from_position(*rules, position), &limits, |_| {})?;
        Ok(match report.score {
            Score::Proved { value, .. } => Sample::exact(position, value, rules),
            Score::Estimate(hundredths) => {
                let logit = (hundredths * MAN) as f32 / (100 * LOGIT) as f32;
                Sample { position, target: logistic(logit) }
            }
        })
    };
    positions.iter().map(label).collect()
}

/// Ten bytes for each position: both sides' men and hands, then the plies plus one, or 0 for a draw.
pub fn encode(values: &[(Position, Value)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (position, value) in values {
        for army in [position.mover(), position.waiter()] {
            bytes.extend((army.men.bits() | u32::from(army.hand) << 24).to_le_bytes());
        }
        bytes.extend(value.plies().map_or(0, |plies| plies + 1).to_le_bytes());
    }
    bytes
}

/// The inverse of [`encode`], with White to move.
pub fn decode(bytes: &[u8], rules: &Rules) -> Result<Vec<(Position, Value)>> {
    let army = |bytes: &[u8]| Army {
        men: Points::from_bits(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0])),
        hand: bytes[3],
        bar: None,
    };
    let record = |record: &[u8; 10]| {
        let value = match u16::from_le_bytes([record[8], record[9]]).checked_sub(1) {
            None => Value::Draw,
            Some(plies) if plies % 2 == 1 => Value::Win(plies),
            Some(plies) => Value::Loss(plies),
        };
        Ok((Position::new(rules, Side::White, army(record), army(&record[4..]))?, value))
    };
    bytes.as_chunks().0.iter().map(record).collect()
}

/// The bytes of a file, which `make` fills if it is not there yet.
pub fn kept(path: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    if !path.exists() {
        save(path, &make()?)?;
    }
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_added_extension("part");
    std::fs::write(&draft, bytes)
        .and_then(|()| std::fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_their_file() {
        let rules = Rules::default();
        let position = Position::parse("a1,d7,g4/b2,c5 w 3 4", &rules).unwrap();
        let values = [Value::Win(301), Value::Draw, Value::Loss(2)].map(|value| (position, value));
        assert_eq!(decode(&encode(&values), &rules).unwrap(), values);
    }
}
