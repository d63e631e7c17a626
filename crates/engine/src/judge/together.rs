//! Confirms many suspects in a few launches, by varying a different part of them in each.
//!
//! Each suspect is varied in its own set of the launches, and no one's set lies within another's. A test that only
//! suffers from other suspects fails in their launches, so it cannot fail in exactly its own. A test whose message
//! shows a reordering needs no set, and so may share a cached order with the others.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::{ExecutionId, TestId};

use super::{Judge, REPEATS, Suspects};
use crate::executor::Result;
use crate::observation::Observation;
use crate::reordering::shows_reordering;
use crate::scenario::{Scenario, Variation};
use crate::suite::{Reach, Suite};
use crate::turns::in_turn;

/// Fewer methods of one kind are as cheap to run alone.
const FEWEST_METHODS: usize = 3;

/// Tests that have failed under one kind, and the run in which they did.
pub(super) type Group<'g> = (ExecutionId, &'g Observation, &'g [TestId]);

/// The suspects that have done as expected so far, and in which launches each is varied.
struct Roster<'g> {
    candidates: Vec<(&'g TestId, ExecutionId, &'g Observation)>,
    ids: Vec<ExecutionId>,
    methods: Vec<TestId>,
    launches: u32,
    /// As bits. A method that has none is always varied.
    sets: HashMap<TestId, u32>,
    /// Where each method ran in the last launch, which asked for them backwards.
    places: HashMap<TestId, usize>,
}

impl Roster<'_> {
    fn is_spared(&self, test: &TestId, launch: u32) -> bool {
        let set = self.sets.get(&test.method());
        set.is_some_and(|set| set & (1 << launch) == 0)
    }

    /// It varies the kinds of all suspects at once.
    fn repeat(&self, suite: &Suite, launch: u32) -> Scenario {
        let spared = self.methods.iter().filter(|it| self.is_spared(it, launch));
        let mut variation = Variation::of(&self.ids);
        variation.spared = spared.cloned().collect();
        let mut scenario = suite.scenario(variation, &self.methods);
        scenario.steps.reverse();
        suite.with_stock_failures(scenario)
    }

    fn control(&self, suite: &Suite, backwards: bool) -> Scenario {
        let mut scenario = suite.scenario(Variation::of(&self.ids).into_control(), &self.methods);
        if backwards {
            scenario.steps.reverse();
        }
        suite.with_stock_failures(scenario)
    }

    fn take_in(&mut self, launch: u32, again: &Observation) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|(test, _, seen)| match self.is_spared(test, launch) {
            true => again.passed(test),
            false => again.agrees_on(test, seen),
        });
        self.candidates = candidates;
        let steps = again.all_steps();
        self.places = steps.map(|step| step.test.method()).zip(0..).collect();
    }
}

impl Judge<'_> {
    fn roster<'g>(&self, groups: &[Group<'g>], repeats: usize) -> Roster<'g> {
        let direct = groups.iter().filter(|(_, seen, _)| !seen.through_build);
        let all = direct.flat_map(|&(id, seen, tests)| tests.iter().map(move |it| (it, id, seen)));
        let candidates = Vec::from_iter(all.filter(|(test, _, seen)| {
            !test.name.is_class() && seen.failed(test) && !seen.ending(test).is_fatal()
        }));
        let methods = self.suite.methods_of(candidates.iter().map(|it| it.0));
        let unclear = candidates.iter().filter(|(test, id, seen)| {
            !self.desk(*id).about.nature.is_global
                && !seen.failure(test).is_some_and(shows_reordering)
        });
        let unclear = self.suite.methods_of(unclear.map(|it| it.0));
        // A further set leaves each of the others a launch to pass in beside the plain ones.
        let count = unclear.len() + usize::from(unclear.len() < methods.len());
        let (launches, sets) = launch_sets(count, repeats as u32);
        Roster {
            ids: candidates.iter().map(|it| it.1).dedup().collect(),
            candidates,
            methods,
            launches,
            sets: unclear.into_iter().zip(sets).collect(),
            places: HashMap::new(),
        }
    }

    /// Blames the suspects that fail exactly when they themselves are varied, in one warm JVM and then in new ones.
    /// Controls and repeats take turns in that JVM, so a coin that is thrown once for each JVM cannot pass for a dependence.
    /// It says nothing about the others, since a warm JVM can mislead.
    pub(super) fn confirm_warm(&mut self, groups: &[Group]) -> Result<()> {
        let (suite, mut roster) = (self.suite, self.roster(groups, REPEATS));
        let run = |scenario| {
            suite.run(&Scenario {
                warm: true,
                ..scenario
            })
        };
        for launch in 0..roster.launches {
            if roster.candidates.is_empty() || self.lacks_warm_jvms {
                return Ok(());
            }
            let suspected = Vec::from_iter(roster.candidates.iter().map(|it| it.0));
            for is_control in in_turn(launch as usize, [true, false]) {
                if roster.candidates.is_empty() || is_control && launch as usize >= REPEATS {
                    continue;
                }
                let seen = run(match is_control {
                    true => roster.control(suite, launch % 2 == 1),
                    false => roster.repeat(suite, launch),
                })?;
                let is_first = launch == 0 && is_control;
                self.lacks_warm_jvms |= !is_first && !seen.has_reused_jvms();
                match is_control {
                    true => roster.candidates.retain(|it| seen.passed(it.0)),
                    false => roster.take_in(launch, &seen),
                }
            }
            let kept = HashSet::<_>::from_iter(roster.candidates.iter().map(|it| it.0));
            let dropped = suspected.into_iter().filter(|test| !kept.contains(test));
            // One that has begun as expected and then done otherwise is likely a coin.
            (self.wavering).extend(dropped.filter(|_| launch > 0).cloned());
        }
        if roster.candidates.is_empty() || self.lacks_warm_jvms {
            return Ok(());
        }
        let control = suite.run(&roster.control(suite, true))?;
        roster.candidates.retain(|it| control.passed(it.0));
        let mut rest = roster.candidates.clone();
        self.blame_confirmed(roster)?;
        rest.retain(|it| !self.is_blamed(it.0));
        for &(test, id, seen) in rest.iter().filter(|_| rest.len() < FEWEST_METHODS) {
            self.blame_after_class(test, id, seen)?;
        }
        Ok(())
    }

    /// A test may fail only in a JVM that is warm, as its class makes it.
    fn blame_after_class(
        &mut self,
        test: &TestId,
        id: ExecutionId,
        seen: &Observation,
    ) -> Result<()> {
        let suite = self.suite;
        let mut company = suite.company(test, Reach::Class);
        company.retain(|it| self.standing(it).is_none() && !seen.failed(it));
        if company.is_empty() {
            return Ok(());
        }
        let with_company =
            |variation| suite.scenario(variation, company.iter().copied().chain([test]));
        let scenario = with_company(id.into());
        let again = suite.run(&scenario)?;
        // Another failure there may be why.
        if again.agrees_on(test, seen)
            && again.failures().all(|(it, _)| it.method() == test.method())
            && suite
                .run(&with_company(Variation::control(id)))?
                .passed(test)
        {
            self.blame(test, &scenario, &company, &again)?;
        }
        Ok(())
    }

    /// Blames the clean suspects that fail exactly when they themselves are varied, and takes them out of `groups`.
    pub(super) fn confirm_together(&mut self, groups: &mut [Suspects]) -> Result<()> {
        let clean = Vec::from_iter(groups.iter().map(|it| (it.id, it.seen, &it.clean[..])));
        // With the launch that follows, a set holds all the repeats that a verdict takes.
        let (suite, mut roster) = (self.suite, self.roster(&clean, REPEATS - 1));
        if roster.methods.len() < FEWEST_METHODS && roster.ids.len() < 2 {
            return Ok(());
        }
        for side_by_side in Vec::from_iter(0..roster.launches).chunks(suite.jobs) {
            let scenarios = side_by_side.iter().map(|&it| roster.repeat(suite, it));
            let runs = suite.run_all(&Vec::from_iter(scenarios))?;
            for (&launch, again) in side_by_side.iter().zip(runs) {
                roster.take_in(launch, &again);
            }
            if roster.candidates.is_empty() {
                return Ok(());
            }
        }
        self.blame_confirmed(roster)?;
        for group in groups {
            group.clean.retain(|test| !self.is_blamed(test));
        }
        Ok(())
    }

    /// The last launch for each suspect is a new JVM that varies only its own kind, in the stock order.
    fn blame_confirmed(&mut self, roster: Roster) -> Result<()> {
        let (suite, places, mut candidates) = (self.suite, roster.places, roster.candidates);
        // One that fails at either end hardly needs an earlier test. A framework keeps a declared order, though.
        let pairs = roster.methods.windows(2).map(|pair| (&pair[1], &pair[0]));
        let previous = HashMap::<_, _>::from_iter(pairs);
        candidates.retain(|(test, ..)| {
            let earlier = previous.get(&test.method());
            let earlier = earlier.filter(|earlier| earlier.module == test.module);
            earlier.is_none_or(|earlier| places.get(earlier) > places.get(&test.method()))
        });
        for own in candidates.chunk_by(|a, b| a.1 == b.1) {
            let are_many = suite.methods_of(own.iter().map(|it| it.0)).len() >= FEWEST_METHODS;
            for shared in own.chunk_by(|a, b| are_many || a.0.method() == b.0.method()) {
                let ((_, id, seen), tests) = (shared[0], shared.iter().map(|it| it.0));
                let scenario = suite.with_stock_failures(suite.scenario(id, tests.clone()));
                let forwards = suite.run(&scenario)?;
                // A framework may run more than it was asked for, and then another failure may be why.
                let asked = HashSet::<_>::from_iter(&scenario.steps);
                let mut failed = forwards.failures().map(|(test, _)| test.method());
                if failed.any(|it| !asked.contains(&it) && suite.stock.passed(&it)) && !are_many {
                    continue;
                }
                for test in tests.filter(|test| forwards.agrees_on(test, seen)) {
                    self.blame(test, &suite.scenario(id, [test]), &[], &forwards)?;
                    self.findings
                        .entry(test.clone())
                        .and_modify(|finding| finding.tried_with_others = are_many);
                }
            }
        }
        Ok(())
    }
}

/// The fewest launches that give each of `count` suspects its own set of at least `fewest` of them, and those sets as bits.
fn launch_sets(count: usize, fewest: u32) -> (u32, Vec<u32>) {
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
