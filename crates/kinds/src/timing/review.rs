//! Narrows each finding to one delay. A test that no single delay fails has only suffered from their sum.

use std::slice;

use jriffle_model::{ExecutionId, FailureKind, Finding, TestId};

use super::hold::{Lateness, is_sleep, late_for, millis, waits_of};
use jriffle_engine::{
    Atom, Ending, Entry, Observation, REPEATS, Result, Scenario, Suite, Variation,
};

/// A timeout of this length is a proper wait.
const PROPER_WAIT_MILLIS: u32 = 1000;
/// By how much two runs of one test may differ in length for no reason.
const JITTER_MILLIS: u64 = 150;
/// How many times as long a delay may have to be in a JVM that is still loading its classes.
const COLD_FACTORS: [u32; 2] = [8, 32];

struct Suspect<'f> {
    finding: &'f mut Finding,
    /// The delays that it got, and that have not been tried singly.
    untried: std::vec::IntoIter<Entry>,
    /// The one that is being tried, or that has made it fail.
    trial: Option<Entry>,
    /// Why it is not to blame, as far as is known.
    excuse: &'static str,
    has_failed_alone: bool,
}

pub fn review(
    suite: &Suite,
    id: ExecutionId,
    findings: &mut [&mut Finding],
) -> Result<Vec<(TestId, String)>> {
    if findings.is_empty() {
        return Ok(Vec::new());
    }
    let count = findings.len();
    let phase = format!("narrowing {count} findings of {id} to one delay each");
    suite.announce(count + REPEATS + 2, &phase);
    let tests = Vec::from_iter(findings.iter().flat_map(|finding| finding.with_needs()));
    let seen = suite.run(&suite.scenario(id, &tests))?;
    let mut suspects = Vec::from_iter(findings.iter_mut().map(|finding| Suspect {
        untried: Vec::from_iter(late_for(&seen, &finding.test).into_iter().cloned()).into_iter(),
        finding,
        trial: None,
        excuse: "no single delay makes it fail, only several together",
        has_failed_alone: false,
    }));
    while try_next_delays(suite, id, &mut suspects)? {}

    let (mut guilty, innocent): (Vec<_>, Vec<_>) =
        suspects.into_iter().partition(|it| it.has_failed_alone);
    for suspect in guilty.iter_mut().filter(|it| !it.finding.needs.is_empty()) {
        drop_partners(suite, id, suspect)?;
    }
    let repeats =
        vec![together(suite, id, guilty.iter()); if guilty.is_empty() { 0 } else { REPEATS }];
    let repeats = suite.run_all(&repeats)?;
    for Suspect { finding, trial, .. } in &mut guilty {
        let again = repeats
            .iter()
            .filter(|seen| seen.fails_like(&finding.test, &finding.failure))
            .count();
        if let Some(call) = trial {
            let (delay, test) = (slice::from_ref(&call.atom), &finding.test);
            let failed = repeats.iter().find(|seen| seen.failed(test));
            let counts = [1 + again, 1 + REPEATS];
            Lateness::of(delay, failed.unwrap_or(&seen), test, counts).store(finding);
        }
    }
    let excuse = |it: Suspect| {
        (
            it.finding.test.clone(),
            format!("It fails under {id}, but {}.", it.excuse),
        )
    };
    Ok(innocent.into_iter().map(excuse).collect())
}

/// Each of `suspects` with the delay of its trial.
fn together<'s>(
    suite: &Suite,
    id: ExecutionId,
    suspects: impl Iterator<Item = &'s Suspect<'s>> + Clone,
) -> Scenario {
    let delays = suspects
        .clone()
        .flat_map(|it| &it.trial)
        .map(|call| &call.atom);
    let tests = Vec::from_iter(suspects.flat_map(|it| it.finding.with_needs()));
    suite.scenario(Variation::only(id, delays), &tests)
}

/// One more delay for each suspect that has not failed yet. False if there was none left.
fn try_next_delays(suite: &Suite, id: ExecutionId, suspects: &mut [Suspect]) -> Result<bool> {
    let mut open = Vec::from_iter(suspects.iter_mut().filter(|it| !it.has_failed_alone));
    open.retain_mut(|it| {
        it.trial = it.untried.next();
        it.trial.is_some()
    });
    let has_tried = !open.is_empty();
    if open.len() > 1 {
        let seen = suite.run(&together(suite, id, open.iter().map(|it| &**it)))?;
        open.retain(|it| seen.failed(&it.finding.test));
    }
    for suspect in open {
        if let Some(call) = suspect.trial.clone() {
            try_alone(suite, id, suspect, &call.atom.anytime())?;
        }
    }
    Ok(has_tried)
}

/// Runs what the replay command will run.
fn try_alone(suite: &Suite, id: ExecutionId, suspect: &mut Suspect, delay: &Atom) -> Result<()> {
    let finding = &mut *suspect.finding;
    let scenario = suite.scenario(Variation::only(id, [delay]), &finding.with_needs());
    let seen = suite.run(&scenario)?;
    let Some(step) = seen.step(&finding.test) else {
        return Ok(());
    };
    let Ending::Failed(failure) = &step.ending else {
        return Ok(());
    };
    let usual = || {
        let mut on_time = scenario.clone();
        on_time.variation = Variation::only(id, []);
        Ok(suite
            .run(&on_time)?
            .step(&finding.test)
            .map_or(0, |step| step.millis))
    };
    if has_only_run_out_of_time(&seen, &finding.test, millis(delay), usual)? {
        suspect.excuse = "only because the delay uses up its own time limit";
        return Ok(());
    }
    if !failure.is_same_as(&finding.failure) {
        let other = suite.finding(&finding.test, finding.verdict, Some(id), Some(step));
        (finding.failure, finding.source) = (other.failure, other.source);
    }
    let target = finding.test.sibling(&step.lasting_name().0);
    finding.replay = Some(suite.host.replay_command(&scenario, &target)?);
    finding.tried_with_others = false;
    suspect.has_failed_alone = true;
    Ok(())
}

/// Earlier tests may only have warmed the JVM up. Alone, the test is then slow enough to outlast the delay, but not a longer one.
fn drop_partners(suite: &Suite, id: ExecutionId, suspect: &mut Suspect) -> Result<()> {
    let (finding, Some(call)) = (&mut *suspect.finding, &mut suspect.trial) else {
        return Ok(());
    };
    let alone = |variation| suite.scenario(variation, [&finding.test]);
    let on_time = Variation::only(id, []);
    if !suite.run(&alone(on_time))?.passed(&finding.test) {
        return Ok(());
    }
    for factor in COLD_FACTORS {
        let delay = call
            .atom
            .anytime()
            .with_value(millis(&call.atom).saturating_mul(factor));
        let scenario = alone(Variation::only(id, [&delay]));
        let seen = suite.run(&scenario)?;
        if seen.fails_like(&finding.test, &finding.failure) {
            let target = finding.test.sibling(&seen.lasting_name(&finding.test).0);
            finding.replay = Some(suite.host.replay_command(&scenario, &target)?);
            finding.needs.clear();
            call.atom.value = delay.value;
            break;
        }
    }
    Ok(())
}

/// Whether being `held` for so many milliseconds has made it run into the framework's time limit, or into a proper wait's.
/// A short timeout is a fault of its own. A missed signal would wait for ever, and so takes longer than its `usual` time and the hold account for.
pub fn has_only_run_out_of_time(
    seen: &Observation,
    test: &TestId,
    held: u32,
    usual: impl FnOnce() -> Result<u64>,
) -> Result<bool> {
    let Some((step, failure)) = seen.step(test).zip(seen.failure(test)) else {
        return Ok(false);
    };
    let timeouts = waits_of(seen, test).filter(|wait| !is_sleep(wait));
    let longest = timeouts.map(millis).max();
    Ok(failure.kind == FailureKind::Exception
        && longest.map_or(failure.is_time_limit(), |millis| {
            millis >= PROPER_WAIT_MILLIS
        })
        && step.millis <= usual()? + u64::from(held) + JITTER_MILLIS)
}
