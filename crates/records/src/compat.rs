//! What the first release had, and has since been replaced.

#![allow(deprecated)]

use merels_core::{Move, Score, Value};

use crate::Diagram;

/// What a diagram says about one move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[deprecated(note = "use `Score`")]
pub enum Label {
    /// The outcome with its true distance.
    Exact(Value),
    /// A proved outcome, in at most so many plies.
    AtMost(Value),
    /// An estimate, in hundredths of a man.
    Estimate(i32),
}

impl Diagram {
    /// As [`Diagram::with_scores`].
    #[must_use]
    #[deprecated(note = "use `Diagram::with_scores`")]
    pub fn with_labels(self, labels: impl IntoIterator<Item = (Move, Label)>) -> Self {
        let score = |label| match label {
            Label::Exact(value) => Score::exactly(value),
            Label::AtMost(value) => Score::Proved { value, plies_exact: false },
            Label::Estimate(hundredths) => Score::Estimate(hundredths),
        };
        self.with_scores(labels.into_iter().map(|(played, label)| (played, score(label))))
    }
}
