//! Files that the stock run left behind. They are hidden from a JVM, and never deleted.

use itertools::Itertools;
use jriffle_model::{ExecutionId, TestId};

use jriffle_engine::{Budget, Observation, Result, Ruling, Scenario, Suite, fails_if, reduce};

const LAUNCHES: usize = 12;
const NAMED: usize = 5;

pub fn hiding(scenario: &Scenario, files: &[String]) -> Scenario {
    let mut scenario = scenario.clone();
    scenario.hidden = files.to_vec();
    scenario
}

/// The fewest of the files that `scenario` hides which must stay hidden for `holds` to be true of its run.
pub fn fewest(
    suite: &Suite,
    scenario: &Scenario,
    holds: impl Fn(&Observation) -> bool + Sync,
) -> Result<Vec<String>> {
    let budget = Budget::new(suite.executor, LAUNCHES);
    let test = |files: &[String]| {
        let seen = suite.run_on(&budget, &hiding(scenario, files))?;
        Ok(fails_if(holds(&seen)))
    };
    Ok(reduce(&scenario.hidden, &budget, 0, 1, test)?.items)
}

pub fn listed(files: &[String]) -> String {
    files.iter().take(NAMED).join(", ")
}

/// For a test that passed in the stock run, and does not pass in the stock run's order now.
pub fn never_passes(suite: &Suite, id: ExecutionId, test: &TestId, seen: &Observation) -> Ruling {
    let message = seen.failure(test).map_or("", |failure| &failure.message);
    let mut files = suite.host.leftovers(message);
    if files.is_empty() {
        files.clone_from(&suite.stock.written);
    }
    let hint = match &files[..] {
        [] => "It may need something that the build sets up".to_owned(),
        files => format!(
            "It may need the build, or trip over what was left behind: {}",
            listed(files)
        ),
    };
    Ruling::Unjudged(format!(
        "It could not be judged under {id}, since it no longer passes in the build's order either. {hint}."
    ))
}
