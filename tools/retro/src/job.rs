//! Runs a plan's steps.

use std::path::Path;

use merels_core::Rules;
use merels_core::cpu::{self, Bits, Portable};
use merels_tables::Material;
use merels_tables::raw::{Grade, Table};
use rayon::prelude::*;

use crate::forecast::effort;
use crate::grades::Grades;
use crate::moving::{self, Frame};
use crate::plan::{Plan, Product, Step, twins};
use crate::store::Store;
use crate::{BuildError, packing, placing};

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The table at hand.
    pub table: Material,
    /// The share of the expected work that is done, from 0 to 1.
    pub share: f64,
}

/// What a job does with each table that it is for. It gets the grades that were worked out, in the
/// file's order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Material, &[Grade]) -> Result<(), BuildError>;

/// A plan with the place where it runs.
pub(crate) struct Job<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) rules: &'a Rules,
    pub(crate) plan: &'a Plan,
    pub(crate) progress: &'a (dyn Fn(Progress) + Sync),
}

impl Job<'_> {
    pub(crate) fn run(&self, sink: Sink<'_>) -> Result<(), BuildError> {
        match cpu::detect() {
            Some(cpu) => self.run_with(cpu, sink),
            None => self.run_with(Portable, sink),
        }
    }

    fn run_with(&self, cpu: impl Bits, sink: Sink<'_>) -> Result<(), BuildError> {
        let efforts: Vec<f64> =
            self.plan.steps.par_iter().map(|&step| effort(self.rules, step)).collect();
        let (total, mut done) = (efforts.iter().sum::<f64>(), 0.0);
        let mut store = Store::new(self.folder, self.plan);
        for (place, (&step, effort)) in self.plan.steps.iter().zip(efforts).enumerate() {
            let report = |share: f64| {
                (self.progress)(Progress {
                    table: step.material(),
                    share: (done + share * effort) / total,
                });
            };
            report(0.0);
            store.make_room(place, step)?;
            self.run_step(cpu, step, &mut store, sink, &report)?;
            report(1.0);
            done += effort;
        }
        Ok(())
    }

    fn run_step(
        &self,
        cpu: impl Bits,
        step: Step,
        store: &mut Store<'_>,
        sink: Sink<'_>,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<(), BuildError> {
        let rules = self.rules;
        let smaller = |store: &mut Store<'_>, material: Material| {
            material.after_capture().map(|smaller| store.take(Product::Blocks(smaller))).transpose()
        };
        match step {
            Step::Read(material) => {
                store.put(Product::Blocks(material), read(cpu, self.folder, rules, material)?);
            }
            Step::Solve(material) => {
                let twins = twins(material);
                let frames: Vec<Frame> =
                    twins.par_iter().map(|&it| Frame::new(rules, it)).collect();
                let exits = twins.iter().map(|&it| smaller(store, it));
                let exits = exits.collect::<Result<_, _>>()?;
                let solved =
                    moving::solve(cpu, &frames, exits, &|share| report(0.25 + 0.6 * share))?;
                for (material, grades) in twins.into_iter().zip(solved) {
                    if self.plan.goals.contains(&material) {
                        sink(material, &grades)?;
                    }
                    store.put(Product::Blocks(material), grades);
                }
            }
            Step::Check(material) => {
                let twin = store.take(Product::Blocks(material.after_move()))?;
                let smaller = smaller(store, material)?;
                let smaller = smaller.as_ref().map(|grades| &grades[..]);
                sink(
                    material,
                    &moving::look_ahead(cpu, &Frame::new(rules, material), &twin, smaller)?,
                )?;
            }
            Step::Turn(material) => {
                let blocks = store.take(Product::Blocks(material))?;
                let mut runs = store.allocate(placing::runs_len(rules, material))?;
                placing::into_runs(cpu, rules, material, (&blocks, &mut runs));
                store.recycle(blocks);
                store.put(Product::Runs(material), runs);
            }
            Step::Place(material) => {
                let runs = place(cpu, rules, material, store)?;
                if self.plan.goals.contains(&material) {
                    let mut blocks = store.allocate(Table::layout_of(rules, material).entries())?;
                    placing::into_blocks(cpu, rules, material, (&runs, &mut blocks));
                    sink(material, &blocks)?;
                    store.recycle(blocks);
                }
                store.put(Product::Runs(material), runs);
            }
        }
        Ok(())
    }
}

/// A placing-phase table, from its successors.
fn place(
    cpu: impl Bits,
    rules: &Rules,
    material: Material,
    store: &mut Store<'_>,
) -> Result<Grades, BuildError> {
    let next = material.after_move();
    let quiet = store.take(Product::Runs(next))?;
    let mut captured = store.allocate(quiet.len())?;
    match material.after_capture() {
        Some(smaller) => {
            let smaller = store.take(Product::Runs(smaller))?;
            placing::capture(cpu, rules, next, &smaller, &mut captured);
            store.recycle(smaller);
        }
        // With no man on the board a mill takes nothing; else it ends the game.
        None if next.mover == 0 => captured.copy_from_slice(&quiet),
        None => captured.par_chunks_mut(1 << 16).for_each(|grades| grades.fill(Grade::LOST)),
    }
    let mut runs = store.allocate(placing::runs_len(rules, material))?;
    placing::place(cpu, rules, material, [&quiet, &captured], &mut runs)?;
    store.recycle(quiet);
    store.recycle(captured);
    Ok(runs)
}

/// All of a table's grades, from the files.
pub(crate) fn read(
    cpu: impl Bits,
    folder: &Path,
    rules: &Rules,
    material: Material,
) -> Result<Grades, BuildError> {
    let unpack = |material| packing::unpack(&Table::open(folder, rules, material)?);
    if !material.is_moving() {
        return unpack(material);
    }
    // With the successors' wins read as draws, the best move is right wherever it wins.
    let mut grades = {
        let smaller = material.after_capture().map(unpack).transpose()?;
        let frame = Frame::new(rules, material);
        moving::look_ahead(cpu, &frame, &unpack(material.after_move())?, smaller.as_deref())?
    };
    grades.par_chunks_mut(1 << 16).zip(unpack(material)?.par_chunks(1 << 16)).for_each(
        |(grades, stored)| {
            for (grade, &stored) in grades.iter_mut().zip(stored) {
                *grade = if stored.is_loss() { stored } else { stored.max(*grade) };
            }
        },
    );
    Ok(grades)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use merels_core::{Army, Position, Side};
    use merels_tables::{Solver, Tables};

    use super::*;
    use crate::Builder;

    /// Whole games on these boards are too large for a test, so this places only the last men.
    #[test]
    fn placing_on_the_large_boards_agrees_with_alpha_beta() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        for rules in ["merels", "twelve"].map(|name| name.parse::<Rules>().unwrap()) {
            Builder::new(folder.path(), &rules).up_to(4).run(&|_| {}).unwrap();
            let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
            let goals = ["3+1v3+1", "2+2v2+2"].map(|name| name.parse().unwrap());
            let plan = Plan::building(goals.into(), &BTreeSet::new());
            let (job, mut seen) = (
                Job { folder: folder.path(), rules: &rules, plan: &plan, progress: &|_| {} },
                BTreeSet::new(),
            );
            let mut check = |material: Material, grades: &[Grade]| {
                let layout = Table::layout_of(&rules, material);
                for index in (0..1000).map(|_| random.usize(..grades.len())) {
                    let block = layout.block_at(index);
                    let waiter = layout.other_side(Portable, &block, index - block.start).unwrap();
                    let [mover, waiter] = [block.army(), waiter]
                        .map(|army| Army { hand: material.mover_hand, ..army });
                    let position = Position::new(&rules, Side::White, mover, waiter).unwrap();
                    assert_eq!(
                        grades[index].value(),
                        solver.solve(&position).unwrap(),
                        "{}",
                        position.to_text(&rules)
                    );
                    seen.insert((material, grades[index].cmp(&Grade::DRAW)));
                }
                Ok(())
            };
            job.run_with(Portable, &mut check).unwrap();
            job.run(&mut check).unwrap();
            assert_eq!(seen.len(), 6, "each table has wins, draws and losses");
        }
    }
}
