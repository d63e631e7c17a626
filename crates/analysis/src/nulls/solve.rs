//! Spreads what is known of each method to its callers, until nothing changes.
//!
//! Each round reads only the results of the one before, so the number of threads cannot matter.

use jriffle_classlib::{Kind, access};
use rayon::prelude::*;

use super::class::{Access, Member};
use super::facts::Facts;
use super::flow::{Outcome, analyse};
use super::hierarchy::Hierarchy;
use super::link::{Callee, CalleeId, Links};
use super::program::{MethodId, Program};
use super::state::Flaw;
use super::summary::{Contract, NullCase, Subject, add_case};
use crate::Problem;

/// Among more, an implementation that returns null is an odd one out, which most callers never meet.
const MAX_IMPLEMENTATIONS_PER_NULL: usize = 5;

pub struct Solution<'a> {
    pub program: &'a Program,
    pub links: &'a Links,
    hierarchy: &'a Hierarchy<'a>,
    /// By method.
    contracts: Vec<Contract>,
    pub cases: Vec<Vec<NullCase>>,
    flaws: Vec<Option<Flaw>>,
    /// By callee.
    pub callee_contracts: Vec<Contract>,
    pub callee_cases: Vec<Vec<NullCase>>,
}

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

    /// The call `id`, for a receiver whose class is known.
    pub fn exactly(&self, id: CalleeId, member: Member) -> (Contract, Vec<NullCase>) {
        let (contract, cases) =
            self.summarise(id, &Callee::new(self.program, self.hierarchy, member));
        let general = &self.links.callees[id as usize].known;
        let is_described =
            general.returns_null.is_some() && !self.program.by_name.contains_key(&member.owner);
        (
            contract.with(general.contract),
            if is_described {
                self.callee_cases[id as usize].clone()
            } else {
                cases
            },
        )
    }

    fn summarise(&self, id: CalleeId, callee: &Callee) -> (Contract, Vec<NullCase>) {
        let contracts = callee
            .targets
            .iter()
            .map(|&target| self.contracts[target as usize]);
        let mut contract = contracts
            .reduce(Contract::or)
            .filter(|_| callee.lambdas.is_empty())
            .unwrap_or_default();
        // A method that only throws, or only gives one answer, is there to be overridden, perhaps outside the input.
        if callee.member.access == Access::Virtual
            && !callee.targets.iter().all(|&target| {
                self.program
                    .method(target)
                    .has(access::PRIVATE | access::FINAL)
            })
        {
            let or_less =
                |facts: Facts, less: Facts| if facts.is_impossible() { less } else { facts };
            if callee.targets.len() > 1
                || !self.program.text(callee.member.selector.1).ends_with('V')
            {
                contract.on_return = or_less(contract.on_return, Facts::NONE);
            }
            contract.if_true = or_less(contract.if_true, contract.on_return);
            contract.if_false = or_less(contract.if_false, contract.on_return);
        }
        let targets = callee.targets.iter();
        let mut cases = Vec::from_iter(
            targets
                .flat_map(|&target| &self.cases[target as usize])
                .copied(),
        );
        // A lambda's parameters are not the interface's.
        let lambdas = callee.lambdas.iter().flat_map(|&body| {
            self.cases[body as usize]
                .iter()
                .filter(move |case| !self.needs_null_argument(body, case))
        });
        cases.extend(lambdas.map(|case| NullCase {
            needs: Facts::NONE,
            ..*case
        }));
        let (nullable, all) = self.nullable_share(callee);
        if all > nullable * MAX_IMPLEMENTATIONS_PER_NULL {
            cases.clear();
        }
        if callee.targets.is_empty() && callee.known.returns_null.is_some() {
            cases.push(NullCase::always(Subject::Api(id), None));
        }
        (contract.with(callee.known.contract), cases)
    }

    /// How many of the implementations may return null, and of how many.
    pub fn nullable_share(&self, callee: &Callee) -> (usize, usize) {
        let all = callee.targets.iter().chain(&callee.lambdas);
        // `Void` has no other value, and nobody uses it.
        let is_void = |id: MethodId| {
            self.program
                .text(self.program.method(id).selector.1)
                .ends_with(")Ljava/lang/Void;")
        };
        let counts =
            |case: &NullCase| !matches!(case.source, Subject::Method(source) if is_void(source));
        let nullable = all
            .clone()
            .filter(|&&target| self.cases[target as usize].iter().any(counts));
        (nullable.count(), all.count())
    }

    pub fn may_give_null(&self, callee: CalleeId) -> bool {
        !self.callee_cases[callee as usize].is_empty()
    }

    fn returns_reference(&self, id: MethodId) -> bool {
        let shape = self.links.shapes.get(&self.program.method(id).selector.1);
        shape.is_some_and(|shape| shape.result == Some(Kind::Reference))
    }

    pub fn needs_null_argument(&self, id: MethodId, case: &NullCase) -> bool {
        let shape = &self.links.shapes[&self.program.method(id).selector.1];
        let is_reference = |index| shape.takes_reference(index);
        !case.needs_one_of.is_empty() || case.needs.unset_parameters().any(is_reference)
    }

    /// A bridge or an accessor, which the compiler wrote and no user knows of.
    pub fn is_glue(&self, id: MethodId) -> bool {
        let method = self.program.method(id);
        method.has(access::BRIDGE)
            || method.has(access::SYNTHETIC)
                && self.program.text(method.selector.0).starts_with("access$")
    }
}
