//! From the one delay of a finding to the least that still makes the test fail.

use jriffle_ddmin::Outcome;
use jriffle_model::{Delay, Diagnosis, ExecutionId};

use super::story;
use crate::executor::Result;
use crate::kind::interface::{NOT_REPRODUCED, unexplained};
use crate::observation::Observation;
use crate::probe::Probe;
use crate::scenario::Variation;

/// Finer than this, the answer would be the machine's noise.
const STEP_MILLIS: u32 = 10;

pub fn explain(probe: &mut Probe, id: ExecutionId) -> Result<Diagnosis> {
    let Some(delay) = probe.delay.clone() else {
        return Ok(unexplained(NOT_REPRODUCED));
    };
    match probe.reproduce(&Variation::delayed(id, &delay))? {
        Some(seen) => diagnosis(probe, id, &delay, &seen, 2),
        None => Ok(unexplained(NOT_REPRODUCED)),
    }
}

/// `seen` has the failure under `delay`. A length counts as enough once the test has failed with it `times` times in a row.
pub fn diagnosis(
    probe: &Probe,
    id: ExecutionId,
    delay: &Delay,
    seen: &Observation,
    times: usize,
) -> Result<Diagnosis> {
    let calls = seen.delays.late_for(&probe.test);
    let Some(call) = calls.into_iter().find(|call| call.delay == *delay) else {
        return Ok(unexplained("It now fails without that delay too."));
    };
    let least = least_delay(delay, times, |shorter| {
        Ok(probe.ends(&Variation::delayed(id, shorter))? == Outcome::Fail)
    })?;
    let has_stopped = probe.budget.has_refused();
    Ok(Diagnosis {
        // At the least delay it would be a toss of a coin.
        replay: Some(probe.replay_command(
            Variation::delayed(id, delay),
            &seen.lasting_name(&probe.test),
        )?),
        causes: vec![story::cause(probe, call, least, seen)],
        minimal: !has_stopped,
        remark: has_stopped
            .then(|| "The search stopped early; a shorter delay may be enough.".to_owned()),
        ..Diagnosis::default()
    })
}

/// In milliseconds. `delay` itself is known to be enough.
pub fn least_delay(
    delay: &Delay,
    times: usize,
    fails: impl Fn(&Delay) -> Result<bool>,
) -> Result<u32> {
    let (mut too_short, mut enough) = (0, delay.millis.div_ceil(STEP_MILLIS));
    while enough - too_short > 1 {
        let middle = too_short.midpoint(enough);
        let mut failures = 0;
        while failures < times && fails(&delay.of_length(middle * STEP_MILLIS))? {
            failures += 1;
        }
        *(if failures == times {
            &mut enough
        } else {
            &mut too_short
        }) = middle;
    }
    Ok(delay.millis.min(enough * STEP_MILLIS))
}
