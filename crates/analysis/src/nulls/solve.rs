//! Spreads what is known of each method to its callers, until nothing changes.
//!
//! Each round reads only the results of the one before, so the number of threads cannot matter.

use jriffle_classlib::Kind;
use rayon::prelude::*;

use super::flow::analyse;
use super::hierarchy::Hierarchy;
use super::link::Links;
use super::member::CalleeId;
use super::program::{MethodId, Program};
use super::sign::Sign;
use super::solution::{Phase, Solution};
use super::summary::{Contract, NullCase, Subject, add_case};
use crate::Problem;

impl<'a> Solution<'a> {
    pub fn solve(
        program: &'a Program,
        hierarchy: &'a Hierarchy,
        links: &'a Links,
    ) -> (Self, Vec<Problem>) {
        let mut solution = Self {
            phase: Phase::Contracts,
            program,
            links,
            hierarchy,
            contracts: vec![Contract::default(); program.methods.len()],
            cases: vec![Vec::new(); program.methods.len()],
            flaws: vec![None; program.methods.len()],
            callee_contracts: vec![Contract::default(); links.callees.len()],
            callee_cases: vec![Vec::new(); links.callees.len()],
        };
        solution.refresh(Vec::from_iter(0..links.callees.len() as CalleeId));
        // Contracts come first: a check takes a null away, and cases can only be added.
        solution.spread(program.method_ids().collect());
        solution.phase = Phase::Written;
        solution.spread(program.method_ids().collect());
        solution.phase = Phase::Stores;
        let getters = solution.getter_cases();
        solution.phase = Phase::Signs;
        solution.seed(getters, Vec::from_iter(0..links.callees.len() as CalleeId));
        solution.seed(solution.annotated_cases(), Vec::new());
        let problem = |id: MethodId| {
            let is_own = program.class_id(id) < program.own_classes;
            let flaw = solution.flaws[id as usize].filter(|_| is_own)?;
            Some(Problem {
                origin: program.origins[program.class_id(id)].clone(),
                problem: format!("method {} is left out: {flaw}", program.name_of(id)),
            })
        };
        let problems = program.method_ids().filter_map(problem).collect();
        (solution, problems)
    }

    /// An annotation adds nothing where the code shows that the null depends on an argument.
    fn annotated_cases(&self) -> Vec<(MethodId, NullCase)> {
        let is_conditional = |case: &NullCase| {
            !case.needs_one_of.is_empty() || case.needs.unset_parameters().next().is_some()
        };
        let adds = |&id: &MethodId| {
            let cases = &self.cases[id as usize];
            self.program.method(id).is_annotated
                && self.returns_reference(id)
                && (cases.is_empty() || !cases.iter().all(is_conditional))
        };
        let case = |id| {
            let line = self.program.body(id).and_then(|it| it.line(0));
            let case = NullCase::always(Subject::Method(id), line, Sign::Annotated);
            (id, case)
        };
        self.program.method_ids().filter(adds).map(case).collect()
    }

    /// Adds cases that no path shows. `stale` are further callees to look at again.
    fn seed(&mut self, cases: Vec<(MethodId, NullCase)>, mut stale: Vec<CalleeId>) {
        for (id, case) in cases {
            add_case(&mut self.cases[id as usize], case);
            stale.extend(&self.links.reached_by[id as usize]);
        }
        let pending = self.refresh(stale);
        self.spread(pending);
    }

    fn spread(&mut self, mut pending: Vec<MethodId>) {
        let follow_nulls = self.phase != Phase::Contracts;
        while !pending.is_empty() {
            pending.retain(|&id| {
                self.flaws[id as usize].is_none() && (!follow_nulls || self.returns_reference(id))
            });
            let analysed = |&id| analyse(self, id, follow_nulls).map(|it| (it.contract, it.cases));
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
                        self.contracts[id] = known | contract;
                        changed = self.contracts[id] != known;
                    }
                }
                if changed {
                    callees.extend(&self.links.reached_by[id]);
                }
            }
            pending = self.refresh(callees);
        }
    }

    /// Gives the callers that have something new to learn.
    fn refresh(&mut self, mut callees: Vec<CalleeId>) -> Vec<MethodId> {
        callees.par_sort_unstable();
        callees.dedup();
        let summary = |&id: &CalleeId| self.summarise(id, self.callee(id));
        let summaries: Vec<_> = callees.par_iter().map(summary).collect();
        let mut callers = Vec::new();
        for (id, (contract, cases)) in callees.into_iter().map(|id| id as usize).zip(summaries) {
            let mut changed =
                contract != std::mem::replace(&mut self.callee_contracts[id], contract);
            for case in cases {
                changed |= add_case(&mut self.callee_cases[id], case);
            }
            if changed {
                callers.extend(&self.links.callers[id]);
            }
        }
        callers.par_sort_unstable();
        callers.dedup();
        callers
    }

    fn returns_reference(&self, id: MethodId) -> bool {
        let shape = self.links.shapes.get(&self.program.method(id).selector.1);
        shape.is_some_and(|shape| shape.result == Some(Kind::Reference))
    }
}
