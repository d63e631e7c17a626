//! The least company in which a suspect fails again, and the repeats that confirm it there.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jriffle_model::{ExecutionId, TestId};

use super::{Judge, REPEATS, Suspects};
use crate::executor::Result;
use crate::observation::{Ending, Observation};
use crate::scenario::{OFF, Variation};
use crate::suite::Reach;

impl Judge<'_> {
    /// Gives each suspect its verdict. With `Reach::Alone`, one that does not fail alone gets none.
    pub(super) fn convict_all(&mut self, mut groups: Vec<Suspects>, reach: Reach) -> Result<()> {
        let clean = groups.iter().flat_map(|group| &group.clean);
        let shared = !clean.map(TestId::method).all_equal()
            || groups.iter().any(|group| !group.mixed.is_empty());
        self.confirm_together(&mut groups)?;
        for group in groups {
            let id = group.id;
            self.widen(group, shared, reach)?;
            self.review(id)?;
        }
        Ok(())
    }

    /// `shared` says whether the controls had other tests in them.
    fn widen(&mut self, suspects: Suspects, shared: bool, widest: Reach) -> Result<()> {
        let Suspects {
            id,
            seen,
            clean,
            mut mixed,
        } = suspects;
        let suite = self.suite;
        mixed.retain(|_| widest != Reach::Alone);
        if clean.is_empty() && mixed.is_empty() {
            return Ok(());
        }
        suite
            .host
            .expect_launches(2 * suite.methods_of(&clean).len() + REPEATS);
        let (mut alone, mut suspects) = self.isolate(id.into(), seen, clean, |_| Vec::new())?;
        if shared {
            // In the controls, another suspect may have set up what this one lacks alone.
            let brittle;
            (alone, brittle) =
                self.isolate(Variation::control(id), &suite.stock, alone, |_| Vec::new())?;
            suspects.extend(brittle);
        }
        let together = suite.steady(&suite.scenario(id, &alone), &alone, REPEATS)?;
        for test in alone {
            if together
                .get(&test)
                .is_some_and(|ending| ending.is_same_as(seen.ending(&test)))
            {
                self.blame(&test, &suite.scenario(id, [&test]), &[], seen)?;
            } else {
                mixed.push(test);
            }
        }

        for (reach, with_findings) in [
            (Reach::Alone, false),
            (Reach::Class, false),
            (Reach::Class, true),
            (Reach::Jvm, false),
            (Reach::Jvm, true),
        ] {
            if reach != Reach::Alone && widest == Reach::Alone {
                return Ok(());
            }
            let mut groups: BTreeMap<TestId, Vec<TestId>> = BTreeMap::new();
            let waiting = if reach == Reach::Alone {
                &mut mixed
            } else {
                &mut suspects
            };
            for test in waiting.drain(..) {
                let shared = match reach {
                    Reach::Alone => test.name.method(),
                    Reach::Class => test.name.class(),
                    Reach::Jvm => "",
                };
                groups.entry(test.sibling(shared)).or_default().push(test);
            }
            for group in groups.into_values() {
                suspects.extend(if with_findings {
                    self.try_after_findings(id, seen, group, reach)?
                } else {
                    self.try_in_company(id, seen, group, reach)?
                });
            }
        }
        for test in suspects {
            self.drop_suspect(&test, id, seen);
        }
        Ok(())
    }

    /// It passes its controls, and did not keep failing under `id`.
    pub(super) fn drop_suspect(&mut self, test: &TestId, id: ExecutionId, seen: &Observation) {
        if self.desk(id).about.nature.has_near_misses
            && !self.suite.missed_lately.lock().contains(&test.method())
        {
            let reason = format!(
                "It failed under {id} by chance on top of what was forced, and not with nothing varied."
            );
            self.excuse(test.clone(), id, reason);
        } else {
            self.give_up_on(test, id, seen);
        }
    }

    /// Runs each test after `company` alone, and splits them into those that end as in `seen` and the rest.
    /// One that the framework will not run without another failing test is unjudged, and is in neither.
    fn isolate<'t>(
        &mut self,
        variation: Variation,
        seen: &Observation,
        tests: Vec<TestId>,
        company: impl Fn(&TestId) -> Vec<&'t TestId>,
    ) -> Result<(Vec<TestId>, Vec<TestId>)> {
        let suite = self.suite;
        // The cases of one method share a launch.
        let methods = Vec::from_iter(tests.chunk_by(|a, b| a.method() == b.method()));
        let scenario = |cases: &&[TestId]| {
            suite.scenario(
                variation.clone(),
                company(&cases[0]).into_iter().chain([&cases[0]]),
            )
        };
        let scenarios = Vec::from_iter(methods.iter().map(scenario));
        let (mut same, mut rest) = (Vec::new(), Vec::new());
        for ((cases, scenario), again) in methods
            .iter()
            .zip(&scenarios)
            .zip(suite.run_all(&scenarios)?)
        {
            let steps = again.all_steps();
            let mut before = steps.take_while(|step| step.test.method() != cases[0].method());
            let intruder = before.find(|step| {
                step.is_test()
                    && step.ending.failure().is_some()
                    && suite.stock.passed(&step.test)
                    && !scenario.steps.contains(&step.test.method())
            });
            for case in cases.iter().cloned() {
                let agrees = again.agrees_on(&case, seen)
                    || (seen.step(&case).is_none() && again.passed(&case));
                match intruder.filter(|_| again.failed(&case)) {
                    _ if !agrees => rest.push(case),
                    None => same.push(case),
                    Some(other) => {
                        let reason = format!(
                            "It fails when shuffled, but its framework cannot run it without {}, which fails first and may be why.",
                            other.test
                        );
                        self.leave_unjudged(case, variation.id().unwrap_or(OFF), reason);
                    }
                }
            }
        }
        Ok((same, rest))
    }

    /// The methods that failed in `seen` and are findings.
    pub(super) fn blamed_methods(&self, seen: &Observation) -> BTreeSet<TestId> {
        let blamed = seen
            .failures()
            .map(|(test, _)| test)
            .filter(|test| self.is_blamed(test));
        self.suite.methods_of(blamed).into_iter().collect()
    }

    /// Tries `group` after the earlier tests that are not to blame for anything. Returns those that stay open.
    fn try_in_company(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        mut group: Vec<TestId>,
        reach: Reach,
    ) -> Result<Vec<TestId>> {
        let suite = self.suite;
        let mut unwanted = self.blamed_methods(seen);
        let follows_any = |test: &TestId| {
            let company = suite.company(test, reach);
            company.iter().any(|earlier| !unwanted.contains(earlier))
        };
        let mut open = Vec::from_iter(
            group.extract_if(.., |test| reach != Reach::Alone && !follows_any(test)),
        );
        let again = suite.run(&suite.in_company(id.into(), &group, reach, &unwanted))?;
        let failed = group.iter().filter(|test| !again.passed(test));
        let failed = suite.methods_of(failed);
        open.extend(group.extract_if(.., |test| !again.agrees_on(test, seen)));

        // One that failed may have left a mess, or left something undone, for another.
        let shared = failed.len() > 1;
        unwanted.extend(failed);
        let company = |test: &TestId| {
            let earlier = suite.company(test, reach).into_iter();
            Vec::from_iter(earlier.filter(|earlier| !unwanted.contains(earlier)))
        };
        let scenario =
            |variation, tests: &[TestId]| suite.in_company(variation, tests, reach, &unwanted);
        for (variation, expected) in [(id.into(), seen), (Variation::control(id), &suite.stock)]
            .into_iter()
            .filter(|_| shared)
        {
            let sufferers;
            (group, sufferers) = self.isolate(variation, expected, group, company)?;
            open.extend(sufferers);
        }
        let controls = suite.steady(&scenario(Variation::control(id), &group), &group, REPEATS)?;
        // These may need more company to pass at all.
        open.extend(group.extract_if(.., |test| {
            controls
                .get(test)
                .is_some_and(|ending| *ending != Ending::Passed)
        }));
        let mut passed = group.clone();
        passed.retain(|test| controls.contains_key(test));
        let repeats = suite.steady(&scenario(id.into(), &group), &passed, REPEATS)?;
        for test in &group {
            if repeats
                .get(test)
                .is_some_and(|ending| ending.is_same_as(seen.ending(test)))
            {
                let own = scenario(id.into(), std::slice::from_ref(test));
                self.blame(test, &own, &company(test), seen)?;
            } else {
                self.drop_suspect(test, id, seen);
            }
        }
        Ok(open)
    }

    /// Tries `group` after all earlier tests. Those that fail only now are knock-on failures; the rest are returned.
    fn try_after_findings(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        mut group: Vec<TestId>,
        reach: Reach,
    ) -> Result<Vec<TestId>> {
        let suite = self.suite;
        let blamed = self.blamed_methods(seen);
        let follows_finding = |test: &TestId| {
            let company = suite.company(test, reach);
            company.iter().any(|earlier| blamed.contains(earlier))
        };
        let mut open = Vec::from_iter(group.extract_if(.., |test| !follows_finding(test)));
        for (variation, expected) in [
            (id.into(), None),
            (Variation::control(id), Some(&Ending::Passed)),
        ] {
            let again = suite.run(&suite.in_company(variation, &group, reach, &BTreeSet::new()))?;
            open.extend(group.extract_if(.., |test| {
                !again
                    .ending(test)
                    .is_same_as(expected.unwrap_or(seen.ending(test)))
            }));
        }
        self.knock_on.extend(group);
        Ok(open)
    }
}
