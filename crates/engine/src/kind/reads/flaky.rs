//! Names the read that makes a test flaky.

use jriffle_model::{Cause, Diagnosis, EntropyKind};

use super::pin::{Recording, Replayer, pin};
use super::rare::{Rare, Repeated, repeat};
use super::secrets::{self, Setting};
use super::values::shown;
use crate::executor::Result;
use crate::kind::interface::unexplained;
use crate::kind::timing;
use crate::observation::Ending;
use crate::probe::Probe;
use crate::read::{Read, ReadIndex};
use crate::scenario::Variation;

/// How often to run the test in the hope of seeing it both pass and fail.
const TRIES: usize = 16;
const ONE_WAY: &str = "Run alone, it did not both pass and fail; it may be flaky for another reason, such as an earlier test.";

pub fn explain(probe: &Probe) -> Result<Diagnosis> {
    let (mut good, mut bad) = (None, None);
    while (good.is_none() || bad.is_none()) && probe.budget.spent() < TRIES {
        let recording = serve(probe, Vec::new())?;
        match recording.ending {
            Ending::Passed => good = Some(recording),
            Ending::Failed(_) => bad = Some(recording),
            _ => break,
        }
    }
    match (good, bad) {
        (Some(good), Some(bad)) => name_reads(probe, &good, &bad),
        (Some(_), None) => match repeat(probe.suite, &probe.budget, &probe.test, |_| true)? {
            Repeated::Fails(rare) => explain_rare(probe, &rare),
            Repeated::Never(tried) => try_delays(probe, &format!("{ONE_WAY} {tried}")),
        },
        _ => Ok(unexplained(ONE_WAY)),
    }
}

pub fn explain_rare(probe: &Probe, rare: &Rare) -> Result<Diagnosis> {
    let mut diagnosis = name_reads(probe, &rare.good, &rare.bad)?;
    let rate = format!(
        "It failed {} of {} runs, about 1 in {}.",
        rare.failures,
        rare.runs,
        (rare.runs + rare.failures / 2) / rare.failures
    );
    diagnosis.remark = Some(Vec::from_iter([rate].into_iter().chain(diagnosis.remark)).join(" "));
    Ok(diagnosis)
}

fn try_delays(probe: &Probe, otherwise: &str) -> Result<Diagnosis> {
    Ok(timing::explain_flaky(probe)?.unwrap_or_else(|| unexplained(otherwise)))
}

fn serve(probe: &Probe, reads: Vec<Read>) -> Result<Recording> {
    Ok(Recording::of(
        &probe.test,
        probe.run(&[], Variation::serving(reads))?,
    ))
}

fn name_reads(probe: &Probe, good: &Recording, bad: &Recording) -> Result<Diagnosis> {
    let replayer = Replayer {
        run: &|reads| serve(probe, reads),
        budget: &probe.budget,
        launches_before: 0,
    };
    let Some(pinned) = pin(&replayer, good, bad)? else {
        return try_delays(
            probe,
            "No clock or random read explains it, and no late thread: it is flaky for another reason, such as a data race or a file.",
        );
    };

    let (mut replay, mut remark) = (
        None,
        Some("The budget ran out before the reads could be stored for a replay.".to_owned()),
    );
    if let Some((reads, settings)) = secrets::fewest(&replayer, bad)? {
        replay = Some(probe.replay_command(Variation::serving(reads), &probe.test.name)?);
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
            source: probe
                .suite
                .host
                .source(&read.place.frame(), &probe.test.module),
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
