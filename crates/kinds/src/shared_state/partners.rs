//! The fewest earlier tests that decide whether a test passes.

use std::collections::HashSet;

use itertools::Itertools;
use jriffle_ddmin::{Outcome, Reduced};
use jriffle_model::{ExecutionId, TestId};

use super::layout::Layout;
use super::state::{Owner, StateUse};
use jriffle_engine::{
    Budget, Ending, Observation, REPEATS, Result, Scenario, Step, Suite, outcome, reduce,
};

/// Runs tests after partners.
pub struct Pairing<'a> {
    pub suite: &'a Suite<'a>,
    pub layout: &'a Layout<'a>,
    pub budget: &'a Budget<'a>,
    pub id: ExecutionId,
    /// Files that the tests must not find.
    pub hidden: Vec<String>,
}

pub struct Partners {
    pub tests: Vec<TestId>,
    /// If not, the test fails alone and they make it pass.
    pub pollute: bool,
}

/// The methods that ran before `test` in its JVM.
pub fn predecessors(seen: &Observation, test: &TestId) -> Vec<TestId> {
    let holds = |steps: &&Vec<Step>| steps.iter().any(|step| step.test == *test);
    let steps = seen.jvms().iter().find(holds).into_iter().flatten();
    let earlier = steps.take_while(|step| step.test.method() != test.method());
    let tests = earlier.filter(|step| step.is_test());
    tests.map(|step| step.test.method()).unique().collect()
}

/// Those of `earlier` that change what `test` may read.
pub fn writers(survey: &[StateUse], earlier: &[TestId], test: &TestId) -> Vec<TestId> {
    let own = survey
        .iter()
        .filter(|used| used.scope.0 == test.name.method());
    let own = HashSet::<_>::from_iter(own.map(|used| &used.state));
    let changes = survey.iter().filter(|used| {
        used.change.is_some() && (used.owner == Owner::Jdk || own.contains(&used.state))
    });
    let scopes = HashSet::<_>::from_iter(changes.map(|used| &used.scope));
    earlier
        .iter()
        .filter(|test| scopes.contains(&test.name))
        .cloned()
        .collect()
}

impl Pairing<'_> {
    pub fn scenario(&self, partners: &[TestId], tests: &[TestId]) -> Scenario {
        let own = tests
            .iter()
            .flat_map(|test| self.layout.with_prerequisites(test));
        self.arranged(partners.iter().cloned().chain(own).unique().collect())
    }

    pub fn arranged(&self, steps: Vec<TestId>) -> Scenario {
        Scenario {
            hidden: self.hidden.clone(),
            ..self.suite.arranged(self.id.into(), steps)
        }
    }

    pub fn run(&self, partners: &[TestId], tests: &[TestId]) -> Result<Observation> {
        self.suite
            .run_on(self.budget, &self.scenario(partners, tests))
    }

    /// `failing` and `passing` are the tests before it in two runs, and `failure` is how it ended in the first.
    /// `likely` narrows such tests to the first guesses. None if neither run repeats.
    pub fn find(
        &self,
        test: &TestId,
        (failing, failure): (&[TestId], &Ending),
        passing: &[TestId],
        likely: impl Fn(&[TestId]) -> Vec<Vec<TestId>>,
    ) -> Result<Option<Partners>> {
        let tests = std::slice::from_ref(test);
        let alone = self.run(&[], tests)?.ending(test).clone();
        let (mut earlier, sought) = match alone {
            Ending::Passed => (failing.to_vec(), failure),
            Ending::Failed(_) => (passing.to_vec(), &Ending::Passed),
            _ => return Ok(None),
        };
        let own = self.layout.with_prerequisites(test);
        earlier.retain(|other| !own.contains(other));
        let try_after = |partners: &[TestId]| {
            Ok(outcome(
                self.run(partners, tests)?.ending(test),
                &alone,
                sought,
            ))
        };
        let mut guesses = likely(&earlier);
        guesses.push(earlier);
        guesses.dedup();
        for guess in guesses.into_iter().filter(|guess| !guess.is_empty()) {
            if try_after(&guess)? == Outcome::Fail {
                let Reduced { items, .. } = reduce(&guess, self.budget, 2 * REPEATS, 1, try_after)?;
                return Ok(Some(Partners {
                    tests: items,
                    pollute: alone == Ending::Passed,
                }));
            }
        }
        Ok(None)
    }

    /// Those of `tests` that always fail in one way on one side of `partners` and pass on the other, as they failed.
    /// They run both ways round, so that none owes its outcome to another.
    pub fn confirm(&self, partners: &Partners, mut tests: Vec<TestId>) -> Result<Vec<Step>> {
        let (failing, passing): (&[TestId], &[TestId]) = match partners.pollute {
            true => (&partners.tests, &[]),
            false => (&[], &partners.tests),
        };
        let mut first: Option<Observation> = None;
        for _ in 0..REPEATS {
            let seen = self.run(failing, &tests)?;
            tests.retain(|test| {
                seen.failed(test)
                    && first
                        .as_ref()
                        .is_none_or(|first| seen.agrees_on(test, first))
            });
            first.get_or_insert(seen);
            if !tests.is_empty() {
                let control = self.run(passing, &tests)?;
                tests.retain(|test| control.passed(test));
            }
            if tests.is_empty() {
                break;
            }
            tests.reverse();
        }
        Ok(tests
            .iter()
            .filter_map(|test| first.as_ref()?.step(test).cloned())
            .collect())
    }
}
