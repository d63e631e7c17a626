//! A test that a clock or a random value fails has no ID. It is repeated as often as `jriffle debug` would to see it fail.

use std::cell::Cell;

use jriffle_model::{Failure, Finding, TestId};

use crate::executor::{Budget, Result};
use crate::reads::{Repeated, repeat};
use crate::scenario::OFF;
use crate::suite::Suite;

/// A value that is drawn once in each JVM needs a launch for each try.
const LAUNCHES: usize = 16;

pub enum Chance {
    Fails(Failure),
    /// What was seen, in words that follow "it".
    Passes(String),
    Unknown(String),
}

pub fn try_often(suite: &Suite, finding: &Finding, test: &TestId) -> Result<Chance> {
    suite.host.phase(&format!("repeating {test}"));
    let tests = Vec::from_iter(finding.with_needs().into_iter().chain([test.clone()]));
    for _ in 0..LAUNCHES {
        let seen = suite.run(&suite.scenario(OFF, &tests))?;
        if let Some(failure) = seen.failure(test) {
            return Ok(Chance::Fails(failure.clone()));
        }
        if let Some(why) = seen.ending(test).why_not_run() {
            return Ok(Chance::Unknown(format!("did not run again, because {why}")));
        }
    }
    let (budget, has_failed) = (Budget::new(suite.executor, LAUNCHES), Cell::new(false));
    let any_failure = |_: &Failure| {
        has_failed.set(true);
        true
    };
    Ok(match repeat(suite, &budget, test, any_failure)? {
        Repeated::Fails(rare) => {
            Chance::Fails(rare.step.ending.failure().cloned().unwrap_or_default())
        }
        Repeated::Never(_) if has_failed.get() => Chance::Unknown(format!(
            "passes in {LAUNCHES} JVMs, but keeps failing when it is repeated in one, so a rare failure cannot be ruled out"
        )),
        Repeated::Never(tried) => Chance::Passes(format!(
            "passes in {LAUNCHES} JVMs. {}",
            tried.trim_end_matches('.')
        )),
    })
}
