//! The order of classes and methods.

use std::collections::{BTreeSet, HashSet};
use std::sync::OnceLock;

use itertools::Itertools;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId, TestName, Verdict};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::aim::{AIMED_ORDERS, Aim};
use super::claims::{self, Claim, HINT_TURNS, LATER_REPEATS};
use super::known::{after_polluter, far_reaching};
use super::layout::Layout;
use super::pair_up::Matchmaker;
use super::partners::{Pairing, classmates, predecessors};
use super::state::{self, Depth, StateUse};
use super::{files, inquiry, naming};
use jriffle_engine::{
    About, Arrangement, Budget, Ending, Kind, Nature, Observation, Part, Probe, REPEATS, Reach,
    Result, Ruling, Scenario, Suite, Variation, Words,
};

const DEPENDENCE: &str = "depends on the tests before it";

pub const ABOUT: About = About {
    nature: Nature {
        needs_others: true,
        ..Nature::PLAIN
    },
    words: Words {
        deed: inquiry::deed,
        ..Words::new(DEPENDENCE)
    },
    ..About::new("test-order", "test-order-dependent", DEPENDENCE, || {
        Box::new(TestOrder::default())
    })
};

/// The suite in the stock run's order, with the project's state tracked. A test that ran twice there counts by its first run.
struct Survey {
    passed: HashSet<TestId>,
    state: Vec<StateUse>,
    /// The methods that leave some state other than they found it.
    writers: HashSet<TestName>,
}

impl Survey {
    fn of(seen: &Observation, id: ExecutionId) -> Self {
        let first_runs = seen.all_steps().unique_by(|step| &step.test);
        let passed = first_runs.filter(|step| step.ending == Ending::Passed);
        let uses = state::uses(seen, id.kind()).into_iter();
        let state = Vec::from_iter(uses.unique_by(|used| (used.scope.clone(), used.state.clone())));
        let changes = state.iter().filter(|used| used.change.is_some());
        Self {
            passed: passed.map(|step| step.test.clone()).collect(),
            writers: changes.map(|used| used.scope.clone()).collect(),
            state,
        }
    }
}

#[derive(Default)]
struct TestOrder {
    survey: OnceLock<Survey>,
    /// The polluters so far, which are the first guess for a later victim.
    polluters: Mutex<HashSet<TestId>>,
}

impl TestOrder {
    fn survey(&self, suite: &Suite, id: ExecutionId) -> Result<&Survey> {
        if let Some(survey) = self.survey.get() {
            return Ok(survey);
        }
        suite.host.phase("looking for state that tests share");
        let in_order = suite.arranged(id.into(), suite.methods_of(suite.stock.tests()));
        let seen = suite.run(&state::tracking(in_order, Depth::Project, &[]))?;
        suite.host.say(&seen.summary("tracking state"));
        Ok(self.survey.get_or_init(|| Survey::of(&seen, id)))
    }

    /// Rules on the suspects that no longer pass in the stock run's order. Returns those that do once files are hidden.
    fn vet(
        suite: &Suite,
        id: ExecutionId,
        seen: &Observation,
        suspects: &mut Vec<TestId>,
        doubted: Vec<TestId>,
        rulings: &mut Vec<(TestId, Ruling)>,
    ) -> Result<Vec<TestId>> {
        let in_company = |tests: &[TestId], reach| {
            let steps = suite
                .in_company(id.into(), tests, reach, &BTreeSet::new())
                .steps;
            suite.arranged(id.into(), steps)
        };
        // Only those that do not pass after their own class are worth the set-up of all others.
        let mut far = doubted.clone();
        let seen_near = suite.run(&in_company(&doubted, Reach::Class))?;
        let near = Vec::from_iter(far.extract_if(.., |test| seen_near.passed(test)));
        let control = in_company(&far, Reach::Jvm);
        let mut steady = suite.steady(&in_company(&near, Reach::Class), &near, REPEATS - 1)?;
        steady.retain(|_, ending| *ending == Ending::Passed);
        steady.extend(suite.steady(&control, &far, REPEATS)?);
        let (mut broken, mut dropped) = (Vec::new(), HashSet::new());
        for test in doubted {
            match steady.get(&test) {
                Some(Ending::Passed) => continue,
                Some(_) => broken.push(test.clone()),
                None => rulings.push((test.clone(), Ruling::Unconfirmed)),
            }
            dropped.insert(test);
        }
        suspects.retain(|suspect| !dropped.contains(suspect));
        let mut cured = Vec::new();
        if !broken.is_empty() && !suite.stock.written.is_empty() {
            let hidden = suite.run(&files::hiding(&control, &suite.stock.written))?;
            cured.extend(broken.extract_if(.., |test| hidden.passed(test)));
        }
        for test in broken {
            rulings.push((test.clone(), files::never_passes(suite, id, &test, seen)));
        }
        Ok(cured)
    }

    fn pair_up(
        &self,
        suite: &Suite,
        (id, hidden): (ExecutionId, &[String]),
        seen: &Observation,
        suspects: Vec<TestId>,
    ) -> Result<Vec<(TestId, Ruling)>> {
        let matchmaker = Matchmaker {
            suite,
            id,
            hidden,
            seen,
            survey: &self.survey(suite, id)?.state,
            polluters: &self.polluters,
        };
        matchmaker.pair_up(suspects)
    }
}

impl Arrangement for TestOrder {
    fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario> {
        if let Some(recorded) = &suite.lead.order {
            return Ok(suite.arranged(id.into(), recorded.clone()));
        }
        let layout = Layout::of(suite);
        let order = match id.seed.place() {
            (0, _) => layout.order(&layout.backwards()),
            (place @ ..=AIMED_ORDERS, first) => {
                Aim::new(suite, &layout, &self.survey(suite, id)?.state).order(place, first)
            }
            _ => layout
                .order(&layout.random(&mut ChaCha8Rng::seed_from_u64(id.seed.0.cast_unsigned()))),
        };
        Ok(suite.arranged(id.into(), layout.methods(order)))
    }

    fn replay(
        &self,
        suite: &Suite,
        variation: Variation,
        targets: &[TestId],
        after: &[TestId],
    ) -> Scenario {
        let steps = after.iter().cloned().chain(suite.methods_of(targets));
        suite.arranged(variation, steps.unique().collect())
    }

    fn confirm(
        &self,
        suite: &Suite,
        id: ExecutionId,
        seen: &Observation,
        is_open: &dyn Fn(&TestId) -> bool,
    ) -> Result<Vec<(TestId, Ruling)>> {
        let worse = seen
            .failures()
            .filter(|(test, _)| !suite.stock.failed(test));
        let better = suite.stock.failures().filter(|(test, _)| seen.passed(test));
        let changed = worse.chain(better).map(|(test, _)| test);
        let mut suspects = Vec::from_iter(changed.filter(|test| is_open(test)).cloned());
        if suspects.is_empty() {
            return Ok(Vec::new());
        }
        let (survey, mut rulings) = (self.survey(suite, id)?, Vec::new());
        let doubted = suspects
            .iter()
            .filter(|test| !seen.passed(test) && !survey.passed.contains(test));
        let doubted = doubted.cloned().collect();
        let mut cured = Self::vet(suite, id, seen, &mut suspects, doubted, &mut rulings)?;
        let known = self.polluters.lock().clone();
        rulings.extend(self.pair_up(suite, (id, &[]), seen, suspects)?);
        for polluter in far_reaching(&rulings, &known) {
            let is_ruled = |test: &TestId| rulings.iter().any(|(ruled, _)| ruled == test);
            let is_open =
                |test: &TestId| is_open(test) && survey.passed.contains(test) && !is_ruled(test);
            let after = suite.run(&after_polluter(suite, id, &polluter, &is_open))?;
            let victims = after.failures().map(|(test, _)| test);
            let victims = victims.filter(|test| is_open(test)).cloned().collect();
            rulings.extend(self.pair_up(suite, (id, &[]), &after, victims)?);
        }
        if !cured.is_empty() {
            let hiding = files::hiding(&self.execution(suite, id)?, &suite.stock.written);
            let again = suite.run(&hiding)?;
            let reason = format!(
                "It passes under {id} only while files that the stock run left behind are hidden: {}. `--vary rerun` looks into that.",
                files::listed(&suite.stock.written)
            );
            let innocent = cured.extract_if(.., |test| !again.failed(test));
            rulings.extend(innocent.map(|test| (test, Ruling::Excused(reason.clone()))));
            rulings.extend(self.pair_up(suite, (id, &hiding.hidden), &again, cured)?);
        }
        Ok(rulings)
    }
}

impl Kind for TestOrder {
    fn arrangement(&self) -> Option<&dyn Arrangement> {
        Some(self)
    }

    fn watcher(&self, id: ExecutionId) -> Option<Part> {
        let idle = Scenario {
            variation: id.into(),
            ..Scenario::default()
        };
        let mut tracking = state::tracking(idle, Depth::Project, &[]).variation;
        tracking.parts.pop().filter(|_| self.survey.get().is_none())
    }

    fn watched(&self, id: ExecutionId, seen: &Observation) {
        self.survey.get_or_init(|| Survey::of(seen, id));
    }

    fn may_disturb_others(&self, method: &TestId) -> bool {
        (self.survey.get()).is_none_or(|survey| survey.writers.contains(&method.name))
    }

    fn conclude(
        &self,
        suite: &Suite,
        _: Schedule,
        _: &mut [&mut Finding],
    ) -> Result<Option<String>> {
        let layout = Layout::of(suite);
        Ok(match layout.declared() {
            _ if layout.order(&layout.backwards()).is_sorted() => Some(
                "test-order had nothing to vary: these tests can run in only one order.".to_owned(),
            ),
            0 => None,
            declared => Some(format!(
                "Test methods that kept the order that their class declares: {declared}."
            )),
        })
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        if probe.finding.verdict != Verdict::AlreadyFailing {
            return Ok(None);
        }
        let (suite, test) = (probe.suite, probe.test.clone());
        let layout = Layout::of(suite);
        let id = Schedule::default().executions_of(ABOUT.name, 1)[0];
        let earlier = predecessors(&suite.stock, &test);
        let later = suite.positions_of(&test).last().map_or(Vec::new(), |&at| {
            let mut order = layout.order(&layout.backwards());
            order.retain(|&other| other > at && suite.methods[other].jvm == suite.methods[at].jvm);
            layout.methods(order)
        });
        let mut proof = None;
        for (warm, repeats) in [(true, REPEATS), (false, LATER_REPEATS)] {
            let pairing = Pairing {
                suite,
                layout: &layout,
                budget: &probe.budget,
                id,
                hidden: &[],
                warm,
            };
            let near = |tests: &[TestId]| vec![classmates(tests, &test)];
            let found = pairing.find(&test, (&earlier, Some(&probe.failing)), &later, near)?;
            let tests = vec![test.clone()];
            let mut claims = Vec::from_iter(found.map(|partners| Claim { partners, tests }));
            claims::try_out(&pairing, &mut claims, if warm { HINT_TURNS } else { 0 })?;
            proof = claims::prove(&pairing, claims, repeats)?.pop();
            if proof.is_some() {
                break;
            }
        }
        let Some(proof) = proof else {
            return Ok(None);
        };
        (probe.earlier, probe.setters, probe.failing) =
            (proof.needs, proof.passes_after, proof.step.ending);
        naming::explain(probe, id).map(Some)
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, _: &[Cause]) -> Result<Diagnosis> {
        naming::explain(probe, id)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        naming::explain_together(suite, budget, id, findings)
    }
}
