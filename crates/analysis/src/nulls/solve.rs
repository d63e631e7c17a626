//! Spreads what is known of each method to its callers, until nothing changes.
//!
//! Each round reads only the results of the one before, so the number of threads cannot matter.

use jriffle_classlib::Kind;
use rayon::prelude::*;

use super::flow::{Outcome, analyse};
use super::hierarchy::Hierarchy;
use super::link::Links;
use super::member::CalleeId;
use super::program::{MethodId, Program};
use super::solution::Solution;
use super::summary::{Contract, add_case};
use crate::Problem;

impl<'a> Solution<'a> {
    pub fn solve(
        program: &'a Program,
        hierarchy: &'a Hierarchy,
        links: &'a Links,
    ) -> (Self, Vec<Problem>) {
        let mut solution = Self {
            program,
            links,
            hierarchy,
            contracts: vec![Contract::default(); program.methods.len()],
            cases: vec![Vec::new(); program.methods.len()],
            flaws: vec![None; program.methods.len()],
            callee_contracts: vec![Contract::default(); links.callees.len()],
            callee_cases: vec![Vec::new(); links.callees.len()],
        };
        (0..links.callees.len() as CalleeId).for_each(|id| _ = solution.refresh(id));
        // Contracts come first: a check takes a null away, and cases can only be added.
        solution.spread(false);
        solution.spread(true);
        let problem = |id: MethodId| {
            let flaw = solution.flaws[id as usize]?;
            Some(Problem {
                origin: program.origins[program.class_id(id)].clone(),
                problem: format!(
                    "method {} is left out: {flaw}",
                    program.text(program.method(id).selector.0)
                ),
            })
        };
        let problems = program.method_ids().filter_map(problem).collect();
        (solution, problems)
    }

    fn spread(&mut self, follow_nulls: bool) {
        let mut pending = Vec::from_iter(self.program.method_ids());
        while !pending.is_empty() {
            pending.retain(|&id| {
                self.flaws[id as usize].is_none() && (!follow_nulls || self.returns_reference(id))
            });
            let analysed = |&id: &MethodId| {
                analyse(self, id, follow_nulls).map(
                    |Outcome {
                         contract, cases, ..
                     }| (contract, cases),
                )
            };
            let outcomes: Vec<_> = pending.par_iter().map(analysed).collect();
            let mut callees = Vec::new();
            for (id, outcome) in pending.drain(..).map(|id| id as usize).zip(outcomes) {
                let mut changed = false;
                match outcome {
                    Err(flaw) => self.flaws[id] = Some(flaw),
                    Ok((_, cases)) if follow_nulls => cases
                        .into_iter()
                        .for_each(|case| changed |= add_case(&mut self.cases[id], case)),
                    Ok((contract, _)) => {
                        let known = self.contracts[id];
                        self.contracts[id] = known.with(contract);
                        changed = self.contracts[id] != known;
                    }
                }
                if changed {
                    callees.extend(&self.links.reached_by[id]);
                }
            }
            callees.sort_unstable();
            callees.dedup();
            for callee in callees {
                if self.refresh(callee) {
                    pending.extend(&self.links.callers[callee as usize]);
                }
            }
            pending.sort_unstable();
            pending.dedup();
        }
    }

    /// Says whether its callers have something new to learn.
    fn refresh(&mut self, id: CalleeId) -> bool {
        let (contract, cases) = self.summarise(id, &self.links.callees[id as usize]);
        let mut changed =
            contract != std::mem::replace(&mut self.callee_contracts[id as usize], contract);
        for case in cases {
            changed |= add_case(&mut self.callee_cases[id as usize], case);
        }
        changed
    }

    fn returns_reference(&self, id: MethodId) -> bool {
        let shape = self.links.shapes.get(&self.program.method(id).selector.1);
        shape.is_some_and(|shape| shape.result == Some(Kind::Reference))
    }
}
