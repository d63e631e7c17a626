//! Names the read that makes a test flaky.

use itertools::Itertools;
use jriffle_model::{Cause, Diagnosis, EntropyKind};

use super::pin::{Recording, pin};
use super::rare::{Rare, Repeated, repeat};
use super::secrets::{self, Setting};
use super::values::shown;
use crate::executor::Result;
use crate::kind::unexplained;
use crate::observation::Ending;
use crate::probe::Probe;
use crate::read::{Read, ReadIndex};
use crate::registry::Kinds;

/// How often to run the test in the hope of seeing it both pass and fail.
const TRIES: usize = 16;
const ONE_WAY: &str = "Run alone, it did not both pass and fail; it may be flaky for another reason, such as an earlier test.";

pub fn explain(kinds: Kinds, probe: &mut Probe) -> Result<Diagnosis> {
    let (mut good, mut bad) = (None, None);
    while (good.is_none() || bad.is_none()) && probe.budget.spent() < TRIES {
        let recording = probe.serve(Vec::new())?;
        match recording.ending {
            Ending::Passed => good = Some(recording),
            Ending::Failed(_) => bad = Some(recording),
            _ => break,
        }
    }
    match (good, bad) {
        (Some(good), Some(bad)) => name_reads(kinds, probe, &good, &bad),
        (Some(_), None) => match repeat(probe.suite, &probe.budget, &probe.test, |_| true)? {
            Repeated::Fails(rare) => explain_rare(kinds, probe, &rare),
            Repeated::Never(tried) => try_kinds(kinds, probe, &format!("{ONE_WAY} {tried}")),
        },
        _ => Ok(unexplained(ONE_WAY)),
    }
}

pub fn explain_rare(kinds: Kinds, probe: &mut Probe, rare: &Rare) -> Result<Diagnosis> {
    let mut diagnosis = name_reads(kinds, probe, &rare.good, &rare.bad)?;
    let rate = format!(
        "It failed {} of {} runs, about 1 in {}.",
        rare.failures,
        rare.runs,
        (rare.runs + rare.failures / 2) / rare.failures
    );
    diagnosis.remark = Some([rate].into_iter().chain(diagnosis.remark).join(" "));
    Ok(diagnosis)
}

fn try_kinds(kinds: Kinds, probe: &mut Probe, otherwise: &str) -> Result<Diagnosis> {
    Ok(kinds.cure(probe)?.unwrap_or_else(|| unexplained(otherwise)))
}

fn name_reads(
    kinds: Kinds,
    probe: &mut Probe,
    good: &Recording,
    bad: &Recording,
) -> Result<Diagnosis> {
    let Some(pinned) = pin(probe, 0, good, bad)? else {
        return try_kinds(
            kinds,
            probe,
            "No clock or random read explains it, and no kind of hidden input: it is flaky for another reason, such as a data race or a file.",
        );
    };

    let (host, mut replay) = (probe.suite.host, None);
    let mut remark =
        Some("The budget ran out before the reads could be stored for a replay.".to_owned());
    if let Some((reads, settings)) = secrets::fewest(probe, bad)? {
        replay = Some(host.replay_command(&probe.serving(reads), &probe.test)?);
        remark = Setting::in_words(&settings).map(|held| format!("The replay's bundle {held}."));
    }
    let passing = ReadIndex::of(&good.reads);
    let cause = |read: &Read| {
        let fix = match read.place.kind {
            EntropyKind::Time => "Pass the code a Clock that the test controls.",
            _ => {
                "Pass the code a generator that the test seeds, or assert what holds for every value."
            }
        };
        Cause {
            kind: "read".to_owned(),
            subject: read.place.source.clone(),
            api: read.place.source.clone(),
            site: read.place.frame(),
            calls: vec![read.number],
            stack: vec![read.place.frame()],
            source: host.source(&read.place.frame(), &probe.test.module),
            fix: fix.to_owned(),
            passing_value: passing.value_for(read).map(|value| shown(read, value)),
            failing_value: Some(shown(read, &read.value)),
            ..Cause::default()
        }
    };
    Ok(Diagnosis {
        replay,
        causes: pinned.items.into_iter().map(cause).collect(),
        minimal: pinned.minimal,
        remark,
        ..Diagnosis::default()
    })
}
