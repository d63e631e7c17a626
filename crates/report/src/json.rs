//! `report.json`, out and back in.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use jriffle_kinds::KINDS;
use jriffle_model::{Execution, ExecutionId, Results};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::store::cannot_read;

const SCHEMA: u64 = 1;
/// The longest schedule, and the most shards.
pub const MAX_RUNS: usize = 100_000;
pub(crate) const FILE: &str = "report.json";

/// Any result, with the schema in front of its fields.
pub fn write_json(report: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<R> {
        schema: u64,
        #[serde(flatten)]
        report: R,
    }
    let schema = SCHEMA;
    serde_json::to_writer_pretty(&mut *out, &Document { schema, report })?;
    writeln!(out)
}

/// Reads a results folder, or its `report.json`.
pub fn read(source: &Path) -> Result<Results, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "the results of `jriffle test`")]
    struct Header {
        schema: u64,
    }
    let path = if source.is_dir() {
        source.join(FILE)
    } else {
        source.to_owned()
    };
    let bytes = fs::read(&path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::NoResults(path.clone()),
        _ => cannot_read(&path)(cause),
    })?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let damaged = |problem: String| Error::Damaged {
        path: path.clone(),
        problem,
    };
    // The schema first, since a newer one may have changed any other field.
    let header: Header = serde_json::from_slice(bytes).map_err(|e| damaged(e.to_string()))?;
    if header.schema > SCHEMA {
        return Err(Error::Newer {
            path,
            format: "schema",
            found: header.schema,
            known: SCHEMA,
        });
    }
    let results = serde_json::from_slice(bytes).map_err(|e| damaged(e.to_string()))?;
    check(&results).map_err(damaged)?;
    Ok(results)
}

fn check(results: &Results) -> Result<(), String> {
    let mut counts = std::iter::once(results.schedule.runs).chain(results.schedule.other_runs);
    if let Some(runs) = counts.find(|runs| !(1..=MAX_RUNS).contains(runs)) {
        return Err(format!("a schedule cannot have {runs} runs"));
    }
    KINDS.check(results)?;
    if !(results.varied).is_sorted_by(|&a, &b| KINDS.position(a) < KINDS.position(b)) {
        return Err("the varied kinds are repeated, or out of order".to_owned());
    }
    let rounds = KINDS.rounds(results.schedule, &results.varied);
    let of_kinds =
        (results.varied.iter()).flat_map(|&kind| KINDS.executions(results.schedule, kind));
    let ids = rounds.iter().map(|round| round.id).chain(of_kinds);
    let (scheduled, mut stored) = (HashSet::<_>::from_iter(ids), HashSet::new());
    let is_wrong = |it: &&Execution| {
        let is_single = |id: &ExecutionId| scheduled.contains(id) && !id.is_combined();
        !stored.insert(it.id) || !scheduled.contains(&it.id) || !it.ids().iter().all(is_single)
    };
    if let Some(Execution { id, .. }) = results.executions.iter().find(is_wrong) {
        return Err(format!(
            "execution {id} is repeated, or not in the schedule"
        ));
    }
    match results.shard {
        Some(shard) if shard.count > MAX_RUNS || !(1..=shard.count).contains(&shard.index) => {
            Err(format!("there can be no shard {shard}"))
        }
        _ => Ok(()),
    }
}
