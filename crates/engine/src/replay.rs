//! `jriffle replay`: whether a failure is back, gone, or was not put to the test.

use jriffle_model::{FailedTest, Receipt, TestId, TestName};
use wildmatch::WildMatchPattern;

use crate::choice::{Choice, is_in_framework};
use crate::executor::Result;
use crate::kind;
use crate::observation::{Observation, Step};
use crate::read::ReadIndex;
use crate::scenario::{OFF, Scenario, Variation};
use crate::suite::Suite;
use crate::surroundings::Surrounding;

#[derive(Debug)]
pub struct Replayed {
    pub tests_run: usize,
    pub receipts: Vec<Receipt>,
    pub failed: Vec<FailedTest>,
    /// With no failure: why this run does not show that the failure is gone.
    pub doubt: Option<String>,
    /// Those that it ran in.
    pub surroundings: Option<Vec<Surrounding>>,
}

/// Runs the suite under `variation`, and reports on the tests that `wanted` names, or on all.
/// `after` has the patterns of the tests that run before those. With None, the suite runs as in the whole execution.
pub fn replay(
    suite: &Suite,
    mut variation: Variation,
    wanted: Option<&str>,
    after: Option<&[String]>,
    debugger: Option<u16>,
) -> Result<Replayed> {
    let counts = |step: &Step| {
        let spellings = [Some(&step.test.name), step.moved_to.as_ref()]
            .into_iter()
            .flatten();
        wanted.is_none_or(|wanted| {
            { spellings }.any(|name| is_named(name, step.row.as_deref(), wanted))
        })
    };
    let targets = Vec::from_iter(
        suite
            .stock
            .steps()
            .filter(|step| step.is_test() && counts(step)),
    );
    let failed = |seen: &Observation| {
        Vec::from_iter(
            seen.steps()
                .filter(|step| {
                    counts(step)
                        || targets
                            .binary_search_by(|target| target.test.cmp(&step.test))
                            .is_ok()
                })
                .filter_map(|step| {
                    let (test, failure) = (step.test.clone(), step.ending.failure()?.clone());
                    Some(FailedTest { test, failure })
                }),
        )
    };
    let id = variation.id.unwrap_or(OFF);
    let kind = kind::named(id.mode.kind());
    let named = |pattern: &String| {
        let is_named = |step: &&Step| {
            let root = step.root.iter().filter(|_| !pattern.contains('#'));
            let root = root.map(|root| TestName(root.clone()));
            step.is_test()
                && [step.test.name.clone()]
                    .into_iter()
                    .chain(root)
                    .any(|name| is_named(&name, None, pattern))
        };
        suite.methods_of(suite.stock.steps().filter(is_named).map(|step| &step.test))
    };
    let earlier = Vec::from_iter(after.into_iter().flatten().flat_map(named));
    let tests = Vec::from_iter(targets.iter().map(|step| step.test.clone()));
    let run = |variation: &Variation, debugger| {
        let scenario = match after {
            Some(_) => kind.replay(suite, variation.clone(), &tests, &earlier),
            None => Scenario {
                variation: suite.resolved(variation.clone()),
                ..kind.execution(suite, id)?
            },
        };
        suite.run(&Scenario {
            debugger,
            patient: variation.traced,
            ..scenario
        })
    };

    variation.traced = variation.only.is_some();
    let mut seen = run(&variation, None)?;
    let doubted = targets.iter().map(|step| &step.test);
    let doubted: Vec<TestId> = doubted
        .filter(|test| suite.stock.passed(test) && !seen.passed(test))
        .cloned()
        .collect();
    if !seen.through_build && !id.mode.arranges_tests() {
        suite.vet(&kind.control(id), doubted)?;
        if !suite.need_build().is_empty() {
            seen = run(&variation, None)?;
        }
    }

    let chosen = variation.only.iter().flat_map(|only| &only.choices);
    let unmade = Vec::from_iter(
        chosen
            .filter(|choice| !choice.was_made(&seen.choices))
            .cloned(),
    );
    let nearby = |choice: &Choice| {
        let sites = seen
            .choices
            .keys()
            .filter(|site| site.is_in_same_method(&choice.site) && **site != choice.site);
        Vec::from_iter(sites.map(|site| Choice {
            site: site.clone(),
            calls: choice.calls.clone(),
        }))
    };
    let moved = Vec::from_iter(unmade.iter().flat_map(nearby));
    if let Some(only) = variation
        .only
        .as_mut()
        .filter(|_| !moved.is_empty() && failed(&seen).is_empty())
    {
        let names = Vec::from_iter(moved.iter().map(Choice::to_string)).join(", ");
        suite.host.say(&format!(
            "the line of --only may have moved; trying {names}"
        ));
        only.choices.extend(moved);
        seen = run(&variation, None)?;
    }
    let mut disturbed = None;
    if let Some(port) = debugger {
        let before = failed(&seen);
        // A debugger that shows a map makes calls at the line where it stands, which would use up the numbered ones.
        let mut every_call = variation.clone();
        let chosen = every_call
            .only
            .iter_mut()
            .flat_map(|only| &mut only.choices);
        chosen.for_each(|choice| choice.calls.clear());
        let fails_alike = |seen: &Observation| {
            before
                .iter()
                .all(|it| seen.fails_like(&it.test, &it.failure))
        };
        let can_widen =
            every_call != variation && !before.is_empty() && fails_alike(&run(&every_call, None)?);
        suite
            .host
            .say(&format!("waiting for a debugger at 127.0.0.1:{port}"));
        seen = run(if can_widen { &every_call } else { &variation }, debugger)?;
        disturbed = (!before.is_empty()).then(|| {
        "it fails with no debugger and passed under yours, whose pauses or evaluations have changed the run".to_owned()
    });
    }

    let not_run = targets.iter().find_map(|step| {
        let why = seen.ending(&step.test).why_not_run()?;
        Some(format!("{} did not run, because {why}", step.test))
    });
    let not_made = unmade
        .first()
        .map(|choice| format!("the choice {choice} was never made"));
    let mut planned = variation
        .delays
        .iter()
        .flatten()
        .map(|planned| &planned.delay);
    let not_late = planned.find(|delay| seen.delays.late.iter().all(|call| call.delay != **delay));
    let not_made = not_made
        .or(not_late.map(|delay| format!("the point of the delay {delay} was never reached")));
    let made = ReadIndex::of(&seen.reads);
    let mut stored = variation
        .reads
        .iter()
        .flatten()
        .filter(|read| read.is_volatile());
    let not_served = stored.find(|read| !made.holds(read) && !is_in_framework(&read.place.frame()));
    let not_served =
        not_served.map(|read| format!("the bundle's read at {} was never made", read.key()));
    let no_target = targets
        .is_empty()
        .then(|| "no test of that name ran".to_owned());
    Ok(Replayed {
        tests_run: seen.tests().count(),
        failed: failed(&seen),
        doubt: no_target
            .or(not_run)
            .or(disturbed)
            .or(not_made)
            .or(not_served),
        receipts: seen.receipts,
        surroundings: suite.resolved(variation).surroundings,
    })
}

/// Whether the patterns of `--tests` leave the test in.
pub fn passes_filter(name: &TestName, row: Option<&str>, filter: &[String]) -> bool {
    let (excluded, included): (Vec<_>, Vec<_>) = filter.iter().partition(|it| it.starts_with('!'));
    (included.is_empty() || included.iter().any(|it| is_named(name, row, it)))
        && !excluded.iter().any(|it| is_named(name, row, &it[1..]))
}

/// Whether `wanted`, in which `*` is any text, is the test, its method or a class around it, with or without the package.
/// A failing class counts for its tests, and a case may be named by its `row`.
pub fn is_named(name: &TestName, row: Option<&str>, wanted: &str) -> bool {
    let wanted = match wanted.split_once('#') {
        Some((class, _)) if name.is_class() => class,
        _ => wanted,
    };
    let package = name.class().rfind('.').map_or(0, |dot| dot + 1);
    let outer = name.class().match_indices('$').map(|(at, _)| &name.0[..at]);
    let dotted = name.method().replace('#', ".");
    let by_row = row.map(|row| name.with_row(row).0);
    let spellings = [&name.0, name.method(), &dotted, name.class()].into_iter();
    let pattern = WildMatchPattern::<'*', '\0'>::new(wanted);
    spellings
        .chain(outer)
        .chain(by_row.as_deref())
        .any(|spelling| {
            pattern.matches(spelling)
                || spelling
                    .get(package..)
                    .is_some_and(|short| pattern.matches(short))
        })
}
