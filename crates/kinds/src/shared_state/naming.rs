//! Names the state behind a finding: what its partner changes, and whose undoing turns the outcome round.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId, TestName};

use super::layout::Layout;
use super::partners::Pairing;
use super::state::{self, Owner, StateUse, Undo};
use super::twice::{self, Runs, Twice};
use jriffle_engine::{
    Budget, Ending, NOT_REPRODUCED, Observation, Probe, Result, Scenario, Suite, fails_if, reduce,
    unexplained,
};

/// How many pieces of state are tried for each finding in shared launches.
const SHARED_ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    FailsAfter,
    PassesAfter,
    FailsAgain,
}

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// The test uses it, and it is the project's or the JDK's.
    Near,
    InLibrary,
    Unused,
}

/// Tests with the same partners, or that are each their own.
struct Inquiry<'a> {
    pairing: Pairing<'a>,
    dependence: Dependence,
    partners: Vec<TestId>,
}

impl<'a> Inquiry<'a> {
    fn new(
        probe: &Probe<'a>,
        layout: &'a Layout<'a>,
        budget: &'a Budget<'a>,
        id: ExecutionId,
    ) -> Self {
        let dependence = match id.kind() {
            twice::KIND => Dependence::FailsAgain,
            _ if probe.setters.is_empty() => Dependence::FailsAfter,
            _ => Dependence::PassesAfter,
        };

        Self {
            pairing: Pairing {
                suite: probe.suite,
                layout,
                budget,
                id,
                hidden: probe.finding.leftovers.clone(),
            },
            dependence,
            partners: [&probe.earlier[..], &probe.setters].concat(),
        }
    }

    fn scenario(&self, partners: &[TestId], tests: &[TestId]) -> Scenario {
        let Pairing { suite, layout, .. } = &self.pairing;
        match self.dependence {
            Dependence::FailsAgain => self
                .pairing
                .arranged(twice::steps(suite, layout, partners, tests, false)),
            _ => self.pairing.scenario(partners, tests),
        }
    }

    fn run(&self, tests: &[TestId], undo: Vec<Undo>) -> Result<Observation> {
        let scenario = state::tracking(self.scenario(&self.partners, tests), true, &undo);
        self.pairing.suite.run_on(self.pairing.budget, &scenario)
    }

    /// Whether the partners had their effect on the test in `seen`. None if it ended in a third way.
    fn had_effect(&self, probe: &Probe, seen: &Observation) -> Option<bool> {
        let ending = match (self.dependence, Runs::of(seen).twice(&probe.test)) {
            (Dependence::FailsAgain, Twice::Untried) => return None,
            _ => seen.ending(&probe.test),
        };
        let has_failed = ending.is_same_as(&probe.failing);
        (has_failed || *ending == Ending::Passed)
            .then_some(has_failed != (self.dependence == Dependence::PassesAfter))
    }

    /// Whose changes count. With `set_up`, a class stands for its test, unless the finding needs that set-up itself.
    fn scopes(&self, test: &TestId, set_up: bool) -> BTreeSet<TestName> {
        let is_rerun = self.dependence == Dependence::FailsAgain;
        let writers = if is_rerun {
            std::slice::from_ref(test)
        } else {
            &self.partners
        };
        let scope = |TestId { name, .. }: &TestId| match set_up
            && (is_rerun || name.class() != test.name.class())
        {
            true => TestName(name.class().to_owned()),
            false => TestName(name.method().to_owned()),
        };
        writers.iter().map(scope).collect()
    }

    fn candidates(&self, test: &TestId, set_up: bool, log: &[StateUse]) -> Vec<(Likelihood, Undo)> {
        let scopes = self.scopes(test, set_up);
        let shares_class = self
            .partners
            .iter()
            .any(|partner| partner.name.class() == test.name.class());
        let is_own = |scope: &TestName| {
            scope.0 == test.name.method() || (scope.0 == test.name.class() && !shares_class)
        };
        let used = BTreeSet::from_iter(
            log.iter()
                .filter(|used| is_own(&used.scope))
                .map(|used| &used.state),
        );
        let changed = log
            .iter()
            .filter(|it| it.change.is_some() && scopes.contains(&it.scope));
        let ranked = changed.map(|it| {
            let likelihood = match (it.owner, used.contains(&it.state)) {
                (Owner::Jdk, _) | (Owner::Project, true) => Likelihood::Near,
                (Owner::Library, true) => Likelihood::InLibrary,
                _ => Likelihood::Unused,
            };
            let (scope, state) = (it.scope.clone(), it.state.clone());
            (likelihood, Undo { scope, state })
        });
        ranked.sorted().dedup().collect()
    }

    fn cause(&self, test: &TestId, undo: &Undo, log: &[StateUse]) -> Cause {
        let mut uses = log
            .iter()
            .filter(|it| it.scope == undo.scope && it.state == undo.state);
        let change = uses.find_map(|it| it.change.clone()).unwrap_or_default();
        let host = self.pairing.suite.host;
        let source = change
            .stack
            .iter()
            .find_map(|frame| host.source(frame, &test.module));
        let source = source.or_else(|| host.declaration(&test.sibling(&undo.scope.0)));
        let (mut passing, mut failing) = (change.before, change.after);
        let fix = match self.dependence {
            Dependence::PassesAfter => {
                std::mem::swap(&mut passing, &mut failing);
                "Set it in the set-up of the test that needs it."
            }
            _ if undo.state.starts_with("file ") => {
                "Write into a temporary folder of the test's own, or delete the file in its tear-down."
            }
            Dependence::FailsAfter => {
                "Put it back in the tear-down of the test that changes it, or reset it in the set-up of those that read it."
            }
            Dependence::FailsAgain => "Reset it in the test's set-up or tear-down.",
        };
        let declared = || source.as_ref().map(|source| source.frame.clone());
        Cause {
            kind: self.pairing.id.kind().to_string(),
            subject: format!("{}{}", undo.state, change.path),
            api: undo.state.clone(),
            site: change
                .stack
                .first()
                .cloned()
                .or_else(declared)
                .unwrap_or_default(),
            stack: change.stack,
            source,
            passing_value: Some(passing),
            failing_value: Some(failing),
            fix: fix.to_owned(),
            ..Cause::default()
        }
    }

    fn diagnosis(
        &self,
        test: &TestId,
        causes: Vec<Cause>,
        remark: Option<&str>,
    ) -> Result<Diagnosis> {
        let before = if self.dependence == Dependence::PassesAfter {
            &[]
        } else {
            &self.partners[..]
        };
        let scenario = self.scenario(before, std::slice::from_ref(test));
        Ok(Diagnosis {
            replay: Some(self.pairing.suite.host.replay_command(&scenario, test)?),
            causes,
            minimal: remark.is_none(),
            remark: remark.map(str::to_owned),
            ..Diagnosis::default()
        })
    }
}

pub fn explain(probe: &Probe, id: ExecutionId) -> Result<Diagnosis> {
    let (layout, test) = (Layout::of(probe.suite), &probe.test);
    let inquiry = Inquiry::new(probe, &layout, &probe.budget, id);
    let tests = std::slice::from_ref(test);
    let seen = inquiry.run(tests, Vec::new())?;
    if inquiry.had_effect(probe, &seen) != Some(true) {
        let plain = probe
            .suite
            .run_on(&probe.budget, &inquiry.scenario(&inquiry.partners, tests))?;
        let remark = "It ends in another way while state is tracked, so the state cannot be named.";
        return match inquiry.had_effect(probe, &plain) {
            Some(true) => inquiry.diagnosis(test, Vec::new(), Some(remark)),
            _ => Ok(unexplained(NOT_REPRODUCED)),
        };
    }
    let used = state::uses(&seen, id.kind());
    let candidates = inquiry.candidates(test, true, &used);
    let turns = |undo: &[Undo]| {
        let had_effect = inquiry.had_effect(probe, &inquiry.run(tests, undo.to_vec())?);
        Ok(had_effect.map_or(Outcome::Unresolved, |it| fails_if(!it)))
    };
    let (mut guess, mut tried) = (true, Vec::new());
    for alike in candidates.chunk_by(|a, b| a.0 == b.0) {
        tried.extend(alike.iter().map(|(_, undo)| undo.clone()));
        if turns(&tried)? == Outcome::Fail {
            guess = false;
            break;
        }
    }
    let (undone, remark) = match candidates.first() {
        _ if !guess => {
            let reduced = reduce(&tried, &probe.budget, 1, 1, turns)?;
            (
                reduced.items,
                (!reduced.minimal)
                    .then_some("The search stopped early; not all of this state may matter."),
            )
        }
        Some((likelihood, undo)) if *likelihood != Likelihood::Unused => (
            vec![undo.clone()],
            Some("This state is a guess: putting it back did not change the outcome."),
        ),
        _ => {
            let remark = "No static field, system property or JDK default explains it. The state may be in a file, a database or a class that is initialized only once.";
            return inquiry.diagnosis(test, Vec::new(), Some(remark));
        }
    };
    // Only state that is undone has its write looked for.
    let mut log = state::uses(&inquiry.run(tests, undone.clone())?, id.kind());
    log.extend(used);
    let causes = undone.iter().map(|undo| Cause {
        guess,
        ..inquiry.cause(test, undo, &log)
    });
    inquiry.diagnosis(test, causes.collect(), remark)
}

pub fn explain_together(
    suite: &Suite,
    budget: &Budget,
    id: ExecutionId,
    findings: &[&Finding],
) -> Result<Vec<(TestId, Diagnosis)>> {
    let (layout, mut explained) = (Layout::of(suite), Vec::new());
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        let key = (&finding.test.module, &finding.needs, &finding.passes_after);
        groups
            .entry(key)
            .or_default()
            .push(Probe::new(suite, finding, 0));
    }
    for mut probes in groups.into_values().filter(|probes| probes.len() > 1) {
        let inquiry = Inquiry::new(&probes[0], &layout, budget, id);
        let tests =
            |probes: &[Probe]| Vec::from_iter(probes.iter().map(|probe| probe.test.clone()));
        // The same tests run each time, so that only the undoing can turn an outcome.
        let all = tests(&probes);
        let seen = inquiry.run(&all, Vec::new())?;
        probes.retain(|probe| inquiry.had_effect(probe, &seen) == Some(true));
        let (used, mut tried) = (state::uses(&seen, id.kind()), BTreeSet::new());
        for _ in 0..SHARED_ROUNDS {
            // One piece of state for each writer, or it would be unclear which of them helped.
            let mut chosen = BTreeMap::new();
            for probe in &probes {
                let mut candidates = inquiry.candidates(&probe.test, false, &used).into_iter();
                if let Some((_, undo)) = candidates.find(|(_, undo)| !tried.contains(undo)) {
                    chosen
                        .entry(inquiry.scopes(&probe.test, false))
                        .or_insert(undo);
                }
            }
            if chosen.is_empty() {
                break;
            }
            tried.extend(chosen.values().cloned());
            let undone = inquiry.run(&all, chosen.values().cloned().collect())?;
            let log = state::uses(&undone, id.kind());
            for probe in probes.extract_if(.., |probe| {
                inquiry.had_effect(probe, &undone) == Some(false)
            }) {
                if let Some(undo) = chosen.get(&inquiry.scopes(&probe.test, false)) {
                    let cause = inquiry.cause(&probe.test, undo, &log);
                    explained.push((
                        probe.test.clone(),
                        inquiry.diagnosis(&probe.test, vec![cause], None)?,
                    ));
                }
            }
        }
    }
    Ok(explained)
}
