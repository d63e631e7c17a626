//! `jriffle debug`.

mod search;

use std::collections::BTreeSet;

use jriffle_engine::{CiRun, OFF, diagnose, is_unreproduced};
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, Results, Schedule, TestId, Verdict};
use jriffle_project::build::has_build;
use jriffle_project::{Error, Observer, Project, StockRun, with_suite};

use crate::explore::{Exploration, explore};
use search::{Search, Wanted, may_name};

/// Launches for one test.
pub const DEFAULT_BUDGET: usize = 100;

#[derive(Debug, Clone)]
pub struct Debugging {
    pub project: Project,
    /// Names or patterns of tests and classes; empty for every finding.
    pub tests: Vec<String>,
    /// In place of `tests`: those that failed in this run.
    pub from: Option<CiRun>,
    pub budget: usize,
}

impl Debugging {
    pub fn covers(&self, finding: &Finding) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|name| finding.is_named(name))
    }

    /// For a test that has no verdict.
    pub fn covers_test(&self, test: &TestId) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|name| may_name(name, test))
    }

    /// Returns `last` with a diagnosis in each finding that is covered. With `from`, it also gives the tests that the report has led to.
    pub fn run(
        &self,
        last: Option<Results>,
        observer: &dyn Observer,
    ) -> Result<(Results, Option<Vec<TestId>>), Error> {
        let Some(run) = &self.from else {
            return Ok((by_name(self, last, observer)?, None));
        };
        let search = Search::new(&self.project, self.budget, run, last);
        let (results, tests) = search.run(Wanted::FailedIn(run), observer)?;
        Ok((results, Some(tests)))
    }
}

/// Named tests that `last` lacks are explored first.
fn by_name(
    debugging: &Debugging,
    last: Option<Results>,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let is_fresh = last.is_none() && debugging.tests.is_empty();
    let last = match is_fresh {
        true => Some(explore_all(debugging, observer)?),
        false => last.map(|last| Results {
            launches: 0,
            ..last
        }),
    };
    let search = Search::new(&debugging.project, debugging.budget, &debugging.tests, last);
    let covered = search.known().filter(|finding| debugging.covers(finding));
    let known = Vec::from_iter(covered.cloned());
    let mut unknown = debugging.tests.clone();
    unknown.retain(|name| !known.iter().any(|finding| finding.is_named(name)));
    let was_stopped = search.last().awaiting_cause > 0 && known.iter().any(|it| it.debug.is_none());
    // Results may be read far from their build. A red test that nobody named must not make that an error.
    let can_build = !debugging.project.command.is_empty() || has_build(&debugging.project.folder);
    let takes_red = can_build || !debugging.tests.is_empty();
    let mut pending = known;
    pending.retain(|finding| finding.debug.is_none() || !(is_fresh || was_stopped));
    pending.retain(|finding| takes_red || finding.verdict != Verdict::AlreadyFailing);
    let mut results = match &unknown[..] {
        [] => search.last().clone(),
        names => search.run(Wanted::Named(names), observer)?.0,
    };
    results.awaiting_cause = pending.len();
    observer.save(&results).map_err(Error::Save)?;

    // Building for the findings' classes alone is quicker, and nearly always enough.
    let is_red = |finding: &mut Finding| finding.verdict == Verdict::AlreadyFailing;
    // Any test of the suite may be why one fails in the build.
    let mut red = Vec::from_iter(pending.extract_if(.., is_red));
    let classes = pending
        .iter()
        .flat_map(|finding| finding.partners().into_iter().chain([finding.test.clone()]))
        .map(|test| test.name.class().to_owned());
    for (filter, source) in [
        (
            Vec::from_iter(BTreeSet::from_iter(classes)),
            StockRun::Recall,
        ),
        (results.filter.clone(), StockRun::Build),
    ] {
        if source == StockRun::Build {
            pending.append(&mut red);
        }
        let tests = Vec::from_iter(pending.iter().map(|finding| finding.test.clone()));
        if tests.is_empty() {
            continue;
        }
        let mut project = debugging.project.clone();
        project.filter = filter;
        with_suite(&project, source, observer, |suite, _, _| {
            if results.executions.iter().any(|it| it.through_build) {
                suite.vet(&OFF.into(), tests.clone())?;
            }
            results.launches += suite.launches();
            diagnose(KINDS, suite, &mut results, &tests, debugging.budget).map_err(Error::from)
        })?;
        let open = results
            .tests
            .iter()
            .filter(|finding| tests.contains(&finding.test) && is_unreproduced(finding));
        pending = open.cloned().collect();
    }
    Ok(results)
}

fn explore_all(debugging: &Debugging, observer: &dyn Observer) -> Result<Results, Error> {
    let exploration = Exploration {
        project: debugging.project.clone(),
        schedule: Schedule::default(),
        vary: KINDS.iter().map(|kind| kind.name).collect(),
        shard: None,
        changed_since: None,
        debug: Some(debugging.budget),
    };
    explore(StockRun::Build, &exploration, observer)
}
