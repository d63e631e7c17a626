//! Verdicts. A test is order-dependent only if it keeps failing under an ID and keeps passing in the control.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use jriffle_model::{
    ExecutionId, Failure, Finding, Mode, Results, Schedule, TestId, TestName, Verdict,
};

use super::repeat::{Pattern, REPEATS, repeat, steadily};
use crate::suite::{CONTROL, Observed, Suite, Trial};
use crate::{Error, Observer, Progress, parallel};

/// Besides `reverse`, how many seeds must pass before a finding is said to fail only in `full`.
const STABLE_TRIES: usize = 8;

pub struct Judge<'a> {
    pub(super) suite: &'a Suite<'a>,
    pub(super) schedule: Schedule,
    observer: &'a dyn Observer,
    pub(super) findings: BTreeMap<TestId, Finding>,
    pub(super) knock_on: BTreeSet<TestId>,
    /// Tests that failed in the stock run and passed in some execution.
    pub(super) recovered: BTreeSet<TestId>,
}

impl<'a> Judge<'a> {
    pub fn new(suite: &'a Suite<'a>, schedule: Schedule, observer: &'a dyn Observer) -> Self {
        Self {
            suite,
            schedule,
            observer,
            findings: BTreeMap::new(),
            knock_on: BTreeSet::new(),
            recovered: BTreeSet::new(),
        }
    }

    /// Judges the tests that fail in `seen` and have no verdict yet. Says whether there were any.
    pub fn execution(&mut self, id: ExecutionId, seen: &Observed) -> Result<bool, Error> {
        let stock = &self.suite.stock;
        self.recovered.extend(
            stock
                .failures()
                .map(|(test, _)| test)
                .filter(|test| seen.passed(test))
                .cloned(),
        );
        let suspects: Vec<TestId> = seen
            .failures()
            .filter(|(test, failure)| self.is_suspect(test, failure, seen))
            .map(|(test, _)| test.clone())
            .collect();
        if suspects.is_empty() {
            return Ok(false);
        }
        self.phase(&format!("confirming {} suspects of {id}", suspects.len()));

        let controls = repeat(self.suite, CONTROL, &suspects, &suspects, REPEATS)?;
        let with = |pattern: Pattern| {
            suspects
                .iter()
                .filter(|test| controls.get(test) == Some(&pattern))
                .cloned()
                .collect::<Vec<_>>()
        };
        let mut unsteady = with(Pattern::Varies);
        let (alone, mut not_alone) =
            self.split_by_failing_alone(id, seen, with(Pattern::Passes))?;
        not_alone.extend(with(Pattern::Fails));

        let together = steadily(self.suite, Pattern::Fails, id, &alone, &alone, REPEATS)?;
        for test in alone {
            let only = [test.clone()];
            // The others may have done for this one what it fails to do alone.
            if together.contains(&test)
                || !steadily(self.suite, Pattern::Fails, id, &only, &only, REPEATS)?.is_empty()
            {
                self.record(&test, Verdict::OrderDependent, Some(id), seen, Vec::new());
            } else {
                unsteady.push(test);
            }
        }
        unsteady.extend(self.widen(id, seen, not_alone)?);
        for test in unsteady {
            self.record(&test, Verdict::Flaky, Some(id), seen, Vec::new());
        }
        Ok(true)
    }

    fn is_suspect(&self, test: &TestId, failure: &Failure, seen: &Observed) -> bool {
        let stock = &self.suite.stock;
        // Shuffled arguments can move a case that already fails to another invocation's number.
        let has_moved = || {
            stock.failures().any(|(other, known)| {
                other.module == test.module
                    && other.name.method() == test.name.method()
                    && known.is_same_as(failure)
            })
        };
        let unshuffled = seen
            .records
            .get(test)
            .is_some_and(|record| record.start.unshuffled);
        !self.findings.contains_key(test)
            && stock.failure(test).is_none()
            && !unshuffled
            && !has_moved()
    }

    /// The invocations of one method share a launch.
    fn split_by_failing_alone(
        &self,
        id: ExecutionId,
        seen: &Observed,
        tests: Vec<TestId>,
    ) -> Result<(Vec<TestId>, Vec<TestId>), Error> {
        let methods: Vec<&[TestId]> = tests
            .chunk_by(|a, b| a.module == b.module && a.name.method() == b.name.method())
            .collect();
        let started = AtomicUsize::new(1);
        let failing = parallel::map(self.suite.jobs(), &methods, |invocations| {
            let position = started.fetch_add(1, Ordering::Relaxed);
            if position.is_multiple_of(10) {
                self.phase(&format!(
                    "running suspects of {id} alone: {position} of {}",
                    methods.len()
                ));
            }
            let alone = self.suite.run(Trial::of(id, invocations))?;
            Ok(invocations
                .iter()
                .filter(|test| fails_again(test, seen, &alone))
                .cloned()
                .collect::<Vec<_>>())
        })?;
        let failing: BTreeSet<TestId> = failing.into_iter().flatten().collect();
        Ok(tests.into_iter().partition(|test| failing.contains(test)))
    }

    pub(super) fn record(
        &mut self,
        test: &TestId,
        verdict: Verdict,
        id: Option<ExecutionId>,
        seen: &Observed,
        needs: Vec<TestName>,
    ) {
        let display = seen
            .records
            .get(test)
            .and_then(|record| record.start.display.clone());
        let says_more = |display: &String| !test.name.0.ends_with(display.trim_end_matches("()"));
        let replayable = id.filter(|_| verdict == Verdict::OrderDependent);
        let finding = Finding {
            test: test.clone(),
            display_name: display.filter(says_more),
            row: None,
            verdict,
            id,
            replay: replayable.map(|id| {
                self.suite
                    .project
                    .replay_command(id, &test.name, &needs, &[])
            }),
            failure: seen.failure(test).cloned().unwrap_or_default(),
            source: seen
                .failure(test)
                .and_then(|failure| self.suite.sources().of(&failure.place, &test.module)),
            only_in_full: false,
            needs,
            accepted: false,
            debug: None,
        };
        self.knock_on.remove(test);
        self.findings.insert(test.clone(), finding);
    }

    /// The verdicts that need no particular execution.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.judge_stock_failures()?;
        self.look_again_at_flaky()?;
        self.label_only_in_full()
    }

    fn label_only_in_full(&mut self) -> Result<(), Error> {
        let in_full = |finding: &Finding| {
            finding.verdict == Verdict::OrderDependent
                && finding.id.is_some_and(|id| id.mode == Mode::Full)
        };
        let mut passing: Vec<&mut Finding> = self
            .findings
            .values_mut()
            .filter(|finding| in_full(finding))
            .collect();
        let others = Schedule {
            runs: 1 + STABLE_TRIES,
            mode: None,
            ..self.schedule
        };
        for id in others.executions() {
            if passing.is_empty() {
                break;
            }
            self.observer.progress(Progress::Phase(&format!(
                "trying {} findings of full under {id}",
                passing.len()
            )));
            let mut tests = Vec::new();
            for finding in &passing {
                let names = finding.needs.iter().chain([&finding.test.name]);
                tests.extend(names.map(|name| TestId {
                    module: finding.test.module.clone(),
                    name: name.clone(),
                }));
            }
            let observed = self.suite.run(Trial::of(id, &tests))?;
            passing.retain(|finding| observed.passed(&finding.test));
        }
        passing
            .into_iter()
            .for_each(|finding| finding.only_in_full = true);
        Ok(())
    }

    pub(super) fn phase(&self, name: &str) {
        self.observer.progress(Progress::Phase(name));
    }

    pub fn fill(&self, results: &mut Results) {
        results.tests = self.findings.values().cloned().collect();
        results.knock_on = self.knock_on.iter().cloned().collect();
    }
}

pub fn fails_again(test: &TestId, first: &Observed, second: &Observed) -> bool {
    first
        .failure(test)
        .is_some_and(|failure| second.fails_like(test, failure))
}
