//! Builds and runs the copy with a patch, and tells what became of the tests.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_engine::{Suite, diagnose, newly_broken, still_failing, verify};
use jriffle_model::{Finding, Results, Seed, TestId, Verdict, Verified};
use jriffle_repair::{FileChange, Patch};

use super::copy::Copy;
use super::proposals;
use super::search::{Bench, Outcome, Proposal, Proposed, Reach};
use crate::host::with_suite;
use crate::launcher::StockRun;
use crate::{Error, Observer, Progress, Project};

pub struct Workshop<'a> {
    copy: Copy,
    last: &'a Results,
    observer: Quiet<'a>,
    seed: Seed,
    /// The tests that pass in the copy on the stock JDK with no patch.
    passing: BTreeSet<TestId>,
    /// Those that fail there.
    red: BTreeSet<TestId>,
    pub launches: usize,
}

/// A trial's own lines would bury those that tell what is being tried.
struct Quiet<'a>(&'a dyn Observer);

impl Observer for Quiet<'_> {
    fn progress(&self, progress: Progress) {
        if !matches!(progress, Progress::Line(_)) {
            self.0.progress(progress);
        }
    }

    fn save(&self, _: &Results) -> std::io::Result<()> {
        Ok(())
    }
}

/// The copy with no patch.
pub struct Control {
    /// A patch proves nothing for a finding that does not fail here.
    pub findings: Vec<Verified>,
    /// The names of the jars on the test class path.
    pub libraries: Vec<String>,
}

impl<'a> Workshop<'a> {
    pub fn open(
        project: &Project,
        last: &'a Results,
        findings: &[&Finding],
        seed: Seed,
        observer: &'a dyn Observer,
    ) -> Result<(Self, Control), Error> {
        let (copy, observer) = (Copy::of(project)?, Quiet(observer));
        let project = copy.project.clone();
        let flaky = last.tests.iter().filter(|it| it.verdict == Verdict::Flaky);
        let flaky = BTreeSet::from_iter(flaky.map(|it| &it.test));
        let (control, passing, red, launches) = with_suite(
            &project,
            StockRun::Build,
            &observer,
            |suite, launcher, _| {
                let control = Control {
                    findings: verify(suite, last, findings, seed)?,
                    libraries: launcher.libraries(),
                };
                let passing = suite
                    .stock
                    .tests()
                    .filter(|test| suite.stock.passed(test) && !flaky.contains(test));
                let red = suite.stock.failures().map(|(test, _)| test.clone());
                Ok((
                    control,
                    passing.cloned().collect(),
                    red.collect(),
                    suite.launches(),
                ))
            },
        )?;
        Ok((
            Self {
                copy,
                last,
                observer,
                seed,
                passing,
                red,
                launches,
            },
            control,
        ))
    }

    /// Builds the copy with `changes`, and hands its suite to `work`. The inner error is as in [`Bench::run`].
    fn build<T>(
        &mut self,
        changes: &[FileChange],
        findings: &[&Finding],
        reach: Reach,
        work: impl FnOnce(&Self, &Suite) -> Result<T, Error>,
    ) -> Result<Result<T, String>, Error> {
        if let Some(file) = self.copy.set(changes)? {
            return Ok(Err(format!("changes {file}, which is outside this build")));
        }
        let mut project = self.copy.project.clone();
        if reach != Reach::Suite {
            let tests = findings
                .iter()
                .flat_map(|it| it.partners().into_iter().chain([it.test.clone()]));
            project.filter = Vec::from_iter(BTreeSet::from_iter(
                tests.map(|test| test.name.class().to_owned()),
            ));
        }
        self.seed = Seed(self.seed.0.wrapping_add(1));
        let ran = with_suite(&project, StockRun::Build, &self.observer, |suite, _, _| {
            Ok((work(self, suite)?, suite.launches()))
        });
        match ran {
            Ok((done, launches)) => {
                self.launches += launches;
                Ok(Ok(done))
            }
            Err(
                Error::BuildFailed { said, .. }
                | Error::NoTests { said, .. }
                | Error::SetUpFailed { said, .. },
            ) => {
                let mut lines = said.lines().map(|line| line.trim_start_matches([' ', '|']));
                let telling = lines
                    .clone()
                    .find(|line| line.contains(".java"))
                    .or_else(|| lines.find(|line| !line.is_empty()));
                let folder = project.folder.display().to_string() + std::path::MAIN_SEPARATOR_STR;
                Ok(Err(format!(
                    "does not build: {}",
                    telling.unwrap_or_default().replace(&folder, "")
                )))
            }
            Err(other) => Err(other),
        }
    }

    /// Those of `findings` that still fail, with the causes that they have now.
    fn debug(
        &self,
        suite: &Suite,
        findings: &[&Finding],
        budget: usize,
    ) -> Result<Vec<Finding>, Error> {
        let mut now = Results {
            tests: still_failing(suite, self.last, findings, self.seed)?,
            ..Results::default()
        };
        let tests = Vec::from_iter(now.tests.iter().map(|it| it.test.clone()));
        diagnose(suite, &mut now, &tests, budget)?;
        Ok(now.tests)
    }

    fn observe(
        &self,
        suite: &Suite,
        findings: &[&Finding],
        reach: Reach,
    ) -> Result<Outcome, Error> {
        let broken = newly_broken(suite, self.last)
            .into_iter()
            .filter(|it| !self.red.contains(&it.test));
        let mut broken = BTreeMap::from_iter(broken.map(|it| (it.test, it.detail)));
        if reach == Reach::Suite {
            for test in self.passing.iter().filter(|test| !suite.stock.passed(test)) {
                broken
                    .entry(test.clone())
                    .or_insert_with(|| "no longer runs".to_owned());
            }
        }
        let is_decided = reach == Reach::Stock || (reach == Reach::Suite && !broken.is_empty());
        Ok(Outcome {
            findings: if is_decided {
                Vec::new()
            } else {
                verify(suite, self.last, findings, self.seed)?
            },
            failing: suite
                .stock
                .failures()
                .map(|(test, _)| test.clone())
                .collect(),
            broken,
        })
    }
}

/// The workshop, and the sources that patches apply to.
pub struct Proving<'a, 'w> {
    pub workshop: &'w mut Workshop<'a>,
    pub sources: &'w jriffle_repair::Project,
    /// The launches for debugging one test.
    pub budget: usize,
}

impl Bench<Patch> for Proving<'_, '_> {
    fn say(&self, line: &str) {
        self.workshop.observer.0.progress(Progress::Line(line));
    }

    fn run(
        &mut self,
        patch: &Patch,
        findings: &[&Finding],
        reach: Reach,
    ) -> Result<Result<Outcome, String>, Error> {
        match patch.render(self.sources) {
            Ok(changes) => self
                .workshop
                .build(&changes, findings, reach, |workshop, suite| {
                    workshop.observe(suite, findings, reach)
                }),
            Err(problem) => Ok(Err(format!("cannot be made: {problem}"))),
        }
    }

    fn follow(
        &mut self,
        base: &Proposal<Patch>,
        findings: &[&Finding],
    ) -> Result<BTreeMap<TestId, Proposed<Patch>>, Error> {
        let (changes, budget) = (base.patch.render(self.sources)?, self.budget);
        let failing =
            self.workshop
                .build(&changes, findings, Reach::Classes, |workshop, suite| {
                    workshop.debug(suite, findings, budget)
                })?;
        let failing = failing.into_iter().flatten();
        let further = failing
            .map(|it| self.workshop.copy.trace_back(it, &changes))
            .filter(|now| {
                let mut before = findings.iter().filter(|it| it.test == now.test);
                before.any(|it| proposals::has_new_cause(now, it))
            });
        let proposed = |it: Finding| {
            (
                it.test.clone(),
                proposals::following(self.sources, base, &it),
            )
        };
        Ok(further.map(proposed).collect())
    }
}
