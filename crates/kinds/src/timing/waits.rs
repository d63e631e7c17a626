//! Tells a wait from a longer sleep. A wait lasts as long as the other thread needs, so the delay is made longer than any sleep.

use std::collections::BTreeMap;

use itertools::Itertools;
use jriffle_model::{ExecutionId, Failure, TestId};

use super::hold::{self, late_for, millis, waits_of};
use jriffle_engine::{Atom, Observation, Probe, Result, Rigour, Scenario, Variation, fails};

/// By how much the delay outlasts the test's sleeps. A timeout of a second stands that.
const MARGIN_MILLIS: u64 = 750;
/// What a timeout of a second adds up to in the log, if it polls.
const PROPER_WAIT_MILLIS: u64 = 900;
/// A test that takes this much longer than its logged sleeps may pause in some other way.
const UNEXPLAINED_MILLIS: u64 = 500;
/// For so long after the last hold, the other threads had time to catch up.
const IN_VAIN_MILLIS: u64 = 2500;

/// How the test fails with a delay that it does not wait for. The delays of an ID are short, so a longer sleep gets through them.
/// `own` are the holds of the finding, and `runs` show which delays today's code can get.
pub fn outlast_sleeps(
    probe: &Probe,
    id: ExecutionId,
    own: &[Atom],
    runs: &[Observation],
    rigour: Rigour,
) -> Result<Option<String>> {
    let Probe { suite, test, .. } = probe;
    suite.host.phase(&format!("checking that {test} waits"));
    let run = |holds: &[Atom]| {
        let scenario = probe.scenario(&probe.earlier, Variation::only(id, holds));
        suite.run(&Scenario {
            patient: true,
            ..scenario
        })
    };
    let on_time = run(&[])?;
    let usual = waits(&on_time, test);
    let (slept, took): (u64, _) = (usual.values().sum(), duration(&on_time, test));
    let known = runs
        .iter()
        .flat_map(|seen| late_for(seen, test))
        .map(|it| &it.atom);
    let lasting = |holds: &[Atom], millis| {
        Vec::from_iter(holds.iter().map(|it| hold::lasting(&it.anytime(), millis)))
    };
    let starts = known.filter(|it| hold::is_start(it)).map(Atom::anytime);
    let starts = Vec::from_iter(starts.unique());
    // One late start may hide another, so only the shorter check delays them all at once.
    let size = if rigour == Rigour::Full {
        1
    } else {
        starts.len().max(1)
    };
    let sets = [own]
        .into_iter()
        .chain(starts.chunks(size))
        .filter(|it| !it.is_empty());
    let sets = Vec::from_iter(sets.map(|holds| lasting(holds, 0)).unique());
    // The test may also be slow between the two points, as it is while its classes load.
    let longest = took.max(own.first().map_or(0, millis).into());
    let has_other_pause = longest > slept + UNEXPLAINED_MILLIS;
    for pause in [slept]
        .into_iter()
        .chain(has_other_pause.then_some(longest))
    {
        let millis = u32::try_from(pause + MARGIN_MILLIS).unwrap_or(u32::MAX);
        for holds in &sets {
            let holds = lasting(holds, millis);
            let late = run(&holds)?;
            let Some(failure) = late.failure(test) else {
                continue;
            };
            let has_waited = has_waited(&usual, &waits(&late, test), failure);
            // A wait that is not logged shows only in the time that it takes.
            let has_waited_unseen =
                slept == 0 && pause > 0 && duration(&late, test) >= took + PROPER_WAIT_MILLIS;
            // A wait that has outlasted every hold was not too short. It is for the wrong thing.
            let held = late_for(&late, test).len() as u64 * u64::from(millis);
            let is_in_vain =
                duration(&late, test) > took + held.max(millis.into()) + IN_VAIN_MILLIS;
            if is_in_vain || (!has_waited && !has_waited_unseen) {
                let under = match hold::as_delay(&holds) {
                    Some(delay) => {
                        format!("under {id} with the delay {delay}, which it does not wait for")
                    }
                    None => format!("under {id} with {}", holds.iter().join(";")),
                };
                return Ok(Some(fails(&under, failure)));
            }
        }
    }
    Ok(None)
}

/// For each site, the sleeps and timeouts of the test's own thread that ran to their end, in milliseconds.
type Waits<'a> = BTreeMap<&'a str, u64>;

fn waits<'a>(seen: &'a Observation, test: &'a TestId) -> Waits<'a> {
    let mut waits = Waits::new();
    for wait in waits_of(seen, test) {
        *waits.entry(&wait.site).or_default() += u64::from(millis(wait));
    }
    waits
}

/// Whether the delay made the test wait for longer, until a proper limit or its framework's ended that.
fn has_waited(usual: &Waits, late: &Waits, failure: &Failure) -> bool {
    let longer = late
        .iter()
        .filter(|(site, millis)| usual.get(*site) < Some(*millis));
    let longest = longer.map(|(_, millis)| *millis).max();
    longest.map_or(failure.is_time_limit(), |millis| {
        millis >= PROPER_WAIT_MILLIS
    })
}

fn duration(seen: &Observation, test: &TestId) -> u64 {
    seen.step(test).map_or(0, |step| step.millis)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sleep_does_not_make_a_short_timeout_a_proper_wait() {
        let with_timeout = |millis| {
            let late = Waits::from([("sleep", 2000), ("await", millis)]);
            has_waited(&Waits::from([("sleep", 2000)]), &late, &Failure::default())
        };
        assert_eq!([100, 1000].map(with_timeout), [false, true]);
    }
}
