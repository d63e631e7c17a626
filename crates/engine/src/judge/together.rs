//! Confirms many suspects in a few launches, by varying a different part of them in each.
//!
//! Each suspect is varied in its own set of the launches, and no one's set lies within another's. A test that only
//! suffers from other suspects fails in their launches, so it cannot fail in exactly its own. A test whose message
//! shows a reordering needs no set, and so may share a cached order with the others.

use std::collections::HashMap;

use itertools::Itertools;
use jriffle_model::TestId;

use super::{Judge, REPEATS, Suspects};
use crate::executor::Result;
use crate::reordering::shows_reordering;
use crate::scenario::Variation;

/// Fewer methods of one kind are cheaper to run alone.
const FEWEST_METHODS: usize = 3;

impl Judge<'_> {
    /// Blames the clean suspects that fail exactly when they themselves are varied, and takes them out of `groups`.
    /// The repeats vary the kinds of all groups at once, and a last launch for each group varies only its own.
    pub(super) fn confirm_together(&mut self, groups: &mut [Suspects]) -> Result<()> {
        let suite = self.suite;
        let direct = groups.iter().filter(|group| !group.seen.through_build);
        let candidates = direct.flat_map(|group| group.clean.iter().map(move |test| (test, group)));
        let mut candidates =
            Vec::from_iter(candidates.filter(|(test, group)| {
                !test.name.is_class() && !group.seen.ending(test).is_fatal()
            }));
        let ids = Vec::from_iter(candidates.iter().map(|(_, group)| group.id).dedup());
        let methods = suite.methods_of(candidates.iter().map(|(test, _)| *test));
        if methods.len() < FEWEST_METHODS && ids.len() < 2 {
            return Ok(());
        }
        let unclear = candidates.iter().filter(|(test, group)| {
            !self.desk(group.id).about.nature.is_global
                && !group.seen.failure(test).is_some_and(shows_reordering)
        });
        let unclear = suite.methods_of(unclear.map(|(test, _)| *test));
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
                let mut variation = Variation::of(&ids);
                variation.spared = spared.cloned().collect();
                let mut scenario = suite.scenario(variation, &methods);
                scenario.steps.reverse();
                suite.with_stock_failures(scenario)
            });
            let runs = suite.run_all(&Vec::from_iter(scenarios))?;
            for (&launch, again) in side_by_side.iter().zip(runs) {
                candidates.retain(|(test, group)| match is_spared(test, launch) {
                    true => again.passed(test),
                    false => again.agrees_on(test, group.seen),
                });
                let steps = again.all_steps();
                places = steps.map(|step| step.test.method()).zip(0..).collect();
            }
            if candidates.is_empty() {
                return Ok(());
            }
        }

        // One that fails at either end hardly needs an earlier test. A framework keeps a declared order, though.
        let pairs = methods.windows(2).map(|pair| (&pair[1], &pair[0]));
        let previous = HashMap::<_, _>::from_iter(pairs);
        candidates.retain(|(test, _)| {
            let earlier = previous.get(&test.method());
            let earlier = earlier.filter(|earlier| earlier.module == test.module);
            earlier.is_none_or(|earlier| places.get(earlier) > places.get(&test.method()))
        });
        for own in candidates.chunk_by(|a, b| a.1.id == b.1.id) {
            let (Suspects { id, seen, .. }, tests) = (own[0].1, own.iter().map(|it| it.0));
            let scenario = suite.scenario(*id, tests.clone());
            let has_others = scenario.steps.len() > 1;
            let forwards = suite.run(&suite.with_stock_failures(scenario))?;
            for test in tests.filter(|test| forwards.agrees_on(test, seen)) {
                self.blame(test, &suite.scenario(*id, [test]), &[], seen)?;
                self.findings
                    .entry(test.clone())
                    .and_modify(|finding| finding.tried_with_others = has_others);
            }
        }
        for group in groups {
            group.clean.retain(|test| !self.is_blamed(test));
        }
        Ok(())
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
