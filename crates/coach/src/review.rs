//! A review in which each blunder has its reasons.

use std::collections::BTreeMap;

use merels_engine::records::Record;
use merels_engine::{Error, Review, Verdict};

use crate::{Coach, Explanation};

/// A [`Review`] with its blunders explained. It serialises as `merels review --json` prints it.
#[derive(Clone, Debug)]
pub struct ExplainedReview {
    review: Review,
    blunders: BTreeMap<usize, Explanation>,
}

impl Coach {
    /// Explains each blunder of a review.
    ///
    /// # Errors
    /// If a table is damaged.
    pub fn explain_review(&self, review: Review) -> Result<ExplainedReview, Error> {
        let (mut game, mut blunders) = (review.record().game().clone(), BTreeMap::new());
        for (index, judged) in review.moves().iter().enumerate().rev() {
            game.undo();
            if judged.verdict == Verdict::Blunder {
                blunders.insert(index, self.give_reasons(&game, judged.clone())?);
            }
        }
        Ok(ExplainedReview { review, blunders })
    }
}

/// The review with nothing explained, for when reasons would take too long.
impl From<Review> for ExplainedReview {
    fn from(review: Review) -> Self {
        Self { review, blunders: BTreeMap::new() }
    }
}

impl ExplainedReview {
    /// The verdicts.
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// Why a move, counted from 0, is a blunder, if it is one.
    pub fn blunder(&self, index: usize) -> Option<&Explanation> {
        self.blunders.get(&index)
    }

    /// [`Review::annotated`], with the reasons at the end of the review's own comments.
    pub fn annotated(&self) -> Record {
        let mut record = self.review.annotated();
        for (&index, why) in &self.blunders {
            let note = &mut record.notes_mut()[index];
            let reasons: String = why.reasons.iter().flat_map(|it| [" ", &it.text]).collect();
            if !reasons.is_empty() {
                note.set_comment(&note.comment().replacen(']', &format!(".{reasons}]"), 1));
            }
        }
        record
    }
}
