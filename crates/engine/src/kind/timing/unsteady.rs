//! For a test or a program that ends in two ways with nothing varied: the one delay that settles which.

use jriffle_model::{Delay, Diagnosis, ExecutionId, KindName, Lateness, Schedule, TestId};
use serde::Serialize;

use super::explain::{diagnosis, least_delay};
use super::story;
use crate::delay::LateCall;
use crate::executor::Result;
use crate::observation::{Ending, Observation, ProgramOutcome};
use crate::probe::Probe;
use crate::scenario::Variation;

/// It must end in one way this often with the delay, and in another way in a third of as many runs without.
/// Something that the delay does not touch passes both less than once in 300 times.
const RUNS: usize = 12;
/// As it also fails by itself, one failure says little about a length.
const FAILURES_FOR_A_LENGTH: usize = 3;

/// A delay that decides how a program ends.
#[derive(Debug, Serialize)]
pub struct LateCause {
    pub id: ExecutionId,
    pub delay: Delay,
    pub site: String,
    pub least_millis: u32,
    pub story: String,
    pub fix: String,
    /// It had this outcome in each of `runs` runs with `delay`.
    pub outcome: ProgramOutcome,
    pub runs: usize,
}

type Runner<'r> = &'r dyn Fn(Variation) -> Result<Observation>;

/// The ID, the delay, and a run with it.
fn search(
    run: Runner,
    test: &TestId,
    is_sought: &dyn Fn(&Ending) -> bool,
) -> Result<Option<(ExecutionId, LateCall, Observation)>> {
    for id in Schedule::default().executions_of(KindName::Timing) {
        let all = run(id.into())?;
        if !all.delays.uses_threads(test) {
            break;
        }
        if !is_sought(all.ending(test)) {
            continue;
        }
        for call in all.delays.late_for(test) {
            let delayed = Variation::delayed(id, &call.delay);
            let first = run(delayed.clone())?;
            let mut alike = usize::from(is_sought(first.ending(test)));
            while (1..RUNS).contains(&alike) {
                alike = if run(delayed.clone())?.agrees_on(test, &first) {
                    alike + 1
                } else {
                    0
                };
            }
            if alike == RUNS {
                return Ok(
                    differs_on_time(run, id, test, &first)?.then(|| (id, call.clone(), first))
                );
            }
        }
    }
    Ok(None)
}

fn differs_on_time(
    run: Runner,
    id: ExecutionId,
    test: &TestId,
    late: &Observation,
) -> Result<bool> {
    let mut others = 0;
    for _ in 0..RUNS {
        let seen = run(Variation {
            delays: Some(Vec::new()),
            ..id.into()
        })?;
        others +=
            usize::from(seen.ending(test).why_not_run().is_none() && !seen.agrees_on(test, late));
        if others == RUNS / 3 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For a flaky test that no read explains.
pub fn explain_flaky(probe: &Probe) -> Result<Option<Diagnosis>> {
    let run = |variation| probe.run(&probe.earlier, variation);
    let Some((id, call, seen)) = search(&run, &probe.test, &|ending| {
        ending.is_same_as(&probe.failing)
    })?
    else {
        return Ok(None);
    };
    let mut found = diagnosis(probe, id, &call.delay, &seen, FAILURES_FOR_A_LENGTH)?;
    let late = Lateness {
        delay: call.delay,
        failures: RUNS,
        replays: RUNS,
    };
    found.decisive_delay = (!found.causes.is_empty()).then_some((id, late));
    Ok(Some(found))
}

/// For a program: a delay with which it never ends as `usual`.
pub fn decisive_delay(run: Runner, program: &TestId, usual: &Ending) -> Result<Option<LateCause>> {
    let is_other = |ending: &Ending| ending != usual && ending.why_not_run().is_none();
    let Some((id, call, seen)) = search(run, program, &is_other)? else {
        return Ok(None);
    };
    let Ending::Exited(outcome) = seen.ending(program).clone() else {
        return Ok(None);
    };
    let ends_so = |delay: &Delay| Ok(run(Variation::delayed(id, delay))?.agrees_on(program, &seen));
    let least_millis = least_delay(&call.delay, FAILURES_FOR_A_LENGTH, ends_so)?;
    let (story, fix) = story::words(&call.delay.point, &call.site, least_millis);
    Ok(Some(LateCause {
        id,
        delay: call.delay,
        site: call.site,
        least_millis,
        story: story + ".",
        fix,
        outcome,
        runs: RUNS,
    }))
}
