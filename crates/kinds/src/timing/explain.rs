//! From the holds of a finding to its cause: what the threads did, or the least delay that still makes the test fail.

use jriffle_ddmin::Outcome;
use jriffle_model::{Diagnosis, ExecutionId};

use super::hold::{self, Lateness, late_for, millis};
use super::story;
use jriffle_engine::{Atom, NOT_REPRODUCED, Observation, Probe, Result, Variation, unexplained};

/// Finer than this, the answer would be the machine's noise.
const STEP_MILLIS: u32 = 10;
/// A trace slows each thread down, and may let the test pass.
const TRACED_TRIES: usize = 3;

pub fn explain(probe: &mut Probe, id: ExecutionId) -> Result<Diagnosis> {
    let holds = Lateness::holds_of(&probe.finding);
    let variation = Variation::only(id, &holds);
    let mut seen = None;
    if hold::as_delay(&holds).is_none() {
        for _ in 0..TRACED_TRIES {
            let traced = Variation {
                traced: true,
                ..variation.clone()
            };
            let again = probe.run(&probe.earlier, traced)?;
            if probe.outcome(&again) == Outcome::Fail {
                seen = Some(again);
                break;
            }
        }
    }
    if seen.is_none() && !holds.is_empty() {
        seen = probe.reproduce(&variation)?;
    }
    Ok(match (seen, hold::as_delay(&holds)) {
        (None, _) => unexplained(NOT_REPRODUCED),
        (Some(seen), Some(delay)) => diagnosis(probe, id, delay, &seen, 2)?.0,
        (Some(seen), None) => Diagnosis {
            replay: Some(probe.replay_command(variation, &seen.lasting_name(&probe.test))?),
            causes: vec![story::of_holds(probe, &holds, &seen)],
            minimal: true,
            ..Diagnosis::default()
        },
    })
}

/// `seen` has the failure under `delay`. A length counts as enough once the test has failed with it `times` times in a row.
/// Also gives the least length.
pub fn diagnosis(
    probe: &mut Probe,
    id: ExecutionId,
    delay: &Atom,
    seen: &Observation,
    times: usize,
) -> Result<(Diagnosis, u32)> {
    let calls = late_for(seen, &probe.test);
    let Some(call) = calls.into_iter().find(|call| call.atom.anytime() == *delay) else {
        return Ok((unexplained("It now fails without that delay too."), 0));
    };
    // The cause has been proved with the whole delay. In a new JVM, loading classes would only blur its least length.
    let least = probe.warm_first(|probe| {
        let least = least_delay(delay, times, |shorter| {
            Ok(probe.ends(&Variation::only(id, [shorter]))? == Outcome::Fail)
        })?;
        probe.cool_down();
        Ok(Some(least))
    })?;
    let has_stopped = probe.budget.has_refused();
    let found = Diagnosis {
        // At the least delay it would be a toss of a coin.
        replay: Some(probe.replay_command(
            Variation::only(id, [delay]),
            &seen.lasting_name(&probe.test),
        )?),
        causes: vec![story::of_delay(probe, call, least, seen)],
        minimal: !has_stopped,
        remark: has_stopped
            .then(|| "The search stopped early; a shorter delay may be enough.".to_owned()),
        ..Diagnosis::default()
    };
    Ok((found, least))
}

/// In milliseconds. `delay` itself is known to be enough.
fn least_delay(delay: &Atom, times: usize, fails: impl Fn(&Atom) -> Result<bool>) -> Result<u32> {
    let (mut too_short, mut enough) = (0, millis(delay).div_ceil(STEP_MILLIS));
    while enough - too_short > 1 {
        let middle = too_short.midpoint(enough);
        let mut failures = 0;
        while failures < times && fails(&delay.with_value(middle * STEP_MILLIS))? {
            failures += 1;
        }
        *(if failures == times {
            &mut enough
        } else {
            &mut too_short
        }) = middle;
    }
    Ok(millis(delay).min(enough * STEP_MILLIS))
}
