//! Runs one failing test again and again, within a budget, to find the least that makes it fail.

use jriffle_ddmin::{Options, Outcome, Reduced, minimize};
use jriffle_model::{Diagnosis, Finding, TestId, TestName};

use crate::executor::{Budget, Result};
use crate::observation::{Ending, Observation, Step};
use crate::scenario::{Scenario, Variation};
use crate::suite::{Reach, Suite};
use crate::turns::in_turn;

pub struct Probe<'a> {
    pub suite: &'a Suite<'a>,
    pub budget: Budget<'a>,
    pub test: TestId,
    /// The methods that run before it.
    pub earlier: Vec<TestId>,
    /// The methods that it fails without.
    pub setters: Vec<TestId>,
    /// As it was stored. A kind may change its verdict and its details.
    pub finding: Finding,
    /// The ending that a search looks for the least change for, and the one that it gets with none.
    pub failing: Ending,
    pub passing: Ending,
    /// While its trials may be warm: how many were before.
    warm_since: Option<usize>,
}

impl<'a> Probe<'a> {
    pub fn new(suite: &'a Suite<'a>, finding: &Finding, budget: usize) -> Self {
        Self {
            suite,
            budget: Budget::new(suite.executor, budget),
            test: finding.test.clone(),
            earlier: finding.test.siblings(&finding.needs),
            setters: finding.test.siblings(finding.setters()),
            passing: Ending::Passed,
            warm_since: None,
            finding: finding.clone(),
            failing: Ending::Failed(finding.failure.clone().into()),
        }
    }

    /// The finding with `diagnosis`, whose launches are those that were spent `before` and the probe's.
    pub(crate) fn conclude(self, mut diagnosis: Diagnosis, before: usize) -> Finding {
        let mut finding = self.finding;
        if diagnosis.replay.is_some() || !diagnosis.causes.is_empty() {
            let names = |tests: &[TestId]| tests.iter().map(|test| test.name.clone()).collect();
            (finding.needs, finding.passes_after) =
                (names(&self.earlier), Some(names(&self.setters)));
        }
        diagnosis.launches = before + self.budget.spent();
        finding.explain(diagnosis);
        finding
    }

    pub fn scenario(&self, earlier: &[TestId], variation: Variation) -> Scenario {
        Scenario {
            // A stack trace at each choice slows a test down, but a hang must stay a hang.
            patient: variation.traced && !self.failing.is_fatal(),
            warm: self.warm_since.is_some(),
            ..self
                .suite
                .scenario(variation, earlier.iter().chain([&self.test]))
        }
    }

    pub fn run(&self, earlier: &[TestId], variation: Variation) -> Result<Observation> {
        self.suite
            .run_on(&self.budget, &self.scenario(earlier, variation))
    }

    pub fn outcome(&self, seen: &Observation) -> Outcome {
        outcome(seen.ending(&self.test), &self.passing, &self.failing)
    }

    pub fn ends(&self, variation: &Variation) -> Result<Outcome> {
        Ok(self.outcome(&self.run(&self.earlier, variation.clone())?))
    }

    /// Whether the test ends as is looked for under `variation`, and never under `control`, `times` times each.
    pub fn is_steady(
        &self,
        variation: &Variation,
        control: &Variation,
        times: usize,
    ) -> Result<bool> {
        let sides = [(variation, Outcome::Fail), (control, Outcome::Pass)];
        for (variation, expected) in (0..times).flat_map(|repeat| in_turn(repeat, sides)) {
            if self.ends(variation)? != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs `search` with warm trials, and again with cold ones if it gives no answer.
    /// Before it answers, it must [cool down](Self::cool_down).
    pub fn warm_first<T>(&mut self, search: impl Fn(&mut Self) -> Result<Option<T>>) -> Result<T> {
        let before = (
            self.test.clone(),
            self.earlier.clone(),
            self.failing.clone(),
        );
        self.warm_since = (!self.failing.is_fatal()).then_some(self.budget.warm_runs());
        loop {
            if let Some(answer) = search(self)? {
                return Ok(answer);
            }
            (self.test, self.earlier, self.failing) = before.clone();
        }
    }

    /// From now on, trials run in new JVMs. True if some have not, so that what they have shown still has to be proved.
    pub fn cool_down(&mut self) -> bool {
        let before = self.warm_since.take();
        before.is_some_and(|before| self.budget.warm_runs() > before)
    }

    /// For a test that fails in the stock run: has `search` look for what makes it pass.
    pub fn inverted<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.failing, &mut self.passing);
        let found = search(self);
        std::mem::swap(&mut self.failing, &mut self.passing);
        found
    }

    /// Runs the test as it was found, then after its class, then after its whole JVM, until it fails.
    pub fn reproduce(&mut self, variation: &Variation) -> Result<Option<Observation>> {
        let wider = [Reach::Class, Reach::Jvm].map(|reach| {
            Vec::from_iter(self.suite.company(&self.test, reach).into_iter().cloned())
        });
        let mut companies = Vec::from_iter([self.earlier.clone()].into_iter().chain(wider));
        companies.retain(|company| company.len() >= self.earlier.len());
        companies.dedup();
        for earlier in companies {
            let seen = self.run(&earlier, variation.clone())?;
            // Results of the first release name a case by the place that it was shuffled to.
            let is_meant = |step: &&Step| {
                step.moved_to.as_ref() == Some(&self.test.name) && step.ending.failure().is_some()
            };
            if let Some(step) = seen
                .steps()
                .find(is_meant)
                .filter(|_| seen.passed(&self.test))
            {
                self.test = step.test.clone();
            }
            // An edit since `jriffle test` may have moved the failure's line.
            let [now, then] = [seen.ending(&self.test), &self.failing].map(|ending| {
                ending
                    .failure()
                    .map(|failure| (failure.kind, &failure.exception))
            });
            if now == then && seen.ending(&self.test).why_not_run().is_none() {
                self.failing = seen.ending(&self.test).clone();
                self.earlier = earlier;
                return Ok(Some(seen));
            }
        }
        Ok(None)
    }

    /// The command that replays the test under `variation`. `name` is what the test is called there.
    pub fn replay_command(&self, variation: Variation, name: &TestName) -> Result<String> {
        let scenario = self.scenario(&self.earlier, variation);
        self.suite
            .host
            .replay_command(&scenario, &self.test.sibling(&name.0))
    }
}

/// Any other ending is unresolved: with only some calls changed, two views of one map can disagree.
pub fn outcome(ending: &Ending, good: &Ending, bad: &Ending) -> Outcome {
    match ending {
        _ if ending.is_same_as(bad) => Outcome::Fail,
        _ if ending.is_same_as(good) => Outcome::Pass,
        _ => Outcome::Unresolved,
    }
}

/// For a search that has no third ending.
pub fn fails_if(has_failed: bool) -> Outcome {
    match has_failed {
        true => Outcome::Fail,
        false => Outcome::Pass,
    }
}

/// The fewest of `atoms` that still fail `test`, as far as `budget` allows. It leaves `reserve` launches.
pub fn reduce<T: Clone + Sync>(
    atoms: &[T],
    budget: &Budget,
    reserve: usize,
    jobs: usize,
    test: impl Fn(&[T]) -> Result<Outcome> + Sync,
) -> Result<Reduced<T>> {
    let options = Options {
        jobs,
        budget: Some(budget.left().saturating_sub(reserve)),
        ..Options::default()
    };
    let mut reduced = minimize(atoms, &options, test)?;
    reduced.minimal &= !budget.has_refused();
    Ok(reduced)
}
