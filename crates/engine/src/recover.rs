//! Goes on after a JVM has ended early.

use std::collections::BTreeSet;

use jriffle_model::TestId;

use crate::executor::{Executor, Result};
use crate::observation::{Ending, Hindrance, Observation};
use crate::scenario::Scenario;

/// A JVM may be lost for no reason of its own, but not this often in a row.
const FRUITLESS_TRIES: usize = 2;

/// Runs `scenario`, and then in new JVMs the steps that were not reached. `is_stopped` says whether a failure has kept a step from starting.
pub fn run_to_end(
    executor: &dyn Executor,
    mut scenario: Scenario,
    is_stopped: impl Fn(&TestId, &Observation) -> bool,
) -> Result<Observation> {
    let is_stock = scenario.steps.is_empty();
    let mut seen = executor.run(&scenario)?;
    let mut done = BTreeSet::from_iter(scenario.avoid.iter().cloned());
    let mut fruitless = 0;
    while seen.cut_short.is_some() {
        let before = done.len();
        // A class that has passed so far may have tests left.
        let over = seen.steps().filter(|step| match step.ending {
            Ending::Failed(_) => true,
            Ending::NotRun(Hindrance::Lost(_)) => false,
            _ => !step.test.name.is_class() && !step.is_container,
        });
        done.extend(over.map(|step| step.test.method()));
        scenario
            .steps
            .retain(|step| !done.contains(step) && !is_stopped(step, &seen));
        fruitless = if done.len() > before {
            0
        } else {
            fruitless + 1
        };
        let gives_up = if is_stock {
            fruitless > 0
        } else {
            scenario.steps.is_empty() || fruitless == FRUITLESS_TRIES
        };
        if gives_up {
            if is_stock {
                try_without_failures(executor, &mut seen)?;
            }
            break;
        }
        scenario.avoid = done.iter().cloned().collect();
        seen.absorb(executor.run(&scenario)?);
    }
    Ok(seen)
}

/// A launcher may fail because it has no test left. Only a run of all that passes shows whether the command can end well.
fn try_without_failures(executor: &dyn Executor, seen: &mut Observation) -> Result<()> {
    let avoid = BTreeSet::from_iter(seen.failures().map(|(test, _)| test.method()));
    if avoid.is_empty() {
        return Ok(());
    }
    let mut again = executor.run(&Scenario {
        avoid: avoid.into_iter().collect(),
        ..Scenario::default()
    })?;
    again.edit_jvms(|steps| steps.retain(|step| seen.step(&step.test).is_none()));
    seen.absorb(again);
    Ok(())
}
