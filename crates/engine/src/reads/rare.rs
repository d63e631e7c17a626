//! Repeats a test in one JVM, in the hope of a failure that a launch for each run would never meet.

use jriffle_model::{Failure, TestId};

use super::pin::Recording;
use crate::executor::{Budget, Result};
use crate::observation::{Ending, Step};
use crate::scenario::{OFF, Scenario};
use crate::suite::Suite;

/// The runs in each launch. A test that fails once in 1,000 gets through all of them once in 400 times.
const BATCHES: [usize; 4] = [10, 500, 2000, 3500];
/// Once it has failed, either of these is enough for the rate.
const ENOUGH_FAILURES: usize = 10;
const ENOUGH_RUNS: usize = 2000;
const SECONDS: f64 = 120.0;

pub struct Rare {
    pub runs: usize,
    pub failures: usize,
    /// The first failure.
    pub step: Step,
    pub good: Recording,
    pub bad: Recording,
}

pub enum Repeated {
    Fails(Box<Rare>),
    /// What was tried, as a sentence.
    Never(String),
}

/// Repeats the method of `test`. Only a failure that `is_sought` admits counts.
pub fn repeat(
    suite: &Suite,
    budget: &Budget,
    test: &TestId,
    is_sought: impl Fn(&Failure) -> bool,
) -> Result<Repeated> {
    let (mut runs, mut seconds, mut pace) = (0, 0.0, 0.0_f64);
    let mut found: Option<Box<Rare>> = None;
    for batch in BATCHES {
        let affordable = ((SECONDS - seconds) / pace.max(f64::EPSILON)) as usize;
        let is_enough = found
            .as_ref()
            .is_some_and(|rare| rare.failures >= ENOUGH_FAILURES || runs >= ENOUGH_RUNS);
        if is_enough || affordable == 0 || budget.left() == 0 {
            break;
        }
        let once = suite.scenario(OFF, [test]);
        let steps = vec![test.method(); batch.min(affordable)];
        let scenario = Scenario {
            steps: if once.steps.len() == 1 {
                steps
            } else {
                once.steps.clone()
            },
            patient: true,
            reads: Some(Vec::new()),
            ..once
        };
        let seen = suite.run_on(budget, &scenario)?;
        let failed = seen.all_steps().find(|step| {
            step.test.method() == test.method() && step.ending.failure().is_some_and(&is_sought)
        });
        let watched = found
            .as_ref()
            .map(|rare| &rare.step)
            .or(failed)
            .map_or(test, |step| &step.test);
        let own = Vec::from_iter(seen.all_steps().filter(|step| step.test == *watched));
        runs += own.len();
        seconds += seen.seconds;
        pace = seen.seconds / own.len().max(1) as f64;
        let like = |ending: &Ending| {
            Vec::from_iter((0..own.len()).filter(|&at| own[at].ending.is_same_as(ending)))
        };
        if let Some(rare) = &mut found {
            (rare.runs, rare.failures) = (runs, rare.failures + like(&rare.step.ending).len());
            continue;
        }
        let Some(failed) = failed else {
            continue;
        };
        let (failures, passes) = (like(&failed.ending), like(&Ending::Passed));
        if passes.len() <= 1 {
            return Ok(Repeated::Never(
                "It cannot be repeated in one JVM: it keeps failing there.".to_owned(),
            ));
        }
        let recording = |at: usize| {
            let edge = |repeat: usize| {
                seen.repeats
                    .get(repeat)
                    .copied()
                    .unwrap_or(seen.reads.len())
            };
            let reads = seen.reads[at.checked_sub(1).map_or(0, edge)..edge(at)].to_vec();
            Recording {
                ending: own[at].ending.clone(),
                reads,
            }
        };
        let (good, bad) = (recording(passes[0]), recording(failures[0]));
        found = Some(Box::new(Rare {
            runs,
            failures: failures.len(),
            step: failed.clone(),
            good,
            bad,
        }));
    }
    if let Some(rare) = found {
        return Ok(Repeated::Fails(rare));
    }
    let most: usize = BATCHES.iter().sum();
    Ok(Repeated::Never(format!(
        "It was repeated {runs} times without that failure; the budget is {most} runs, {SECONDS} seconds or --budget launches."
    )))
}
