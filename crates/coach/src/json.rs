//! What the coach says, as the JSON that scripts and the explorer read.

use merels_engine::records::numbered_line;
use merels_engine::{Game, Move, Rules, Value};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use crate::{
    Branch, Checked, Exercise, ExplainedReview, Explanation, Habits, Openings, Phase, Puzzle,
    Reason,
};

macro_rules! serialize_by {
    ($($kind:ty: $to_json:ident),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $to_json(self).serialize(serializer)
            }
        }
    )*};
}

serialize_by!(
    Explanation: explanation, Puzzle: puzzle, Exercise: exercise, Habits: habits,
    Openings: openings, Checked: checked
);

impl Serialize for ExplainedReview {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = self.review().record().game();
        let mut review = serde_json::to_value(self.review()).map_err(S::Error::custom)?;
        for (index, judged) in review["moves"].as_array_mut().into_iter().flatten().enumerate() {
            judged["position"] = game.positions()[index].to_text(game.rules()).into();
            if let Some(why) = self.blunder(index) {
                judged["text"] = why.headline().into();
                judged["reasons"] = reasons(&why.reasons, why.judged.played, &why.rules);
                judged["line"] = texts(&why.line(), &why.rules);
            }
        }
        review.serialize(serializer)
    }
}

fn texts(moves: &[Move], rules: &Rules) -> Json {
    moves.iter().map(|played| played.to_text(rules)).collect()
}

/// Each `line` starts in the position of the move that was `played`.
fn reasons(reasons: &[Reason], played: Move, rules: &Rules) -> Json {
    let reason = |reason: &Reason| {
        let mut points: Vec<_> = reason.points.map(|it| rules.board().point_name(it)).collect();
        points.sort_unstable();
        let line = texts(&reason.line(played), rules);
        json!({ "kind": reason.kind.name(), "text": reason.text, "points": points, "line": line })
    };
    reasons.iter().map(reason).collect()
}

fn explanation(why: &Explanation) -> Json {
    let Explanation { rules, position, judged, .. } = why;
    json!({
        "rules": rules.to_string(),
        "position": position.to_text(rules),
        "move": judged.played.to_text(rules),
        "best": judged.best.to_text(rules),
        "exact": judged.is_exact(),
        "verdict": judged.verdict,
        "text": why.headline(),
        "reasons": reasons(&why.reasons, judged.played, rules),
        "line": texts(&why.line(), rules),
    })
}

fn puzzle(puzzle: &Puzzle) -> Json {
    let rules = &puzzle.rules;
    json!({
        "rules": rules.to_string(),
        "position": puzzle.position.to_text(rules),
        "value": puzzle.value.word(),
        "solutions": texts(&puzzle.solutions, rules),
        "theme": puzzle.theme(),
        "phase": Phase::of(&puzzle.position).name(),
        "difficulty": puzzle.difficulty.number(),
        "task": puzzle.task(),
        "hint": puzzle.hint(),
        "answer": puzzle.answer(),
        "mistake": puzzle.mistake.to_text(rules),
        "reasons": reasons(&puzzle.reasons, puzzle.mistake, rules),
        "line": texts(&puzzle.line, rules),
    })
}

fn exercise(exercise: &Exercise) -> Json {
    let (rules, position) = (exercise.game.rules(), exercise.game.position());
    json!({
        "rules": rules.to_string(),
        "position": position.to_text(rules),
        "side": position.side().to_string().to_lowercase(),
        "value": exercise.value.map(Value::word),
        "plies": exercise.value.and_then(Value::plies),
        "task": exercise.task(),
    })
}

fn habits(habits: &Habits) -> Json {
    let phases = Phase::ALL.iter().map(|&phase| {
        let tally = habits.tally(phase);
        json!({ "phase": phase.name(), "moves": tally.moves, "blunders": tally.blunders })
    });
    let reasons = habits.reasons().into_iter();
    let repeated = habits.repeated().into_iter().map(|it| {
        json!({
            "rules": it.rules.to_string(),
            "position": it.position.to_text(&it.rules),
            "times": it.played.len(),
            "played": texts(&it.played, &it.rules),
            "best": it.best.to_text(&it.rules),
        })
    });
    json!({
        "name": habits.name(),
        "games": habits.games(),
        "phases": Json::from_iter(phases),
        "reasons": Json::from_iter(reasons.map(|(it, count)| json!({ "kind": it.name(), "count": count }))),
        "repeated": Json::from_iter(repeated),
    })
}

fn openings(openings: &Openings) -> Json {
    let rules = &openings.rules;
    let traps = openings.traps().into_iter().map(|trap| {
        let (replies, losing) = (trap.replies.all, trap.replies.losing);
        json!({ "moves": texts(&trap.moves, rules), "replies": replies, "losing": losing })
    });
    json!({
        "rules": rules.to_string(),
        "position": openings.position.to_text(rules),
        "branches": branches(&openings.branches, rules),
        "traps": Json::from_iter(traps),
    })
}

fn branches(all: &[Branch], rules: &Rules) -> Json {
    let branch = |it: &Branch| {
        json!({
            "move": it.played.to_text(rules),
            "mirrors": texts(&it.mirrors, rules),
            "value": it.value.word(),
            "plies": it.value.plies(),
            "replies": it.replies.map(|replies| replies.all),
            "losing": it.replies.map(|replies| replies.losing),
            "branches": branches(&it.branches, rules),
        })
    };
    all.iter().map(branch).collect()
}

fn checked(checked: &Checked) -> Json {
    let rules = &checked.rules;
    let start = |game: &Game| game.positions()[0].to_text(rules);
    let unsound = checked.unsound.iter().map(|it| {
        json!({
            "start": start(&it.line),
            "moves": texts(it.line.moves(), rules),
            "line": numbered_line(&it.line, 0, it.line.moves()),
            "why": it.why,
        })
    });
    let lines = checked.lines.iter().map(|it| {
        let answers = it.answers.iter().map(|ply| ply.as_ref().map(|moves| texts(moves, rules)));
        json!({
            "start": start(&it.game),
            "moves": texts(it.game.moves(), rules),
            "answers": Json::from_iter(answers),
        })
    });
    json!({
        "rules": rules.to_string(),
        "moves": checked.moves,
        "unproved": checked.unproved,
        "unsound": Json::from_iter(unsound),
        "lines": Json::from_iter(lines),
    })
}
