//! `jriffle debug` for tests that have no verdict yet: tries one kind after another until they fail.

mod chance;
mod names;
mod sameness;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use itertools::Itertools;
use jriffle_model::{
    DebugProgress, Failure, Finding, Results, Schedule, TestId, TestRemark, Verdict,
};

use crate::about::About;
use crate::ci_run::{CiFailure, CiMachine, CiRun, CiTest};
use crate::debug::diagnose;
use crate::executor::{Budget, Result};
use crate::explore::explore;
use crate::observation::Step;
use crate::probe::Probe;
use crate::reads::{self, Repeated};
use crate::registry::Kinds;
use crate::suite::{Lead, Suite};
use names::{Match, Names};

const NOT_RUN: &str = "It failed in the report, but the build here does not run it.";
/// How much of another failure's message a remark shows.
const SHOWN_LETTERS: usize = 200;

pub struct Pursuit<'a> {
    kinds: Kinds,
    schedule: Schedule,
    /// Launches for explaining one test.
    budget: usize,
    /// Hears of every step that has ended.
    save: &'a dyn Fn(&Pursuit) -> Result<()>,
    /// Those of the first kind that was tried, without their findings.
    results: Option<Results>,
    findings: BTreeMap<TestId, Finding>,
    unjudged: BTreeMap<TestId, String>,
    /// Methods.
    wanted: BTreeSet<TestId>,
    /// The failures to look for in a method or a class. Any will do in one that is not listed.
    reported: BTreeMap<TestId, Vec<CiFailure>>,
    /// Of each method that a report has: its place, with the worst first, and how often it fails there.
    ranks: BTreeMap<TestId, (usize, Option<f64>)>,
    steps: Vec<String>,
    repeated: BTreeMap<TestId, String>,
    failed_otherwise: BTreeMap<TestId, String>,
    launches: usize,
}

impl<'a> Pursuit<'a> {
    pub fn new(
        kinds: Kinds,
        schedule: Schedule,
        budget: usize,
        save: &'a dyn Fn(&Pursuit) -> Result<()>,
    ) -> Self {
        Self {
            kinds,
            schedule,
            budget,
            save,
            results: None,
            findings: BTreeMap::new(),
            unjudged: BTreeMap::new(),
            wanted: BTreeSet::new(),
            reported: BTreeMap::new(),
            ranks: BTreeMap::new(),
            steps: Vec::new(),
            repeated: BTreeMap::new(),
            failed_otherwise: BTreeMap::new(),
            launches: 0,
        }
    }

    /// Goes on from an interrupted pursuit of the same tests, which has saved `progress` in `last`.
    pub fn resume(&mut self, last: &Results, progress: &DebugProgress) {
        let by_test = |remark: &TestRemark| (remark.test.clone(), remark.reason.clone());
        let is_settled = |test: &TestId| progress.settled.contains(test);
        let findings = last.tests.iter().filter(|it| is_settled(&it.test));
        self.findings = findings.map(|it| (it.test.clone(), it.clone())).collect();
        let unjudged = last.unjudged.iter().filter(|it| is_settled(&it.test));
        self.unjudged = unjudged.map(by_test).collect();
        self.repeated = progress.repeated.iter().map(by_test).collect();
        self.failed_otherwise = progress.failed_otherwise.iter().map(by_test).collect();
        self.steps.clone_from(&progress.steps);
    }

    /// Wants every test of `suite`.
    pub fn want_all(&mut self, suite: &Suite) -> Result<()> {
        self.wanted.extend(suite.stock.tests().map(TestId::method));
        self.explain(suite, false)
    }

    pub fn count_stock_run(&mut self, suite: &Suite) {
        self.launches += suite.launches();
    }

    /// Wants the failed tests of `run`, and tries them in its order and in its surroundings.
    pub fn follow(&mut self, suite: &Suite, run: &CiRun) -> Result<()> {
        let names = Names::of(&suite.stock, &run.tests);
        let mut methods = vec![BTreeSet::new(); run.tests.len()];
        for (at, test) in run.tests.iter().enumerate().filter(|it| !it.1.is_skipped) {
            let found = names.find(test);
            if let Match::Methods(own) = &found {
                methods[at].clone_from(own);
            }
            if !test.failures.is_empty() {
                self.want(suite, test, found);
            }
        }
        self.explain(suite, false)?;
        // The first kind is the quickest to try, and needs nothing from the report.
        self.try_kind(suite, self.kinds.0[0], Lead::default())?;
        for kind in self.kinds.iter() {
            let Some(reported) = kind.reported else {
                continue;
            };
            // Each report has a time of its own, so the first stands for its machine.
            let timeless = |it: &&CiMachine| {
                reported(&CiMachine {
                    time: None,
                    ..(*it).clone()
                })
            };
            let machines = run.machines.iter().unique_by(timeless);
            for settings in machines.map(reported).filter(|it| !it.is_empty()) {
                let lead = Lead {
                    settings: Some(settings),
                    ..Lead::default()
                };
                self.try_kind(suite, kind, lead)?;
            }
        }
        for order in &run.orders {
            let order = order.iter().flat_map(|&at| &methods[at]);
            let order = Vec::from_iter(order.unique().cloned());
            let kinds = self.kinds.iter();
            for kind in kinds.filter(|it| it.nature.needs_others && order.len() > 1) {
                let lead = Lead {
                    order: Some(order.clone()),
                    ..Lead::default()
                };
                self.try_kind(suite, kind, lead)?;
            }
        }
        Ok(())
    }

    fn want(&mut self, suite: &Suite, test: &CiTest, found: Match) {
        let (Match::Methods(found) | Match::Classes(found)) = found else {
            let name = match test.name.as_str() {
                "" => test.class.clone(),
                name => format!("{}#{name}", test.class),
            };
            self.unjudged
                .insert(TestId::new("", &name), NOT_RUN.to_owned());
            return;
        };
        for own in found {
            let methods = suite.methods_of([&own]);
            if methods.is_empty() {
                let reason = match suite.stock.failure(&own) {
                    Some(Failure {
                        exception, message, ..
                    }) => format!(
                        "Its set-up fails here too, so none of its tests is known and it cannot be run on its own: {exception}: {message}"
                    ),
                    None => NOT_RUN.to_owned(),
                };
                self.unjudged.insert(own, reason);
                continue;
            }
            for test_or_class in methods.iter().chain([&own]) {
                let reported = self.reported.entry(test_or_class.clone()).or_default();
                reported.extend(test.failures.iter().cloned());
                reported.dedup();
            }
            for method in &methods {
                let rank = (self.ranks.len(), test.rate);
                self.ranks.entry(method.clone()).or_insert(rank);
            }
            self.wanted.extend(methods);
        }
    }

    /// `others` are the messages of its failures in other runs.
    fn is_sought(
        &self,
        test: &TestId,
        failure: &Failure,
        verdict: Verdict,
        others: &[&str],
    ) -> bool {
        // With the settings of the report, the values are the report's too.
        let is_exact = self
            .kinds
            .iter()
            .any(|it| it.verdict == verdict.name() && it.reported.is_some());
        // What such a kind leaves to chance, as the time of day, shows in the message.
        let has_own_numbers =
            (self.kinds.iter()).any(|it| it.verdict == verdict.name() && it.nature.has_near_misses);
        let own = self.reported.get(&test.method());
        // A failure of a class's set-up may have been reported for each of its tests.
        let inside = self
            .reported
            .iter()
            .filter(|(it, _)| own.is_none() && is_within(it, test));
        let mut reported = own
            .into_iter()
            .chain(inside.map(|(_, it)| it))
            .flatten()
            .peekable();
        reported.peek().is_none()
            || reported.any(|it| {
                sameness::is_same(it, failure, (verdict, is_exact), others)
                    || has_own_numbers && sameness::differs_only_in_numbers(it, failure)
            })
    }

    /// The wanted tests that have not failed yet as they are meant to.
    fn open(&self) -> BTreeSet<TestId> {
        let closed = BTreeSet::from_iter(self.settled().map(TestId::method));
        let is_open = |test: &&TestId| !closed.iter().any(|it| is_within(test, it));
        self.wanted.iter().filter(is_open).cloned().collect()
    }

    fn worst_first(&self, tests: impl IntoIterator<Item = TestId>) -> Vec<TestId> {
        let place = |test: &TestId| self.ranks.get(&test.method()).map(|it| it.0);
        tests.into_iter().sorted_by_cached_key(place).collect()
    }

    fn settled(&self) -> impl Iterator<Item = &TestId> {
        self.findings.keys().chain(self.unjudged.keys())
    }

    fn try_kind(&mut self, suite: &Suite, kind: &About, mut lead: Lead) -> Result<()> {
        let given = lead.settings.iter().flatten().map(ToString::to_string);
        let digest = |order| BuildHasherDefault::<DefaultHasher>::default().hash_one(order);
        let given = given.chain(
            lead.order
                .as_ref()
                .map(|it| format!("as reported {:x}", digest(it))),
        );
        let step = [kind.name.to_string()].into_iter().chain(given).join(" ");
        let open = self.open();
        if open.is_empty() || self.steps.contains(&step) {
            return Ok(());
        }
        let is_own = |step: &Step| match step.test.name.is_class() {
            true => open.iter().any(|test| is_within(test, &step.test)),
            false => open.contains(&step.test.method()),
        };
        let company = lead.order.as_ref().map(BTreeSet::from_iter);
        let mut part = suite.narrowed(|step| match &company {
            _ if !kind.nature.needs_others => is_own(step),
            Some(company) => is_own(step) || company.contains(&step.test.method()),
            None => true,
        });
        let other_runs = (lead.order.is_some() || lead.settings.is_some())
            .then_some(1)
            .or(self.schedule.other_runs);
        let own = part.stock.steps().filter(|step| is_own(step));
        let own = BTreeSet::from_iter(own.map(|step| step.test.clone()));
        lead.tests = Some(own.clone());
        part.lead = lead;
        let mut results = Results {
            schedule: Schedule {
                other_runs,
                ..self.schedule
            },
            varied: vec![kind.name],
            ..Results::default()
        };
        let explored = explore(self.kinds, &part, &mut results);
        // Only a confirmed dependence is final before the last execution has ended.
        (results.tests)
            .retain(|it| own.contains(&it.test) && (explored.is_ok() || it.verdict.blames()));
        (results.unjudged).retain(|it| own.contains(&it.test) && explored.is_ok());
        self.steps.extend(explored.is_ok().then_some(step));
        self.take(results);
        let explained = explored.and_then(|()| self.explain(&part, false));
        self.launches += part.launches() - part.stock.launches;
        explained.and((self.save)(self))
    }

    fn take(&mut self, mut results: Results) {
        let runs = results.executions.iter().map(|it| &it.run);
        let failed = Vec::from_iter(runs.chain([&results.stock]).flat_map(|run| &run.failed));
        for finding in std::mem::take(&mut results.tests) {
            let own = failed.iter().filter(|it| it.test == finding.test);
            let others = Vec::from_iter(own.map(|it| it.failure.message.as_str()));
            let Finding { test, failure, .. } = &finding;
            if self.is_sought(test, failure, finding.verdict, &others) {
                self.findings.insert(test.clone(), finding);
            } else {
                let message = String::from_iter(failure.message.chars().take(SHOWN_LETTERS));
                let remark = format!(
                    "Here it can fail with {}: {}. That is another failure than the report's, and `jriffle debug` with the test's name explains it.",
                    failure.exception,
                    message.trim()
                );
                self.failed_otherwise.entry(test.method()).or_insert(remark);
            }
        }
        let unjudged = results.unjudged.drain(..);
        self.unjudged
            .extend(unjudged.map(|it| (it.test, it.reason)));
        self.results.get_or_insert(results);
    }

    /// Finds the causes that are missing: of the tests that fail in the stock run if `red`, and else of the others.
    fn explain(&mut self, suite: &Suite, red: bool) -> Result<()> {
        let new = self
            .findings
            .values()
            .filter(|it| it.verdict != Verdict::AlreadyFailing && it.debug.is_none());
        let tests = match red {
            true => self.red(),
            false => self.worst_first(new.map(|it| it.test.clone())),
        };
        (self.save)(self)?;
        let mut results = Results {
            tests: self.findings.values().cloned().collect(),
            ..Results::default()
        };
        let diagnosed = diagnose(self.kinds, suite, &mut results, &tests, self.budget);
        let findings = results.tests.into_iter();
        self.findings = findings.map(|it| (it.test.clone(), it)).collect();
        diagnosed.and((self.save)(self))
    }

    /// Every kind that needs no other test, and then plain repeats.
    pub fn try_alone(&mut self, suite: &Suite) -> Result<()> {
        for kind in self.kinds.iter().filter(|it| !it.nature.needs_others) {
            self.try_kind(suite, kind, Lead::default())?;
        }
        self.rule_out_chance(suite)?;
        for test in self.worst_first(self.open()) {
            let first = suite.stock.tests().find(|it| it.method() == test);
            let Some(first) = first.filter(|_| !self.repeated.contains_key(&test)) else {
                continue;
            };
            suite.host.phase(&format!("repeating {test}"));
            let (budget, before) = (Budget::new(suite.executor, self.budget), suite.launches());
            match reads::repeat(suite, &budget, first, |failure| {
                self.is_sought(&test, failure, Verdict::Flaky, &[])
            })? {
                Repeated::Never(tried) => _ = self.repeated.insert(test, tried),
                Repeated::Fails(rare) => {
                    let finding =
                        suite.finding(&rare.step.test, Verdict::Flaky, None, Some(&rare.step));
                    self.findings.insert(finding.test.clone(), finding.clone());
                    (self.save)(self)?;
                    let mut probe = Probe::new(suite, &finding, budget.left());
                    let diagnosis = reads::explain_rare(self.kinds, &mut probe, &rare)?;
                    let finding = probe.conclude(diagnosis, budget.spent());
                    self.findings.insert(finding.test.clone(), finding);
                }
            }
            self.launches += suite.launches() - before;
            (self.save)(self)?;
        }
        Ok(())
    }

    /// One launch then stands for the repeats of all the tests that have a rate and do not fail in it.
    fn rule_out_chance(&mut self, suite: &Suite) -> Result<()> {
        let open = self.worst_first(self.open()).into_iter();
        let open = open.filter(|it| !self.repeated.contains_key(it));
        let rated = Vec::from_iter(open.filter_map(|it| Some((self.ranks.get(&it)?.1?, it))));
        let before = suite.launches();
        let is_sought =
            |test: &TestId, failure: &Failure| self.is_sought(test, failure, Verdict::Flaky, &[]);
        let steady = chance::ruled_out(suite, &rated, &is_sought)?;
        self.repeated.extend(steady);
        self.launches += suite.launches() - before;
        (self.save)(self)
    }

    /// Whether the other tests may tell more: some test has not failed, or fails in the stock run with no known cause.
    pub fn needs_whole_suite(&self) -> bool {
        !self.open().is_empty() || !self.red().is_empty()
    }

    fn red(&self) -> Vec<TestId> {
        let is_red =
            |it: &&Finding| it.verdict == Verdict::AlreadyFailing && it.causes().is_empty();
        let red = self.findings.values().filter(is_red);
        red.map(|finding| finding.test.clone()).collect()
    }

    /// Looks for what makes the tests pass that fail in the stock run.
    pub fn cure(&mut self, suite: &Suite) -> Result<()> {
        let before = suite.launches();
        let cured = self.explain(suite, true);
        self.launches += suite.launches() - before;
        cured
    }

    pub fn try_orders(&mut self, suite: &Suite) -> Result<()> {
        let mut kinds = self.kinds.iter().filter(|it| it.nature.needs_others);
        kinds.try_for_each(|kind| self.try_kind(suite, kind, Lead::default()))
    }

    /// Whether its results speak for `test`.
    pub fn covers(&self, test: &TestId) -> bool {
        self.wanted.contains(&test.method()) || self.settled().any(|it| it == test)
    }

    pub fn progress(&self) -> DebugProgress {
        DebugProgress {
            steps: self.steps.clone(),
            settled: self.settled().cloned().collect(),
            repeated: remarks(&self.repeated),
            failed_otherwise: remarks(&self.failed_otherwise),
        }
    }

    /// What has been found so far.
    pub fn results(&self) -> Results {
        let findings = self.findings.values();
        Results {
            awaiting_cause: findings.clone().filter(|it| it.debug.is_none()).count(),
            tests: findings.cloned().collect(),
            unjudged: remarks(&self.unjudged),
            launches: self.launches,
            ..self.results.clone().unwrap_or_default()
        }
    }

    /// Once every step has ended: the tests that never failed as they were meant to, each with what was tried.
    pub fn never_failed(&self) -> Vec<TestRemark> {
        let kinds = self.kinds.iter().map(|it| it.name).join(", ");
        let remark = |test: TestId| {
            let other = self
                .failed_otherwise
                .iter()
                .find(|(it, _)| is_within(&test, it));
            let repeated = self.repeated.get(&test).map_or("", String::as_str);
            let reason = match other {
                Some((_, other)) => format!("The report's failure did not come back. {other}"),
                None => format!(
                    "No test of this name failed in any execution. It passed under each kind: {kinds}. {repeated}"
                ),
            };
            TestRemark { test, reason }
        };
        self.open().into_iter().map(remark).collect()
    }
}

/// Whether `test` is `outer`, or runs inside that class.
fn is_within(test: &TestId, outer: &TestId) -> bool {
    let rest = test
        .name
        .0
        .strip_prefix(&outer.name.0)
        .filter(|_| test.module == outer.module);
    rest.is_some_and(|rest| {
        rest.is_empty() || outer.name.is_class() && rest.starts_with(['#', '$'])
    })
}

fn remarks(reasons: &BTreeMap<TestId, String>) -> Vec<TestRemark> {
    reasons.clone().into_iter().map_into().collect()
}
