//! `jriffle debug`: a diagnosis for each finding, from the kind that it depends on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jriffle_ddmin::Outcome;
use jriffle_model::{Diagnosis, ExecutionId, FailureKind, Finding, Results, TestId, Verdict};

use crate::executor::{Budget, Result};
use crate::kind::{NOT_REPRODUCED, unexplained};
use crate::probe::Probe;
use crate::reads;
use crate::registry::Kinds;
use crate::scenario::OFF;
use crate::suite::Suite;

/// What a search usually takes, for the estimate.
const USUAL_LAUNCHES: usize = 6;

/// Whether the failure did not come back, so that a run of more tests may be worth it.
pub fn is_unreproduced(finding: &Finding) -> bool {
    let remark = finding.debug.as_ref().and_then(|it| it.remark.as_deref());
    remark == Some(NOT_REPRODUCED)
}

/// Spends at most `budget` launches on each of `tests`, and saves after each. It starts on none once the time is up.
pub fn diagnose(
    kinds: Kinds,
    suite: &Suite,
    results: &mut Results,
    tests: &[TestId],
    budget: usize,
) -> Result<()> {
    let (counted, before) = (results.launches, suite.launches());
    let save = |results: &mut Results, waiting: usize| {
        results.awaiting_cause = waiting;
        results.launches = counted + suite.launches() - before;
        suite.host.save(results)
    };
    let wanted = BTreeSet::from_iter(tests);
    let places = (0..results.tests.len()).filter(|&at| wanted.contains(&results.tests[at].test));
    let mut waiting = Vec::from_iter(places);
    save(results, waiting.len())?;
    let is_late = || suite.host.seconds_left().is_some_and(|left| left <= 0.0);
    if is_late() {
        return Ok(());
    }
    let shares = diagnose_together(kinds, suite, &mut results.tests, &mut waiting, budget)?;
    let explained = results
        .tests
        .iter()
        .filter(|finding| finding.tried_with_others);
    let mut known = Vec::from_iter(explained.flat_map(Finding::causes).cloned());

    for (done, &at) in waiting.iter().enumerate() {
        let left = waiting.len() - done;
        save(results, left)?;
        if is_late() {
            return Ok(());
        }
        let finding = &mut results.tests[at];
        let (test, number) = (&finding.test, tests.len() - left + 1);
        let phase = format!("debugging {test} ({number} of {})", tests.len());
        suite.announce(left * USUAL_LAUNCHES.min(budget), &phase);
        let share = shares.get(&at).copied().unwrap_or(0);
        let mut probe = Probe::new(suite, finding, budget - share);
        let mut diagnosis = match finding.id {
            Some(id) if finding.verdict.blames() => kinds.beside(suite, finding.with, || {
                (kinds.of(id).make)().explain(&mut probe, id, &known)
            })?,
            _ if finding.verdict == Verdict::AlreadyFailing => cure(kinds, &mut probe)?,
            _ => reads::explain(kinds, &mut probe)?,
        };
        if diagnosis.replay.is_none() && diagnosis.causes.is_empty() && probe.budget.has_refused() {
            diagnosis = unexplained(&format!(
                "The budget of {budget} launches ran out before a cause was found."
            ));
        }
        if diagnosis.minimal {
            known.extend(diagnosis.causes.iter().cloned());
        }
        *finding = probe.conclude(diagnosis, share);
    }
    save(results, 0)
}

/// Looks through the kinds for the least change that makes a test of the stock run pass.
fn cure(kinds: Kinds, probe: &mut Probe) -> Result<Diagnosis> {
    (probe.earlier, probe.setters) = Default::default();
    if let Some(diagnosis) = kinds.cure(probe)? {
        return Ok(diagnosis);
    }
    Ok(unexplained(match probe.ends(&OFF.into())? {
        Outcome::Pass => {
            "It passes alone, and does not fail again after the tests that came before it."
        }
        _ => {
            "It fails without shuffling. It was also tried alone and with each kind of hidden input changed, and nothing made it pass."
        }
    }))
}

/// Takes what shared launches explain out of `waiting`. Returns each finding's share of those launches.
fn diagnose_together(
    kinds: Kinds,
    suite: &Suite,
    findings: &mut [Finding],
    waiting: &mut Vec<usize>,
    budget: usize,
) -> Result<HashMap<usize, usize>> {
    let mut alike: BTreeMap<ExecutionId, Vec<usize>> = BTreeMap::new();
    for &at in waiting.iter() {
        let finding = &findings[at];

        if let Some(id) = finding.id
            && finding.failure.kind == FailureKind::Exception
            && finding.verdict.blames()
            && finding.with.is_none()
        {
            // Such a finding brings its own order of tests, so its ID is only a name.
            let is_alike =
                |it: &&ExecutionId| it.kind() == id.kind() && kinds.of(id).arranges_tests();
            let id = alike.keys().find(is_alike).copied().unwrap_or(id);
            alike.entry(id).or_default().push(at);
        }
    }
    alike.retain(|_, places| places.len() > 1);
    let (mut shares, mut done) = (HashMap::new(), BTreeSet::new());
    for (id, places) in alike {
        // Each keeps at least half of its budget for a search of its own.
        let shared = Budget::new(suite.executor, places.len() * (budget / 2));
        let group = Vec::from_iter(places.iter().map(|&at| &findings[at]));
        let kind = (kinds.of(id).make)();
        let mut explained = BTreeMap::from_iter(kind.explain_together(suite, &shared, id, &group)?);
        for (turn, &at) in places.iter().enumerate() {
            let launches = shared.spent().saturating_sub(turn).div_ceil(places.len());
            shares.insert(at, launches);
            if let Some(diagnosis) = explained.remove(&findings[at].test) {
                findings[at].debug = Some(Diagnosis {
                    launches,
                    ..diagnosis
                });
                findings[at].tried_with_others = true;
                done.insert(at);
            }
        }
    }
    waiting.retain(|at| !done.contains(at));
    Ok(shares)
}
