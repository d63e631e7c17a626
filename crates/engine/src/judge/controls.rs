//! Whether a test that did badly in an execution does well with nothing varied, and if not, why.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jriffle_model::{ExecutionId, TestId};

use super::{Judge, REPEATS, Suspects};
use crate::executor::Result;
use crate::observation::{Ending, Observation};
use crate::scenario::{OFF, Variation};
use crate::suite::Reach;

/// For a test that has wavered before. Several kinds give a coin more chances than one does.
const FURTHER_CONTROLS: usize = 3;
const NAMED_FILES: usize = 5;
pub(super) const NEVER_AGAIN: &str = "it no longer passes with nothing varied either. Something outside the JVM may have changed since the stock run, as when a service goes down";

/// How the tests ended that always ended in one way, with the suspects in the stock order and backwards.
pub(super) struct Controls {
    variation: Variation,
    ways: [BTreeMap<TestId, Ending>; 2],
}

impl Judge<'_> {
    /// Both ways round, or one suspect could set up for another what that one lacks alone.
    pub(super) fn run_controls(&self, control: &Variation, tests: &[TestId]) -> Result<Controls> {
        let suite = self.suite;
        let mut scenario = suite.scenario(control.clone(), tests);
        let forwards = suite.with_stock_failures(scenario.clone());
        let forwards = suite.steady(&forwards, tests, REPEATS / 2)?;
        scenario.steps.reverse();
        let watched = Vec::from_iter(forwards.keys().cloned());
        let backwards = suite.with_stock_failures(scenario);
        let mut ended = suite.steady(&backwards, &watched, REPEATS / 2)?;
        let passed = ended.iter().filter(|(_, it)| **it == Ending::Passed);
        let wavering = passed.filter(|(test, _)| self.wavering.contains(test));
        let wavering = Vec::from_iter(wavering.map(|(test, _)| test.clone()));
        let further = suite.steady(&backwards, &wavering, FURTHER_CONTROLS)?;
        for test in wavering
            .iter()
            .filter(|it| further.get(it) != Some(&Ending::Passed))
        {
            ended.remove(test);
        }
        Ok(Controls {
            variation: control.clone(),
            ways: [forwards, ended],
        })
    }

    /// Settles those of `doubted` that do badly in their controls too, and returns the failures of `seen` that are still suspect.
    pub(super) fn sort<'o>(
        &mut self,
        id: ExecutionId,
        seen: &'o Observation,
        doubted: Vec<TestId>,
        controls: &Controls,
    ) -> Result<Suspects<'o>> {
        let suite = self.suite;
        let (mut clean, mut mixed, mut never, mut unsteady) = (vec![], vec![], vec![], vec![]);
        for test in doubted {
            match controls.ways.each_ref().map(|way| way.get(&test)) {
                [Some(Ending::Passed), Some(Ending::Passed)] => clean.push(test),
                [Some(Ending::Passed), Some(_)] | [Some(_), Some(Ending::Passed)] => {
                    mixed.push(test)
                }
                [Some(_), Some(_)] => never.push(test),
                _ => unsteady.push(test),
            }
        }
        let has_failed = |test: &TestId| seen.failed(test);
        let broken = suite.vet(&controls.variation, never.clone())?;
        mixed.extend(never.into_iter().filter(|test| !broken.contains_key(test)));
        let (broken, absent): (Vec<_>, Vec<_>) =
            broken.into_iter().partition(|(test, _)| has_failed(test));
        let never_ran = unsteady
            .iter()
            .filter(|test| !suite.passed_again.lock().contains(test));
        let absent = absent
            .into_iter()
            .map(|(test, _)| test)
            .chain(never_ran.cloned());
        for test in absent.filter(|test| *seen.ending(test) == Ending::Skipped) {
            let reason = format!("It was skipped under {id}, but {NEVER_AGAIN}.");
            self.leave_unjudged(test, id, reason);
        }
        self.explain_broken(id, seen, broken)?;
        for test in unsteady.iter().filter(|test| has_failed(test)) {
            self.give_up_on(test, id, seen);
        }
        clean.retain(has_failed);
        mixed.retain(has_failed);
        Ok(Suspects {
            id,
            seen,
            clean,
            mixed,
        })
    }

    /// These passed in the stock run, and pass in no control.
    fn explain_broken(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        broken: Vec<(TestId, Ending)>,
    ) -> Result<()> {
        let suite = self.suite;
        let tests = Vec::from_iter(broken.iter().map(|(test, _)| test.clone()));
        let mut unvaried = suite.in_company(OFF.into(), &tests, Reach::Jvm, &BTreeSet::new());
        let at_no_cost = suite.steady(&unvaried, &tests, 2)?;
        // What the stock run itself left behind is no newer than that run, so only hiding it shows that it matters.
        unvaried.hidden.clone_from(&suite.stock.written);
        let hiding = suite.steady(
            &unvaried,
            &tests,
            2 * usize::from(!suite.stock.written.is_empty()),
        )?;
        let mut leftovers = BTreeMap::new();
        for (test, ending) in broken {
            let message = ending.failure().map_or("", |failure| &failure.message);
            let files = leftovers
                .entry(message.to_owned())
                .or_insert_with(|| suite.host.leftovers(message));
            let is_cured = files.is_empty() && hiding.get(&test) == Some(&Ending::Passed);
            let files = if is_cured {
                &suite.stock.written
            } else {
                &*files
            };
            let reason = match (at_no_cost.get(&test), &ending) {
                (Some(Ending::Passed), Ending::Failed(_)) => {
                    "it also fails when jriffle does the same work and changes nothing. It may have a tight time limit".to_owned()
                }
                (Some(_), _) if !files.is_empty() => format!(
                    "since then it does not pass even with nothing varied. Remove what was left behind, and run again: {}",
                    files.iter().take(NAMED_FILES).join(", ")
                ),
                (Some(_), _) if !suite.missed_lately.lock().contains(&test.method()) => NEVER_AGAIN.to_owned(),
                _ => {
                    self.give_up_on(&test, id, seen);
                    continue;
                }
            };
            self.leave_unjudged(test, id, format!("It failed under {id}, but {reason}."));
        }
        Ok(())
    }
}
