//! Which tests an execution leaves out, and which it runs under only some of its kinds.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use jriffle_model::{ExecutionId, FailureKind, Finding, TestId};

use super::Judge;
use super::course::Course;
use crate::executor::Result;
use crate::observation::{Ending, Hindrance, Observation};
use crate::registry::Round;
use crate::scenario::Scenario;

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
