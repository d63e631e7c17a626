//! Confirms many suspects in a few launches, by shuffling a different half of them in each.
//!
//! Each suspect is shuffled in its own set of the launches, and no one's set lies within another's. A test that only
//! suffers from other suspects fails in their launches, so it cannot fail in exactly its own.

use std::collections::HashMap;

use jriffle_model::{ExecutionId, TestId};

use super::{Judge, REPEATS};
use crate::executor::Result;
use crate::observation::Observation;
use crate::scenario::Variation;

/// Fewer methods are cheaper to run alone.
const FEWEST_METHODS: usize = 3;

impl Judge<'_> {
    /// Blames the suspects that fail exactly when they themselves are shuffled, and returns the others.
    pub(super) fn confirm_together(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        mut suspects: Vec<TestId>,
    ) -> Result<Vec<TestId>> {
        let suite = self.suite;
        let fits = |test: &&TestId| !test.name.is_class() && !seen.ending(test).is_fatal();
        let mut candidates = Vec::from_iter(suspects.iter().filter(fits).cloned());
        let mut scenario = suite.scenario(id, &candidates);
        if scenario.steps.len() < FEWEST_METHODS || seen.through_build {
            return Ok(suspects);
        }
        let (launches, sets) = launch_sets(scenario.steps.len());
        let sets: HashMap<TestId, u32> = scenario.steps.iter().cloned().zip(sets).collect();
        for side_by_side in Vec::from_iter(0..launches).chunks(suite.jobs) {
            let is_spared = |test: &TestId, launch: u32| {
                sets.get(&test.method())
                    .is_none_or(|set| set & (1 << launch) == 0)
            };
            let scenarios = side_by_side.iter().map(|&launch| {
                let spared = scenario
                    .steps
                    .iter()
                    .filter(|step| is_spared(step, launch))
                    .cloned()
                    .collect();
                suite.scenario(
                    Variation {
                        spared,
                        ..id.into()
                    },
                    &scenario.steps,
                )
            });
            for (&launch, again) in side_by_side
                .iter()
                .zip(suite.run_all(&Vec::from_iter(scenarios))?)
            {
                candidates.retain(|test| match is_spared(test, launch) {
                    true => again.passed(test),
                    false => again.agrees_on(test, seen),
                });
            }
            if candidates.is_empty() {
                return Ok(suspects);
            }
        }

        // One that fails at the other end too needs no earlier test, and so replays alone.
        let previous = HashMap::<_, _>::from_iter(
            scenario
                .steps
                .windows(2)
                .map(|pair| (pair[1].clone(), pair[0].clone())),
        );
        scenario.steps.reverse();
        let backwards = suite.run(&scenario)?;
        let places = HashMap::<_, _>::from_iter(
            backwards
                .jvms()
                .iter()
                .flatten()
                .map(|step| step.test.method())
                .zip(0..),
        );
        // A framework keeps a declared order.
        let was_turned = |test: &TestId| {
            let earlier = previous
                .get(&test.method())
                .filter(|earlier| earlier.module == test.module);
            earlier.is_none_or(|earlier| places.get(earlier) > places.get(&test.method()))
        };
        candidates.retain(|test| backwards.agrees_on(test, seen) && was_turned(test));
        for test in &candidates {
            self.blame(test, &suite.scenario(id, [test]), &[], seen)?;
        }
        suspects.retain(|test| !self.is_blamed(test));
        Ok(suspects)
    }
}

/// The fewest launches that give each of `count` suspects its own half of them, and those halves as bits.
fn launch_sets(count: usize) -> (u32, Vec<u32>) {
    let mut launches = 2 * REPEATS as u32;
    loop {
        let halves = (0..1_u32 << launches).filter(|set| set.count_ones() == launches / 2);
        let sets = Vec::from_iter(halves.take(count));
        if sets.len() == count {
            return (launches, sets);
        }
        launches += 1;
    }
}
