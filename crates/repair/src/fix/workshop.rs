//! Builds and runs the copy with a patch, and tells what became of the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::FileChange;
use jriffle_engine::{Suite, diagnose, still_failing};
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, Results, Schedule, Seed, Standing, TestId, Verified};
use jriffle_project::{Observer, Progress, Project, StockRun, with_suite};

use super::copy::Copy;
use super::files::Files;
use super::meaning::Meaning;
use super::search::{Outcome, Reach};
use crate::Error;
use crate::verify::{Questions, Survey, unsteady_tests, with_whole_suite};

/// After `reverse`, a pair that a hash orders stays as it is through this many seeds once in 64 times.
const SEEDS_WITHOUT_NEWS: usize = 6;
const MOST_SEEDS: usize = 40;

/// The inner error says why no test ran, in words that follow "it".
pub type Built<T> = Result<Result<T, String>, Error>;

pub struct Workshop<'a> {
    copy: Copy,
    last: &'a Results,
    observer: Quiet<'a>,
    seed: Seed,
    /// The tests that pass in the project on the stock JDK.
    passing: BTreeSet<TestId>,
    /// The tests and classes that fail in the copy with no patch.
    red: BTreeSet<TestId>,
    unsteady: BTreeSet<TestId>,
    pub launches: usize,
}

/// A trial's own lines would bury those that tell what is being tried, and its results are not the user's.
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

/// How every test ends in the project itself. That is what a proof has to keep.
pub fn survey_project(
    project: &Project,
    last: &Results,
    observer: &dyn Observer,
) -> Result<Survey, Error> {
    let questions = Questions {
        last,
        findings: &[],
        seed: Seed(0),
        unsteady: &unsteady_tests(last),
        is_unknown: &|_| false,
        vital: &BTreeSet::new(),
    };
    Survey::of_whole(project, &questions, &Quiet(observer))
}

impl<'a> Workshop<'a> {
    pub fn new(
        copy: Copy,
        last: &'a Results,
        in_project: &Survey,
        seed: Seed,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            copy,
            last,
            observer: Quiet(observer),
            seed,
            passing: in_project.passing.clone(),
            red: in_project.failing.keys().cloned().collect(),
            unsteady: &unsteady_tests(last) | &in_project.wavering,
            launches: 0,
        }
    }

    pub fn say(&self, line: &str) {
        self.observer.0.progress(Progress::Line(line));
    }

    /// What `findings` do in the copy with no patch. The inner error says how that copy differs from the project.
    pub fn control(&mut self, files: &Files, findings: &[&Finding]) -> Built<Vec<Verified>> {
        loop {
            let seen = self.survey(&[], findings, Reach::Suite)?;
            let seen = seen.and_then(|survey| match self.outcome(&survey, Reach::Suite).broken.pop_first() {
                Some((test, how)) => Err(format!("differs from the project: {test} passes in the project, but in the copy it {how}")),
                None => Ok(survey),
            });
            let is_true = seen.as_ref().is_ok_and(|survey| {
                survey
                    .findings
                    .iter()
                    .all(|it| it.result == Standing::StillFailing)
            });
            if is_true || !self.copy.complete(files)? {
                self.unsteady
                    .extend(seen.iter().flat_map(|it| it.wavering.clone()));
                return Ok(seen.map(|survey| survey.findings));
            }
            self.say("building the copy again, with the folders that Git ignores");
        }
    }

    pub fn try_out(
        &mut self,
        changes: &[FileChange],
        findings: &[&Finding],
        reach: Reach,
    ) -> Built<Outcome> {
        let survey = self.survey(changes, findings, reach)?;
        Ok(survey.map(|it| self.outcome(&it, reach)))
    }

    fn survey(
        &mut self,
        changes: &[FileChange],
        findings: &[&Finding],
        reach: Reach,
    ) -> Built<Survey> {
        self.build(changes, |this| {
            let questions = Questions {
                last: this.last,
                findings,
                seed: this.seed,
                unsteady: &this.unsteady,
                // With a patch, one failure is enough to give it up.
                is_unknown: &|test| changes.is_empty() && this.passing.contains(test),
                vital: match reach {
                    Reach::Suite => &this.passing,
                    Reach::Classes => &BTreeSet::new(),
                },
            };
            let survey = match reach {
                Reach::Suite => Survey::of_whole(&this.copy.project, &questions, &this.observer)?,
                Reach::Classes => this.with_classes(findings, |suite| {
                    let mut survey = Survey::default();
                    survey.add(suite, &questions, true).map(|()| survey)
                })?,
            };
            Ok((survey.launches, survey))
        })
    }

    fn outcome(&self, survey: &Survey, reach: Reach) -> Outcome {
        let newly = survey.failing.iter().filter(|(test, _)| {
            self.passing.contains(test) || (test.name.is_class() && !self.red.contains(test))
        });
        let told = newly.map(|(test, how)| (test.clone(), self.copy.in_users_terms(how)));
        let mut broken = BTreeMap::from_iter(told);
        for test in self
            .passing
            .difference(&survey.passing)
            .filter(|_| reach == Reach::Suite)
        {
            broken
                .entry(test.clone())
                .or_insert_with(|| "is skipped or does not run".to_owned());
        }
        Outcome {
            findings: survey.findings.clone(),
            broken,
        }
    }

    /// Those of `findings` that still fail with `changes`, with the causes that they have then.
    pub fn debug(
        &mut self,
        changes: &[FileChange],
        findings: &[&Finding],
        budget: usize,
    ) -> Built<Vec<Finding>> {
        self.build(changes, |this| {
            this.with_classes(findings, |suite| {
                let mut now = Results {
                    tests: still_failing(KINDS, suite, this.last, findings, this.seed)?,
                    ..Results::default()
                };
                let tests = Vec::from_iter(now.tests.iter().map(|it| it.test.clone()));
                diagnose(KINDS, suite, &mut now, &tests, budget)?;
                let traced = now
                    .tests
                    .into_iter()
                    .map(|it| this.copy.trace_back(it, changes));
                Ok((suite.launches(), traced.collect()))
            })
        })
    }

    pub fn probe_log(&self) -> &std::path::Path {
        &self.copy.probe_log
    }

    /// The objections to the assertions at `sites`, which `changes` have probes for. Any test may go through one of them.
    pub fn probe(
        &mut self,
        changes: &[FileChange],
        sites: &[String],
    ) -> Built<BTreeMap<String, String>> {
        self.build(changes, |this| {
            let (mut launches, mut objections, mut reached) = (0, BTreeMap::new(), BTreeSet::new());
            this.take_probe_log();
            with_whole_suite(
                &this.copy.project,
                this.last,
                &this.observer,
                |suite, _, is_last| {
                    let log = this.take_probe_log();
                    let mut own = sites.to_vec();
                    own.retain(|site| {
                        log.contains(&format!("\t{site}\t")) || (is_last && !reached.contains(site))
                    });
                    let mut meaning = Meaning::of(&own, &log);
                    this.shuffle(suite, &mut meaning)?;
                    objections.extend(meaning.into_objections());
                    reached.extend(own);
                    launches += suite.launches();
                    Ok(())
                },
            )?;
            Ok((launches, objections))
        })
    }

    /// Runs the tests under one ID after another, for as long as further pairs swap.
    fn shuffle(&self, suite: &Suite, meaning: &mut Meaning) -> Result<(), Error> {
        let found = self.last.tests.iter().filter_map(|it| it.id);
        let full = found.map(|id| id.mode).find(|it| it.draws_anew());
        let schedule = Schedule {
            runs: MOST_SEEDS,
            seed: self.seed,
            seeded: full.unwrap_or(Schedule::default().seeded),
            ..Schedule::default()
        };
        let mut without_news = 0;
        for id in schedule.executions() {
            let open = meaning.open_tests();
            if open.is_empty() || without_news == SEEDS_WITHOUT_NEWS {
                break;
            }
            let is_open = |test: &TestId| {
                open.contains(test.name.method()) || open.contains(test.name.class())
            };
            let findings = self.last.tests.iter().filter(|it| is_open(&it.test));
            let mut tests = Vec::from_iter(findings.flat_map(Finding::with_needs));
            tests.extend(suite.stock.tests().filter(|it| is_open(it)).cloned());
            self.observer
                .progress(Progress::Phase(&format!("watching the order under {id}")));
            suite.run(&suite.scenario(id, &tests))?;
            let has_news = meaning.see(&self.take_probe_log());
            without_news = if has_news { 0 } else { without_news + 1 };
        }
        Ok(())
    }

    /// With no log, no assertion counts as checked.
    fn take_probe_log(&self) -> String {
        let log = fs::read(self.probe_log()).unwrap_or_default();
        let _ = fs::remove_file(self.probe_log());
        String::from_utf8_lossy(&log).into_owned()
    }

    fn with_classes<T>(
        &self,
        findings: &[&Finding],
        work: impl FnOnce(&Suite) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let tests = findings
            .iter()
            .flat_map(|it| it.partners().into_iter().chain([it.test.clone()]));
        let classes = BTreeSet::from_iter(tests.map(|test| test.name.class().to_owned()));
        let project = Project {
            filter: classes.into_iter().collect(),
            ..self.copy.project.clone()
        };
        with_suite(&project, StockRun::Build, &self.observer, |suite, _, _| {
            work(suite)
        })
    }

    /// Puts `changes` into the copy for `work`, which builds it and tells its launches.
    fn build<T>(
        &mut self,
        changes: &[FileChange],
        work: impl FnOnce(&Self) -> Result<(usize, T), Error>,
    ) -> Built<T> {
        if let Err(why) = self.copy.set(changes)? {
            return Ok(Err(why));
        }
        self.seed = Seed(self.seed.0.wrapping_add(1));
        match work(self) {
            Ok((launches, done)) => {
                self.launches += launches;
                Ok(Ok(done))
            }
            Err(Error::Project(
                jriffle_project::Error::BuildFailed { said, .. }
                | jriffle_project::Error::NoTests { said, .. }
                | jriffle_project::Error::SetUpFailed { said, .. },
            )) => {
                let mut lines = said.lines().map(|line| line.trim_start_matches([' ', '|']));
                let telling = lines
                    .clone()
                    .find(|line| line.contains(".java"))
                    .or_else(|| lines.find(|line| !line.is_empty()));
                let telling = self.copy.in_users_terms(telling.unwrap_or_default());
                Ok(Err(format!("does not build: {telling}")))
            }
            Err(other) => Err(other),
        }
    }
}
