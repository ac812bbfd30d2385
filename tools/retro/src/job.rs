//! Runs a plan's steps.

use std::path::Path;

use merels_core::Rules;
use merels_core::cpu::{self, Bits, Portable};
use merels_tables::raw::{Grade, Table};
use merels_tables::{Material, graph};
use rayon::prelude::*;

use crate::plan::Plan;
use crate::runs::{Passes, Side};
use crate::schedule::Schedule;
use crate::step::{Step, Work};
use crate::store::{Store, Task};
use crate::watch::{Progress, Watch};
use crate::{BuildError, moving, packing};

/// What a job does with each table that it is for. It gets the grades that were worked out, in the
/// file's order.
pub(crate) type Sink<'a> =
    &'a (dyn Fn(&Rules, Material, &[Grade]) -> Result<(), BuildError> + Sync);

/// A plan that is ready to run.
pub(crate) struct Job {
    plan: Plan,
    pub(crate) schedule: Schedule,
}

/// Where jobs run, and for whom.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) progress: &'a (dyn Fn(Progress) + Sync),
    pub(crate) stop: &'a (dyn Fn() -> bool + Sync),
    pub(crate) sink: Sink<'a>,
}

impl Job {
    pub(crate) fn new(mut plan: Plan, memory: Option<u64>) -> Self {
        Self { schedule: Schedule::new(&mut plan, memory), plan }
    }

    /// The time that one core takes.
    pub(crate) fn seconds(&self) -> f64 {
        self.schedule.costs().map(|cost| cost.seconds).sum()
    }

    /// The number of tables that it is for.
    pub(crate) fn tables(&self) -> usize {
        self.schedule.waves.iter().flatten().filter(|(step, _)| step.work == Work::Deliver).count()
    }
}

impl Site<'_> {
    /// Runs some jobs, one after another.
    pub(crate) fn run(self, jobs: &[Job]) -> Result<(), BuildError> {
        match cpu::detect() {
            Some(cpu) => self.run_with(cpu, jobs),
            None => self.run_with(Portable, jobs),
        }
    }

    fn run_with(self, cpu: impl Bits, jobs: &[Job]) -> Result<(), BuildError> {
        let (total, mut done) = (jobs.iter().map(Job::seconds).sum::<f64>(), 0.0);
        for Job { plan, schedule } in jobs {
            let mut store = Store::new(self.folder, plan, schedule)?;
            let passes = Passes::new(cpu, &plan.rules);
            for wave in &schedule.waves {
                let (table, seconds) =
                    (wave[0].0.material, wave.iter().map(|it| it.1.seconds).sum::<f64>());
                let report = |share: f64| {
                    (self.progress)(Progress {
                        table,
                        share: ((done + share * seconds) / total).min(1.0),
                    });
                };
                report(0.0);
                let watch = Watch {
                    report: if wave.len() == 1 { &report } else { &|_| {} },
                    stop: self.stop,
                };
                watch.go_on()?;
                let tasks = store.hand_out(wave)?;
                let steps = wave.par_iter().zip(tasks).with_max_len(1);
                steps.try_for_each(|((step, _), task)| self.work(&passes, step, task, watch))?;
                store.pass(wave);
                report(1.0);
                done += seconds;
            }
        }
        Ok(())
    }

    fn work<C: Bits>(
        self,
        passes: &Passes<'_, C>,
        step: &Step,
        Task { inputs, mut outputs }: Task<'_>,
        watch: Watch<'_>,
    ) -> Result<(), BuildError> {
        let (rules, material) = (passes.rules, step.material);
        let input = || inputs[0].loaded();
        match step.work {
            Work::Unpack => {
                packing::unpack_into(&Table::open(self.folder, rules, material)?, outputs[0])?;
            }
            Work::Gather => passes.blocks_to_turned(material, input(), outputs[0]),
            Work::Turn => passes.turned_to_runs(material, input(), outputs[0]),
            Work::Scatter => passes.runs_to_blocks(material, input(), outputs[0]),
            Work::Fill(grade) => outputs[0].fill(grade),
            Work::Capture(men) => passes.capture(material, (input(), men > 1), outputs[0]),
            Work::Raise(way) => {
                let floor = step.base.is_none().then(|| graph::stuck(rules, material));
                passes.raise(material, (way, input()), floor, outputs[0]);
            }
            Work::Merge => packing::merge(input(), outputs[0]),
            Work::Sweep => {
                let sides = step.outputs.iter().zip(inputs).zip(outputs);
                let sides = sides.map(|((it, exits), grades)| Side {
                    material: it.material,
                    exits,
                    grades,
                });
                passes.solve(&mut Vec::from_iter(sides), watch)?;
            }
            Work::Levels => {
                moving::solve(passes.cpu, (rules, material), &inputs, &mut outputs, watch)?
            }
            Work::Barred(work) => {
                let place = (self.folder, rules, material);
                moving::with_bars(passes.cpu, work, place, &inputs, &mut outputs, watch)?;
            }
            Work::Deliver => (self.sink)(rules, material, input())?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Mutex;

    use merels_core::{Army, Position, Side};
    use merels_tables::{Solver, Tables};

    use super::*;
    use crate::Builder;

    /// Whole games on these boards are too large for a test, so this places only the last men.
    #[test]
    fn placing_on_the_large_boards_agrees_with_alpha_beta() {
        let folder = tempfile::tempdir().unwrap();
        let cases = [
            ("merels", ["3+1v3+1", "2+2v2+2"]),
            ("twelve", ["3+1v3+1", "2+2v2+2"]),
            ("tournament --no-flying", ["4+1v3+1", "3+2v2+2"]),
        ];
        for (name, goals) in cases {
            let (rules, goals) =
                (name.parse().unwrap(), goals.map(|it| it.parse::<Material>().unwrap()));
            Builder::new(folder.path(), &rules).up_to(goals[0].most_men()).run(&|_| {}).unwrap();
            let tables = Tables::open(folder.path(), &rules);
            let plan = Plan::building(&rules, &goals.into(), &tables.files().collect(), 0);
            let (jobs, seen) = ([Job::new(plan, None)], Mutex::new(BTreeSet::new()));
            let sink = &|rules: &Rules, material: Material, grades: &[Grade]| {
                let (layout, mut solver) =
                    (Table::layout_of(rules, material), Solver::new(&tables));
                let mut random = fastrand::Rng::with_seed(1);
                for index in (0..400).map(|_| random.usize(..grades.len())) {
                    let block = layout.block_at(index);
                    let waiter = layout.other_side(Portable, &block, index - block.start).unwrap();
                    let [mover, waiter] = [block.army(), waiter]
                        .map(|army| Army { hand: material.mover_hand, ..army });
                    let position = Position::new(rules, Side::White, mover, waiter).unwrap();
                    assert_eq!(
                        grades[index].value(),
                        solver.solve(&position).unwrap(),
                        "{}",
                        position.to_text(rules)
                    );
                    seen.lock().unwrap().insert((material, grades[index].cmp(&Grade::DRAW)));
                }
                Ok(())
            };
            let site = Site { folder: folder.path(), progress: &|_| {}, stop: &|| false, sink };
            site.run_with(Portable, &jobs).unwrap();
            site.run(&jobs).unwrap();
            assert_eq!(
                seen.lock().unwrap().len(),
                6,
                "{name} has wins, draws and losses in each table"
            );
        }
    }
}
