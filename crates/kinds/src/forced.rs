//! For the kinds whose JVM logs each answer that it forces: from all those of an execution to the few that make a test fail.

use std::collections::BTreeMap;

use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_engine::{
    Atom, Budget, Entry, NOT_REPRODUCED, Observation, Probe, Result, Scenario, Suite, Variation,
    reduce, sharing, unexplained,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, TestId};

/// How many of each test's answers are tried alone, in runs that all tests share.
const SHARED_TRIALS: usize = 6;

/// Completes what [`cause_of`] gives.
pub type Wording = fn(Cause, &Entry) -> Cause;

/// Whether it happened in `test`, in the `earlier` tests that it needs, or in their set-up.
pub fn concerns(entry: &Entry, test: &TestId, earlier: &[TestId]) -> bool {
    let is_case = |test: &TestId| entry.atom.during.split('[').next() == Some(&test.name.0);
    entry.is_around(test) || earlier.iter().any(|it| entry.is_around(it) || is_case(it))
}

fn forced(kind: KindName, seen: &Observation) -> impl Iterator<Item = &Entry> {
    (seen.log_of(kind)).filter(|it| !it.atom.value.is_empty() && !it.atom.site.is_empty())
}

/// Those that [concern](concerns) the probe's test.
pub fn answers<'o>(kind: KindName, probe: &Probe, seen: &'o Observation) -> Vec<&'o Entry> {
    Vec::from_iter(forced(kind, seen).filter(|it| concerns(it, &probe.test, &probe.earlier)))
}

/// What every kind says of the call that `entry` logs.
pub fn cause_of(suite: &Suite, test: &TestId, entry: &Entry) -> Cause {
    let in_project = |frame: &String| suite.host.source(frame, &test.module);
    Cause {
        kind: entry.kind.to_string(),
        api: entry.atom.api.clone(),
        site: entry.atom.site.clone(),
        calls: entry.atom.calls.clone(),
        stack: entry.stack.clone(),
        source: entry.stack.iter().find_map(in_project),
        ..Cause::default()
    }
}

/// The other answers are real ones, so a single failure may be luck.
pub fn fails_twice(probe: &Probe, id: ExecutionId, atoms: &[Atom]) -> Result<Outcome> {
    match probe.ends(&Variation::only(id, atoms))? {
        Outcome::Fail => probe.ends(&Variation::only(id, atoms)),
        other => Ok(other),
    }
}

/// The fewest of the answers that `seen` has got under `id`.
pub fn fewest(probe: &Probe, id: ExecutionId, seen: &Observation) -> Result<Vec<Atom>> {
    let all = answers(id.kind(), probe, seen).into_iter();
    let atoms = Vec::from_iter(all.map(|it| it.atom.anytime()).unique());
    if atoms.len() < 2 {
        return Ok(atoms);
    }
    let fails = |atoms: &[Atom]| fails_twice(probe, id, atoms);
    Ok(reduce(&atoms, &probe.budget, 2, 1, fails)?.items)
}

/// The atoms that `search` finds, warm if it can, and a new JVM in which they fail the test. None if there are no such atoms.
pub fn proved(
    probe: &mut Probe,
    id: ExecutionId,
    search: impl Fn(&mut Probe) -> Result<Vec<Atom>>,
) -> Result<Option<(Vec<Atom>, Observation)>> {
    probe.warm_first(|probe| {
        let atoms = search(probe)?;
        let is_unproved = probe.cool_down();
        let scenario = probe.scenario(&probe.earlier, Variation::only(id, &atoms));
        let seen = (!atoms.is_empty()).then(|| probe.suite.run(&scenario));
        let proof = (seen.transpose()?).filter(|seen| probe.outcome(seen) == Outcome::Fail);
        Ok((proof.is_some() || !is_unproved).then(|| proof.map(|seen| (atoms, seen))))
    })
}

/// Gives `finding` the failure of `seen`, and the command that replays it under `variation`.
pub fn restate(
    finding: &mut Finding,
    probe: &Probe,
    variation: Variation,
    seen: &Observation,
) -> Result<()> {
    finding.replay = Some(probe.replay_command(variation, &seen.lasting_name(&probe.test))?);
    finding.failure = seen.failure(&probe.test).cloned().unwrap_or_default();
    finding.tried_with_others = false;
    Ok(())
}

/// For a finding that a review has narrowed to `atoms`.
pub fn explain_narrowed(
    probe: &mut Probe,
    id: ExecutionId,
    atoms: &[Atom],
    causes: impl Fn(&Probe, &Observation) -> Vec<Cause>,
) -> Result<Diagnosis> {
    let variation = Variation::only(id, atoms);
    let Some(seen) = probe.reproduce(&variation)? else {
        return Ok(unexplained(NOT_REPRODUCED));
    };
    diagnosis(probe, variation, &seen, causes(probe, &seen))
}

/// One for each site at which `seen` has a forced answer.
pub fn causes(id: ExecutionId, probe: &Probe, seen: &Observation, worded: Wording) -> Vec<Cause> {
    let entries = answers(id.kind(), probe, seen).into_iter();
    let entries = entries.unique_by(|it| (&it.atom.api, &it.atom.site));
    Vec::from_iter(entries.map(|it| worded(cause_of(probe.suite, &probe.test, it), it)))
}

pub fn explain(probe: &mut Probe, id: ExecutionId, worded: Wording) -> Result<Diagnosis> {
    let search = |probe: &mut Probe| match probe.reproduce(&id.into())? {
        Some(seen) => fewest(probe, id, &seen),
        None => Ok(Vec::new()),
    };
    let Some((atoms, seen)) = proved(probe, id, search)? else {
        return Ok(unexplained(NOT_REPRODUCED));
    };
    let causes = causes(id, probe, &seen, worded);
    let found = diagnosis(probe, Variation::only(id, &atoms), &seen, causes)?;
    let is_cut_short = found.minimal && atoms.len() > 1 && probe.budget.left() <= 2;
    Ok(match is_cut_short {
        true => Diagnosis {
            minimal: false,
            remark: Some("The budget ran out; not all of these causes may be needed.".to_owned()),
            ..found
        },
        false => found,
    })
}

fn diagnosis(
    probe: &Probe,
    variation: Variation,
    seen: &Observation,
    causes: Vec<Cause>,
) -> Result<Diagnosis> {
    if causes.is_empty() {
        return Ok(unexplained("It now fails with nothing varied too."));
    }
    Ok(Diagnosis {
        replay: Some(probe.replay_command(variation, &seen.lasting_name(&probe.test))?),
        causes,
        minimal: true,
        ..Diagnosis::default()
    })
}

/// Explains those that one answer fails. Each test gets its own in a run, beginning with its last, which is nearest to the failure.
pub fn explain_together(
    suite: &Suite,
    budget: &Budget,
    id: ExecutionId,
    findings: &[&Finding],
    worded: Wording,
) -> Result<Vec<(TestId, Diagnosis)>> {
    let mut open = sharing(suite, findings, |it| it.needs.is_empty());
    let run = |variation, findings: &[&Finding], warm| {
        let scenario = suite.scenario(variation, findings.iter().map(|it| &it.test));
        suite.run_on(budget, &Scenario { warm, ..scenario })
    };
    let own = |seen: &Observation, test: &TestId| {
        let entries = forced(id.kind(), seen).filter(|it| it.is_around(test));
        Vec::from_iter(entries.unique_by(|it| it.atom.anytime()).cloned())
    };
    // An answer in a set-up reaches the other tests of its class too.
    let is_failed_by = |seen: &Observation, finding: &Finding, atom: &Atom| {
        seen.fails_like(&finding.test, &finding.failure)
            && matches!(&own(seen, &finding.test)[..], [it] if it.atom.anytime() == atom.anytime())
    };
    let all = run(id.into(), &open, true)?;
    let untried = open.iter().map(|it| (&it.test, own(&all, &it.test)));
    let (mut untried, mut found) = (BTreeMap::from_iter(untried), Vec::new());
    for _ in 0..SHARED_TRIALS {
        let next =
            |it: &&'_ Finding| Some((it.test.clone(), untried.get_mut(&it.test)?.pop()?.atom));
        let atoms = BTreeMap::from_iter(open.iter().filter_map(next));
        open.retain(|it| atoms.contains_key(&it.test));
        let seen = run(Variation::only(id, atoms.values()), &open, true)?;
        let failed = open.extract_if(.., |it| is_failed_by(&seen, it, &atoms[&it.test]));
        found.extend(failed.map(|it| (it, atoms[&it.test].clone())));
    }

    let (proven, atoms): (Vec<_>, Vec<_>) = found.iter().cloned().unzip();
    let seen = run(Variation::only(id, &atoms), &proven, false)?;
    found.retain(|(finding, atom)| is_failed_by(&seen, finding, atom));
    let explained = found.into_iter().map(|(Finding { test, .. }, atom)| {
        let scenario = suite.scenario(Variation::only(id, [&atom.anytime()]), [test]);
        let target = test.sibling(&seen.lasting_name(test).0);
        let entries = own(&seen, test).into_iter();
        let diagnosis = Diagnosis {
            replay: Some(suite.host.replay_command(&scenario, &target)?),
            causes: entries
                .map(|it| worded(cause_of(suite, test, &it), &it))
                .collect(),
            minimal: true,
            ..Diagnosis::default()
        };
        Ok((test.clone(), diagnosis))
    });
    explained.collect()
}
