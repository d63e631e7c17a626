//! Builds and runs the copy with a patch, and tells what became of the tests.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_engine::{Suite, newly_broken, verify};
use jriffle_model::{Finding, Results, Seed, TestId, Verdict, Verified};
use jriffle_repair::Patch;

use super::copy::Copy;
use super::search::{Bench, Outcome, Reach};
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
        let workshop = &mut *self.workshop;
        let changes = match patch.render(self.sources) {
            Ok(changes) => changes,
            Err(problem) => return Ok(Err(format!("cannot be made: {problem}"))),
        };
        if let Some(file) = workshop.copy.set(&changes)? {
            return Ok(Err(format!("changes {file}, which is outside this build")));
        }
        let mut project = workshop.copy.project.clone();
        if reach != Reach::Suite {
            let tests = findings
                .iter()
                .flat_map(|it| it.partners().into_iter().chain([it.test.clone()]));
            project.filter = Vec::from_iter(BTreeSet::from_iter(
                tests.map(|test| test.name.class().to_owned()),
            ));
        }
        workshop.seed = Seed(workshop.seed.0.wrapping_add(1));
        let ran = with_suite(
            &project,
            StockRun::Build,
            &workshop.observer,
            |suite, _, _| Ok((workshop.observe(suite, findings, reach)?, suite.launches())),
        );
        match ran {
            Ok((outcome, launches)) => {
                workshop.launches += launches;
                Ok(Ok(outcome))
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
}
