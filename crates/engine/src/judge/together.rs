//! Confirms many suspects in a few launches, by shuffling a different part of them in each.
//!
//! Each suspect is shuffled in its own set of the launches, and no one's set lies within another's. A test that only
//! suffers from other suspects fails in their launches, so it cannot fail in exactly its own. A test whose message
//! shows a reordering needs no set, and so may share a cached order with the others.

use std::collections::HashMap;

use jriffle_model::{ExecutionId, TestId};

use super::{Judge, REPEATS};
use crate::executor::Result;
use crate::observation::Observation;
use crate::reordering::shows_reordering;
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
        let methods = suite.methods_of(&candidates);
        if methods.len() < FEWEST_METHODS || seen.through_build {
            return Ok(suspects);
        }
        let is_plain = |test: &&TestId| {
            self.about.nature.is_global || seen.failure(test).is_some_and(shows_reordering)
        };
        let unclear = suite.methods_of(candidates.iter().filter(|test| !is_plain(test)));
        // A further set leaves each of the others a launch to pass in beside the plain ones.
        let (launches, sets) =
            launch_sets(unclear.len() + usize::from(unclear.len() < methods.len()));
        let sets: HashMap<TestId, u32> = unclear.into_iter().zip(sets).collect();
        let is_spared = |test: &TestId, launch: u32| {
            let set = sets.get(&test.method());
            set.is_some_and(|set| set & (1 << launch) == 0)
        };
        let mut places = HashMap::new();
        for side_by_side in Vec::from_iter(0..launches).chunks(suite.jobs) {
            let scenarios = side_by_side.iter().map(|&launch| {
                let spared = methods.iter().filter(|step| is_spared(step, launch));
                let mut variation = Variation::from(id);
                variation.spared = spared.cloned().collect();
                let mut scenario = suite.scenario(variation, &methods);
                scenario.steps.reverse();
                suite.with_stock_failures(scenario)
            });
            let runs = suite.run_all(&Vec::from_iter(scenarios))?;
            for (&launch, again) in side_by_side.iter().zip(runs) {
                candidates.retain(|test| match is_spared(test, launch) {
                    true => again.passed(test),
                    false => again.agrees_on(test, seen),
                });
                let steps = again.all_steps();
                places = steps.map(|step| step.test.method()).zip(0..).collect();
            }
            if candidates.is_empty() {
                return Ok(suspects);
            }
        }

        // One that fails at either end hardly needs an earlier test. A framework keeps a declared order, though.
        let pairs = methods.windows(2).map(|pair| (&pair[1], &pair[0]));
        let previous = HashMap::<_, _>::from_iter(pairs);
        candidates.retain(|test| {
            let earlier = previous.get(&test.method());
            let earlier = earlier.filter(|earlier| earlier.module == test.module);
            earlier.is_none_or(|earlier| places.get(earlier) > places.get(&test.method()))
        });
        let forwards = suite.run(&suite.with_stock_failures(suite.scenario(id, &candidates)))?;
        for test in candidates
            .iter()
            .filter(|test| forwards.agrees_on(test, seen))
        {
            self.blame(test, &suite.scenario(id, [test]), &[], seen)?;
            self.findings
                .entry(test.clone())
                .and_modify(|finding| finding.tried_with_others = true);
        }
        suspects.retain(|test| !self.is_blamed(test));
        Ok(suspects)
    }
}

/// The fewest launches that give each of `count` suspects its own set of them, and those sets as bits.
/// With the launch that follows, a set holds all the repeats that a verdict takes.
fn launch_sets(count: usize) -> (u32, Vec<u32>) {
    let fewest = REPEATS as u32 - 1;
    let mut launches = fewest;
    loop {
        let size = fewest.max(launches / 2);
        let sets = (0..1_u32 << launches).filter(|set| set.count_ones() == size);
        let sets = Vec::from_iter(sets.take(count));
        if sets.len() == count {
            return (launches, sets);
        }
        launches += 1;
    }
}
