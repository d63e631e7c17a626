//! The verdicts that belong to no one execution.

use std::collections::BTreeMap;

use jriffle_model::{ExecutionId, FailureKind, Finding, KindName, Schedule, TestId, Verdict};

use super::controls::NEVER_AGAIN;
use super::{Judge, REPEATS};
use crate::executor::Result;
use crate::observation::Ending;
use crate::scenario::{OFF, Scenario};
use crate::stock_repeats::StockRepeats;
use crate::turns::in_turn;

/// How many IDs to try for one that fails and one that passes.
const SEARCHED_IDS: usize = 6;

impl Judge<'_> {
    /// Returns what the user should know of the run.
    pub fn finish(&mut self, varied: &[KindName]) -> Result<Vec<String>> {
        self.judge_stock_failures()?;
        let mut notes = Vec::new();
        for &name in varied {
            if self.kinds.get(name).nature.fixes_luck {
                self.look_again_at_flaky(name)?;
            }
            let own = self
                .findings
                .values_mut()
                .filter(|it| it.kind() == Some(name));
            notes.extend(self.desks[&name].kind.conclude(
                self.suite,
                self.schedule,
                &mut Vec::from_iter(own),
            )?);
        }
        self.withdraw_what_never_passes();
        notes.extend(self.account_for_build(varied));
        Ok(notes)
    }

    /// One pass is not enough to call a test flaky, and a test that always fails hides what it depends on.
    fn withdraw_what_never_passes(&mut self) {
        let passed_again = self.suite.passed_again.lock();
        let is_lost = |test: &TestId, finding: &mut Finding| {
            finding.verdict == Verdict::Flaky
                && self.suite.stock.passed(test)
                && !passed_again.contains(test)
        };
        for (test, finding) in self.findings.extract_if(.., is_lost) {
            let id = finding.id.unwrap_or(OFF);
            self.unjudged
                .insert(test, format!("It failed under {id}, but {NEVER_AGAIN}."));
        }
    }

    fn judge_stock_failures(&mut self) -> Result<()> {
        let (suite, stock) = (self.suite, &self.suite.stock);
        let open = StockRepeats::repeatable(stock).filter(|test| {
            suite.repeats.lacking(test) > 0 && !self.is_blamed(test) && self.is_wanted(test, OFF)
        });
        let tests = Vec::from_iter(open.cloned());
        let lacking = tests.iter().map(|test| suite.repeats.lacking(test));
        let times = lacking.max().unwrap_or(0);
        if times > 0 {
            let phase = format!("repeating {} failures of the stock run", tests.len());
            suite.announce(times, &phase);
        }
        let steady = suite.steady(&suite.scenario(OFF, &tests), &tests, times)?;
        for (test, _) in stock.failures() {
            let verdict = match steady.get(test) {
                _ if self.is_blamed(test) => continue,
                None if tests.contains(test) => Verdict::Flaky,
                // One that passes alone and never in the suite is broken by another test.
                Some(Ending::Passed) if self.recovered.contains(test) => Verdict::Flaky,
                _ => Verdict::AlreadyFailing,
            };
            self.record(test, verdict, None, stock.step(test));
        }
        Ok(())
    }

    /// What changes from run to run, as the stock order of `Set.of` does, makes a test that depends on it
    /// look like a coin in the control. Unlike a coin it is steady under each ID, and another ID is its control.
    fn look_again_at_flaky(&mut self, kind: KindName) -> Result<()> {
        let suite = self.suite;
        let flaky = self.findings.values().filter(|finding| {
            finding.verdict == Verdict::Flaky && finding.failure.kind == FailureKind::Exception
        });
        let flaky = flaky.filter(|it| self.desks[&kind].has_use_for(&it.test.method()));
        let tests = Vec::from_iter(flaky.map(|finding| finding.test.clone()));
        let (mut failing, mut passing) = (BTreeMap::new(), BTreeMap::new());
        let schedule = Schedule {
            runs: SEARCHED_IDS,
            other_runs: Some(SEARCHED_IDS),
            ..self.schedule
        };
        for id in self.kinds.executions(schedule, kind) {
            if tests
                .iter()
                .all(|test| failing.contains_key(test) && passing.contains_key(test))
            {
                break;
            }
            suite
                .host
                .phase(&format!("trying {} flaky tests under {id}", tests.len()));
            let seen = suite.run(&suite.scenario(id, &tests))?;
            for test in &tests {
                if seen.passed(test) {
                    passing.entry(test).or_insert(id);
                } else if seen.fails_like(test, &self.findings[test].failure) {
                    failing.entry(test).or_insert(id);
                }
            }
        }
        let mut by_ids: BTreeMap<[ExecutionId; 2], Vec<TestId>> = BTreeMap::new();
        for (test, fails) in failing {
            if let Some(&passes) = passing.get(test) {
                by_ids
                    .entry([fails, passes])
                    .or_default()
                    .push(test.clone());
            }
        }
        for ([fails, passes], mut group) in by_ids {
            let ends_well = |judge: &Self, test: &TestId, id, ending: Option<&Ending>| match ending
            {
                Some(Ending::Failed(failure)) => {
                    id == fails && failure.is_same_as(&judge.findings[test].failure)
                }
                ending => id == passes && ending == Some(&Ending::Passed),
            };
            // One more repeat on each side, since this is a coin's second chance. In a warm JVM they take turns.
            let turns = (0..=REPEATS).flat_map(|repeat| in_turn(repeat, [fails, passes]));
            let mut confirmed = group.clone();
            for (turn, id) in turns.clone().enumerate() {
                if confirmed.is_empty() || self.lacks_warm_jvms {
                    confirmed.clear();
                    break;
                }
                let seen = suite.run(&Scenario {
                    warm: true,
                    ..suite.scenario(id, &tests)
                })?;
                self.lacks_warm_jvms = turn > 0 && !seen.has_reused_jvms();
                confirmed.retain(|test| ends_well(self, test, id, Some(seen.ending(test))));
            }
            group.retain(|test| !confirmed.contains(test));
            for id in turns {
                let ended = suite.steady(&suite.scenario(id, &tests), &group, 1)?;
                group.retain(|test| ends_well(self, test, id, ended.get(test)));
            }
            group.extend(confirmed);
            // A kind that forces luck runs each finding alone in a new JVM when it names what it has forced.
            let warm = self.kinds.get(kind).nature.forces_luck;
            for test in group {
                let run = |id| {
                    suite.run(&Scenario {
                        warm,
                        ..suite.scenario(id, [&test])
                    })
                };
                let (scenario, alone) = (suite.scenario(fails, [&test]), run(fails)?);
                if alone.fails_like(&test, &self.findings[&test].failure)
                    && run(passes)?.passed(&test)
                {
                    self.blame(&test, &scenario, &[], &alone)?;
                }
            }
            self.review(fails)?;
        }
        Ok(())
    }
}
