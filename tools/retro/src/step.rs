//! The pieces of a job, and what they hand to each other.

use merels_core::Rules;
use merels_tables::Material;
use merels_tables::raw::{Grade, Table};

use crate::runs::{self, Way};

/// A grade for each position of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Product {
    pub(crate) material: Material,
    pub(crate) form: Form,
    pub(crate) basis: Basis,
}

/// What a product's grades are of. They are in [runs] unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// The positions themselves, in the file's order.
    Blocks,
    /// The same in turned runs, on the way from that order.
    Turned,
    Runs,
    /// The best way to take so many of the mover's men.
    Captures(u8),
    /// The best move of so many of the table's [exits](Way::exits).
    Exits(u8),
    /// The best exit of a table with bars, in the file's order.
    BarredExits,
    /// The best move of all.
    Ahead,
    /// The same in the file's order, to hold the file against.
    Expected,
}

/// What the grades rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The true values.
    Whole,
    /// The files as they are. With cycles they have wins as draws, so a best move is right
    /// wherever it wins.
    Stored,
    /// The same, read once more for the placings that lead there. Their turn comes so much later that
    /// the first reading would fill the disk.
    Reread,
}

impl Product {
    /// All products with the same shape have as many entries.
    pub(crate) fn shape(self) -> Self {
        let Material { mover, waiter, .. } = self.material;
        let mover_hand = u8::from(!self.material.is_moving());
        let form = match self.form {
            Form::Blocks | Form::BarredExits | Form::Expected => Form::Blocks,
            Form::Turned => Form::Turned,
            _ => Form::Runs,
        };
        let material = Material { mover_hand, ..Material::moving(mover, waiter) };
        Self { material, form, basis: Basis::Whole }
    }

    pub(crate) fn entries(self, rules: &Rules) -> usize {
        match self.shape().form {
            Form::Blocks => Table::layout_of(rules, self.material).entries(),
            Form::Turned => runs::len(rules, self.material.twin()),
            _ => runs::len(rules, self.material),
        }
    }
}

/// One piece of a job.
pub(crate) struct Step {
    pub(crate) work: Work,
    pub(crate) material: Material,
    /// What its output begins as.
    pub(crate) base: Option<Product>,
    pub(crate) inputs: Vec<Product>,
    pub(crate) outputs: Vec<Product>,
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    /// From a file to blocks, to turned runs, and to runs.
    Unpack,
    Gather,
    Turn,
    /// From runs to blocks.
    Scatter,
    /// Gives all positions one grade.
    Fill(Grade),
    /// Finds the captures of so many men.
    Capture(u8),
    /// Raises grades to those of one way's moves.
    Raise(Way),
    /// Puts the stored losses among the wins.
    Merge,
    /// Solves a table and its twin from their exits, which it can read from scratch files.
    Sweep,
    /// Solves them level by level, from the tables after a capture.
    Levels,
    Barred(Barred),
    /// Hands over one of the tables that the job is for.
    Deliver,
}

/// Work on tables with bars, which keeps to the files' order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Barred {
    /// As [`Work::Levels`].
    Solve,
    /// Finds the best captures from the table after one.
    Exits,
    /// Reads a table, and finds its wins, given those captures.
    Read,
    /// Finds the best moves of a table from the twin and those captures.
    LookAhead,
}

impl Step {
    /// All that it takes from earlier steps.
    pub(crate) fn needs(&self) -> impl Iterator<Item = Product> {
        self.base.into_iter().chain(self.inputs.iter().copied())
    }

    /// The inputs that must be in memory.
    pub(crate) fn loaded_inputs(&self) -> &[Product] {
        if self.work == Work::Sweep { &[] } else { &self.inputs }
    }
}
