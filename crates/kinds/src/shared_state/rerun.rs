//! Each test twice in one JVM.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::slice;

use jriffle_ddmin::Outcome;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId};

use super::claims::LATER_REPEATS;
use super::layout::Layout;
use super::partners::{classmates, fewest};
use super::twice::{self, Runs, Twice};
use super::{files, naming, set_up_once};
use jriffle_engine::{
    About, Arrangement, Budget, Ending, Kind, Nature, Observation, Probe, Proof, REPEATS, Reach,
    Result, Ruling, Scenario, Step, Suite, Variation, Words, fails_if, reduce,
};

/// For the earlier tests that one test needs.
const LAUNCHES: usize = 40;

const DEPENDENCE: &str = "fails when it runs twice";

pub const ABOUT: About = About {
    runs: 1,
    nature: Nature {
        repeats_tests: true,
        ..Nature::PLAIN
    },
    words: Words {
        deed: super::inquiry::deed,
        fails: "fails a second time",
        ..Words::new(DEPENDENCE)
    },
    ..About::new(twice::KIND.0, "fails-on-rerun", DEPENDENCE, || {
        Box::new(Rerun)
    })
};

struct Rerun;

type Rulings = Vec<(TestId, Ruling)>;

/// The confirmation of one execution's suspects.
struct Trial<'a> {
    suite: &'a Suite<'a>,
    layout: Layout<'a>,
    id: ExecutionId,
    seen: &'a Observation,
    rulings: Rulings,
}

impl Trial<'_> {
    fn scenario(
        &self,
        company: &[TestId],
        tests: &[TestId],
        hidden: &[String],
        backwards: bool,
    ) -> Scenario {
        let steps = twice::steps(self.suite, &self.layout, company, tests, backwards);
        files::hiding(&self.suite.arranged(self.id.into(), steps), hidden)
    }

    /// How each test fares. One that fails again is repeated, and is missing if it then does something else.
    fn repeat(
        &self,
        company: &[TestId],
        tests: &[TestId],
        hidden: &[String],
        repeats: usize,
    ) -> Result<BTreeMap<TestId, Twice>> {
        let first = self
            .suite
            .run(&self.scenario(company, tests, hidden, false))?;
        let runs = Runs::of(&first);
        let mut fates =
            BTreeMap::from_iter(tests.iter().map(|test| (test.clone(), runs.twice(test))));
        for turn in 1..repeats {
            let failing = fates
                .iter()
                .filter(|(_, fate)| matches!(fate, Twice::FailsAgain(_)));
            let failing = Vec::from_iter(failing.map(|(test, _)| test.clone()));
            if failing.is_empty() {
                break;
            }
            // Both ways round, so that none owes its failure to another suspect.
            let backwards = company.is_empty() && turn % 2 == 1;
            let again = self
                .suite
                .run(&self.scenario(company, &failing, hidden, backwards))?;
            let runs = Runs::of(&again);
            fates.retain(|test, fate| match (fate, runs.twice(test)) {
                (Twice::FailsAgain(one), Twice::FailsAgain(other)) => {
                    one.ending.is_same_as(&other.ending)
                }
                (fate, _) => !matches!(fate, Twice::FailsAgain(_)),
            });
        }
        Ok(fates)
    }

    /// Whether `test` passes and then fails after `company`.
    fn fails_again(
        &self,
        budget: &Budget,
        company: &[TestId],
        test: &TestId,
        warm: bool,
    ) -> Result<Outcome> {
        let scenario = Scenario {
            warm,
            ..self.scenario(company, slice::from_ref(test), &[], false)
        };
        let seen = self.suite.run_on(budget, &scenario)?;
        Ok(fails_if(matches!(
            Runs::of(&seen).twice(test),
            Twice::FailsAgain(_)
        )))
    }

    /// The earlier tests that `test` seems to need, as a warm JVM shows it twice.
    fn hint(&self, test: &TestId) -> Result<Option<Vec<TestId>>> {
        let budget = Budget::new(self.suite.executor, LAUNCHES);
        let try_after = |company: &[TestId]| self.fails_again(&budget, company, test, true);
        let earlier = Vec::from_iter(self.suite.company(test, Reach::Jvm).into_iter().cloned());
        let guesses = vec![classmates(&earlier, test), earlier];
        Ok(match fewest(guesses, &budget, 1, try_after)? {
            Some(needs) if try_after(&needs)? == Outcome::Fail => Some(needs),
            _ => None,
        })
    }

    fn blame(
        &mut self,
        step: Step,
        needs: Vec<TestId>,
        hidden: &[String],
        tried_with_others: bool,
    ) -> Result<()> {
        let (suite, tests) = (self.suite, [step.test.clone()]);
        let fails_again =
            |seen: &Observation| matches!(Runs::of(seen).twice(&step.test), Twice::FailsAgain(_));
        let mut scenario = self.scenario(&needs, &tests, hidden, false);
        scenario.hidden = files::fewest(suite, &scenario, fails_again)?;
        let [test] = tests;
        let proof = Proof {
            step,
            scenario,
            needs,
            passes_after: Vec::new(),
            tried_with_others,
        };
        self.rulings.push((test, Ruling::Blamed(proof.into())));
        Ok(())
    }

    /// Those so far, and the classes among them that can be set up only once.
    fn take_rulings(&mut self) -> Result<(Rulings, HashSet<TestId>)> {
        let mut rulings = std::mem::take(&mut self.rulings);
        let twice = |tests: &[TestId]| self.scenario(&[], tests, &[], false);
        let spent = set_up_once::excuse(self.suite, &mut rulings, twice)?;
        Ok((rulings, spent))
    }

    fn excuse(&mut self, test: TestId) {
        let id = self.id;
        let reason = match test.name.is_class() {
            true => format!(
                "Its set-up or teardown failed under {id}, which runs each test apart. As a whole, the class passes twice."
            ),
            false => format!(
                "It did not pass under {id} after other tests had run twice. Without that, it passes twice."
            ),
        };
        let has_failed = self.seen.failed(&test);
        self.rulings
            .extend(has_failed.then_some((test, Ruling::Excused(reason))));
    }

    /// Tries `tests` with no company. Returns those that this does not settle.
    fn try_apart(&mut self, tests: Vec<TestId>, hidden: &[String]) -> Result<Vec<TestId>> {
        let (mut fates, mut open) = (self.repeat(&[], &tests, hidden, REPEATS)?, Vec::new());
        let (runs, shared) = (Runs::of(self.seen), self.suite.methods_of(&tests).len() > 1);
        for test in tests {
            match (fates.remove(&test), runs.twice(&test)) {
                (Some(Twice::FailsAgain(step)), _) => {
                    self.blame(*step, Vec::new(), hidden, shared && !test.name.is_class())?
                }
                (Some(Twice::Passes), Twice::Untried) => self.excuse(test),
                (None, _) if !shared => self.rulings.push((test, Ruling::Unconfirmed)),
                _ => open.push(test),
            }
        }
        Ok(open)
    }

    /// Tries the tests that failed again with the company that a warm JVM suggests. Returns those that this does not settle.
    fn try_hints(&mut self, tests: Vec<TestId>) -> Result<Vec<TestId>> {
        let (runs, mut hints) = (Runs::of(self.seen), BTreeMap::new());
        for test in &tests {
            if matches!(runs.twice(test), Twice::FailsAgain(_)) {
                hints.extend(self.hint(test)?.map(|needs| (test.clone(), needs)));
            }
        }
        let company = self.suite.methods_of(hints.values().flatten());
        let hinted = Vec::from_iter(hints.keys().cloned());
        let (mut fates, mut open) = (self.repeat(&company, &hinted, &[], REPEATS)?, Vec::new());
        let is_shared = self.suite.methods_of(&hinted).len() > 1;
        let budget = Budget::new(self.suite.executor, hinted.len());
        for test in tests {
            match (fates.remove(&test), hints.remove(&test)) {
                (Some(Twice::FailsAgain(step)), Some(needs))
                    if needs == company
                        || self.fails_again(&budget, &needs, &test, false)? == Outcome::Fail =>
                {
                    self.blame(*step, needs, &[], is_shared)?
                }
                _ => open.push(test),
            }
        }
        Ok(open)
    }

    /// Tries `tests` after the earlier ones within `reach`. Returns those that need more, unless there are no more.
    fn try_in_company(&mut self, tests: Vec<TestId>, reach: Reach) -> Result<Vec<TestId>> {
        let suite = self.suite;
        let all = suite
            .in_company(self.id.into(), &tests, reach, &BTreeSet::new())
            .steps;
        if reach == Reach::Class && all == suite.methods_of(&tests) {
            return Ok(tests);
        }
        let mut fates = self.repeat(&all, &tests, &[], LATER_REPEATS)?;
        let untried = tests
            .iter()
            .filter(|test| reach == Reach::Jvm && matches!(fates.get(test), Some(Twice::Untried)));
        let untried = Vec::from_iter(untried.cloned());
        let steady = suite.steady(&suite.arranged(self.id.into(), all), &untried, REPEATS)?;
        let (runs, mut open) = (Runs::of(self.seen), Vec::new());
        for test in tests {
            match (fates.remove(&test), steady.get(&test)) {
                (Some(Twice::FailsAgain(step)), _) => {
                    let budget = Budget::new(suite.executor, LAUNCHES);
                    let try_after =
                        |earlier: &[TestId]| self.fails_again(&budget, earlier, &test, false);
                    let company = Vec::from_iter(suite.company(&test, reach).into_iter().cloned());
                    let needs = reduce(&company, &budget, 0, 1, try_after)?.items;
                    self.blame(*step, needs, &[], false)?
                }
                (Some(Twice::Passes), _) if matches!(runs.twice(&test), Twice::Untried) => {
                    self.excuse(test)
                }
                _ if reach == Reach::Class => open.push(test),
                (_, Some(Ending::Passed)) => {
                    let reason = format!(
                        "It could not be run twice under {} in any company that it passes in.",
                        self.id
                    );
                    self.rulings.push((test, Ruling::Unjudged(reason)));
                }
                (_, Some(_)) => self.rulings.push((
                    test.clone(),
                    files::never_passes(suite, self.id, &test, self.seen),
                )),
                _ => self.rulings.push((test, Ruling::Unconfirmed)),
            }
        }
        Ok(open)
    }
}

impl Arrangement for Rerun {
    fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario> {
        let all = suite.methods_of(suite.stock.tests());
        Ok(self.replay(suite, id.into(), &all, &[]))
    }

    fn replay(
        &self,
        suite: &Suite,
        variation: Variation,
        targets: &[TestId],
        after: &[TestId],
    ) -> Scenario {
        suite.arranged(
            variation,
            twice::steps(suite, &Layout::of(suite), after, targets, false),
        )
    }

    fn confirm(
        &self,
        suite: &Suite,
        id: ExecutionId,
        seen: &Observation,
        is_open: &dyn Fn(&TestId) -> bool,
    ) -> Result<Vec<(TestId, Ruling)>> {
        let runs = Runs::of(seen);
        let is_suspect = |step: &&Step| {
            let class = step.test.class();
            let ran_once = step.is_test()
                && !seen.failed(&class)
                && matches!(runs.twice(&step.test), Twice::Untried);
            suite.stock.passed(&step.test)
                && is_open(&step.test)
                && (step.ending.failure().is_some() || ran_once)
        };
        let suspects = seen
            .steps()
            .filter(is_suspect)
            .map(|step| step.test.clone());
        let (mut open, mut methods): (Vec<_>, Vec<_>) =
            suspects.partition(|test| test.name.is_class());
        let mut trial = Trial {
            suite,
            layout: Layout::of(suite),
            id,
            seen,
            rulings: Vec::new(),
        };
        if !open.is_empty() || !methods.is_empty() {
            let phase = format!("confirming {} suspects of {id}", open.len() + methods.len());
            suite.announce(2 * REPEATS, &phase);
        }
        if suite.methods_of(&methods).len() > 1 {
            methods = trial.try_apart(methods, &[])?;
        }
        let (mut rulings, spent) = trial.take_rulings()?;
        let spoilt = methods.extract_if(.., |test| spent.contains(&test.class()));
        rulings.extend(spoilt.map(|test| (test.clone(), set_up_once::ruling_on(&test))));
        open.extend(methods);
        let mut left = Vec::new();
        for cases in open.chunk_by(|a, b| a.method() == b.method()) {
            let mut cases = trial.try_apart(cases.to_vec(), &[])?;
            if !cases.is_empty() && !suite.stock.written.is_empty() {
                cases = trial.try_apart(cases, &suite.stock.written)?;
            }
            left.extend(cases);
        }
        left = trial.try_hints(left)?;
        for reach in [Reach::Class, Reach::Jvm] {
            if !left.is_empty() {
                left = trial.try_in_company(left, reach)?;
            }
        }
        rulings.extend(trial.take_rulings()?.0);
        Ok(rulings)
    }
}

impl Kind for Rerun {
    fn arrangement(&self) -> Option<&dyn Arrangement> {
        Some(self)
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, _: &[Cause]) -> Result<Diagnosis> {
        naming::explain(probe, id)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        naming::explain_together(suite, budget, id, findings)
    }
}
