//! Verdicts. A test is blamed only if it keeps failing in one way under an ID, and keeps passing in the control.

mod accounts;
mod casting;
mod controls;
mod course;
mod desk;
mod pairs;
mod rulings;
mod split;
mod together;
mod unsteady;
mod widen;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jriffle_model::{ExecutionId, Finding, KindName, Schedule, TestId, TestName, Verdict};

use crate::executor::Result;
use crate::kind::{Proof, REPEATS};
use crate::observation::{Ending, Hindrance, Observation, Step};
use crate::registry::Kinds;
use crate::scenario::{Scenario, Variation};
use crate::suite::{Reach, Suite};
pub use course::Course;
use desk::Desk;

/// How often the tests that an execution did not reach are run again.
const MORE_CHANCES: usize = 2;

pub struct Judge<'a> {
    kinds: Kinds,
    suite: &'a Suite<'a>,
    desks: BTreeMap<KindName, Desk>,
    schedule: Schedule,
    findings: BTreeMap<TestId, Finding>,
    /// The findings that their kind has reviewed.
    reviewed: BTreeSet<TestId>,
    knock_on: BTreeSet<TestId>,
    unjudged: BTreeMap<TestId, String>,
    left_out: BTreeMap<TestId, String>,
    /// Tests that failed in the stock run and passed in some execution.
    recovered: BTreeSet<TestId>,
    /// Tests that have been seen to end in two ways for no known reason, as most coins are.
    wavering: HashSet<TestId>,
    /// Tests and classes whose failure is not their own doing.
    excused: BTreeSet<TestId>,
    /// The executor has started a new JVM where it was asked for a warm one.
    lacks_warm_jvms: bool,
    /// Methods that no execution leaves out, since a test after them fails alone.
    needed: HashSet<TestId>,
}

/// Tests that failed under one kind, and have been through their controls.
struct Suspects<'o> {
    id: ExecutionId,
    seen: &'o Observation,
    /// They always pass in the control.
    clean: Vec<TestId>,
    /// They pass there only in some company.
    mixed: Vec<TestId>,
}

impl<'a> Judge<'a> {
    pub fn new(kinds: Kinds, suite: &'a Suite<'a>, schedule: Schedule) -> Self {
        Self {
            kinds,
            suite,
            desks: kinds.iter().map(|it| (it.name, Desk::new(it))).collect(),
            schedule,
            findings: BTreeMap::new(),
            reviewed: BTreeSet::new(),
            knock_on: BTreeSet::new(),
            unjudged: suite.stock.unseen.iter().map(unseen).collect(),
            left_out: BTreeMap::new(),
            recovered: BTreeSet::new(),
            wavering: HashSet::new(),
            excused: BTreeSet::new(),
            lacks_warm_jvms: false,
            needed: HashSet::new(),
        }
    }

    fn desk(&self, id: ExecutionId) -> &Desk {
        &self.desks[&id.kind()]
    }

    /// Accounts for every test of `course`. `seen` is the run of its `opening`, and gains the runs that this takes.
    pub fn execution(
        &mut self,
        course: &Course,
        opening: &Scenario,
        seen: &mut Observation,
    ) -> Result<()> {
        let (suite, round) = (self.suite, &course.round);
        let stock_failures = suite.stock.failures().map(|(test, _)| test);
        self.recovered
            .extend(stock_failures.filter(|test| seen.passed(test)).cloned());
        let ran = HashSet::<_>::from_iter(&opening.steps);
        let mut main = course.only(&round.parts, |method| ran.contains(method));
        self.judge(&mut main, seen)?;
        self.mark_absent(&main.order, seen);
        self.run_exceptions(course, seen)?;
        let desks = self.desks.values_mut();
        desks
            .filter(|desk| round.parts.iter().any(|id| id.kind() == desk.about.name))
            .for_each(|desk| desk.learn(seen));
        self.account(round.id, seen);
        Ok(())
    }

    /// A test that one kind stops would hide what the others do to it, so it runs apart, under those others.
    fn run_exceptions(&mut self, course: &Course, seen: &mut Observation) -> Result<()> {
        let (suite, mut tried) = (self.suite, BTreeSet::new());
        loop {
            let mut groups = BTreeMap::<_, HashSet<_>>::new();
            for (method, parts) in self.exceptions(course) {
                let is_open = |test: &TestId| !seen.passed(test) && !self.is_blamed(test);
                if !parts.is_empty()
                    && suite.method(&method).tests.iter().any(is_open)
                    && tried.insert((method.clone(), parts.clone()))
                {
                    groups.entry(parts).or_default().insert(method);
                }
            }
            if groups.is_empty() {
                return Ok(());
            }
            for (parts, methods) in groups {
                let mut apart = course.only(&parts, |method| methods.contains(method));
                let mut own = suite.run(&apart.scenario(suite))?;
                self.judge(&mut apart, &mut own)?;
                if own.through_build && !seen.through_build {
                    seen.forget(|step| own.passed(&step.test));
                }
                seen.absorb(own);
            }
        }
    }

    /// Gives a verdict to each test that did badly in `seen`, the run of `course`.
    fn judge(&mut self, course: &mut Course, seen: &mut Observation) -> Result<()> {
        let (suite, id) = (self.suite, course.round.id);
        let mut tried = BTreeSet::new();
        let mut chances = MORE_CHANCES;
        loop {
            suite.missed_lately.lock().clear();
            let mut doubted = self.doubted(course, seen);
            doubted.retain(|test| {
                let ending = seen.ending(test);
                tried.insert((test.clone(), seen.failed(test), *ending == Ending::Skipped))
            });
            let lacking = match course.round.parts[..] {
                [id] if course.arranged.is_some() => self.ask(id, seen, &|_| true).map(|()| None),
                [_] => self.examine(course, seen, doubted),
                _ => self.split(course, seen, doubted),
            };
            if let Some(company) = lacking? {
                self.needed.extend(company.iter().cloned());
                course.order.extend(company);
                let scenario = course.scenario(suite);
                *seen = suite.run(&scenario)?;
                seen.through_build |= scenario.through_build;
                suite.host.say(&seen.summary(&match scenario.through_build {
                    true => format!("{id} through the build"),
                    false => format!("{id} with the tests that others need"),
                }));
                tried.clear();
                continue;
            }
            self.spare_hindered(course, seen);

            let mut missed = course.tests(suite);
            missed.retain(|test| self.is_missed(test, id, seen));
            let exceptions = self.exceptions(course);
            missed.retain(|test| !exceptions.contains_key(&test.method()));
            if missed.is_empty() || chances == 0 {
                return Ok(());
            }
            chances -= 1;
            suite.host.phase(&format!(
                "running {} tests that {id} did not reach",
                missed.len()
            ));
            let missed = BTreeSet::from_iter(suite.methods_of(missed));
            let rest = course.only(&course.round.parts, |step| missed.contains(step));
            seen.absorb(suite.run(&rest.scenario(suite))?);
        }
    }

    /// Judges the tests that did badly under one kind, unless the run has to be made again, as [`Self::lacking`] says.
    fn examine(
        &mut self,
        course: &Course,
        seen: &Observation,
        mut doubted: Vec<TestId>,
    ) -> Result<Option<Vec<TestId>>> {
        let id = course.round.id;
        self.announce(id, &doubted);
        self.confirm_warm(&[(id, seen, &doubted)])?;
        doubted.retain(|test| !self.is_blamed(test));
        let controls = self.run_controls(&Variation::control(id), &doubted)?;
        let suspects = self.sort(id, seen, doubted, &controls)?;
        let lacking = self.lacking(course, seen, &suspects.mixed);
        match lacking {
            None => self.convict_all(vec![suspects], Reach::Jvm)?,
            Some(_) => self.review(id)?,
        }
        Ok(lacking)
    }

    fn announce(&self, id: ExecutionId, doubted: &[TestId]) {
        if !doubted.is_empty() {
            let alone = 2 * self.suite.methods_of(doubted).len().min(2);
            let phase = format!("confirming {} suspects of {id}", doubted.len());
            self.suite.announce(2 * REPEATS + alone, &phase);
        }
    }

    /// If `seen` lacked the build, or tests that the `dependent` ones may need: the methods to add when it is made again.
    fn lacking(
        &self,
        course: &Course,
        seen: &Observation,
        dependent: &[TestId],
    ) -> Option<Vec<TestId>> {
        let suite = self.suite;
        if course.arranged.is_some() || dependent.is_empty() && suite.need_build.lock().is_empty() {
            return None;
        }
        let present = HashSet::<_>::from_iter(&course.order);
        let none = BTreeSet::new();
        let mut company =
            (suite.in_company(Variation::default(), dependent, Reach::Jvm, &none)).steps;
        company.retain(|it| !present.contains(it) && self.standing(it) != Some(true));
        let lacks_build = !seen.through_build && course.scenario(suite).through_build;
        (lacks_build || !company.is_empty()).then_some(company)
    }

    /// Notes the tests that a finding has kept from starting.
    fn spare_hindered(&mut self, course: &Course, seen: &Observation) {
        for test in course.tests(self.suite) {
            if let Ending::NotRun(Hindrance::Behind(other)) = seen.ending(test)
                && let Some(kind) = self.findings.get(other).and_then(Finding::kind)
                && let Some(desk) = self.desks.get_mut(&kind)
            {
                desk.spared.insert(test.method());
            }
        }
    }

    /// What did worse than in the stock run, is open to some part of `course`, and is not explained by another's failure.
    fn doubted(&self, course: &Course, seen: &Observation) -> Vec<TestId> {
        let stock = &self.suite.stock;
        let failed = seen.failures().map(|(test, _)| test);
        let mut absent = course.tests(self.suite);
        absent.retain(|test| match seen.ending(test) {
            Ending::NotRun(Hindrance::Behind(_)) => false,
            ending => ending.why_not_run().is_some() && !self.left_out.contains_key(test),
        });
        let is_open = |test: &&TestId| {
            let mut parts = course.round.parts.iter();
            !stock.failed(test) && parts.any(|&id| self.is_open(test, id, seen))
        };
        failed.chain(absent).filter(is_open).cloned().collect()
    }

    fn is_wanted(&self, test: &TestId, id: ExecutionId) -> bool {
        let suite = self.suite;
        let is_barred = || {
            let need_build = suite.need_build.lock();
            !need_build.is_empty()
                && !id.is_combined()
                && self.desk(id).kind.arrangement().is_some()
                && suite
                    .methods_of([test])
                    .iter()
                    .all(|it| need_build.contains(it))
        };
        (suite.lead.tests.as_ref()).is_none_or(|tests| tests.contains(test)) && !is_barred()
    }

    /// Whether the kind of `id` may still judge how `test` ended in `seen`.
    fn is_open(&self, test: &TestId, id: ExecutionId, seen: &Observation) -> bool {
        let desk = self.desk(id);
        // Each further trial would be another chance to blame a coin. A kind that forces luck must also name what it forced.
        let is_known_flake =
            |it: &Finding| seen.fails_like(test, &it.failure) && !desk.about.nature.forces_luck;
        self.is_wanted(test, id)
            && !desk.settled.contains(test)
            && !seen.step(test).is_some_and(|step| step.opts_out)
            && !(self.findings.get(test)).is_some_and(|it| it.is_blamed() || is_known_flake(it))
    }

    fn is_blamed(&self, test: &TestId) -> bool {
        let finding = self.findings.get(test);
        finding.is_some_and(|finding| finding.verdict.blames())
    }

    /// The kind of `id` has had its say on `test`.
    fn settle(&mut self, test: &TestId, id: ExecutionId) {
        if let Some(desk) = self.desks.get_mut(&id.kind()) {
            desk.settled.insert(test.clone());
        }
    }

    fn record(
        &mut self,
        test: &TestId,
        verdict: Verdict,
        id: Option<ExecutionId>,
        step: Option<&Step>,
    ) {
        let finding = self.suite.finding(test, verdict, id, step);
        self.knock_on.remove(test);
        id.into_iter().for_each(|id| self.settle(test, id));
        self.findings.insert(test.clone(), finding);
    }

    /// Its failure in `seen` was not confirmed.
    fn give_up_on(&mut self, test: &TestId, id: ExecutionId, seen: &Observation) {
        let has_no_method = self.suite.methods_of([test]).is_empty();
        if has_no_method || self.suite.missed_lately.lock().contains(&test.method()) {
            let reason = format!(
                "It failed under {id}, but it could not be run often enough to confirm that."
            );
            self.leave_unjudged(test.clone(), id, reason);
        } else {
            self.record(test, Verdict::Flaky, Some(id), seen.step(test));
        }
    }

    /// `scenario` has shown the failure that `seen` holds, with `needs` before the test.
    fn blame(
        &mut self,
        test: &TestId,
        scenario: &Scenario,
        needs: &[&TestId],
        seen: &Observation,
    ) -> Result<()> {
        let step = seen.step(test).cloned();
        self.convict(Proof {
            step: step.unwrap_or_else(|| Step::new(test.clone(), seen.ending(test).clone())),
            scenario: scenario.clone(),
            needs: needs.iter().map(|&need| need.clone()).collect(),
            passes_after: Vec::new(),
            tried_with_others: false,
        })
    }
}

fn unseen(name: &TestName) -> (TestId, String) {
    let reason = "The build runs it, but not in a way that jriffle can follow: it needs JUnit 4.8 or later, or TestNG, in a JVM that reads JAVA_TOOL_OPTIONS.";
    (TestId::new("", &name.0), reason.to_owned())
}
