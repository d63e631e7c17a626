//! `jriffle debug`: for each finding, the fewest choices that still give the same failure.

mod probe;
mod record;
mod search;

use std::collections::BTreeSet;

use jriffle_model::{Cause, Diagnosis, Finding, Results, TestId, Verdict};

use crate::entropy::flaky;
use crate::explore::{Exploration, discover, explore};
use crate::replay::is_named;
use crate::sources::Sources;
use crate::suite::Suite;
use crate::{Error, Observer, Progress, Project};
use probe::Probe;
use record::{ANYWHERE, Choice, Site, Visits};
use search::{Found, search};

/// Launches for one test.
pub const DEFAULT_BUDGET: usize = 100;

const NOT_REPRODUCED: &str = "The failure did not come back, alone or after the earlier tests: it has been fixed, or the test is flaky for another reason.";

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
            [] => finding.verdict != Verdict::AlreadyFailing,
            names => names.iter().any(|name| is_named(&finding.test, name)),
        }
    }
}

/// Returns `last` with a diagnosis in each finding that `debugging` covers. Named tests that it lacks are explored first.
pub fn debug(
    debugging: &Debugging,
    last: Option<Results>,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let is_known = |name: &&String| {
        last.iter()
            .flat_map(|last| &last.tests)
            .any(|finding| is_named(&finding.test, name))
    };
    let unknown: Vec<String> = debugging
        .tests
        .iter()
        .filter(|name| !is_known(name))
        .cloned()
        .collect();
    let exploration = Exploration {
        project: Project {
            filter: if unknown.is_empty() {
                debugging.project.filter.clone()
            } else {
                unknown.clone()
            },
            ..debugging.project.clone()
        },
        schedule: last.as_ref().map(|last| last.schedule).unwrap_or_default(),
        shard: None,
        debug: Some(debugging.budget),
    };
    let Some(mut results) = last else {
        return explore_named(&exploration, &unknown, observer);
    };
    let mut pending: Vec<TestId> = results
        .tests
        .iter()
        .filter(|finding| debugging.covers(finding))
        .map(|finding| finding.test.clone())
        .collect();
    if !unknown.is_empty() {
        results
            .tests
            .extend(explore_named(&exploration, &unknown, &Unsaved(observer))?.tests);
        results.tests.sort_by(|a, b| a.test.cmp(&b.test));
        results.tests.dedup_by(|a, b| a.test == b.test);
    }

    // Building for the findings' classes alone is quicker, and nearly always enough.
    let findings = results
        .tests
        .iter()
        .filter(|finding| pending.contains(&finding.test));
    let names = findings.flat_map(|finding| finding.needs.iter().chain([&finding.test.name]));
    let classes: BTreeSet<String> = names.map(|name| name.class().to_owned()).collect();
    for filter in [Vec::from_iter(classes), results.filter.clone()] {
        if pending.is_empty() {
            break;
        }
        let project = Project {
            filter,
            ..debugging.project.clone()
        };
        let suite = discover(&project, observer)?;
        suite.settle_trust()?;
        diagnose_all(&suite, &mut results, &pending, debugging.budget, observer)?;
        let is_open = |finding: &&Finding| {
            finding
                .debug
                .as_ref()
                .is_some_and(|found| found.remark.as_deref() == Some(NOT_REPRODUCED))
        };
        pending.retain(|test| {
            results
                .tests
                .iter()
                .filter(is_open)
                .any(|finding| finding.test == *test)
        });
    }
    observer.save(&results).map_err(Error::Save)?;
    Ok(results)
}

/// A mistyped name must not pass for a test that never fails.
fn explore_named(
    exploration: &Exploration,
    names: &[String],
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let results = explore(exploration, observer)?;
    let exists = |name: &&String| results.suite.iter().any(|test| is_named(test, name));
    let filter: Vec<String> = names.iter().filter(|name| !exists(name)).cloned().collect();
    if filter.is_empty() {
        Ok(results)
    } else {
        Err(Error::NoTests {
            filter,
            said: String::new(),
            log: exploration.project.logs.clone(),
        })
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

/// Saves after each test.
pub(crate) fn diagnose_all(
    suite: &Suite,
    results: &mut Results,
    tests: &[TestId],
    budget: usize,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let mut known = BTreeSet::new();
    for (position, test) in tests.iter().enumerate() {
        let Some(finding) = results
            .tests
            .iter_mut()
            .find(|finding| finding.test == *test)
        else {
            continue;
        };
        observer.progress(Progress::Phase(&format!(
            "debugging {test} ({} of {})",
            position + 1,
            tests.len()
        )));
        finding.debug = Some(diagnose(suite, finding, &mut known, budget)?);
        observer.save(results).map_err(Error::Save)?;
    }
    Ok(())
}

fn diagnose(
    suite: &Suite,
    finding: &mut Finding,
    known: &mut BTreeSet<Choice>,
    budget: usize,
) -> Result<Diagnosis, Error> {
    let unexplained = |launches, remark: &str| Diagnosis {
        launches,
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    };
    let id = match (finding.verdict, finding.id) {
        (Verdict::OrderDependent, Some(id)) => id,
        (Verdict::AlreadyFailing, _) => return Ok(unexplained(0, "It fails without shuffling.")),
        _ => return flaky::diagnose(suite, finding, budget),
    };
    let mut probe = Probe::new(suite, finding, id, budget);
    let (choices, remark) = match search(&mut probe, known, &suite.stock)? {
        Found::NotReproduced => return Ok(unexplained(probe.launches(), NOT_REPRODUCED)),
        Found::FailsUnshuffled => {
            return Ok(unexplained(
                probe.launches(),
                "It now fails without shuffling too.",
            ));
        }
        Found::StockHashes => {
            let site = Site {
                api: "Object.hashCode".into(),
                frame: ANYWHERE.into(),
            };
            (vec![site.into()], Some("It fails with every order as on the stock JDK, under any seed for identity hashes and Set.of, so no single call can be named.".to_owned()))
        }
        Found::Choices {
            choices,
            minimal: true,
        } => (choices, None),
        Found::Choices { choices, .. } => (
            choices,
            Some(format!(
                "The search stopped after {} launches; not all of these causes may be needed.",
                probe.launches()
            )),
        ),
    };
    if remark.is_none() {
        known.extend(choices.iter().cloned());
    }

    finding.needs = probe.earlier.iter().map(|test| test.name.clone()).collect();
    let mut flags: Vec<String> = choices
        .iter()
        .flat_map(|choice| ["--only".to_owned(), choice.to_string()])
        .collect();
    if probe.others > 0 {
        flags.extend(["--others".to_owned(), probe.others.to_string()]);
    }
    let mut record = probe.record(Some(&choices));
    let cause = |choice: Choice| {
        let visits = record.remove(&choice.site).unwrap_or_default();
        cause(choice, visits, &probe, suite.sources())
    };
    Ok(Diagnosis {
        launches: probe.launches(),
        replay: Some(
            suite
                .project
                .replay_command(id, &finding.test.name, &finding.needs, &flags),
        ),
        causes: choices.into_iter().map(cause).collect(),
        minimal: remark.is_none(),
        remark,
    })
}

fn cause(choice: Choice, mut visits: Visits, probe: &Probe, sources: &Sources) -> Cause {
    let Site {
        api,
        frame: mut site,
    } = choice.site;
    let mut calls = choice.calls;
    if site == ANYWHERE {
        // No hook sees a direct call of hashCode, so the failure is the nearest known place.
        site.clone_from(&probe.failure.place);
        visits.stack = vec![site.clone()];
        calls.clear();
    }
    let apis = jriffle_instrumenter::catalogue().apis(None);
    Cause {
        fix: apis
            .into_iter()
            .find(|known| known.name == api)
            .map(|known| known.fix)
            .unwrap_or_default(),
        source: visits
            .stack
            .iter()
            .find_map(|frame| sources.of(frame, &probe.test.module)),
        api,
        site,
        calls,
        stack: visits.stack,
        stock_order: visits.stock_order,
        failing_order: visits.failing_order,
        ..Cause::default()
    }
}
