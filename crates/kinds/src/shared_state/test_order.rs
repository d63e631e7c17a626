//! The order of classes and methods.

use std::collections::HashSet;
use std::sync::OnceLock;

use itertools::Itertools;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId, TestName, Verdict};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::aim::{AIMED_ORDERS, Aim};
use super::layout::Layout;
use super::partners::{Pairing, Partners, predecessors, writers};
use super::state::{self, StateUse};
use super::{files, naming};
use jriffle_engine::{
    About, Arrangement, Budget, Ending, Kind, Nature, Observation, Part, Probe, Proof, REPEATS,
    Reach, Result, Ruling, Scenario, Step, Suite, Variation, sharing,
};

/// For the partners of one test, and their confirmation.
const LAUNCHES: usize = 80;

pub const ABOUT: About = About {
    nature: Nature {
        needs_others: true,
        ..Nature::PLAIN
    },
    ..About::new(
        "test-order",
        "test-order-dependent",
        "depends on the tests before it",
        || Box::new(TestOrder::default()),
    )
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
    polluters: Mutex<Vec<TestId>>,
}

impl TestOrder {
    fn survey(&self, suite: &Suite, id: ExecutionId) -> Result<&Survey> {
        if let Some(survey) = self.survey.get() {
            return Ok(survey);
        }
        suite.host.phase("looking for state that tests share");
        let in_order = suite.arranged(id.into(), suite.methods_of(suite.stock.tests()));
        let seen = suite.run(&state::tracking(in_order, false, &[]))?;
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
        let earlier = doubted
            .iter()
            .flat_map(|test| suite.company(test, Reach::Jvm));
        let control = suite.arranged(id.into(), suite.methods_of(earlier.chain(&doubted)));
        let steady = suite.steady(&control, &doubted, REPEATS)?;
        let mut broken = Vec::new();
        for test in doubted {
            match steady.get(&test) {
                Some(Ending::Passed) => continue,
                Some(_) => broken.push(test.clone()),
                None => rulings.push((test.clone(), Ruling::Unconfirmed)),
            }
            suspects.retain(|suspect| *suspect != test);
        }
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

    /// Finds the partners of one suspect, tries them on all the others at once, and goes on with those that are left.
    fn pair_up(
        &self,
        suite: &Suite,
        (id, hidden): (ExecutionId, &[String]),
        seen: &Observation,
        mut suspects: Vec<TestId>,
    ) -> Result<Vec<(TestId, Ruling)>> {
        let (layout, survey, mut rulings) =
            (Layout::of(suite), self.survey(suite, id)?, Vec::new());
        while !suspects.is_empty() {
            let lead = suspects.remove(0);
            suite.announce(4 * REPEATS, &format!("looking for the partner of {lead}"));
            let budget = Budget::new(suite.executor, LAUNCHES);
            let pairing = Pairing {
                suite,
                layout: &layout,
                budget: &budget,
                id,
                hidden: hidden.to_vec(),
            };
            let (bad, good) = if seen.passed(&lead) {
                (&suite.stock, seen)
            } else {
                (seen, &suite.stock)
            };
            let failing = (&predecessors(bad, &lead)[..], bad.ending(&lead));
            let likely = |earlier: &[TestId]| {
                let known = earlier
                    .iter()
                    .rfind(|test| self.polluters.lock().contains(test));
                vec![
                    Vec::from_iter(known.cloned()),
                    writers(&survey.state, earlier, &lead),
                ]
            };
            let mut confirmed = Vec::new();
            if let Some(partners) =
                pairing.find(&lead, failing, &predecessors(good, &lead), likely)?
            {
                let fits = |test: &&TestId| {
                    test.module == lead.module && !partners.tests.contains(&test.method())
                };
                let mut group = vec![lead.clone()];
                group.extend(suspects.iter().filter(fits).cloned());
                let budget = Budget::new(suite.executor, 4 * REPEATS);
                let pairing = Pairing {
                    budget: &budget,
                    ..pairing
                };
                let steps = pairing.confirm(&partners, group.clone())?;
                let shared = !steps.iter().map(|step| step.test.method()).all_equal();
                confirmed.extend(steps.into_iter().map(|step| (step, shared)));
                if group.len() > 1 && confirmed.iter().all(|(step, _)| step.test != lead) {
                    let alone = pairing.confirm(&partners, vec![lead.clone()])?.pop();
                    confirmed.extend(alone.map(|step| (step, false)));
                }
                for (step, shared) in &confirmed {
                    let proof = prove(&pairing, &partners, step.clone(), *shared)?;
                    self.polluters.lock().extend(proof.needs.iter().cloned());
                    rulings.push((step.test.clone(), Ruling::Blamed(proof.into())));
                }
            }
            let is_confirmed = |test: &TestId| confirmed.iter().any(|(step, _)| step.test == *test);
            suspects.retain(|test| !is_confirmed(test));
            // A failure of the stock run gets its verdict at the end.
            if !is_confirmed(&lead) && !seen.passed(&lead) {
                rulings.push((lead, Ruling::Unconfirmed));
            }
        }
        Ok(rulings)
    }
}

fn prove(
    pairing: &Pairing,
    partners: &Partners,
    step: Step,
    tried_with_others: bool,
) -> Result<Proof> {
    let (needs, passes_after) = match partners.pollute {
        true => (partners.tests.clone(), Vec::new()),
        false => (Vec::new(), partners.tests.clone()),
    };
    let tests = [step.test.clone()];
    let mut scenario = pairing.scenario(&needs, &tests);
    if !scenario.hidden.is_empty() {
        let passing = pairing.scenario(&passes_after, &tests);
        scenario.hidden = files::fewest(pairing.suite, &passing, |seen| seen.passed(&step.test))?;
    }
    Ok(Proof {
        step,
        scenario,
        needs,
        passes_after,
        tried_with_others,
    })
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
        rulings.extend(self.pair_up(suite, (id, &[]), seen, suspects)?);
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
        let mut tracking = state::tracking(idle, false, &[]).variation;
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
        let pairing = Pairing {
            suite,
            layout: &layout,
            budget: &probe.budget,
            id,
            hidden: Vec::new(),
        };
        let earlier = predecessors(&suite.stock, &test);
        let later = suite.positions_of(&test).last().map_or(Vec::new(), |&at| {
            let mut order = layout.order(&layout.backwards());
            order.retain(|&other| other > at && suite.methods[other].jvm == suite.methods[at].jvm);
            layout.methods(order)
        });
        let of_its_class = |tests: &[TestId]| {
            let is_in_class = |other: &&TestId| other.name.class() == test.name.class();
            vec![tests.iter().filter(is_in_class).cloned().collect()]
        };
        let Some(partners) =
            pairing.find(&test, (&earlier, &probe.failing), &later, of_its_class)?
        else {
            return Ok(None);
        };
        let Some(step) = pairing.confirm(&partners, vec![test])?.pop() else {
            return Ok(None);
        };
        let proof = prove(&pairing, &partners, step, false)?;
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
        let can_share = |finding: &Finding| finding.leftovers.is_empty();
        naming::explain_together(suite, budget, id, &sharing(suite, findings, can_share))
    }
}
