//! Each test twice in one JVM.

use std::collections::BTreeMap;

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId};

use super::layout::Layout;
use super::twice::{self, Runs, Twice};
use super::{files, naming, set_up_once};
use jriffle_engine::{
    About, Arrangement, Budget, Ending, Kind, Nature, Observation, Probe, Proof, REPEATS, Reach,
    Result, Ruling, Scenario, Step, Suite, Variation, Words, fails_if, reduce, sharing,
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
        fails: "fails a second time",
        ..Words::new(DEPENDENCE)
    },
    ..About::new(twice::KIND.0, "fails-on-rerun", DEPENDENCE, || {
        Box::new(Rerun)
    })
};

struct Rerun;

/// The confirmation of one execution's suspects.
struct Trial<'a> {
    suite: &'a Suite<'a>,
    layout: Layout<'a>,
    id: ExecutionId,
    seen: &'a Observation,
    rulings: Vec<(TestId, Ruling)>,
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
    ) -> Result<BTreeMap<TestId, Twice>> {
        let first = self
            .suite
            .run(&self.scenario(company, tests, hidden, false))?;
        let runs = Runs::of(&first);
        let mut fates =
            BTreeMap::from_iter(tests.iter().map(|test| (test.clone(), runs.twice(test))));
        for turn in 1..REPEATS {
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

    fn blame(
        &mut self,
        step: Step,
        company: &[TestId],
        hidden: &[String],
        tried_with_others: bool,
    ) -> Result<()> {
        let (suite, tests) = (self.suite, [step.test.clone()]);
        let fails_again =
            |seen: &Observation| matches!(Runs::of(seen).twice(&step.test), Twice::FailsAgain(_));
        let budget = Budget::new(suite.executor, LAUNCHES);
        let try_after = |earlier: &[TestId]| {
            let seen = suite.run_on(&budget, &self.scenario(earlier, &tests, hidden, false))?;
            Ok(fails_if(fails_again(&seen)))
        };
        let needs = reduce(company, &budget, 0, 1, try_after)?.items;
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
        let (mut fates, mut open) = (self.repeat(&[], &tests, hidden)?, Vec::new());
        let (runs, shared) = (Runs::of(self.seen), self.suite.methods_of(&tests).len() > 1);
        for test in tests {
            match (fates.remove(&test), runs.twice(&test)) {
                (Some(Twice::FailsAgain(step)), _) => {
                    self.blame(*step, &[], hidden, shared && !test.name.is_class())?
                }
                (Some(Twice::Passes), Twice::Untried) => self.excuse(test),
                (None, _) if !shared => self.rulings.push((test, Ruling::Unconfirmed)),
                _ => open.push(test),
            }
        }
        Ok(open)
    }

    fn try_in_company(&mut self, tests: Vec<TestId>) -> Result<()> {
        let suite = self.suite;
        let company =
            |test: &TestId| Vec::from_iter(suite.company(test, Reach::Jvm).into_iter().cloned());
        let all = suite.methods_of(
            tests
                .iter()
                .flat_map(|test| suite.company(test, Reach::Jvm)),
        );
        let mut fates = self.repeat(&all, &tests, &[])?;
        let untried = tests
            .iter()
            .filter(|test| matches!(fates.get(test), Some(Twice::Untried)));
        let untried = Vec::from_iter(untried.cloned());
        let once = suite.arranged(self.id.into(), suite.methods_of(all.iter().chain(&untried)));
        let steady = suite.steady(&once, &untried, REPEATS)?;
        for test in tests {
            match (fates.remove(&test), steady.get(&test)) {
                (Some(Twice::FailsAgain(step)), _) => {
                    self.blame(*step, &company(&test), &[], false)?
                }
                (Some(Twice::Passes), _)
                    if matches!(Runs::of(self.seen).twice(&test), Twice::Untried) =>
                {
                    self.excuse(test)
                }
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
        Ok(())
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
        open.extend(methods);
        let mut left = Vec::new();
        for cases in open.chunk_by(|a, b| a.method() == b.method()) {
            let mut cases = trial.try_apart(cases.to_vec(), &[])?;
            if !cases.is_empty() && !suite.stock.written.is_empty() {
                cases = trial.try_apart(cases, &suite.stock.written)?;
            }
            left.extend(cases);
        }
        if !left.is_empty() {
            trial.try_in_company(left)?;
        }
        let mut rulings = std::mem::take(&mut trial.rulings);
        set_up_once::excuse(suite, &mut rulings, |tests| {
            trial.scenario(&[], tests, &[], false)
        })?;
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
        let can_share = |finding: &Finding| {
            finding.needs.is_empty()
                && finding.leftovers.is_empty()
                && !finding.test.name.is_class()
        };
        naming::explain_together(suite, budget, id, &sharing(suite, findings, can_share))
    }
}
