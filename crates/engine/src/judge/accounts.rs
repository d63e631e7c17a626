//! The tests that have no verdict, and why.

use std::collections::BTreeMap;

use jriffle_model::{ExecutionId, KindName, Results, TestId};

use super::Judge;
use crate::observation::{Ending, Hindrance, Observation};

impl Judge<'_> {
    /// Whether it did not run under `id`, and no rule excuses that.
    pub(super) fn is_missed(&self, test: &TestId, id: ExecutionId, seen: &Observation) -> bool {
        match seen.ending(test) {
            _ if !matches!(seen.ending(test), Ending::NotRun(_)) => false,
            _ if self.is_blamed(test) || !self.is_wanted(test, id) => false,
            Ending::NotRun(Hindrance::Behind(other)) => {
                !self.is_blamed(other)
                    && !self.knock_on.contains(other)
                    && !self.excused.contains(other)
                    && !self.suite.stock.ending(other).is_fatal()
            }
            ending => matches!(
                ending,
                Ending::NotRun(Hindrance::Lost(_) | Hindrance::NotOffered)
            ),
        }
    }

    /// Notes the tests that got no say in this execution.
    pub(super) fn account(&mut self, id: ExecutionId, seen: &Observation) {
        let stock = &self.suite.stock;
        for test in self.suite.meant_for(seen).filter(|test| !seen.passed(test)) {
            let opts_out = seen.step(test).is_some_and(|step| step.opts_out);
            let reason = match seen.ending(test).why_not_run() {
                Some(why) => format!("It did not run under {id}: {why}."),
                None if opts_out && stock.passed(test) => {
                    format!("It failed under {id}, but it opts out of shuffling.")
                }
                None => continue,
            };
            let list = match self.is_missed(test, id, seen) {
                true => &mut self.unjudged,
                false => &mut self.left_out,
            };
            list.entry(test.clone()).or_insert(reason);
        }
    }

    /// It keeps its first reason, and another kind may still blame it: a file that stops one kind may be what the next looks for.
    pub(super) fn leave_unjudged(&mut self, test: TestId, id: ExecutionId, reason: String) {
        self.settle(&test, id);
        self.unjudged.entry(test).or_insert(reason);
    }

    /// Its failure under `id` is not its own doing.
    pub(super) fn excuse(&mut self, test: TestId, id: ExecutionId, reason: String) {
        let methods = self.suite.methods_of([&test]);
        let desk = self.desks.get_mut(&id.kind());
        if let Some(desk) = desk.filter(|desk| desk.settled.contains(&test)) {
            desk.spared.extend(methods);
        }
        self.excused.insert(test.clone());
        self.left_out.insert(test, reason);
    }

    pub fn fill(&self, results: &mut Results) {
        let remarks = |reasons: &BTreeMap<TestId, String>, outranked: &dyn Fn(&TestId) -> bool| {
            let listed = reasons
                .iter()
                .filter(|(test, _)| !self.is_blamed(test) && !outranked(test));
            Vec::from_iter(listed.map(|(test, reason)| (test.clone(), reason.clone()).into()))
        };
        let has_more_to_say =
            |test: &TestId| self.unjudged.contains_key(test) || self.findings.contains_key(test);
        results.unjudged = remarks(&self.unjudged, &|_| false);
        results.left_out = remarks(&self.left_out, &has_more_to_say);
        results.tests = self.findings.values().cloned().collect();
        results.knock_on = self.knock_on.iter().cloned().collect();
    }

    /// Says which tests pass only when the build starts them. The build then chooses their order too.
    pub(super) fn account_for_build(&mut self, varied: &[KindName]) -> Option<String> {
        let methods = self.suite.need_build.lock();
        let arranging = varied
            .iter()
            .filter(|it| self.kinds.get(**it).arranges_tests());
        let arranging = Vec::from_iter(arranging.map(|kind| kind.0)).join(" and ");
        if !arranging.is_empty() {
            let reason =
                format!("It passes only when the build starts it, which rules out {arranging}.");
            let tests = methods.iter().flat_map(|it| &self.suite.method(it).tests);
            (self.left_out).extend(tests.map(|test| (test.clone(), reason.clone())));
        }
        let start = "Each execution ran the build, because these tests do not pass without it";
        Some(match (methods.first()?, methods.len() - 1) {
            (first, 0) => format!("{start}: {first}."),
            (first, more) => format!("{start}: {first} and {more} more."),
        })
    }
}
