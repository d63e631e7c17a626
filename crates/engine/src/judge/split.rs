//! Finds out which kind is behind each failure of an execution that has varied several. All suspects share the launches.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jriffle_model::{ExecutionId, TestId};

use super::controls::Controls;
use super::course::Course;
use super::{Judge, Suspects};
use crate::executor::Result;
use crate::observation::{Ending, Observation};
use crate::scenario::{Scenario, Variation};
use crate::suite::Reach;

/// Tests that have failed under one kind alone.
pub(super) struct Sighting {
    pub id: ExecutionId,
    pub seen: Observation,
    pub tests: Vec<TestId>,
}

impl Judge<'_> {
    /// Tries the likeliest and cheapest explanations first. It returns early if the run has to be made again, as [`Self::lacking`] says.
    pub(super) fn split(
        &mut self,
        course: &Course,
        seen: &Observation,
        doubted: Vec<TestId>,
    ) -> Result<Option<Vec<TestId>>> {
        let (suite, id, plain) = (self.suite, course.round.id, course.plain());
        let mut fresh = doubted.clone();
        fresh.retain(|test| {
            !self.unjudged.contains_key(test)
                && plain.iter().any(|&id| self.may_be_behind(id, test, seen))
        });
        self.announce(id, &fresh);
        let control = Variation::of(&plain).into_control();
        let first = suite.run(&Scenario {
            warm: true,
            ..suite.scenario(control.clone(), &fresh)
        })?;
        let (fine, others): (Vec<_>, Vec<_>) = fresh.into_iter().partition(|it| first.passed(it));
        let failed = Vec::from_iter(fine.iter().filter(|test| seen.failed(test)).cloned());
        let mut sightings = self.sight(&plain, seen, failed, Reach::Alone)?;
        let groups = sightings.iter().map(|it| (it.id, &it.seen, &it.tests[..]));
        self.confirm_warm(&Vec::from_iter(groups))?;
        for sighting in &mut sightings {
            sighting.tests.retain(|test| !self.is_blamed(test));
            self.review(sighting.id)?;
        }

        let sighted = sightings.iter().flat_map(|it| &it.tests);
        let tried = Vec::from_iter(sighted.chain(&others).cloned());
        let controls = self.run_controls(&control, &tried)?;
        let mut dependent = self.sort(id, seen, others, &controls)?.mixed;
        let suspects = self.sort_sighted(&sightings, &controls)?;
        dependent.extend(suspects.iter().flat_map(|it| &it.mixed).cloned());
        if let Some(lacking) = self.lacking(course, seen, &dependent) {
            return Ok(Some(lacking));
        }
        self.convict_all(suspects, Reach::Alone)?;

        let mut rest = doubted;
        if let Some(arranged) = course.arranged {
            if first.through_build {
                self.try_without_script(arranged, fine)?;
            }
            let exceptions = self.exceptions(course);
            rest.retain(|test| !self.is_among(test, &exceptions));
            self.try_order(course, arranged, seen, &rest)?;
        }
        // Those that a kind has to spare from now on run again without it.
        let exceptions = self.exceptions(course);
        rest.retain(|test| {
            seen.failed(test)
                && !self.is_explained(test, &sightings)
                && !self.is_among(test, &exceptions)
        });
        self.try_company(course, seen, rest, &dependent)?;
        Ok(None)
    }

    /// Whether the kind of `id` may judge `test`, and its log does not rule it out.
    fn may_be_behind(&self, id: ExecutionId, test: &TestId, seen: &Observation) -> bool {
        let desk = self.desk(id);
        let is_idle =
            || desk.about.words.needless.is_some() && seen.log_of(id.kind()).next().is_none();
        self.is_open(test, id, seen) && !is_idle()
    }

    fn is_among<T>(&self, test: &TestId, methods: &BTreeMap<TestId, T>) -> bool {
        let own = self.suite.methods_of([test]);
        !own.is_empty() && own.iter().all(|method| methods.contains_key(method))
    }

    fn is_explained(&self, test: &TestId, sightings: &[Sighting]) -> bool {
        let is_innocent = self.knock_on.contains(test) || self.excused.contains(test);
        self.findings.contains_key(test)
            || self.unjudged.contains_key(test)
            || is_innocent && sightings.iter().any(|it| it.seen.failed(test))
    }

    /// Runs `tests` under one of `parts` after another, until each has failed. They have failed in `seen`, under all.
    fn sight(
        &self,
        parts: &[ExecutionId],
        seen: &Observation,
        mut tests: Vec<TestId>,
        reach: Reach,
    ) -> Result<Vec<Sighting>> {
        let (suite, mut sightings) = (self.suite, Vec::new());
        let blamed = self.blamed_methods(seen);
        for &id in parts {
            let scopes = self.desk(id).scopes(seen).filter(|_| reach == Reach::Alone);
            let is_in_reach = |test: &TestId| {
                let root = seen.step(test).and_then(|step| step.root.as_deref());
                scopes.as_ref().is_none_or(|it| it.surround(test, root))
            };
            let mut own = tests.clone();
            own.retain(|test| self.may_be_behind(id, test, seen) && is_in_reach(test));
            // What a warm JVM hides comes to light in the wider company, in new ones.
            let again = suite.run(&Scenario {
                warm: reach == Reach::Alone,
                ..suite.in_company(id.into(), &own, reach, &blamed)
            })?;
            own.retain(|test| again.failed(test));
            let sighted = HashSet::<_>::from_iter(&own);
            tests.retain(|test| !sighted.contains(test));
            sightings.extend((!own.is_empty()).then_some(Sighting {
                id,
                seen: again,
                tests: own,
            }));
        }
        Ok(sightings)
    }

    /// A script may set up what its tests need. `tests` pass when it starts them, and may not otherwise.
    fn try_without_script(&self, arranged: ExecutionId, mut tests: Vec<TestId>) -> Result<()> {
        let suite = self.suite;
        tests.retain(|it| !self.is_blamed(it) && !suite.passed_directly.lock().contains(it));
        let steps = (suite.in_company(arranged.into(), &tests, Reach::Jvm, &BTreeSet::new())).steps;
        let steady = suite.steady(&suite.arranged(arranged.into(), steps), &tests, 2)?;
        tests.retain(|test| steady.get(test).is_some_and(|it| *it != Ending::Passed));
        suite.require_build(&tests);
        Ok(())
    }

    /// Hands the kind that has chosen the order what fails, or has stopped failing, in that order with nothing else varied.
    fn try_order(
        &mut self,
        course: &Course,
        id: ExecutionId,
        seen: &Observation,
        doubted: &[TestId],
    ) -> Result<()> {
        let (suite, stock) = (self.suite, &self.suite.stock);
        let worse = doubted.iter().filter(|test| seen.failed(test));
        let better = stock
            .failures()
            .map(|it| it.0)
            .filter(|test| seen.passed(test));
        let open = worse
            .chain(better)
            .filter(|test| self.is_open(test, id, seen));
        let mut open = Vec::from_iter(open.cloned());
        let mut red = open.clone();
        red.retain(|test| stock.failed(test));
        let (pure, mut last) = (course.only(&[id], |_| true), Vec::new());
        for reach in [Reach::Class, Reach::Jvm] {
            let piece = pure.up_to(suite, &open, reach);
            if piece.order == last {
                continue;
            }
            let again = suite.run(&piece.scenario(suite))?;
            let has_changed = |test: &mut TestId| match stock.failed(test) {
                true => again.passed(test),
                false => again.failed(test),
            };
            let changed = HashSet::<_>::from_iter(open.extract_if(.., has_changed));
            self.ask(id, &again, &|test| changed.contains(test))?;
            last = piece.order;
        }
        // Luck or another kind has cured those that are left, and may do so in every round.
        red.iter().for_each(|test| self.settle(test, id));
        Ok(())
    }

    /// For `tests` that fail neither alone nor from the order. The `dependent` ones fail alone in any case.
    fn try_company(
        &mut self,
        course: &Course,
        seen: &Observation,
        mut tests: Vec<TestId>,
        dependent: &[TestId],
    ) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let (suite, plain, blamed) = (self.suite, course.plain(), self.blamed_methods(seen));
        let suspected = HashSet::<_>::from_iter(suite.methods_of(&tests));
        let innocent = course.only(&course.round.parts, |it| {
            !blamed.contains(it) || suspected.contains(it)
        });
        let dependent = HashSet::<_>::from_iter(dependent);
        let mut last = Vec::new();
        for reach in [Reach::Class, Reach::Jvm] {
            let is_due = |test: &TestId| reach == Reach::Jvm || !dependent.contains(test);
            let due = Vec::from_iter(tests.iter().filter(|test| is_due(test)).cloned());
            let piece = innocent.up_to(suite, &due, reach);
            if piece.order == last && dependent.is_empty() {
                continue;
            }
            let again = suite.run(&piece.scenario(suite))?;
            let mut failed =
                Vec::from_iter(tests.extract_if(.., |it| is_due(it) && again.failed(it)));
            let sightings = self.sight(&plain, seen, failed.clone(), reach)?;
            self.control_and_convict(&sightings)?;
            failed.retain(|test| !self.is_explained(test, &sightings));
            self.try_pairs(&piece, seen, failed)?;
            last = piece.order;
        }

        let mut after_findings = course.up_to(suite, &tests, Reach::Jvm);
        if after_findings.order.iter().all(|it| !blamed.contains(it)) {
            after_findings.order.clear();
        }
        let mut scenario = after_findings.scenario(suite);
        let again = suite.run(&scenario)?;
        let mut sufferers = tests.clone();
        sufferers.retain(|test| again.agrees_on(test, seen));
        if !sufferers.is_empty() {
            scenario.variation = suite.resolved(Variation::of(&course.round.parts).into_control());
            let control = suite.run(&scenario)?;
            sufferers.retain(|test| control.passed(test));
        }
        let sufferers = BTreeSet::from_iter(sufferers);
        tests.retain(|test| !sufferers.contains(test));
        self.drop_unsplit(&tests, course, seen);
        self.knock_on.extend(sufferers);
        Ok(())
    }

    /// They have failed in `seen`, and do not keep doing so.
    pub(super) fn drop_unsplit(&mut self, tests: &[TestId], course: &Course, seen: &Observation) {
        let parts = course.round.parts.iter().copied();
        let lucky = parts.filter(|&id| self.desk(id).about.nature.has_near_misses);
        let lucky = Vec::from_iter(lucky.filter_map(|id| Some((id, self.desk(id).scopes(seen)?))));
        for test in tests {
            let root = seen.step(test).and_then(|step| step.root.as_deref());
            match lucky.iter().find(|(_, scopes)| scopes.surround(test, root)) {
                Some(&(id, _)) => self.drop_suspect(test, id, seen),
                None => self.give_up_on(test, course.round.id, seen),
            }
        }
    }

    pub(super) fn control_and_convict(&mut self, sightings: &[Sighting]) -> Result<()> {
        let ids = Vec::from_iter(sightings.iter().map(|it| it.id));
        let tests = Vec::from_iter(sightings.iter().flat_map(|it| &it.tests).cloned());
        let controls = self.run_controls(&Variation::of(&ids).into_control(), &tests)?;
        let suspects = self.sort_sighted(sightings, &controls)?;
        self.convict_all(suspects, Reach::Jvm)
    }

    fn sort_sighted<'s>(
        &mut self,
        sightings: &'s [Sighting],
        controls: &Controls,
    ) -> Result<Vec<Suspects<'s>>> {
        let sort = |it: &'s Sighting| self.sort(it.id, &it.seen, it.tests.clone(), controls);
        sightings.iter().map(sort).collect()
    }
}
