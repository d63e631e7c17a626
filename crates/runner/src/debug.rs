//! `jriffle debug`.

use std::collections::BTreeSet;

use jriffle_engine::{OFF, diagnose, is_named, is_unreproduced};
use jriffle_model::{Finding, KindName, Results, TestId, Verdict};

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
    pub budget: usize,
}

impl Debugging {
    pub fn covers(&self, finding: &Finding) -> bool {
        match &self.tests[..] {
            [] => true,
            names => names.iter().any(|name| names_finding(name, finding)),
        }
    }

    /// For a test that has no verdict.
    pub fn covers_test(&self, test: &TestId) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|name| may_name(name, test))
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
    let is_known = last.is_some();
    let mut results = match last {
        Some(last) => Results {
            launches: 0,
            ..last
        },
        None => explore_named(debugging, &debugging.tests, &Results::default(), observer)?,
    };
    let covered = results
        .tests
        .iter()
        .filter(|finding| debugging.covers(finding));
    let mut pending = Vec::from_iter(
        covered
            .filter(|finding| is_known || finding.debug.is_none())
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
    if is_known && !unknown.is_empty() {
        let more = explore_named(debugging, &unknown, &results, &Unsaved(observer))?;
        results
            .unjudged
            .retain(|old| !more.suite.contains(&old.test));
        results.unjudged.extend(more.unjudged);
        results.unjudged.sort_by(|a, b| a.test.cmp(&b.test));
        pending.extend(
            more.tests
                .iter()
                .filter(|finding| finding.debug.is_none())
                .cloned(),
        );
        results.tests.extend(more.tests);
        results.tests.sort_by(|a, b| a.test.cmp(&b.test));
        results.tests.dedup_by(|a, b| a.test == b.test);
        results.launches = more.launches;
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
    let whole = if is_known || debugging.tests.is_empty() {
        &results.filter
    } else {
        &debugging.project.filter
    };
    for (filter, source) in [
        (
            Vec::from_iter(BTreeSet::from_iter(classes)),
            StockRun::Recall,
        ),
        (whole.clone(), StockRun::Build),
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

/// A mistyped name must not pass for a test that never fails.
fn explore_named(
    debugging: &Debugging,
    names: &[String],
    last: &Results,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let filter = if names.is_empty() {
        &debugging.project.filter
    } else {
        names
    };
    let exploration = Exploration {
        project: debugging.filtered(filter.to_vec()),
        schedule: last.schedule,
        vary: if last.varied.is_empty() {
            vec![KindName::Collections]
        } else {
            last.varied.clone()
        },
        shard: None,
        changed_since: None,
        debug: Some(debugging.budget),
    };
    let results = explore_from(StockRun::Build, &exploration, observer)?;
    let exists = |name: &String| results.suite.iter().any(|test| may_name(name, test));
    match Vec::from_iter(names.iter().filter(|name| !exists(name)).cloned()) {
        filter if filter.is_empty() => Ok(results),
        filter => Err(Error::NoTests {
            filter,
            said: String::new(),
            log: exploration.project.logs,
        }),
    }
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
