//! Tells a wait from a longer sleep. A wait lasts as long as the other thread needs, so the delay is made longer than any sleep.

use jriffle_model::{Delay, DelayLimits, ExecutionId, Failure, Finding, TestId};

use crate::delay::PlannedDelay;
use crate::executor::Result;
use crate::observation::Observation;
use crate::scenario::{Scenario, Variation};
use crate::suite::Suite;

/// By how much the delay outlasts the test's sleeps. A timeout of a second stands that.
const MARGIN_MILLIS: u64 = 750;
/// What a timeout of a second adds up to in the log, if it polls.
const PROPER_WAIT_MILLIS: u64 = 900;
/// A test that takes this much longer than its logged sleeps may pause in some other way.
const UNEXPLAINED_MILLIS: u64 = 500;
/// The points at which another thread begins late.
const STARTS: [&str; 4] = ["thread", "task", "stage", "timer"];

/// A delay that `test` does not wait for, and how it then fails. `known` are the delays that today's code can get.
pub fn outlasting_delay(
    suite: &Suite,
    id: ExecutionId,
    finding: &Finding,
    test: &TestId,
    known: &[Delay],
) -> Result<Option<(Delay, Failure)>> {
    let tests = Vec::from_iter(finding.with_needs().into_iter().chain([test.clone()]));
    let run = |delay: Option<&Delay>| {
        let variation = Variation {
            delays: Some(Vec::from_iter(delay.cloned().map(PlannedDelay::from))),
            ..id.into()
        };
        suite.run(&Scenario {
            patient: true,
            ..suite.scenario(variation, &tests)
        })
    };
    let on_time = run(None)?;
    let (slept, took) = (waited(&on_time, test), duration(&on_time, test));
    let own = finding.late.iter().map(|late| &late.delay);
    let mut calls = Vec::from_iter(own.map(|delay| delay.of_length(0)));
    for start in known.iter().filter(|it| STARTS.contains(&&*it.point)) {
        calls.extend(Some(start.of_length(0)).filter(|it| !calls.contains(it)));
    }
    // The test may also be slow between the two points, as it is while its classes load.
    let longest = finding
        .late
        .as_ref()
        .map_or(took, |late| took.max(late.delay.millis.into()));
    let has_other_pause = longest > slept + UNEXPLAINED_MILLIS;
    for pause in [slept]
        .into_iter()
        .chain(has_other_pause.then_some(longest))
    {
        let millis = u32::try_from(pause + MARGIN_MILLIS).unwrap_or(u32::MAX);
        for call in &calls {
            let delay = call.of_length(millis.min(DelayLimits::LONGEST));
            let late = run(Some(&delay))?;
            let Some(failure) = late.ending(test).failure() else {
                continue;
            };
            let has_waited = match waited(&late, test) {
                total if total > slept => total >= PROPER_WAIT_MILLIS,
                _ => failure.is_time_limit(),
            };
            // A wait that is not logged shows only in the time that it takes.
            let has_waited_unseen =
                slept == 0 && pause > 0 && duration(&late, test) >= took + PROPER_WAIT_MILLIS;
            if !has_waited && !has_waited_unseen {
                return Ok(Some((delay, failure.clone())));
            }
        }
    }
    Ok(None)
}

/// The sleeps and timeouts of the test's own thread that ran to their end.
fn waited(seen: &Observation, test: &TestId) -> u64 {
    seen.delays.waits_of(test).map(|wait| wait.millis).sum()
}

fn duration(seen: &Observation, test: &TestId) -> u64 {
    seen.step(test).map_or(0, |step| step.millis)
}
