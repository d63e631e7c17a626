//! Runs the project's tests with the classes that the launcher has been given, and tells what became of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use jriffle_engine::{
    About, Executor, OFF, Observation, Reach, Rigour, Scenario, Suite, diagnose, fails,
    still_failing, verify,
};
use jriffle_kinds::KINDS;
use jriffle_model::{Failure, Finding, Results, Schedule, Seed, Standing, TestId, Verified};
use jriffle_project::Launcher;

use super::bench::Outcome;
use super::meaning::Meaning;
use crate::Error;

/// After `reverse`, a pair that a hash orders stays as it is through this many seeds once in 64 times.
const SEEDS_WITHOUT_NEWS: usize = 6;
const MOST_SEEDS: usize = 40;

pub struct Workshop<'a> {
    pub suite: &'a Suite<'a>,
    pub launcher: &'a Launcher<'a>,
    pub last: &'a Results,
    pub seed: Seed,
    /// Tests that may fail by chance.
    pub unsteady: &'a BTreeSet<TestId>,
    pub launches: usize,
}

/// Runs the scenarios of some kinds in a JVM that has run others.
struct Reusing<'a> {
    launcher: &'a Launcher<'a>,
    last: &'a Results,
    admits: fn(&About) -> bool,
}

impl Executor for Reusing<'_> {
    fn run(&self, scenario: &Scenario) -> jriffle_engine::Result<Observation> {
        let mut kinds = scenario.variation.parts.iter().map(|it| KINDS.of(it.id));
        if scenario.warm || !kinds.all(self.admits) {
            return self.launcher.run(scenario);
        }
        let seen = self.launcher.run(&Scenario {
            warm: true,
            ..scenario.clone()
        })?;
        // What a library has kept from an earlier run can fail a test in a way of its own.
        let is_known = |(test, failure): (&TestId, &Failure)| {
            let mut own = self.last.tests.iter().filter(|it| it.test == *test);
            own.any(|it| it.failure.exception == failure.exception)
        };
        if seen.failures().all(is_known) {
            return Ok(seen);
        }
        let mut cold = self.launcher.run(scenario)?;
        cold.launches += seen.launches;
        Ok(cold)
    }
}

/// Neither shared state nor luck decides its tests.
fn is_plain(kind: &About) -> bool {
    !kind.arranges_tests() && !kind.nature.forces_luck
}

/// The outermost classes of `findings` and of their partners.
pub fn classes_of(findings: &[&Finding]) -> BTreeSet<String> {
    let tests = findings
        .iter()
        .flat_map(|it| it.partners().into_iter().chain([it.test.clone()]));
    tests
        .map(|it| it.name.outermost_class().to_owned())
        .collect()
}

impl<'a> Workshop<'a> {
    /// The whole suite for `None`.
    fn part(&self, classes: Option<&BTreeSet<String>>) -> Suite<'a> {
        let is_in =
            |test: &TestId| classes.is_none_or(|it| it.contains(test.name.outermost_class()));
        self.suite.narrowed(|step| is_in(&step.test))
    }

    fn reusing(&self, admits: fn(&About) -> bool) -> Reusing<'a> {
        Reusing {
            launcher: self.launcher,
            last: self.last,
            admits,
        }
    }

    fn next_seed(&mut self) -> Seed {
        self.seed = Seed(self.seed.0.wrapping_add(1));
        self.seed
    }

    fn run_plainly(&self, part: &Suite, executor: &dyn Executor) -> Result<Observation, Error> {
        let scenario = self.suite.scenario(OFF, part.stock.tests());
        Ok(self.suite.run_on(executor, &scenario)?)
    }

    /// Runs `classes` on the stock JDK. If that breaks no test, it then tries `findings` under IDs.
    pub fn screen(
        &mut self,
        classes: Option<&BTreeSet<String>>,
        findings: &[&Finding],
    ) -> Result<Outcome, Error> {
        let mut kinds = findings.iter().filter_map(|it| KINDS.behind(it));
        let is_reusing = !findings.is_empty() && !kinds.any(About::arranges_tests);
        let executor = self.reusing(if is_reusing { is_plain } else { |_| false });
        let part = self.part(classes);
        let seen = self.run_plainly(&part, &executor)?;
        let mut outcome = Outcome::default();
        for step in part.stock.steps().filter(|it| part.stock.passed(&it.test)) {
            let (test, ending) = (&step.test, seen.ending(&step.test));
            let how = match (ending.failure(), ending.why_not_run()) {
                _ if self.unsteady.contains(test) => continue,
                (Some(failure), _) => fails("on the stock JDK", failure),
                (None, Some(_)) if step.is_test() => "is skipped or does not run".to_owned(),
                _ => continue,
            };
            outcome.broken.insert(test.clone(), how);
        }
        if !outcome.broken.is_empty() {
            let patched = self.launcher.patch(None);
            let control = self.run_plainly(&part, &executor);
            self.launcher.patch(patched);
            let control = control?;
            let excused = outcome
                .broken
                .extract_if(.., |test, _| !control.passed(test));
            outcome.excused = excused.map(|(test, _)| test).collect();
        }
        if outcome.broken.is_empty() {
            outcome.findings = self.verified(
                &part.as_seen(&seen, &self.reusing(is_plain)),
                findings,
                Rigour::Quick,
            )?;
        }
        Ok(outcome)
    }

    fn verified(
        &mut self,
        suite: &Suite,
        findings: &[&Finding],
        rigour: Rigour,
    ) -> Result<Vec<Verified>, Error> {
        let verified = verify(KINDS, suite, self.last, findings, self.next_seed(), rigour)?;
        self.launches += suite.launches();
        Ok(verified)
    }

    /// The suite, in which those of `findings` that failed in the stock run have run again.
    fn present<'e>(
        &self,
        findings: &[&Finding],
        executor: &'e dyn Executor,
    ) -> Result<Suite<'e>, Error>
    where
        'a: 'e,
    {
        let tests = findings.iter().map(|it| it.test.clone());
        let red = Vec::from_iter(tests.filter(|it| self.suite.stock.failed(it)));
        let scenario = (self.suite).in_company(OFF.into(), &red, Reach::Jvm, &BTreeSet::new());
        Ok(self.suite.as_seen(&self.suite.run(&scenario)?, executor))
    }

    /// In new JVMs, but for a kind that forces luck: `screen` has tried that in one, and its search takes many runs.
    pub fn verify(&mut self, findings: &[&Finding]) -> Result<Vec<Verified>, Error> {
        let executor = self.reusing(|kind| kind.nature.forces_luck);
        self.verified(&self.present(findings, &executor)?, findings, Rigour::Patch)
    }

    /// Those of `findings` that cannot be made to fail as the project is.
    pub fn unreproduced(&mut self, findings: &[&Finding]) -> Result<Vec<Verified>, Error> {
        let (suite, mut passing) = (
            self.suite.as_seen(&Observation::default(), self.launcher),
            Vec::new(),
        );
        let mut open = findings.to_vec();
        for rigour in [Rigour::Quick, Rigour::Full] {
            passing = verify(KINDS, &suite, self.last, &open, self.next_seed(), rigour)?;
            passing.retain(|it| it.result != Standing::StillFailing);
            open.retain(|finding| passing.iter().any(|it| it.test == finding.test));
        }
        self.launches += suite.launches();
        Ok(passing)
    }

    /// Those of `findings` that still fail, with the causes that they have now. `is_known` may give one its causes.
    pub fn debug(
        &mut self,
        findings: &[&Finding],
        budget: usize,
        is_known: impl Fn(&mut Finding) -> bool,
    ) -> Result<Vec<Finding>, Error> {
        let suite = self.present(findings, self.launcher)?;
        let mut now = Results {
            tests: still_failing(KINDS, &suite, self.last, findings, self.next_seed())?,
            ..Results::default()
        };
        let unknown = now
            .tests
            .iter_mut()
            .filter_map(|it| (!is_known(it)).then(|| it.test.clone()));
        let unknown = Vec::from_iter(unknown);
        diagnose(KINDS, &suite, &mut now, &unknown, budget)?;
        self.launches += suite.launches();
        Ok(now.tests)
    }

    /// The objections to the assertions at `sites`, whose probes write to `log`. Only tests of `classes` go through them.
    pub fn probe(
        &mut self,
        classes: &BTreeSet<String>,
        findings: &[&Finding],
        sites: &[String],
        log: &Path,
    ) -> Result<BTreeMap<String, String>, Error> {
        let executor = self.reusing(is_plain);
        take(log);
        self.run_plainly(&self.part(Some(classes)), &executor)?;
        let mut meaning = Meaning::of(sites, &take(log));
        let found = self.last.tests.iter().filter_map(|it| it.id);
        let full = found.map(|id| id.mode).find(|it| it.draws_anew());
        let schedule = Schedule {
            runs: MOST_SEEDS,
            other_runs: Some(MOST_SEEDS),
            seed: Seed(self.next_seed().0.rem_euclid(100_000)),
            seeded: full.unwrap_or(Schedule::default().seeded),
            ..Schedule::default()
        };
        for kind in findings
            .iter()
            .filter_map(|it| KINDS.behind(it))
            .unique_by(|it| it.name)
        {
            let mut without_news = 0;
            for id in schedule.executions_of(kind.name, MOST_SEEDS) {
                let open = meaning.open_tests();
                if open.is_empty() || without_news == SEEDS_WITHOUT_NEWS {
                    break;
                }
                let is_open = |test: &TestId| {
                    open.contains(test.name.method()) || open.contains(test.name.class())
                };
                let findings = self.last.tests.iter().filter(|it| is_open(&it.test));
                let mut tests = Vec::from_iter(findings.flat_map(Finding::with_needs));
                tests.extend(self.suite.stock.tests().filter(|it| is_open(it)).cloned());
                self.suite
                    .host
                    .phase(&format!("watching the order under {id}"));
                self.suite
                    .run_on(&executor, &self.suite.scenario(id, &tests))?;
                let has_news = meaning.see(&take(log));
                without_news = if has_news { 0 } else { without_news + 1 };
            }
        }
        Ok(meaning.into_objections())
    }
}

/// With no log, no assertion counts as checked.
fn take(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let _ = fs::remove_file(log);
    String::from_utf8_lossy(&bytes).into_owned()
}
