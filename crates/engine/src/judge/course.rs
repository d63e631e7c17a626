//! Which tests an execution runs, in what order, and under which kinds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::{ExecutionId, FailureKind, Finding, TestId};

use super::Judge;
use crate::executor::Result;
use crate::observation::{Ending, Hindrance, Observation};
use crate::registry::Round;
use crate::scenario::{Scenario, Variation};
use crate::suite::{Reach, Suite};

/// A round, or a piece of one.
#[derive(Clone)]
pub struct Course {
    pub round: Round,
    /// Methods, which may repeat.
    pub order: Vec<TestId>,
    /// The part that has chosen the order.
    pub(super) arranged: Option<ExecutionId>,
    /// Findings that run only for what they do to others.
    spared: Vec<TestId>,
}

impl Course {
    /// With only these of its `parts`, and the methods that are `wanted`.
    pub(super) fn only(&self, parts: &[ExecutionId], wanted: impl Fn(&TestId) -> bool) -> Self {
        let kept = |methods: &[TestId]| methods.iter().filter(|it| wanted(it)).cloned().collect();
        Self {
            round: Round::of(self.round.id, parts.to_vec()),
            order: kept(&self.order),
            arranged: self.arranged.filter(|id| parts.contains(id)),
            spared: kept(&self.spared),
        }
    }

    /// As far as the last of `tests` in each class or JVM.
    pub(super) fn up_to(&self, suite: &Suite, tests: &[TestId], reach: Reach) -> Self {
        let place = |method: &TestId| {
            let method = suite.method(method);
            let outer = method.root.as_deref().unwrap_or(method.id.name.class());
            (method.jvm, (reach == Reach::Class).then_some(outer))
        };
        let own = HashSet::<_>::from_iter(suite.methods_of(tests));
        let steps = self.order.iter().enumerate();
        let ends = steps.clone().filter(|(_, method)| own.contains(method));
        let ends = HashMap::<_, _>::from_iter(ends.map(|(at, method)| (place(method), at)));
        let earlier = steps.filter(|(at, method)| ends.get(&place(method)) >= Some(at));
        let earlier = HashSet::<_>::from_iter(earlier.map(|(_, method)| method));
        self.only(&self.round.parts, |method| earlier.contains(method))
    }

    /// The parts that leave the order of tests alone.
    pub(super) fn plain(&self) -> Vec<ExecutionId> {
        let parts = self.round.parts.iter().copied();
        parts.filter(|&id| Some(id) != self.arranged).collect()
    }

    /// Those that the stock run had in its methods.
    pub(super) fn tests<'s>(&self, suite: &'s Suite) -> BTreeSet<&'s TestId> {
        let methods = self.order.iter().map(|method| suite.method(method));
        methods.flat_map(|method| &method.tests).collect()
    }

    pub(super) fn scenario(&self, suite: &Suite) -> Scenario {
        let variation = Variation {
            spared: self.spared.clone(),
            ..Variation::of(&self.round.parts)
        };
        match self.arranged {
            Some(_) => suite.arranged(variation, self.order.clone()),
            None => suite.scenario(variation, &self.order),
        }
    }
}

impl Judge<'_> {
    /// Leaves out the findings, and the tests that read nothing of what `round` varies.
    pub fn course(&self, round: Round) -> Result<Course> {
        let desks = Vec::from_iter(round.parts.iter().map(|&id| self.desk(id)));
        let mut parts = round.parts.iter().copied();
        let arranged = parts.find(|&id| self.desk(id).kind.arrangement().is_some());
        let leader = arranged.unwrap_or(round.parts[0]);
        let mut order = self.desk(leader).kind.execution(self.suite, leader)?.steps;
        let mut spared = Vec::new();
        order.retain(|method| {
            let is_needed = || self.needed.contains(method);
            let Some(is_fatal) = self.standing(method) else {
                return is_needed() || desks.iter().any(|desk| desk.has_use_for(method));
            };
            let disturbs = desks.iter().any(|it| it.kind.may_disturb_others(method));
            let stays = !is_fatal && (disturbs || is_needed());
            spared.extend(stays.then(|| method.clone()));
            stays
        });
        Ok(Course {
            round,
            order,
            arranged,
            spared,
        })
    }

    /// None unless each case of `method` is a finding. Then whether one of them ends its JVM.
    pub(super) fn standing(&self, method: &TestId) -> Option<bool> {
        let tests = self.suite.method(method).tests.iter();
        let mut findings = tests.map(|test| self.findings.get(test).filter(|it| it.is_blamed()));
        let is_fatal = |finding: &Finding| finding.failure.kind != FailureKind::Exception;
        findings.try_fold(false, |any, finding| Some(is_fatal(finding?) || any))
    }

    /// How many kinds of `round` have a special reason to expect something of `method`.
    pub fn promise(&self, round: &Round, method: &TestId) -> usize {
        let desks = round.parts.iter().map(|&id| self.desk(id));
        let keen = desks.filter(|desk| {
            desk.needless.is_some() && desk.has_use_for(method)
                || desk.kind.may_disturb_others(method)
        });
        keen.count()
    }

    /// The methods that cannot run under every part of `course`, each with the parts that it can run under.
    pub(super) fn exceptions(&self, course: &Course) -> BTreeMap<TestId, Vec<ExecutionId>> {
        let parts = &course.round.parts;
        let mut exceptions = BTreeMap::new();
        let mut bar = |method: &TestId, id| {
            let admitted = exceptions.entry(method.clone());
            admitted.or_insert(parts.clone()).retain(|it| *it != id)
        };
        for &id in parts.iter().filter(|_| parts.len() > 1) {
            self.desk(id).spared.iter().for_each(|it| bar(it, id));
        }
        if let Some(id) = course.arranged {
            (self.suite.need_build.lock().iter()).for_each(|it| bar(it, id));
        }
        exceptions
    }

    /// The launch with which `course` begins. In one that has the stock order, the kinds of `watched` learn what they can.
    pub fn opening(&self, course: &Course, watched: &[ExecutionId]) -> Scenario {
        let exceptions = self.exceptions(course);
        let main = course.only(&course.round.parts, |it| !exceptions.contains_key(it));
        let mut scenario = main.scenario(self.suite);
        for &id in watched {
            let watcher = self.desk(id).kind.watcher(id);
            scenario.patient |= watcher.is_some();
            scenario.variation.parts.extend(watcher);
        }
        scenario
    }

    /// Learns from `seen`, which has the stock order, for the kinds of `watched`.
    pub fn watched(&mut self, watched: &[ExecutionId], seen: &Observation) {
        let stock = &self.suite.stock;
        for &id in watched {
            self.desk(id).kind.watched(id, seen);
            // The order is not why these failed.
            let first_runs = seen.all_steps().filter(|step| stock.failed(&step.test));
            let cured = first_runs.unique_by(|step| &step.test);
            for step in cured.filter(|step| step.ending == Ending::Passed) {
                self.settle(&step.test, id);
            }
        }
        let failed = seen.failures().map(|(test, _)| test);
        (self.wavering).extend(failed.filter(|_| !watched.is_empty()).cloned());
    }

    /// Gives each test that was not meant to run in `seen` its reason. `ran` are the methods that were.
    pub fn mark_absent(&self, ran: &[TestId], seen: &mut Observation) {
        let ran = HashSet::<_>::from_iter(ran);
        for method in self.suite.methods.iter().filter(|it| !ran.contains(&it.id)) {
            let why = match self.standing(&method.id) {
                Some(_) => Hindrance::Known,
                None => Hindrance::Needless,
            };
            seen.leave_out(&method.tests, &why);
        }
    }
}
