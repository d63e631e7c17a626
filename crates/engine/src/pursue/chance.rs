//! Repeats the tests whose rate a history shows, all in one launch, and each only as often as that rate calls for.

use std::iter::repeat_n;

use itertools::Itertools;
use jriffle_model::{Failure, TestId};

use crate::executor::Result;
use crate::observation::Ending;
use crate::scenario::{OFF, Scenario};
use crate::suite::Suite;

/// The chance that a test gets through its repeats although it fails at its rate.
const DOUBT: f64 = 0.01;
/// A few runs give a rough rate, and this machine may fail less often than a busy one.
const MARGIN: f64 = 10.0;
const MOST_RUNS: usize = 2000;
/// For each test.
const MOST_MILLIS: u64 = 20_000;

fn runs_for(rate: f64) -> usize {
    (DOUBT.ln() / (1.0 - rate / MARGIN).ln()).ceil() as usize
}

/// Those of the `rated` methods that never failed as is sought, each with what was tried, as a sentence.
pub fn ruled_out(
    suite: &Suite,
    rated: &[(f64, TestId)],
    is_sought: &dyn Fn(&TestId, &Failure) -> bool,
) -> Result<Vec<(TestId, String)>> {
    // One that needs other tests before it cannot be repeated in a row.
    let rated = Vec::from_iter(
        rated
            .iter()
            .filter(|it| suite.methods_of([&it.1]).len() == 1),
    );
    if rated.is_empty() {
        return Ok(Vec::new());
    }
    suite
        .host
        .phase(&format!("repeating {} tests together", rated.len()));
    let runs = |method: &TestId| {
        let rate = rated
            .iter()
            .find(|it| it.1 == *method)
            .map_or(1.0, |it| it.0);
        let millis = suite.stock.step(method).map_or(0, |it| it.millis);
        let affordable = (MOST_MILLIS / millis.max(1)) as usize;
        runs_for(rate).min(affordable).clamp(2, MOST_RUNS)
    };
    let once = suite.scenario(OFF, rated.iter().map(|it| &it.1));
    let steps = once
        .steps
        .iter()
        .flat_map(|it| repeat_n(it.clone(), runs(it)));
    let seen = suite.run(&Scenario {
        steps: steps.collect(),
        patient: true,
        ..once.clone()
    })?;
    let by_method = seen.all_steps().into_group_map_by(|it| it.test.method());
    let steady = rated.iter().filter_map(|(rate, method)| {
        let own = by_method.get(method)?;
        let has_failed = own
            .iter()
            .filter_map(|it| it.ending.failure())
            .any(|it| is_sought(method, it));
        let passes = own
            .iter()
            .filter(|it| it.test == own[0].test && it.ending == Ending::Passed)
            .count();
        let percent = (rate * 100.0).ceil();
        let tried = format!(
            "It passed {passes} repeats here, where {percent}% of its runs in the reports failed."
        );
        // Another test may have ended the JVM, or spoiled its state.
        (!has_failed && passes >= runs(method)).then(|| (method.clone(), tried))
    });
    Ok(steady.collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rarer_failure_gets_more_repeats() {
        assert_eq!([0.5, 0.1, 0.03].map(super::runs_for), [90, 459, 1533]);
    }
}
