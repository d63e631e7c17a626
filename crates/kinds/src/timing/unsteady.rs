//! For a test or a program that ends in two ways with nothing varied: the one delay that settles which.

use jriffle_model::{Diagnosis, ExecutionId, Schedule, Verdict};
use serde::Serialize;

use super::explain::diagnosis;
use super::hold::{Lateness, NAME, VERDICT, late_for, uses_threads};
use jriffle_engine::{About, Atom, Ending, Observation, Probe, ProgramOutcome, Result, Variation};

/// It must end in one way this often with the delay, and in another way in a third of as many runs without.
/// Something that the delay does not touch passes both less than once in 300 times.
const RUNS: usize = 12;
/// As it also fails by itself, one failure says little about a length.
const FAILURES_FOR_A_LENGTH: usize = 3;

/// The field `late` of `entropy check`.
#[derive(Serialize)]
struct LateCause<'a> {
    id: ExecutionId,
    delay: String,
    site: &'a str,
    least_millis: u32,
    story: &'a str,
    fix: &'a str,
    /// It had this outcome in each of `runs` runs with `delay`.
    outcome: &'a ProgramOutcome,
    runs: usize,
}

/// A flaky test that one delay always fails is as good a finding as one that an execution has found.
pub fn settle(probe: &mut Probe) -> Result<Option<Diagnosis>> {
    let Some((id, delay, seen)) = search(probe)? else {
        return Ok(None);
    };
    probe.failing = seen.ending(&probe.test).clone();
    let (found, least_millis) = diagnosis(probe, id, &delay, &seen, FAILURES_FOR_A_LENGTH)?;
    let finding = &mut probe.finding;
    match (&probe.failing, &found.causes[..]) {
        (Ending::Exited(outcome), [cause]) => {
            let remark = format!(
                "With a delay of {} ms there, {RUNS} of {RUNS} runs had one outcome.",
                delay.value
            );
            let (delay, runs) = (delay.to_string(), RUNS);
            let late = LateCause {
                id,
                delay,
                site: &cause.site,
                least_millis,
                story: &cause.story,
                fix: &cause.fix,
                outcome,
                runs,
            };
            finding.details.set(Lateness::FIELD, late);
            return Ok(Some(Diagnosis {
                remark: Some(remark),
                ..found
            }));
        }
        (_, [_]) => {
            (finding.verdict, finding.id) = (Verdict::Blamed(VERDICT), Some(id));
            finding.replay.clone_from(&found.replay);
            Lateness::of(&[delay], &seen, &probe.test, [RUNS; 2]).store(finding);
        }
        _ => {}
    }
    Ok(Some(found))
}

/// The ID, the delay, and a run with it.
fn search(probe: &Probe) -> Result<Option<(ExecutionId, Atom, Observation)>> {
    let (test, run) = (&probe.test, |variation| {
        probe.run(&probe.earlier, variation)
    });
    // A program has no one way to fail.
    let is_sought = |seen: &Observation| match seen.ending(test) {
        ending @ Ending::Exited(_) => *ending != probe.passing,
        ending => ending.is_same_as(&probe.failing),
    };
    for id in Schedule::default().executions_of(NAME, About::USUAL_RUNS) {
        let all = run(id.into())?;
        if !uses_threads(&all, test) {
            break;
        }
        for call in late_for(&all, test).into_iter().filter(|_| is_sought(&all)) {
            let delay = call.atom.anytime();
            let first = run(Variation::only(id, [&delay]))?;
            let mut alike = usize::from(is_sought(&first));
            while (1..RUNS).contains(&alike) {
                let agrees = run(Variation::only(id, [&delay]))?.agrees_on(test, &first);
                alike = if agrees { alike + 1 } else { 0 };
            }
            if alike == RUNS {
                return Ok(differs_on_time(probe, id, &first)?.then_some((id, delay, first)));
            }
        }
    }
    Ok(None)
}

fn differs_on_time(probe: &Probe, id: ExecutionId, late: &Observation) -> Result<bool> {
    let (test, mut others) = (&probe.test, 0);
    for _ in 0..RUNS {
        let seen = probe.run(&probe.earlier, Variation::only(id, []))?;
        others +=
            usize::from(seen.ending(test).why_not_run().is_none() && !seen.agrees_on(test, late));
        if others == RUNS / 3 {
            return Ok(true);
        }
    }
    Ok(false)
}
