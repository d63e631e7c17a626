//! Repeats of one run, to tell a steady outcome from chance.

use std::collections::BTreeMap;

use jriffle_model::{ExecutionId, TestId};

use crate::Error;
use crate::suite::{Suite, Trial};

/// Four failures and four passing controls: a coin gives both once in 256 times.
pub const REPEATS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Passes,
    /// Or never runs.
    Fails,
    Varies,
}

/// Runs `run` up to `times` times, and says how each of `watched` fared.
pub fn repeat(
    suite: &Suite,
    id: ExecutionId,
    run: &[TestId],
    watched: &[TestId],
    times: usize,
) -> Result<BTreeMap<TestId, Pattern>, Error> {
    let mut patterns = BTreeMap::new();
    let rounds = vec![(); times];
    for side_by_side in rounds.chunks(suite.jobs()) {
        if watched
            .iter()
            .all(|test| patterns.get(test) == Some(&Pattern::Varies))
        {
            break;
        }
        for observed in crate::parallel::map(suite.jobs(), side_by_side, |()| {
            suite.run(Trial::of(id, run))
        })? {
            for test in watched {
                let now = if observed.passed(test) {
                    Pattern::Passes
                } else {
                    Pattern::Fails
                };
                let so_far = patterns.entry(test.clone()).or_insert(now);
                if *so_far != now {
                    *so_far = Pattern::Varies;
                }
            }
        }
    }
    Ok(patterns)
}

/// Those of `watched` that show `wanted` every time.
pub fn steadily(
    suite: &Suite,
    wanted: Pattern,
    id: ExecutionId,
    run: &[TestId],
    watched: &[TestId],
    times: usize,
) -> Result<Vec<TestId>, Error> {
    let patterns = repeat(suite, id, run, watched, times)?;
    Ok(watched
        .iter()
        .filter(|test| patterns.get(test) == Some(&wanted))
        .cloned()
        .collect())
}
