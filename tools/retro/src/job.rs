//! Runs a plan's steps.

use std::path::Path;

use merels_core::Rules;
use merels_core::cpu::{self, Bits, Portable};
use merels_tables::Material;
use merels_tables::graph::twins;
use merels_tables::raw::{Grade, Table};
use rayon::prelude::*;

use crate::forecast::{effort, waiting_memory};
use crate::grades::Grades;
use crate::moving::{self, Frame};
use crate::plan::{Plan, Product, Step};
use crate::store::Store;
use crate::watch::{Progress, Watch};
use crate::{BuildError, packing, placing};

/// What a job does with each table that it is for. It gets the grades that were worked out, in the
/// file's order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Material, &[Grade]) -> Result<(), BuildError>;

/// A plan with the place where it runs.
pub(crate) struct Job<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) rules: &'a Rules,
    pub(crate) plan: &'a Plan,
    pub(crate) memory: Option<u64>,
    pub(crate) progress: &'a (dyn Fn(Progress) + Sync),
    pub(crate) stop: &'a (dyn Fn() -> bool + Sync),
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
            let watch = Watch { report: &report, stop: self.stop };
            watch.go_on()?;
            store.make_room(place, step, waiting_memory(self.rules, step, self.memory))?;
            self.run_step(cpu, step, &mut store, sink, watch)?;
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
        watch: Watch<'_>,
    ) -> Result<(), BuildError> {
        let rules = self.rules;
        let smaller = |store: &mut Store<'_>, material: Material| {
            material.after_capture().map(|smaller| store.take(Product::Blocks(smaller))).transpose()
        };
        match step {
            Step::Read(material) => {
                store.put(
                    Product::Blocks(material),
                    read(cpu, self.folder, rules, material, watch)?,
                );
            }
            Step::Solve(material) => {
                let twins = twins(material);
                let frames: Vec<Frame> =
                    twins.par_iter().map(|&it| Frame::new(rules, it)).collect();
                let exits = twins.iter().map(|&it| smaller(store, it));
                let exits = exits.collect::<Result<_, _>>()?;
                let report = &|share| (watch.report)(0.25 + 0.6 * share);
                let solved = moving::solve(cpu, &frames, exits, Watch { report, ..watch })?;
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
                    &moving::look_ahead(cpu, &Frame::new(rules, material), &twin, smaller, watch)?,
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
    watch: Watch<'_>,
) -> Result<Grades, BuildError> {
    let unpack = |material| packing::unpack(&Table::open(folder, rules, material)?);
    if !material.is_moving() {
        return unpack(material);
    }
    // With the successors' wins read as draws, the best move is right wherever it wins.
    let mut grades = {
        let smaller = material.after_capture().map(unpack).transpose()?;
        let frame = Frame::new(rules, material);
        moving::look_ahead(cpu, &frame, &unpack(material.after_move())?, smaller.as_deref(), watch)?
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
                Job {
                    folder: folder.path(),
                    rules: &rules,
                    plan: &plan,
                    memory: None,
                    progress: &|_| {},
                    stop: &|| false,
                },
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

    /// No game has so long a distance, so the successors here are made up: all are lost in `plies`.
    #[test]
    fn a_distance_that_does_not_fit_is_an_error() {
        let lost_in = |plies: u8, len: usize| {
            let mut grades = Grades::new(len).unwrap();
            grades.fill(Grade::ending_in(plies));
            grades
        };
        for (plies, fits) in [(100, true), (Grade::MAX_PLIES as u8, false)] {
            let judge = |result: Result<(), BuildError>| match result {
                Ok(()) => assert!(fits),
                Err(error) => assert!(!fits && matches!(error, BuildError::TooLong(_)), "{error}"),
            };
            for rules in ["five", "five --no-return"].map(|name| name.parse::<Rules>().unwrap()) {
                let smaller =
                    lost_in(plies, Table::layout_of(&rules, Material::moving(3, 4)).entries());
                let (frames, exits) =
                    ([Frame::new(&rules, Material::moving(4, 4))], vec![Some(smaller.into())]);
                judge(moving::solve(Portable, &frames, exits, Watch::NOBODY).map(drop));
            }
            let (rules, material): (Rules, Material) =
                ("five".parse().unwrap(), "3+1v3+1".parse().unwrap());
            let next = lost_in(plies, placing::runs_len(&rules, material.after_move()));
            let mut table = Grades::new(placing::runs_len(&rules, material)).unwrap();
            judge(placing::place(Portable, &rules, material, [&next, &next], &mut table));
        }
    }
}
