//! What the engine says about a search, in either dialect.

use merels_analysis::{Analysis, Line, Score};
use merels_core::{Move, Side, Value};

use super::position::Turn;

/// Sanmill counts 5 for a man, where we count 100.
const HUNDREDTHS_A_SANMILL_POINT: i32 = 20;

pub struct Voice<'a> {
    turn: &'a Turn,
    sanmill: bool,
}

impl<'a> Voice<'a> {
    pub fn new(turn: &'a Turn, sanmill: bool) -> Self {
        Self { turn, sanmill }
    }

    /// An `info` line for each of the analysis's lines.
    pub fn info(&self, analysis: &Analysis) -> String {
        if analysis.lines.is_empty() {
            return format!("info depth 0 score {}", self.score(analysis.score));
        }
        let &Analysis { nodes, table_hits, elapsed, .. } = analysis;
        let (depth, time) = (analysis.depth.max(1), elapsed.as_millis());
        let rate = (nodes as f64 / elapsed.as_secs_f64()) as u64;
        let effort = format!("nodes {nodes} nps {rate} tbhits {table_hits} time {time}");
        let describe = |(rank, line): (usize, &Line)| {
            let (score, pv) = (self.score(line.score), self.pv(line));
            let remark = line.remark(&analysis.rules).map(|remark| {
                format!("\ninfo string {}: {remark}", line.first.to_text(&analysis.rules))
            });
            let remark = remark.unwrap_or_default();
            format!("info depth {depth} multipv {rank} score {score} {effort} pv {pv}{remark}")
        };
        Vec::from_iter((1..).zip(&analysis.lines).map(describe)).join("\n")
    }

    /// The word after `bestmove`.
    pub fn best_move(&self, best: Option<Move>) -> String {
        let drawn = self.turn.game.outcome().is_some_and(|outcome| outcome.winner().is_none());
        match best {
            Some(best) if self.sanmill => self.turn.action(best),
            Some(best) => best.to_text(self.turn.game.rules()),
            None if self.sanmill && drawn => "draw".into(),
            None => "none".into(),
        }
    }

    /// `mate` counts the winner's moves. An exact draw is told from a level estimate by its `wdl`.
    fn score(&self, score: Score) -> String {
        let sign =
            if self.sanmill && self.turn.game.position().side() == Side::Black { -1 } else { 1 };
        let unit = if self.sanmill { HUNDREDTHS_A_SANMILL_POINT } else { 1 };
        let moves = |plies: u16| sign * i32::from(plies.div_ceil(2));
        match score {
            Score::Estimate(hundredths) => format!("cp {}", sign * hundredths / unit),
            Score::Proved { value: Value::Win(plies), .. } => format!("mate {}", moves(plies)),
            Score::Proved { value: Value::Loss(plies), .. } => format!("mate {}", -moves(plies)),
            Score::Proved { value: Value::Draw, .. } => "cp 0 wdl 0 1000 0".into(),
        }
    }

    fn pv(&self, line: &Line) -> String {
        let rules = self.turn.game.rules();
        let moves = Vec::from_iter(line.pv.iter().map(|played| played.to_text(rules))).join(" ");
        if !self.sanmill {
            return moves;
        }
        let played = self.turn.closing.and(moves.find('x')).unwrap_or(0);
        moves[played..].replace('x', " x").trim_start().to_owned()
    }
}
