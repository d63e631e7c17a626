//! Which tests the search takes, for how long, and what it tells the user.

use std::collections::BTreeMap;

use jriffle_engine::{Effort, Result, Searched, Suite};
use jriffle_model::{ExecutionId, Finding, TestId};

use super::hold::Lateness;
use super::party::Threaded;
use super::sweep::{Depth, Sweep, Swept};

const TRIALS_PER_RUN: usize = 20;
const TRIALS_UNDER_LIMIT: usize = 1000;
/// For each test that is marked `ExploreThreads`.
const IN_DEPTH: Depth = Depth {
    trials: 2000,
    seconds: 120.0,
};

pub fn depth(suite: &Suite, effort: Effort) -> Depth {
    let least = suite.host.seconds_left().map_or(0, |_| TRIALS_UNDER_LIMIT);
    Depth {
        trials: (TRIALS_PER_RUN * effort.runs).max(least),
        seconds: effort.seconds(suite),
    }
}

pub fn search(
    suite: &Suite,
    id: ExecutionId,
    threaded: &Threaded,
    effort: Effort,
    mut tests: Vec<TestId>,
    findings: &BTreeMap<TestId, Finding>,
) -> Result<Searched> {
    // One whose delay does not always fail it may have better holds.
    let is_settled = |it: &Finding| {
        it.verdict.blames() && Lateness::stored(it).is_none_or(|late| late.failures == late.replays)
    };
    tests.retain(|test| !findings.get(test).is_some_and(is_settled));
    let marked = Vec::from_iter(tests.extract_if(.., |it| {
        threaded.is_wanted_in_depth(it) && threaded.has_own_threads(it)
    }));
    let mut sweeps = Vec::new();
    // One that has been seen to fail is worth more time, and does not take it from the others.
    let is_doubted = |test: &mut TestId| findings.contains_key(test) || suite.stock.failed(test);
    let doubted =
        Vec::from_iter(tests.extract_if(.., |it| is_doubted(it) && !threaded.is_parallel(it)));
    let keen = Effort {
        is_alone: true,
        ..effort
    };
    sweeps.push(Sweep::run(
        suite,
        id,
        threaded,
        &doubted,
        depth(suite, keen),
    )?);
    for test in marked {
        sweeps.push(Sweep::run(suite, id, threaded, &[test], IN_DEPTH)?);
    }
    sweeps.push(Sweep::run(
        suite,
        id,
        threaded,
        &tests,
        depth(suite, effort),
    )?);

    let sum = |count: fn(&Swept) -> usize| sweeps.iter().map(count).sum::<usize>();
    let (tried, trials, unfinished) = (
        sum(|it| it.tests),
        sum(|it| it.trials),
        sum(|it| it.unfinished),
    );
    if tried > 0 {
        (suite.host).say(&format!("holds: {trials} interleavings of {tried} tests"));
    }
    let mut searched = Searched {
        note: (unfinished > 0).then(|| {
            let (tests, have) = if unfinished == 1 { ("test", "has") } else { ("tests", "have") };
            format!("{unfinished} {tests} with threads {have} more interleavings than were tried. `--runs` and `--time-limit` buy more.")
        }),
        ..Searched::default()
    };
    let reason = "It failed while threads were held, but no holds were found that fail it each time, and not only by using up its time limit.";
    for swept in sweeps {
        searched.findings.extend(swept.findings.into_values());
        (searched.left_out).extend(
            swept
                .unproved
                .into_iter()
                .map(|test| (test, reason.to_owned())),
        );
    }
    Ok(searched)
}
