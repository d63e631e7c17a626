//! Tests that fail without shuffling, always or at times.

use std::collections::BTreeMap;

use jriffle_model::{ExecutionId, FailureKind, Schedule, TestId, Verdict};

use super::judge::Judge;
use super::repeat::{Pattern, REPEATS, repeat, steadily};
use crate::Error;
use crate::suite::{CONTROL, Trial};

/// How many IDs to try for one that fails and one that passes.
const SEARCHED_IDS: usize = 6;

impl Judge<'_> {
    pub(super) fn judge_stock_failures(&mut self) -> Result<(), Error> {
        let stock = &self.suite.stock;
        let repeatable = stock.failures().filter(|(test, failure)| {
            failure.kind == FailureKind::Exception && !test.name.is_class()
        });
        let tests: Vec<TestId> = repeatable.map(|(test, _)| test.clone()).collect();
        if !tests.is_empty() {
            self.phase(&format!(
                "repeating {} failures of the stock run",
                tests.len()
            ));
        }
        let patterns = repeat(self.suite, CONTROL, &tests, &tests, 2 * REPEATS)?;
        for (test, _) in stock.failures() {
            let verdict = match patterns.get(test) {
                Some(Pattern::Varies) => Verdict::Flaky,
                // One that passes alone and never in the suite is broken by another test.
                Some(Pattern::Passes) if self.recovered.contains(test) => Verdict::Flaky,
                _ => Verdict::AlreadyFailing,
            };
            self.record(test, verdict, None, stock, Vec::new());
        }
        Ok(())
    }

    /// The stock order of `Set.of` and of methods changes from run to run, so a test that depends on it
    /// looks like a coin in the control. Unlike a coin it is steady under each ID, and another ID is its control.
    pub(super) fn look_again_at_flaky(&mut self) -> Result<(), Error> {
        let flaky = self.findings.values().filter(|finding| {
            finding.verdict == Verdict::Flaky && finding.failure.kind == FailureKind::Exception
        });
        let tests: Vec<TestId> = flaky.map(|finding| finding.test.clone()).collect();
        let (mut failing, mut passing) = (BTreeMap::new(), BTreeMap::new());
        for id in (Schedule {
            runs: SEARCHED_IDS,
            ..self.schedule
        })
        .executions()
        {
            if tests
                .iter()
                .all(|test| failing.contains_key(test) && passing.contains_key(test))
            {
                break;
            }
            self.phase(&format!("trying {} flaky tests under {id}", tests.len()));
            let observed = self.suite.run(Trial::of(id, &tests))?;
            for test in &tests {
                let side = if observed.passed(test) {
                    &mut passing
                } else {
                    &mut failing
                };
                side.entry(test.clone()).or_insert(id);
            }
        }
        let mut by_ids: BTreeMap<(ExecutionId, ExecutionId), Vec<TestId>> = BTreeMap::new();
        for (test, fails) in failing {
            if let Some(&passes) = passing.get(&test) {
                by_ids.entry((fails, passes)).or_default().push(test);
            }
        }
        for ((fails, passes), group) in by_ids {
            // One more repeat on each side, since this is a coin's second chance.
            let steady = steadily(
                self.suite,
                Pattern::Fails,
                fails,
                &tests,
                &group,
                REPEATS + 1,
            )?;
            for test in steadily(
                self.suite,
                Pattern::Passes,
                passes,
                &tests,
                &steady,
                REPEATS + 1,
            )? {
                let alone = self
                    .suite
                    .run(Trial::of(fails, std::slice::from_ref(&test)))?;
                if alone.failure(&test).is_some() {
                    self.record(
                        &test,
                        Verdict::OrderDependent,
                        Some(fails),
                        &alone,
                        Vec::new(),
                    );
                }
            }
        }
        Ok(())
    }
}
