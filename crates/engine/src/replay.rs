//! `jriffle replay`: whether a failure is back, gone, or was not put to the test.

use std::collections::BTreeSet;

use itertools::Itertools;
use jriffle_model::{FailedTest, Receipt, TestName, is_named};

use crate::atom::Atom;
use crate::executor::Result;
use crate::log::{is_in_framework, was_made};
use crate::observation::{Observation, Step};
use crate::read::{Read, ReadIndex};
use crate::registry::Kinds;
use crate::scenario::{Part, Scenario, Variation};
use crate::suite::Suite;

#[derive(Debug)]
pub struct Replayed {
    pub tests_run: usize,
    pub receipts: Vec<Receipt>,
    pub failed: Vec<FailedTest>,
    /// With no failure: why this run does not show that the failure is gone.
    pub doubt: Option<String>,
    /// With the settings that it ran under.
    pub variation: Variation,
}

/// Runs the suite under `varied`, whose first part chooses the order and may name single calls, with `reads` served, and reports on the tests that `wanted` names, or on all.
/// `after` has the patterns of the tests that run before those. With None, the suite runs as in the whole execution.
pub fn replay(
    kinds: Kinds,
    suite: &Suite,
    mut varied: Vec<Part>,
    reads: Option<&[Read]>,
    wanted: Option<&str>,
    after: Option<&[String]>,
    debugger: Option<u16>,
) -> Result<Replayed> {
    let mut part = varied.remove(0);
    let with_others = |part: &Part| Variation {
        parts: [part].into_iter().chain(&varied).cloned().collect(),
        ..Variation::default()
    };
    let counts = |step: &Step| {
        let mut spellings = [&step.test.name].into_iter().chain(&step.moved_to);
        wanted.is_none_or(|it| spellings.any(|name| is_named(name, step.row.as_deref(), it)))
    };
    let targets = Vec::from_iter(
        suite
            .stock
            .steps()
            .filter(|step| step.is_test() && counts(step)),
    );
    let tests = Vec::from_iter(targets.iter().map(|step| step.test.clone()));
    let failed = |seen: &Observation| {
        let own = seen
            .steps()
            .filter(|step| counts(step) || tests.binary_search(&step.test).is_ok());
        Vec::from_iter(own.filter_map(|step| {
            let (test, failure) = (step.test.clone(), step.ending.failure()?.clone());
            Some(FailedTest { test, failure })
        }))
    };
    let (id, kind) = (part.id, (kinds.of(part.id).make)());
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
    let run = |part: &Part, debugger| {
        // An atom with a value is logged in any case, and tracing would slow its test down.
        let traced = part.only.iter().flatten().any(|it| it.value.is_empty());
        let variation = suite.resolved(Variation {
            traced,
            ..with_others(part)
        });
        let scenario = match kind.arrangement().filter(|_| after.is_some()) {
            Some(arrangement) => arrangement.replay(suite, variation, &tests, &earlier),
            None => Scenario {
                variation,
                ..kind.execution(suite, id)?
            },
        };
        suite.run(&Scenario {
            debugger,
            patient: traced,
            reads: reads.map(<[_]>::to_vec),
            ..scenario
        })
    };
    let mut seen = run(&part, None)?;
    let mut doubted = tests.clone();
    doubted.retain(|test| suite.stock.passed(test) && !seen.passed(test));
    if !seen.through_build && kind.arrangement().is_none() {
        suite.vet(&Variation::control(id), doubted)?;
        // Its partners may only disturb it while the build runs them beside it.
        let ran_in_turn = |stock: &&Step| {
            stock.is_pooled && seen.step(&stock.test).is_some_and(|it| !it.is_pooled)
        };
        if !earlier.is_empty() && failed(&seen).is_empty() && targets.iter().any(ran_in_turn) {
            suite.require_build(&tests);
        }
        if !suite.need_build.lock().is_empty() {
            seen = run(&part, None)?;
        }
    }

    let chosen = part.only.iter().flatten();
    let unmade = Vec::from_iter(chosen.filter(|atom| !was_made(atom, &seen.log)).cloned());
    let nearby = |atom: &Atom| {
        let made = seen.log_of(id.kind()).map(|entry| &entry.atom);
        let near = made.filter(|it| it.is_in_same_method(atom) && it.site != atom.site);
        BTreeSet::from_iter(near.map(|it| Atom {
            site: it.site.clone(),
            ..atom.clone()
        }))
    };
    let moved = Vec::from_iter(unmade.iter().flat_map(nearby));
    if !moved.is_empty() && failed(&seen).is_empty() {
        let names = moved.iter().join(", ");
        suite.host.say(&format!(
            "the line of --only may have moved; trying {names}"
        ));
        part.only.get_or_insert_default().extend(moved);
        seen = run(&part, None)?;
    }
    let mut disturbed = None;
    if let Some(port) = debugger {
        let before = failed(&seen);
        // A debugger that shows a map makes calls at the line where it stands, which would use up the numbered ones.
        let mut every_call = part.clone();
        let chosen = every_call.only.iter_mut().flatten();
        chosen
            .filter(|it| it.value.is_empty())
            .for_each(|it| it.calls.clear());
        let fails_alike = |seen: &Observation| {
            before
                .iter()
                .all(|it| seen.fails_like(&it.test, &it.failure))
        };
        let can_widen =
            every_call != part && !before.is_empty() && fails_alike(&run(&every_call, None)?);
        suite
            .host
            .say(&format!("waiting for a debugger at 127.0.0.1:{port}"));
        seen = run(if can_widen { &every_call } else { &part }, debugger)?;
        disturbed = (!before.is_empty()).then(|| {
        "it fails with no debugger and passed under yours, whose pauses or evaluations have changed the run".to_owned()
    });
    }

    let not_run = tests.iter().find_map(|test| {
        let why = seen.ending(test).why_not_run()?;
        Some(format!("{test} did not run, because {why}"))
    });
    let not_made = unmade
        .first()
        .map(|choice| format!("the choice {choice} was never made"));
    let made = ReadIndex::of(&seen.reads);
    let mut stored = reads
        .into_iter()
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
        variation: suite.resolved(with_others(&part)),
    })
}
