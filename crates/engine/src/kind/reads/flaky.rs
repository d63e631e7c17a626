//! Names the read that makes a test flaky.

use jriffle_model::{Cause, Diagnosis, EntropyKind};

use super::pin::{Recording, Replayer, pin};
use super::secrets;
use crate::executor::Result;
use crate::kind::interface::unexplained;
use crate::observation::Ending;
use crate::probe::Probe;
use crate::read::{Read, ReadIndex};
use crate::scenario::Variation;

/// How often to run the test in the hope of seeing it both pass and fail.
const TRIES: usize = 16;

pub fn explain(probe: &Probe) -> Result<Diagnosis> {
    let run = |reads| {
        Ok(Recording::of(
            &probe.test,
            probe.run(&[], Variation::serving(reads))?,
        ))
    };
    let replayer = Replayer {
        run: &run,
        budget: &probe.budget,
        launches_before: 0,
    };
    let (mut good, mut bad) = (None, None);
    while (good.is_none() || bad.is_none()) && probe.budget.spent() < TRIES {
        let recording: Recording = run(Vec::new())?;
        match recording.ending {
            Ending::Passed => good = Some(recording),
            Ending::Failed(_) => bad = Some(recording),
            _ => break,
        }
    }
    let (Some(good), Some(bad)) = (good, bad) else {
        return Ok(unexplained(
            "Run alone, it did not both pass and fail; it may be flaky for another reason, such as an earlier test.",
        ));
    };
    let Some(pinned) = pin(&replayer, &good, &bad)? else {
        return Ok(unexplained(
            "No clock or random read explains it: it is flaky for another reason, such as thread timing or a file.",
        ));
    };

    let (mut replay, mut remark) = (
        None,
        Some("The budget ran out before the reads could be stored for a replay.".to_owned()),
    );
    if let Some((reads, settings)) = secrets::fewest(&replayer, &bad)? {
        replay = Some(probe.replay_command(Variation::serving(reads), &probe.test.name)?);
        let names = Vec::from_iter(settings.into_iter().map(|setting| setting.name)).join(", ");
        remark = (!names.is_empty())
            .then(|| format!("The replay's bundle holds the values of {names}."));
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
            api: read.place.source.clone(),
            site: read.place.frame(),
            calls: vec![read.number],
            stack: vec![read.place.frame()],
            source: probe
                .suite
                .host
                .source(&read.place.frame(), &probe.test.module),
            fix: fix.to_owned(),
            passing_value: passing.value_for(read).map(str::to_owned),
            failing_value: Some(read.value.to_string()),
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
