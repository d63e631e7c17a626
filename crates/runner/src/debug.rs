//! `jriffle debug`.

use std::collections::BTreeSet;

use jriffle_engine::{CiRun, OFF, Pursuit, diagnose, is_named, is_unreproduced};
use jriffle_model::{Finding, KindName, Results, Schedule, TestId, Verdict};

use crate::build::has_build;
use crate::command::without_secrets;
use crate::error::Error;
use crate::explore::{Exploration, explore_from};
use crate::host::with_suite;
use crate::launcher::StockRun;
use crate::project::{Observer, Progress, Project};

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
        match (&self.from, &self.tests[..]) {
            (None, [_, ..]) => self.tests.iter().any(|name| names_finding(name, finding)),
            _ => self.covers_test(&finding.test),
        }
    }

    /// For a test that has no verdict.
    pub fn covers_test(&self, test: &TestId) -> bool {
        match &self.from {
            Some(run) => run
                .failures
                .iter()
                .any(|failed| failed.class == test.name.class()),
            None => self.tests.is_empty() || self.tests.iter().any(|name| may_name(name, test)),
        }
    }

    fn filtered(&self, filter: Vec<String>) -> Project {
        Project {
            filter,
            ..self.project.clone()
        }
    }
}

/// With no row at hand, the method stands for a case that is named by its row.
fn may_name(name: &str, test: &TestId) -> bool {
    is_named(&test.name, None, name.split("[\"").next().unwrap_or(name))
}

fn names_finding(name: &str, finding: &Finding) -> bool {
    is_named(&finding.test.name, finding.row.as_deref(), name)
}

/// Returns `last` with a diagnosis in each finding that `debugging` covers. Named tests that it lacks are explored first.
pub fn debug(
    debugging: &Debugging,
    last: Option<Results>,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let mut results = match last {
        Some(last) => Results {
            launches: 0,
            never_failed: Vec::new(),
            ..last
        },
        None if debugging.tests.is_empty() && debugging.from.is_none() => {
            explore_all(debugging, observer)?
        }
        None => Results::default(),
    };
    let covered = results
        .tests
        .iter()
        .filter(|finding| debugging.from.is_none() && debugging.covers(finding));
    let is_fresh = results.launches > 0;
    // Results may be read far from their build. A red test that nobody named must not make that an error.
    let can_build = !debugging.project.command.is_empty() || has_build(&debugging.project.folder);
    let takes_red = can_build || !debugging.tests.is_empty();
    let mut pending = Vec::from_iter(
        covered
            .filter(|finding| !is_fresh || finding.debug.is_none())
            .filter(|finding| takes_red || finding.verdict != Verdict::AlreadyFailing)
            .cloned(),
    );
    results.awaiting_cause = pending.len();
    let mut unknown = debugging.tests.clone();
    unknown.retain(|name| {
        !results
            .tests
            .iter()
            .any(|finding| names_finding(name, finding))
    });
    if !unknown.is_empty() || debugging.from.is_some() {
        results = pursue(debugging, &unknown, results, &Unsaved(observer))?;
    }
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
        with_suite(
            &debugging.filtered(filter),
            source,
            observer,
            |suite, _, _| {
                if results
                    .executions
                    .iter()
                    .any(|execution| execution.through_build)
                {
                    suite.vet(&OFF.into(), tests.clone())?;
                }
                results.launches += suite.launches();
                Ok(diagnose(suite, &mut results, &tests, debugging.budget)?)
            },
        )?;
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
        vary: vec![KindName::Collections],
        shard: None,
        changed_since: None,
        debug: Some(debugging.budget),
    };
    explore_from(StockRun::Build, &exploration, observer)
}

/// Adds to `last` what can be found out about the tests of `names`, or else those that failed in the CI run.
fn pursue(
    debugging: &Debugging,
    names: &[String],
    last: Results,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let (mut pursuit, mut stock_launches) = (Pursuit::new(last.schedule, debugging.budget), 0);
    if debugging.from.is_none() {
        with_suite(
            &debugging.filtered(names.to_vec()),
            StockRun::Build,
            observer,
            |suite, _, _| {
                // A mistyped name must not pass for a test that never fails.
                let filter = Vec::from_iter(
                    names
                        .iter()
                        .filter(|name| !suite.stock.tests().any(|test| may_name(name, test)))
                        .cloned(),
                );
                if !filter.is_empty() {
                    return Err(Error::NoTests {
                        filter,
                        said: String::new(),
                        log: debugging.project.logs.clone(),
                    });
                }
                stock_launches += suite.launches();
                pursuit.want_all(suite);
                pursuit.try_alone(suite)?;
                Ok(pursuit.cure(suite)?)
            },
        )?;
    }
    let is_first = last.suite.is_empty();
    if debugging.from.is_some() || pursuit.needs_whole_suite() {
        with_suite(
            &debugging.project,
            StockRun::Build,
            observer,
            |suite, _, _| {
                stock_launches += suite.launches();
                if let Some(run) = &debugging.from {
                    pursuit.follow(suite, run)?;
                    pursuit.try_alone(suite)?;
                }
                pursuit.try_orders(suite)?;
                Ok(pursuit.cure(suite)?)
            },
        )?;
    }
    let found = pursuit.into_results(stock_launches);
    if is_first {
        let project = &debugging.project;
        let filter = Vec::from_iter(BTreeSet::from_iter(
            found.suite.iter().map(|test| test.name.method().to_owned()),
        ));
        return Ok(Results {
            filter: if names.is_empty() {
                filter
            } else {
                names.to_vec()
            },
            include: project.include.clone(),
            delay_limits: project.delay_limits,
            exclude: project.exclude.clone(),
            command: without_secrets(&project.command),
            ..found
        });
    }
    let mut results = Results {
        launches: found.launches,
        never_failed: found.never_failed,
        ..last
    };
    results
        .unjudged
        .retain(|old| !found.suite.contains(&old.test));
    results.unjudged.extend(found.unjudged);
    results.unjudged.sort_by(|a, b| a.test.cmp(&b.test));
    results.unjudged.dedup_by(|a, b| a.test == b.test);
    results.tests.splice(0..0, found.tests);
    results.tests.sort_by(|a, b| a.test.cmp(&b.test));
    results.tests.dedup_by(|a, b| a.test == b.test);
    Ok(results)
}

/// Keeps a run of a few tests from replacing the results of all.
struct Unsaved<'a>(&'a dyn Observer);

impl Observer for Unsaved<'_> {
    fn progress(&self, progress: Progress) {
        self.0.progress(progress);
    }

    fn save(&self, _: &Results) -> std::io::Result<()> {
        Ok(())
    }
}
