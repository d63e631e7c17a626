//! Runs the user's build in a copy of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_model::{Finding, Results, Seed, Standing, TestId, Verified};
use jriffle_project::build::Build;
use jriffle_project::{Observer, Progress, Project, StockRun, with_suite};

use super::bench::{Outcome, Tried};
use super::complaint::Complaint;
use super::copy::Copy;
use super::files::{Files, Snapshot};
use super::layouts::Layouts;
use crate::verify::{Questions, Survey};
use crate::{Error, FileChange};

/// A build may have two formatters, which could also undo each other's work.
const MOST_FORMATS: usize = 3;

pub struct Builder<'a> {
    copy: Copy,
    files: Files,
    /// The project's files as they were copied.
    pub snapshot: Snapshot,
    last: &'a Results,
    layouts: &'a Layouts,
    /// How often a formatter has run.
    formats: usize,
    observer: &'a dyn Observer,
    pub launches: usize,
}

impl<'a> Builder<'a> {
    /// `built` is `project` with the command that the copy is to run.
    pub fn new(
        project: &Project,
        built: &Project,
        last: &'a Results,
        layouts: &'a Layouts,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let files = Files::of(project)?;
        Ok(Self {
            snapshot: files.snapshot(),
            copy: Copy::of(built, &files)?,
            files,
            last,
            layouts,
            formats: 0,
            observer,
            launches: 0,
        })
    }

    pub fn place_of(&self, path: &Path) -> PathBuf {
        self.copy.place_of(path)
    }

    /// How the whole suite ends with `changes`, against how it ends `in_project`.
    pub fn test(
        &mut self,
        changes: &[FileChange],
        findings: &[&Finding],
        in_project: &Survey,
        unsteady: &BTreeSet<TestId>,
    ) -> Tried<Outcome> {
        let survey = self.build(changes, |this| {
            let questions = Questions {
                last: this.last,
                findings: &[],
                seed: Seed(0),
                unsteady,
                is_unknown: &|test| in_project.passing.contains(test),
            };
            let survey = Survey::of_whole(&this.copy.project, &questions, this.observer)?;
            Ok((survey.launches, survey))
        })?;
        Ok(survey.map(|it| self.outcome(&it, findings, in_project)))
    }

    /// Has the build compile `changes`. It runs only the tests of `classes`.
    pub fn compile(&mut self, changes: &[FileChange], classes: &BTreeSet<String>) -> Tried<()> {
        self.build(changes, |this| {
            let project = Project {
                filter: classes.iter().cloned().collect(),
                ..this.copy.project.clone()
            };
            with_suite(&project, StockRun::Build, this.observer, |suite, _, _| {
                Ok((suite.launches(), ()))
            })
        })
    }

    fn outcome(&self, survey: &Survey, findings: &[&Finding], in_project: &Survey) -> Outcome {
        let was_red = |test: &TestId| in_project.failing.contains_key(test);
        let newly = survey.failing.iter().filter(|(test, _)| {
            in_project.passing.contains(test) || (test.name.is_class() && !was_red(test))
        });
        let told = newly.map(|(test, how)| (test.clone(), self.copy.in_users_terms(how)));
        let mut broken = BTreeMap::from_iter(told);
        for test in in_project.passing.difference(&survey.passing) {
            let how = || "is skipped or does not run".to_owned();
            broken.entry(test.clone()).or_insert_with(how);
        }
        let red = findings.iter().filter(|it| was_red(&it.test));
        let still_red = red.filter_map(|it| {
            Some(Verified {
                test: it.test.clone(),
                result: Standing::Broken,
                detail: self.copy.in_users_terms(survey.failing.get(&it.test)?),
            })
        });
        Outcome {
            findings: still_red.collect(),
            broken,
            ..Outcome::default()
        }
    }

    /// Has the formatter that `log` complains of lay out `changes`. Says whether that has changed one.
    fn format(&mut self, changes: &[FileChange], log: &str) -> Result<bool, Error> {
        let read = |change: &FileChange| self.copy.read(&change.file);
        let before = Vec::from_iter(changes.iter().map(read));
        let project = &self.copy.project;
        if self.formats == MOST_FORMATS || !Build::of(project, &project.command)?.format(log)? {
            return Ok(false);
        }
        self.observer.progress(Progress::Phase(
            "building the copy again, as its formatter has left it",
        ));
        let mut has_changed = false;
        for (change, before) in changes.iter().zip(before) {
            if let Some(formatted) = read(change).filter(|it| Some(it) != before.as_ref()) {
                self.layouts.learn(change, formatted);
                has_changed = true;
            }
        }
        self.formats += 1;
        Ok(has_changed)
    }

    /// Puts `changes` into the copy for `work`, which builds it and tells its launches.
    fn build<T>(
        &mut self,
        changes: &[FileChange],
        work: impl Fn(&Self) -> Result<(usize, T), Error>,
    ) -> Tried<T> {
        if let Err(complaint) = self.copy.set(&self.layouts.applied(changes))? {
            return Ok(Err(vec![complaint]));
        }
        let said = match work(self) {
            Ok((launches, done)) => {
                self.launches += launches;
                return Ok(Ok(done));
            }
            Err(Error::Project(
                jriffle_project::Error::BuildFailed { said, .. }
                | jriffle_project::Error::NoTests { said, .. }
                | jriffle_project::Error::SetUpFailed { said, .. },
            )) => self.copy.in_users_terms(&said),
            Err(other) => return Err(other),
        };
        let log = fs::read(self.copy.project.stock_log()).unwrap_or_default();
        let log = self.copy.in_users_terms(&String::from_utf8_lossy(&log));
        if self.format(changes, &log)? {
            return self.build(changes, work);
        }
        let patched = Vec::from_iter(changes.iter().map(|it| it.file.clone()));
        let complaints = Complaint::all_in(&log, &patched);
        if !complaints.is_empty() {
            return Ok(Err(complaints));
        }
        if self.copy.complete(&self.files)? {
            return self.build(changes, work);
        }
        let why = format!(
            "a copy of {} does not build:{said}",
            self.files.top.display()
        );
        Ok(Err(vec![Complaint::plain(&why)]))
    }
}
