//! `jriffle debug` for tests that have no verdict yet: tries one kind after another until they fail.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{
    Failure, Finding, KindName, Results, Schedule, TestId, TestName, TestRemark, Verdict,
};

use crate::debug::diagnose;
use crate::executor::{Budget, Result};
use crate::explore::explore;
use crate::kind::reads::{self, Repeated};
use crate::observation::Step;
use crate::probe::Probe;
use crate::suite::{Lead, Suite};
use crate::surroundings::Surrounding;

/// What a CI run's reports say.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiRun {
    /// Each test that ran, in order, as its class and the report's name for it.
    pub tests: Vec<(String, String)>,
    pub failures: Vec<CiFailure>,
    pub surroundings: Vec<Surrounding>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CiFailure {
    pub class: String,
    pub name: String,
    /// Empty if the report does not say.
    pub exception: String,
}

#[derive(Default)]
pub struct Pursuit {
    pub schedule: Schedule,
    /// Launches for explaining one test.
    pub budget: usize,
    /// Those of the first kind that was tried, with the findings of all.
    results: Option<Results>,
    findings: BTreeMap<TestId, Finding>,
    unjudged: BTreeMap<TestId, String>,
    /// The methods that are wanted, each with the exception to look for if that is known.
    wanted: BTreeMap<TestId, String>,
    repeats: BTreeMap<TestId, String>,
    launches: usize,
}

/// The stock run's tests by their class, to look up those of a report in.
struct Names<'s>(BTreeMap<&'s str, Vec<&'s Step>>);

impl<'s> Names<'s> {
    fn of(suite: &'s Suite) -> Self {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for step in suite.stock.steps().filter(|step| step.is_test()) {
            classes
                .entry(step.test.name.class())
                .or_default()
                .push(step);
        }
        Self(classes)
    }

    /// Surefire writes the method with its parameters and its number, and Gradle the display name. A name that no method could have stands for the class.
    fn methods(&self, class: &str, name: &str) -> (Vec<TestId>, bool) {
        let steps = self.0.get(class).map_or(&[][..], Vec::as_slice);
        let method = format!(
            "{class}#{}",
            name.split(['(', '[', '{']).next().unwrap_or(name).trim()
        );
        let fits = |step: &&&Step| {
            step.test.name.method() == method || step.display.as_deref() == Some(name)
        };
        let is_known = steps.iter().any(|step| fits(&step));
        let is_class = !is_known
            && (name == "initializationError" || !is_identifier(name.trim_end_matches("()")));
        let chosen = steps.iter().filter(|step| is_class || fits(step));
        (chosen.map(|step| step.test.method()).collect(), is_known)
    }
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl Pursuit {
    pub fn new(schedule: Schedule, budget: usize) -> Self {
        Self {
            schedule,
            budget,
            ..Self::default()
        }
    }

    /// Wants every test of `suite`.
    pub fn want_all(&mut self, suite: &Suite) {
        self.wanted.extend(
            suite
                .stock
                .tests()
                .map(|test| (test.method(), String::new())),
        );
    }

    /// Wants the failed tests of `run`, and tries them in its order and in its surroundings.
    pub fn follow(&mut self, suite: &Suite, run: &CiRun) -> Result<()> {
        let names = Names::of(suite);
        for CiFailure {
            class,
            name,
            exception,
        } in &run.failures
        {
            let (methods, _) = names.methods(class, name);
            if methods.is_empty() {
                let test = TestId {
                    module: String::new(),
                    name: TestName(format!("{class}#{name}")),
                };
                self.unjudged.insert(
                    test,
                    "It failed in the report, but the build here does not run it.".to_owned(),
                );
            }
            self.wanted.extend(
                methods
                    .into_iter()
                    .map(|method| (method, exception.clone())),
            );
        }
        self.try_kind(suite, KindName::Collections, Lead::default())?;
        if !run.surroundings.is_empty() {
            let surroundings = Some(run.surroundings.clone());
            self.try_kind(
                suite,
                KindName::Environment,
                Lead {
                    surroundings,
                    ..Lead::default()
                },
            )?;
        }
        let mut known = BTreeSet::new();
        let named = run
            .tests
            .iter()
            .map(|(class, name)| names.methods(class, name))
            .filter(|(_, is_known)| *is_known);
        let order = Vec::from_iter(
            named
                .flat_map(|(methods, _)| methods)
                .filter(|method| known.insert(method.clone())),
        );
        if order.len() > 1 {
            self.try_kind(
                suite,
                KindName::TestOrder,
                Lead {
                    order: Some(order),
                    ..Lead::default()
                },
            )?;
        }
        Ok(())
    }

    fn is_sought(&self, test: &TestId, failure: &Failure) -> bool {
        self.wanted
            .get(&test.method())
            .is_none_or(|exception| exception.is_empty() || *exception == failure.exception)
    }

    /// The wanted methods that have not failed yet as they are meant to.
    fn open(&self) -> BTreeSet<TestId> {
        let answers = self
            .findings
            .values()
            .filter(|finding| self.is_sought(&finding.test, &finding.failure));
        let closed = BTreeSet::from_iter(
            answers
                .map(|finding| &finding.test)
                .chain(self.unjudged.keys())
                .map(TestId::method),
        );
        let is_open = |test: &&TestId| {
            !closed.contains(test) && !closed.contains(&test.sibling(test.name.class()))
        };
        self.wanted.keys().filter(is_open).cloned().collect()
    }

    fn try_kind(&mut self, suite: &Suite, kind: KindName, mut lead: Lead) -> Result<()> {
        let open = self.open();
        if open.is_empty() {
            return Ok(());
        }
        let is_open = |step: &Step| open.contains(&step.test.method());
        let classes = BTreeSet::from_iter(open.iter().map(|test| test.name.class()));
        let is_own = |step: &Step| is_open(step) || classes.contains(step.test.name.0.as_str());
        let company = lead.order.as_ref().map(BTreeSet::from_iter);
        let mut part = suite.narrowed(|step| match &company {
            _ if kind != KindName::TestOrder => is_own(step),
            Some(company) => is_own(step) || company.contains(&step.test.method()),
            None => true,
        });
        let other_runs = (lead.order.is_some() || lead.surroundings.is_some())
            .then_some(1)
            .or(self.schedule.other_runs);
        let own = BTreeSet::from_iter(
            part.stock
                .steps()
                .filter(|step| is_own(step))
                .map(|step| step.test.clone()),
        );
        lead.tests = Some(own.clone());
        part.lead = lead;
        let mut results = Results {
            schedule: Schedule {
                other_runs,
                ..self.schedule
            },
            varied: vec![kind],
            ..Results::default()
        };
        explore(&part, &mut results)?;
        results.tests.retain(|finding| own.contains(&finding.test));
        let found = results
            .tests
            .iter()
            .filter(|finding| finding.verdict != Verdict::AlreadyFailing);
        let found = Vec::from_iter(found.map(|finding| finding.test.clone()));
        diagnose(&part, &mut results, &found, self.budget)?;
        self.launches += part.launches() - part.stock.launches;
        for finding in results.tests.drain(..) {
            if self.is_sought(&finding.test, &finding.failure)
                || !self.findings.contains_key(&finding.test)
            {
                self.findings.insert(finding.test.clone(), finding);
            }
        }
        let unjudged = results
            .unjudged
            .drain(..)
            .filter(|remark| own.contains(&remark.test));
        self.unjudged
            .extend(unjudged.map(|remark| (remark.test, remark.reason)));
        self.results.get_or_insert(results);
        Ok(())
    }

    /// Every kind that needs no other test, and then plain repeats.
    pub fn try_alone(&mut self, suite: &Suite) -> Result<()> {
        let is_new = |kind: &KindName| {
            *kind != KindName::TestOrder
                && !(*kind == KindName::Collections && self.results.is_some())
        };
        for kind in Vec::from_iter(KindName::ALL.into_iter().filter(is_new)) {
            self.try_kind(suite, kind, Lead::default())?;
        }
        let before = suite.launches();
        for test in self.open() {
            suite.host.phase(&format!("repeating {test}"));
            let budget = Budget::new(suite.executor, self.budget);
            let first = suite
                .stock
                .tests()
                .find(|it| it.method() == test)
                .unwrap_or(&test);
            match reads::repeat(suite, &budget, first, |failure| {
                self.is_sought(&test, failure)
            })? {
                Repeated::Never(tried) => _ = self.repeats.insert(test, tried),
                Repeated::Fails(rare) => {
                    let mut finding =
                        suite.finding(&rare.step.test, Verdict::Flaky, None, Some(&rare.step));
                    let probe = Probe::new(suite, &finding, budget.left());
                    let mut diagnosis = reads::explain_rare(&probe, &rare)?;
                    diagnosis.launches = budget.spent() + probe.budget.spent();
                    finding.debug = Some(diagnosis);
                    self.findings.insert(finding.test.clone(), finding);
                }
            }
        }
        self.launches += suite.launches() - before;
        Ok(())
    }

    /// Whether the other tests may tell more: some test has not failed, or fails in the stock run with no known cause.
    pub fn needs_whole_suite(&self) -> bool {
        !self.open().is_empty() || !self.red().is_empty()
    }

    fn red(&self) -> Vec<TestId> {
        let is_red = |it: &&Finding| {
            it.verdict == Verdict::AlreadyFailing
                && it
                    .debug
                    .as_ref()
                    .is_none_or(|found| found.causes.is_empty())
        };
        self.findings
            .values()
            .filter(is_red)
            .map(|finding| finding.test.clone())
            .collect()
    }

    /// Looks for what makes the tests pass that fail in the stock run.
    pub fn cure(&mut self, suite: &Suite) -> Result<()> {
        let (red, before) = (self.red(), suite.launches());
        let mut results = Results {
            tests: std::mem::take(&mut self.findings).into_values().collect(),
            ..Results::default()
        };
        diagnose(suite, &mut results, &red, self.budget)?;
        self.findings = results
            .tests
            .into_iter()
            .map(|finding| (finding.test.clone(), finding))
            .collect();
        self.launches += suite.launches() - before;
        Ok(())
    }

    pub fn try_orders(&mut self, suite: &Suite) -> Result<()> {
        self.try_kind(suite, KindName::TestOrder, Lead::default())
    }

    /// `stock_launches` are those of the stock runs that the suites came from.
    pub fn into_results(mut self, stock_launches: usize) -> Results {
        let kinds = KindName::ALL.map(KindName::name).join(", ");
        let mut never_failed = Vec::new();
        for test in self.open() {
            let repeats = self.repeats.remove(&test).unwrap_or_default();
            let mut others = self
                .findings
                .values_mut()
                .filter(|finding| finding.test.method() == test)
                .peekable();
            if others.peek().is_none() {
                let reason = format!("It passed under each kind: {kinds}. {repeats}");
                never_failed.push(TestRemark {
                    test: test.clone(),
                    reason,
                });
            }
            for found in others.filter_map(|finding| finding.debug.as_mut()) {
                let warning = format!(
                    "This is another failure than the report's {}, which did not come back.",
                    self.wanted[&test]
                );
                found.remark = Some(
                    Vec::from_iter([warning].into_iter().chain(found.remark.take())).join(" "),
                );
            }
        }
        Results {
            tests: self.findings.into_values().collect(),
            unjudged: self
                .unjudged
                .into_iter()
                .map(|(test, reason)| TestRemark { test, reason })
                .collect(),
            never_failed,
            launches: self.launches + stock_launches,
            ..self.results.unwrap_or_default()
        }
    }
}
