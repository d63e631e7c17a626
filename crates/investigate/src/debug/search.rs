//! The search for failures that the last results do not have. It is saved as it goes, and can go on from there.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::io;

use jriffle_engine::{CiRun, Pursuit, Suite};
use jriffle_kinds::KINDS;
use jriffle_model::{DebugProgress, Finding, Results, TestId, is_named};
use jriffle_project::command::without_secrets;
use jriffle_project::{Error, Observer, Progress, Project, StockRun, sources_digest, with_suite};
use parking_lot::Mutex;

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Named(&'a [String]),
    FailedIn(&'a CiRun),
}

pub struct Search<'a> {
    project: &'a Project,
    budget: usize,
    last: Results,
    is_first: bool,
    /// Of the request, the settings and the sources. Any change to them starts the search anew.
    digest: String,
}

/// With no row at hand, the method stands for a case that is named by its row.
pub fn may_name(name: &str, test: &TestId) -> bool {
    is_named(&test.name, None, name.split("[\"").next().unwrap_or(name))
}

impl<'a> Search<'a> {
    pub fn new(
        project: &'a Project,
        budget: usize,
        request: &dyn Debug,
        last: Option<Results>,
    ) -> Self {
        let command = without_secrets(&project.command);
        let (include, exclude) = (&project.include, &project.exclude);
        let (filter, options) = (&project.filter, &project.options);
        let asked = (request, command, include, exclude, filter, options, budget);
        Self {
            project,
            budget,
            is_first: last.is_none(),
            last: Results {
                never_failed: Vec::new(),
                ..last.unwrap_or_default()
            },
            digest: sources_digest(&project.folder, &format!("{asked:?}")),
        }
    }

    pub fn last(&self) -> &Results {
        &self.last
    }

    fn progress(&self) -> Option<&DebugProgress> {
        self.last.debug_progress.get(&self.digest)
    }

    /// The findings of the last results, but for those that this search made before it was stopped.
    pub fn known(&self) -> impl Iterator<Item = &Finding> {
        let unfinished =
            BTreeSet::from_iter(self.progress().into_iter().flat_map(|it| &it.settled));
        self.last
            .tests
            .iter()
            .filter(move |it| !unfinished.contains(&it.test))
    }

    /// Also gives the tests that it has a finding or a remark for.
    pub fn run(
        &self,
        wanted: Wanted,
        observer: &dyn Observer,
    ) -> Result<(Results, Vec<TestId>), Error> {
        let saver = Saver {
            observer,
            saved: Mutex::default(),
        };
        let save = |pursuit: &Pursuit| {
            let results = Results {
                debug_progress: BTreeMap::from([(self.digest.clone(), pursuit.progress())]),
                ..self.merged(pursuit, wanted)
            };
            Ok(saver.replace(results).map_err(Error::Save)?)
        };
        let mut pursuit = Pursuit::new(KINDS, self.last.schedule, self.budget, &save);
        if let Some(progress) = self.progress() {
            observer.progress(Progress::Line("going on from the search that was stopped"));
            pursuit.resume(&self.last, progress);
        }
        if let Wanted::Named(names) = wanted {
            let project = Project {
                filter: names.to_vec(),
                ..self.project.clone()
            };
            with_suite(&project, StockRun::Build, &saver, |suite, _, _| {
                self.check_names(names, suite)?;
                pursuit.count_stock_run(suite);
                pursuit.want_all(suite)?;
                pursuit.try_alone(suite)?;
                pursuit.cure(suite).map_err(Error::from)
            })?;
        }
        if matches!(wanted, Wanted::FailedIn(_)) || pursuit.needs_whole_suite() {
            with_suite(self.project, StockRun::Build, &saver, |suite, _, _| {
                pursuit.count_stock_run(suite);
                if let Wanted::FailedIn(run) = wanted {
                    pursuit.follow(suite, run)?;
                    pursuit.try_alone(suite)?;
                }
                pursuit.try_orders(suite)?;
                pursuit.cure(suite).map_err(Error::from)
            })?;
        }
        let mut results = self.merged(&pursuit, wanted);
        results.complete |= results.only_debugged;
        results.debug_progress.clear();
        results.never_failed = pursuit.never_failed();
        Ok((results, pursuit.progress().settled))
    }

    /// A mistyped name must not pass for a test that never fails.
    fn check_names(&self, names: &[String], suite: &Suite) -> Result<(), Error> {
        let mut filter = names.to_vec();
        filter.retain(|name| !suite.stock.tests().any(|test| may_name(name, test)));
        match filter.is_empty() {
            true => Ok(()),
            false => Err(Error::NoTests {
                filter,
                said: String::new(),
                log: self.project.logs.clone(),
            }),
        }
    }

    /// The last results, with what `pursuit` has found so far.
    fn merged(&self, pursuit: &Pursuit, wanted: Wanted) -> Results {
        let (found, project) = (pursuit.results(), self.project);
        let mut results = match self.is_first {
            false => self.last.clone(),
            true => Results {
                only_debugged: true,
                include: project.include.clone(),
                exclude: project.exclude.clone(),
                options: project.options.clone(),
                command: without_secrets(&project.command),
                ..found.clone()
            },
        };
        if results.only_debugged {
            results.complete = false;
            results.tests.retain(|old| !pursuit.covers(&old.test));
            let suite = BTreeSet::from_iter(results.suite.drain(..).chain(found.suite.clone()));
            let mut filter = BTreeSet::from_iter(results.filter.drain(..));
            match wanted {
                Wanted::Named(names) => filter.extend(names.iter().cloned()),
                Wanted::FailedIn(_) => {
                    filter.extend(suite.iter().map(|it| it.name.method().to_owned()))
                }
            }
            (results.suite, results.filter) =
                (suite.into_iter().collect(), filter.into_iter().collect());
        }
        (results.launches, results.awaiting_cause) = (found.launches, found.awaiting_cause);
        // A few runs alone say nothing of why a test could not be judged in the suite.
        let is_replaced = |test: &TestId| {
            results.only_debugged && pursuit.covers(test)
                || found.tests.iter().any(|it| it.test == *test)
        };
        let unjudged = results
            .unjudged
            .iter()
            .filter(|old| !is_replaced(&old.test));
        let unjudged = unjudged
            .chain(&found.unjudged)
            .map(|it| (it.test.clone(), it.clone()));
        results.unjudged = BTreeMap::from_iter(unjudged).into_values().collect();
        let tests = results
            .tests
            .drain(..)
            .chain(found.tests)
            .map(|it| (it.test.clone(), it));
        results.tests = BTreeMap::from_iter(tests).into_values().collect();
        results
    }
}

/// The engine saves the runs of a few tests, which must not replace the results of all. Only their diagnoses are taken.
struct Saver<'a> {
    observer: &'a dyn Observer,
    saved: Mutex<Results>,
}

impl Saver<'_> {
    fn replace(&self, results: Results) -> io::Result<()> {
        let mut saved = self.saved.lock();
        if *saved != results {
            self.observer.save(&results)?;
            *saved = results;
        }
        Ok(())
    }
}

impl Observer for Saver<'_> {
    fn progress(&self, progress: Progress) {
        self.observer.progress(progress);
    }

    fn save(&self, part: &Results) -> io::Result<()> {
        let mut results = self.saved.lock().clone();
        for new in part.tests.iter().filter(|it| it.debug.is_some()) {
            if let Some(old) = results.tests.iter_mut().find(|old| old.test == new.test) {
                results.awaiting_cause = results
                    .awaiting_cause
                    .saturating_sub(old.debug.is_none().into());
                old.clone_from(new);
            }
        }
        self.replace(results)
    }
}
