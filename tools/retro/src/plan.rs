//! The steps that make, check or read some tables.

use std::collections::{BTreeMap, BTreeSet};

use merels_core::Rules;
use merels_tables::Material;
use merels_tables::graph::{has_cycles, reads, stuck, twins};
use merels_tables::raw::Grade;
use rayon::prelude::*;

use crate::cost;
use crate::runs::Way;
use crate::step::{Barred, Basis, Form, Product, Step, Work};

/// Levels pay for each capture, so with more men on either side sweeps are as quick. The placing phase
/// wants their runs in any case.
const MOST_MEN_FOR_LEVELS: [u8; 2] = [7, 6];

/// Steps in an order in which each has its inputs, and little waits.
pub(crate) struct Plan {
    pub(crate) rules: Rules,
    pub(crate) steps: Vec<Step>,
    /// By shape.
    entries: BTreeMap<Product, usize>,
}

impl Plan {
    /// Works out the `goals` that are not `present`, and reads what they need from those that are.
    /// Tables are solved by levels if that takes no more than `memory`.
    pub(crate) fn building(
        rules: &Rules,
        goals: &BTreeSet<Material>,
        present: &BTreeSet<Material>,
        memory: u64,
    ) -> Self {
        let is_read = &|it| reads(rules, it).all(|file| present.contains(&file));
        Recipes { rules, is_read, checked: &BTreeSet::new(), memory }.plan(goals)
    }

    /// Finds the best moves in tables with cycles from their successors' files, and works other
    /// tables out again from those.
    pub(crate) fn checking(rules: &Rules, tables: &BTreeSet<Material>) -> Self {
        Recipes { rules, is_read: &|it| has_cycles(rules, it), checked: tables, memory: 0 }
            .plan(tables)
    }

    /// Reads a table from the files, with its wins.
    pub(crate) fn reading(rules: &Rules, material: Material) -> Self {
        Recipes { rules, is_read: &|_| true, checked: &BTreeSet::new(), memory: 0 }
            .plan(&[material].into())
    }

    /// The entries of one of its products.
    pub(crate) fn entries(&self, product: Product) -> usize {
        self.entries[&product.shape()]
    }
}

/// How each product is made.
struct Recipes<'a> {
    rules: &'a Rules,
    /// Whether a table can come from the files.
    is_read: &'a dyn Fn(Material) -> bool,
    checked: &'a BTreeSet<Material>,
    /// The private memory that levels may take.
    memory: u64,
}

impl Recipes<'_> {
    fn plan(&self, goals: &BTreeSet<Material>) -> Plan {
        let deliveries = || goals.iter().map(|&material| self.delivery(material));
        let mut anchors = self.in_order(deliveries());
        // The other steps run just before their products are wanted.
        anchors.retain(|step| self.rank(step).is_some());
        anchors.sort_by_key(|step| self.rank(step));
        let (steps, rules) = (self.in_order(anchors.into_iter()), *self.rules);
        let shapes = steps.iter().flat_map(|step| &step.outputs).map(|product| product.shape());
        let shapes = shapes.collect::<BTreeSet<_>>().into_par_iter();
        Plan { rules, steps, entries: shapes.map(|it| (it, it.entries(&rules))).collect() }
    }

    /// Some steps in their order, each after those that it needs.
    fn in_order(&self, wanted: impl DoubleEndedIterator<Item = Step>) -> Vec<Step> {
        let (mut waiting, mut steps) = (Vec::from_iter(wanted.rev()), Vec::new());
        let mut made = BTreeSet::new();
        while let Some(step) = waiting.pop() {
            let lacking = step.needs().find(|product| !made.contains(product));
            if let Some(product) = lacking {
                waiting.extend([step, self.making(product)]);
            } else if step.outputs.first().is_none_or(|product| !made.contains(product)) {
                made.extend(step.outputs.iter().copied());
                steps.push(step);
            }
        }
        steps
    }

    /// When a step is due. Placings are graded as soon as their successors are made, so that only
    /// their best waits for the table's turn.
    fn rank(&self, step: &Step) -> Option<([u8; 4], bool)> {
        let (material, is_placing) = match step.work {
            Work::Deliver => (step.material, false),
            Work::Raise(way) if way.places && step.outputs[0].basis == Basis::Whole => {
                // Lasker's tables are read back in order too, or each would wait for its twin's turn.
                let is_at_hand = !(self.is_read)(way.next)
                    || !self.checked.is_empty()
                    || self.rules.slides_while_placing();
                is_at_hand.then_some((way.next, true))?
            }
            _ => return None,
        };
        let [mover, waiter] = material.totals();
        let sides = [[material.mover_hand, mover], [material.waiter_hand, waiter]];
        let in_hand = material.mover_hand + material.waiter_hand;
        let rank = if self.rules.slides_while_placing() {
            // One pair of hands at a time, as in the moving phase.
            let ([hand, total], [_, other]) = (sides[0].max(sides[1]), sides[0].min(sides[1]));
            [in_hand, hand, total, other]
        } else {
            // Back through all plies for one number of men at a time.
            let first = if in_hand % 2 == 1 { waiter } else { mover };
            [mover.max(waiter), mover.min(waiter), in_hand.min(1) * first, in_hand]
        };
        Some((rank, is_placing))
    }

    fn has_bars(&self, material: Material) -> bool {
        self.rules.no_return() && material.is_moving()
    }

    /// Whether a table with cycles is solved, for its own sake or its twin's.
    fn is_solved(&self, material: Material) -> bool {
        !twins(material).into_iter().all(self.is_read)
    }

    /// Whether it is solved level by level. That takes thrice the memory of sweeps.
    fn has_levels(&self, material: Material) -> bool {
        let suits = || {
            material.most_men() <= MOST_MEN_FOR_LEVELS[0]
                && material.mover.min(material.waiter) <= MOST_MEN_FOR_LEVELS[1]
                && cost::memory_for_levels(self.rules, material) <= self.memory
        };
        material.is_moving() && self.is_solved(material) && (self.has_bars(material) || suits())
    }

    fn delivery(&self, material: Material) -> Step {
        let (form, basis) = match has_cycles(self.rules, material) {
            true if self.checked.contains(&material) => (Form::Expected, Basis::Whole),
            false if (self.is_read)(material) => (Form::Blocks, Basis::Stored),
            _ => (Form::Blocks, Basis::Whole),
        };
        let inputs = vec![Product { material, form, basis }];
        Step { work: Work::Deliver, material, base: None, inputs, outputs: Vec::new() }
    }

    /// The product with a table's own grades in runs.
    fn runs(&self, material: Material, basis: Basis) -> Product {
        match has_cycles(self.rules, material) {
            true => Product { material, form: Form::Runs, basis },
            false if (self.is_read)(material) => {
                Product { material, form: Form::Runs, basis: Basis::Stored }
            }
            false => self.exits(material, Basis::Whole),
        }
    }

    fn exits(&self, material: Material, basis: Basis) -> Product {
        let ways = Way::exits(self.rules, material).len() as u8;
        Product { material, form: Form::Exits(ways), basis }
    }

    /// A check needs a table's true exits in any case, so they serve where stored ones would do.
    fn exits_basis(&self, material: Material, enough: Basis) -> Basis {
        if self.checked.contains(&material) { Basis::Whole } else { enough }
    }

    /// What is left when so many of the mover's men are taken.
    fn taking(&self, material: Material, men: u8, basis: Basis) -> Product {
        match men {
            0 => self.runs(material, basis),
            _ => Product { material, form: Form::Captures(men), basis },
        }
    }

    fn making(&self, product: Product) -> Step {
        let Product { material, form, basis } = product;
        let step =
            |work, base, inputs| Step { work, material, base, inputs, outputs: vec![product] };
        let own = |form, basis| Product { material, form, basis };
        let blocks = |material| Product { material, form: Form::Blocks, basis: Basis::Whole };
        let solving = |work, input: &dyn Fn(Material) -> Option<Product>| {
            let twins = twins(material.max(material.twin()));
            let outputs = twins.iter().map(|&material| Product { material, ..product }).collect();
            let inputs = twins.iter().copied().filter_map(input).collect();
            Step { work, material: twins[0], base: None, inputs, outputs }
        };
        match (form, basis) {
            (Form::Blocks, Basis::Stored | Basis::Reread) => step(Work::Unpack, None, Vec::new()),
            (Form::Blocks, _) if self.has_levels(material) => {
                let has_bars = self.has_bars(material);
                let work = if has_bars { Work::Barred(Barred::Solve) } else { Work::Levels };
                solving(work, &|it| it.after_capture().map(blocks))
            }
            (Form::Blocks, _) if self.has_bars(material) => {
                let exits = own(Form::BarredExits, self.exits_basis(material, Basis::Stored));
                step(Work::Barred(Barred::Read), None, vec![exits])
            }
            (Form::Blocks, _) => step(Work::Scatter, None, vec![self.runs(material, basis)]),
            (Form::Turned, _) => step(Work::Gather, None, vec![own(Form::Blocks, basis)]),
            (Form::Runs, _)
                if basis != Basis::Whole
                    || self.has_bars(material)
                    || self.has_levels(material) =>
            {
                step(Work::Turn, None, vec![own(Form::Turned, basis)])
            }
            (Form::Runs, _) if self.is_solved(material) => {
                solving(Work::Sweep, &|it| Some(self.exits(it, basis)))
            }
            (Form::Runs, _) => {
                let [wins, losses] = [Form::Ahead, Form::Runs].map(|it| own(it, Basis::Stored));
                step(Work::Merge, Some(wins), vec![losses])
            }
            (Form::Captures(men), _) => match material.less_a_man() {
                Some(it) => step(Work::Capture(men), None, vec![self.taking(it, men - 1, basis)]),
                None => step(Work::Fill(Grade::BEST), None, Vec::new()),
            },
            (Form::Exits(0), _) => step(Work::Fill(stuck(self.rules, material)), None, Vec::new()),
            (Form::Exits(ways), _) => {
                let way = Way::exits(self.rules, material)[usize::from(ways) - 1];
                let base = (ways > 1).then(|| own(Form::Exits(ways - 1), basis));
                let next = if way.places && basis == Basis::Stored { Basis::Reread } else { basis };
                step(Work::Raise(way), base, vec![self.taking(way.next, way.taken, next)])
            }
            (Form::BarredExits, _) => {
                let smaller = material.after_capture().map(|it| Product { basis, ..blocks(it) });
                step(Work::Barred(Barred::Exits), None, Vec::from_iter(smaller))
            }
            (Form::Ahead, _) => {
                let exits = self.exits(material, self.exits_basis(material, basis));
                let way = Way::sliding(material);
                step(Work::Raise(way), Some(exits), vec![self.runs(way.next, basis)])
            }
            (Form::Expected, _) if self.has_bars(material) => {
                let inputs = vec![blocks(material.twin()), own(Form::BarredExits, basis)];
                step(Work::Barred(Barred::LookAhead), None, inputs)
            }
            (Form::Expected, _) => step(Work::Scatter, None, vec![own(Form::Ahead, basis)]),
        }
    }
}
