//! The fewest earlier tests that decide whether a test passes.

use std::collections::HashSet;

use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_model::{ExecutionId, TestId};

use super::layout::Layout;
use super::state::{Owner, StateUse};
use jriffle_engine::{
    Budget, Ending, Observation, REPEATS, Result, Scenario, Step, Suite, fails_if, outcome, reduce,
};

/// Runs tests after partners.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub suite: &'a Suite<'a>,
    pub layout: &'a Layout<'a>,
    pub budget: &'a Budget<'a>,
    pub id: ExecutionId,
    /// Files that the tests must not find.
    pub hidden: &'a [String],
    /// Whether its runs are only hints.
    pub warm: bool,
}

#[derive(Clone)]
pub struct Partners {
    pub tests: Vec<TestId>,
    /// If not, the test fails alone and they make it pass.
    pub pollute: bool,
}

/// The methods that ran before `test` in its JVM.
pub fn predecessors(seen: &Observation, test: &TestId) -> Vec<TestId> {
    let holds = |steps: &&Vec<Step>| steps.iter().any(|step| step.test == *test);
    let steps = seen.jvms().iter().find(holds).into_iter().flatten();
    let earlier = steps.take_while(|step| step.test.name.method() != test.name.method());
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

/// Those of `earlier` that are in the class of `test`, or in one that is nested with it.
pub fn classmates(earlier: &[TestId], test: &TestId) -> Vec<TestId> {
    let is_near = |other: &&TestId| other.name.outermost_class() == test.name.outermost_class();
    earlier.iter().filter(is_near).cloned().collect()
}

/// The fewest tests of the first of `guesses` that has the effect.
pub fn fewest(
    guesses: Vec<Vec<TestId>>,
    budget: &Budget,
    reserve: usize,
    try_after: impl Fn(&[TestId]) -> Result<Outcome> + Sync,
) -> Result<Option<Vec<TestId>>> {
    for guess in guesses.iter().filter(|guess| !guess.is_empty()).unique() {
        if try_after(guess)? == Outcome::Fail {
            return Ok(Some(reduce(guess, budget, reserve, 1, try_after)?.items));
        }
    }
    Ok(None)
}

impl Pairing<'_> {
    pub fn steps(&self, partners: &[TestId], tests: &[TestId]) -> Vec<TestId> {
        let own = self.layout.with_prerequisites(tests);
        partners.iter().cloned().chain(own).unique().collect()
    }

    pub fn scenario(&self, partners: &[TestId], tests: &[TestId]) -> Scenario {
        self.arranged(self.steps(partners, tests))
    }

    pub fn arranged(&self, steps: Vec<TestId>) -> Scenario {
        Scenario {
            hidden: self.hidden.to_vec(),
            warm: self.warm,
            ..self.suite.arranged(self.id.into(), steps)
        }
    }

    pub fn run(&self, partners: &[TestId], tests: &[TestId]) -> Result<Observation> {
        self.suite
            .run_on(self.budget, &self.scenario(partners, tests))
    }

    /// `failing` and `passing` are the tests before it in two runs, and `failure` is how it must fail, if any way will not do.
    /// `likely` narrows such tests to the first guesses. None if neither run repeats.
    pub fn find(
        &self,
        test: &TestId,
        (failing, failure): (&[TestId], Option<&Ending>),
        passing: &[TestId],
        likely: impl Fn(&[TestId]) -> Vec<Vec<TestId>>,
    ) -> Result<Option<Partners>> {
        let tests = std::slice::from_ref(test);
        let alone = self.run(&[], tests)?.ending(test).clone();
        let (mut earlier, sought) = match alone {
            Ending::Passed => (failing.to_vec(), failure),
            Ending::Failed(_) => (passing.to_vec(), Some(&Ending::Passed)),
            _ => return Ok(None),
        };
        let own = HashSet::<_>::from_iter(self.layout.with_prerequisites(tests));
        earlier.retain(|other| !own.contains(other));
        let try_after = |partners: &[TestId]| {
            let seen = self.run(partners, tests)?;
            Ok(match sought {
                Some(sought) => outcome(seen.ending(test), &alone, sought),
                None => fails_if(seen.failed(test)),
            })
        };
        let mut guesses = likely(&earlier);
        guesses.push(earlier);
        let found = fewest(guesses, self.budget, 2 * REPEATS, try_after)?;
        let pollute = alone == Ending::Passed;
        Ok(found.map(|tests| Partners { tests, pollute }))
    }
}
