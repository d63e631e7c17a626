//! Verdicts. A test is blamed only if it keeps failing in one way under an ID, and keeps passing in the control.

mod controls;
mod rulings;
mod together;
mod unsteady;
mod widen;

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{ExecutionId, Finding, Results, Schedule, TestId, TestName, Verdict};

use crate::about::About;
use crate::executor::Result;
use crate::kind::{Kind, Proof, REPEATS};
use crate::log::Entry;
use crate::observation::{Ending, Hindrance, Observation, Step};
use crate::registry::Kinds;
use crate::scenario::Scenario;
use crate::suite::Suite;

/// How often the tests that an execution did not reach are run again.
const MORE_CHANCES: usize = 2;

pub struct Judge<'a> {
    kinds: Kinds,
    suite: &'a Suite<'a>,
    about: &'static About,
    kind: Box<dyn Kind>,
    /// The methods in which this kind has nothing to vary. None before its first execution.
    needless: Option<BTreeSet<TestId>>,
    /// The tests that this kind has had its say on.
    settled: BTreeSet<TestId>,
    schedule: Schedule,
    findings: BTreeMap<TestId, Finding>,
    /// The findings that their kind has reviewed.
    reviewed: BTreeSet<TestId>,
    knock_on: BTreeSet<TestId>,
    unjudged: BTreeMap<TestId, String>,
    /// By an earlier kind. A file that stops one kind from judging a test may be what the next blames it for.
    unjudged_before: BTreeMap<TestId, String>,
    left_out: BTreeMap<TestId, String>,
    /// Tests that failed in the stock run and passed in some execution.
    recovered: BTreeSet<TestId>,
    /// Tests and classes whose failure under this kind is not their own doing.
    excused: BTreeSet<TestId>,
}

impl<'a> Judge<'a> {
    pub fn new(kinds: Kinds, suite: &'a Suite<'a>, schedule: Schedule) -> Self {
        let about = kinds.0[0];
        Self {
            kinds,
            suite,
            about,
            kind: (about.make)(),
            needless: None,
            settled: BTreeSet::new(),
            schedule,
            findings: BTreeMap::new(),
            reviewed: BTreeSet::new(),
            knock_on: BTreeSet::new(),
            unjudged: BTreeMap::new(),
            unjudged_before: suite.stock.unseen.iter().map(unseen).collect(),
            left_out: BTreeMap::new(),
            recovered: BTreeSet::new(),
            excused: BTreeSet::new(),
        }
    }

    /// The scenario of an execution. A test that one kind could not blame is open again for the next.
    pub fn begin(&mut self, id: ExecutionId) -> Result<Scenario> {
        if self.about.name != id.kind() {
            self.turn_to(self.kinds.of(id));
            self.settled.clear();
            self.excused.clear();
            self.unjudged_before = self.all_unjudged();
            self.unjudged.clear();
        }
        self.scenario(id)
    }

    fn turn_to(&mut self, about: &'static About) {
        (self.about, self.kind, self.needless) = (about, (about.make)(), None);
    }

    fn scenario(&self, id: ExecutionId) -> Result<Scenario> {
        let mut scenario = self.kind.execution(self.suite, id)?;
        if let Some(needless) = &self.needless {
            let steps = scenario
                .steps
                .extract_if(.., |step| needless.contains(step));
            scenario.needless = steps.collect();
        }
        Ok(scenario)
    }

    /// The methods that have passed in `seen`, and around which the kind has logged nothing.
    fn untouched(&self, seen: &Observation) -> BTreeSet<TestId> {
        let mut scopes = Vec::from_iter(seen.log_of(self.about.name));
        scopes.sort_by_key(|entry| &entry.atom.during);
        scopes.dedup_by_key(|entry| &entry.atom.during);
        // A suite's set-up counts for all that runs in it.
        let is_touched = |step: &&Step| {
            let is_own = |it: &&Entry| {
                it.is_around(&step.test) || step.root.as_ref() == Some(&it.atom.during)
            };
            !seen.passed(&step.test) || scopes.iter().any(is_own)
        };
        let (touched, others): (Vec<_>, Vec<_>) = seen
            .steps()
            .filter(|step| step.is_test())
            .partition(is_touched);
        let [touched, others] = [touched, others]
            .map(|steps| BTreeSet::from_iter(steps.iter().map(|step| step.test.method())));
        &others - &touched
    }

    /// Accounts for every test in `seen`, which gains the runs that this takes.
    pub fn execution(&mut self, id: ExecutionId, seen: &mut Observation) -> Result<()> {
        let suite = self.suite;
        let stock_failures = suite.stock.failures().map(|(test, _)| test);
        self.recovered
            .extend(stock_failures.filter(|test| seen.passed(test)).cloned());
        let mut tried = BTreeSet::new();
        let mut chances = MORE_CHANCES;
        loop {
            suite.missed_lately.lock().clear();
            let is_open = |test: &TestId| {
                self.is_open(test) && !seen.step(test).is_some_and(|step| step.opts_out)
            };
            if let Some(arrangement) = self.kind.arrangement() {
                let rulings = arrangement.confirm(suite, id, seen, &is_open)?;
                self.follow(id, seen, rulings)?;
            } else {
                let mut doubted = self.doubted(seen);
                doubted.retain(|test| {
                    let ending = seen.ending(test);
                    tried.insert((test.clone(), seen.failed(test), *ending == Ending::Skipped))
                });
                let (clean, mixed) = self.control(id, seen, doubted)?;
                if !seen.through_build && !suite.need_build.lock().is_empty() {
                    *seen = suite.run(&self.scenario(id)?)?;
                    seen.through_build = true;
                    suite
                        .host
                        .say(&seen.summary(&format!("{id} through the build")));
                    tried.clear();
                    continue;
                }
                self.widen(id, seen, clean, mixed)?;
            }

            let missed = Vec::from_iter(
                suite
                    .stock
                    .tests()
                    .filter(|test| self.is_missed(test, seen)),
            );
            if missed.is_empty() || chances == 0 {
                break;
            }
            chances -= 1;
            suite.host.phase(&format!(
                "running {} tests that {id} did not reach",
                missed.len()
            ));
            let missed = BTreeSet::from_iter(suite.methods_of(missed));
            let mut scenario = self.scenario(id)?;
            scenario.steps.retain(|step| missed.contains(step));
            seen.absorb(suite.run(&scenario)?);
        }
        if self.about.words.needless.is_some() && self.needless.is_none() {
            self.needless = Some(self.untouched(seen));
        }
        self.account(id, seen);
        self.review(id)?;
        Ok(())
    }

    /// What did worse than in the stock run, has no verdict, and is not explained by another's failure.
    fn doubted(&self, seen: &Observation) -> Vec<TestId> {
        let stock = &self.suite.stock;
        let failed = seen
            .steps()
            .filter(|step| step.ending.failure().is_some() && !step.opts_out);
        let absent = stock.tests().filter(|test| match seen.ending(test) {
            Ending::NotRun(Hindrance::Behind(_) | Hindrance::Needless) => false,
            ending => ending.why_not_run().is_some() && !self.left_out.contains_key(test),
        });
        let is_open = |test: &&TestId| !stock.failed(test) && self.is_open(test);
        let doubted = failed.map(|step| &step.test).chain(absent);
        doubted.filter(is_open).cloned().collect()
    }

    fn is_wanted(&self, test: &TestId) -> bool {
        self.suite
            .lead
            .tests
            .as_ref()
            .is_none_or(|tests| tests.contains(test))
    }

    fn is_open(&self, test: &TestId) -> bool {
        self.is_wanted(test)
            && !self.is_blamed(test)
            && !self.settled.contains(test)
            && !self.unjudged.contains_key(test)
    }

    /// Whether it did not run, and no rule excuses that.
    fn is_missed(&self, test: &TestId, seen: &Observation) -> bool {
        let stock = &self.suite.stock;
        match seen.ending(test) {
            _ if self.is_blamed(test) || !self.is_wanted(test) => false,
            Ending::NotRun(
                Hindrance::EndsStockJvm | Hindrance::Needless | Hindrance::FewerCases,
            ) => false,
            Ending::NotRun(Hindrance::Behind(other)) => {
                !self.is_blamed(other)
                    && !self.knock_on.contains(other)
                    && !self.excused.contains(other)
                    && !stock.ending(other).is_fatal()
            }
            ending => matches!(ending, Ending::NotRun(_)),
        }
    }

    /// Notes the tests that got no say in this execution.
    fn account(&mut self, id: ExecutionId, seen: &Observation) {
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
            let list = if self.is_missed(test, seen) {
                &mut self.unjudged
            } else {
                &mut self.left_out
            };
            list.entry(test.clone()).or_insert(reason);
        }
    }

    fn is_blamed(&self, test: &TestId) -> bool {
        let finding = self.findings.get(test);
        finding.is_some_and(|finding| finding.verdict.blames())
    }

    fn record(
        &mut self,
        test: &TestId,
        verdict: Verdict,
        id: Option<ExecutionId>,
        step: Option<&Step>,
    ) {
        let finding = self.suite.finding(test, verdict, id, step);
        self.knock_on.remove(test);
        self.settled.insert(test.clone());
        self.findings.insert(test.clone(), finding);
    }

    /// Its failure in `seen` was not confirmed.
    fn give_up_on(&mut self, test: &TestId, id: ExecutionId, seen: &Observation) {
        let has_no_method = self.suite.methods_of([test]).is_empty();
        if has_no_method || self.suite.missed_lately.lock().contains(&test.method()) {
            let reason = format!(
                "It failed under {id}, but it could not be run often enough to confirm that."
            );
            self.unjudged.insert(test.clone(), reason);
        } else {
            self.record(test, Verdict::Flaky, Some(id), seen.step(test));
        }
    }

    /// `scenario` has shown the failure that `seen` holds, with `needs` before the test.
    fn blame(
        &mut self,
        test: &TestId,
        scenario: &Scenario,
        needs: &[&TestId],
        seen: &Observation,
    ) -> Result<()> {
        let step = seen.step(test).cloned();
        self.convict(Proof {
            step: step.unwrap_or_else(|| Step::new(test.clone(), seen.ending(test).clone())),
            scenario: scenario.clone(),
            needs: needs.iter().map(|&need| need.clone()).collect(),
            passes_after: Vec::new(),
            tried_with_others: false,
        })
    }

    /// Each with its first reason.
    fn all_unjudged(&self) -> BTreeMap<TestId, String> {
        let mut all = self.unjudged.clone();
        all.extend(self.unjudged_before.clone());
        all
    }

    pub fn fill(&self, results: &mut Results) {
        let unjudged = self.all_unjudged();
        let remarks = |reasons: &BTreeMap<TestId, String>, outranked: &dyn Fn(&TestId) -> bool| {
            let listed = reasons
                .iter()
                .filter(|(test, _)| !self.is_blamed(test) && !outranked(test));
            Vec::from_iter(listed.map(|(test, reason)| (test.clone(), reason.clone()).into()))
        };
        let has_more_to_say =
            |test: &TestId| unjudged.contains_key(test) || self.findings.contains_key(test);
        results.unjudged = remarks(&unjudged, &|_| false);
        results.left_out = remarks(&self.left_out, &has_more_to_say);
        results.tests = self.findings.values().cloned().collect();
        results.knock_on = self.knock_on.iter().cloned().collect();
    }

    pub fn note(&self) -> Option<String> {
        let tests = self.suite.need_build.lock();
        let start = "Each execution ran the build, because these tests do not pass without it";
        Some(match (tests.first()?, tests.len() - 1) {
            (first, 0) => format!("{start}: {first}."),
            (first, more) => format!("{start}: {first} and {more} more."),
        })
    }
}

fn unseen(name: &TestName) -> (TestId, String) {
    let reason = "The build runs it, but not in a way that jriffle can follow: it needs JUnit 4.8 or later, or TestNG, in a JVM that reads JAVA_TOOL_OPTIONS.";
    (TestId::new("", &name.0), reason.to_owned())
}
