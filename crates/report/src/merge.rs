//! Shards into the result of an unsharded run.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, Finding, Results, Shard, TestId, TestRemark, Verdict};

use crate::{Error, Report};

/// Each part comes with the place that it was read from. A single one stays as it is.
///
/// # Panics
/// If there are no parts.
pub fn merge(mut parts: Vec<(PathBuf, Results)>) -> Result<Report, Error> {
    parts.sort_by_key(|(_, part)| part.shard.map(|shard| shard.index));
    for pair in parts.windows(2) {
        check(&pair[0], &pair[1])?;
    }
    let mut parts: Vec<_> = parts.into_iter().map(|(_, part)| part).collect();
    let present = parts.iter().filter_map(|part| part.shard);
    let present: HashSet<_> = present.map(|shard| shard.index).collect();
    let count = parts[0].shard.map_or(0, |shard| shard.count);
    let missing_shards: Vec<_> = (1..=count)
        .filter(|index| !present.contains(index))
        .map(|index| Shard { index, count })
        .collect();
    // A lone shard keeps its number, so that it can still be merged with the others.
    let results = if parts.len() == 1 && count != 1 {
        parts.remove(0)
    } else {
        combine(parts, missing_shards.is_empty())
    };
    Ok(Report {
        missing_shards,
        ..results.into()
    })
}

fn check((first, a): &(PathBuf, Results), (second, b): &(PathBuf, Results)) -> Result<(), Error> {
    let shard = a.shard.ok_or_else(|| Error::NotShard(first.clone()))?;
    let other = b.shard.ok_or_else(|| Error::NotShard(second.clone()))?;
    let (first, second) = (first.clone(), second.clone());
    let flags = |results| flags(results, a.varied != b.varied);
    let difference = if flags(a) != flags(b) {
        format!("one has `{}`, the other `{}`", flags(a), flags(b))
    } else if a.schedule != b.schedule {
        "they come from versions of jriffle with different default modes".to_owned()
    } else if shard.count != other.count {
        format!("one is shard {shard}, the other {other}")
    } else if let Some(test) = in_one_suite(a, b) {
        format!("only one of them ran {test}")
    } else if shard == other {
        return Err(Error::DuplicateShard {
            shard,
            first,
            second,
        });
    } else {
        return Ok(());
    };
    Err(Error::DifferentRuns {
        first,
        second,
        difference,
    })
}

/// The command is left out, as its paths may differ between machines.
fn flags(results: &Results, with_kinds: bool) -> String {
    let schedule = results.schedule;
    let mut flags = format!("--runs {} --seed {}", schedule.runs, schedule.seed);
    flags.extend(schedule.mode.map(|mode| format!(" --mode {mode}")));
    if with_kinds {
        flags += &format!(" --vary {}", results.varied.iter().join(","));
    }
    flags.extend((results.options.0.iter()).map(|(name, value)| format!(" --{name} {value}")));
    for (flag, values) in [
        ("tests", &results.filter),
        ("include", &results.include),
        ("exclude", &results.exclude),
    ] {
        flags.extend(values.iter().map(|value| format!(" --{flag} {value}")));
    }
    flags
}

fn in_one_suite<'a>(a: &'a Results, b: &'a Results) -> Option<&'a TestId> {
    if a.suite == b.suite {
        return None;
    }
    let (a, b) = (BTreeSet::from_iter(&a.suite), BTreeSet::from_iter(&b.suite));
    a.symmetric_difference(&b).next().copied()
}

fn combine(mut parts: Vec<Results>, all_present: bool) -> Results {
    let rounds = KINDS
        .rounds(parts[0].schedule, &parts[0].varied)
        .into_iter();
    let ids = rounds.flat_map(|round| [round.id].into_iter().chain(round.parts));
    let positions: HashMap<_, _> = ids.zip(0..).collect();
    let position = |id: ExecutionId| positions.get(&id).copied().unwrap_or(usize::MAX);

    let mut by_test = BTreeMap::<TestId, Vec<Finding>>::new();
    let mut stock_failures = HashMap::<TestId, usize>::new();
    let mut executions = Vec::new();
    let mut knock_on = BTreeSet::new();
    let mut notes = Vec::new();
    for part in &mut parts {
        for finding in part.tests.drain(..) {
            let findings = by_test.entry(finding.test.clone()).or_default();
            findings.push(finding);
        }
        for failed in &part.stock.failed {
            *stock_failures.entry(failed.test.clone()).or_default() += 1;
        }
        executions.append(&mut part.executions);
        knock_on.extend(part.knock_on.drain(..));
        notes.append(&mut part.notes);
    }
    executions.sort_by_key(|execution| position(execution.id));
    knock_on.retain(|test| !by_test.contains_key(test));

    let tests = by_test.into_values().filter_map(|findings| {
        // A confirmed dependence outranks another shard's doubt; then a known cause wins, then the earliest execution.
        let rank = |f: &Finding| {
            let unexplained = (f.causes().is_empty(), f.debug.is_none());
            (
                crate::report::rank(f),
                f.only_in_full,
                unexplained,
                f.id.map(position),
            )
        };
        let mut finding = findings.into_iter().min_by_key(rank)?;
        let failures = stock_failures.get(&finding.test);
        if finding.verdict == Verdict::AlreadyFailing && failures.is_some_and(|n| *n < parts.len())
        {
            finding.verdict = Verdict::Flaky;
        }
        Some(finding)
    });
    let tests = Vec::from_iter(tests);
    let confirmed = tests.iter().filter(|it| it.verdict.blames());
    let mut settled = HashSet::from_iter(confirmed.map(|finding| &finding.test));
    let unjudged = union(parts.iter().flat_map(|part| &part.unjudged), &mut settled);
    let left_out = union(parts.iter().flat_map(|part| &part.left_out), &mut settled);
    // Shards share findings, and one may have found a cause that another still awaits.
    let undebugged = tests
        .iter()
        .filter(|it| it.verdict != Verdict::AlreadyFailing && it.debug.is_none());
    let awaiting_cause = total(&parts, |part| part.awaiting_cause).min(undebugged.count());
    Results {
        shard: None,
        stopped_early: parts.iter().find_map(|part| part.stopped_early.clone()),
        complete: all_present && parts.iter().all(|part| part.complete),
        executions,
        tests,
        unjudged,
        left_out,
        awaiting_cause,
        unexplored: parts
            .iter()
            .flat_map(|part| part.unexplored.clone())
            .collect(),
        launches: total(&parts, |part| part.launches),
        knock_on: knock_on.into_iter().collect(),
        notes: notes.into_iter().unique().collect(),
        ..parts.swap_remove(0)
    }
}

/// The first remark on each test that is not yet `settled`, sorted.
fn union<'a>(
    remarks: impl Iterator<Item = &'a TestRemark>,
    settled: &mut HashSet<&'a TestId>,
) -> Vec<TestRemark> {
    let mut remarks = Vec::from_iter(remarks.filter(|it| settled.insert(&it.test)).cloned());
    remarks.sort_by(|a, b| a.test.cmp(&b.test));
    remarks
}

fn total(parts: &[Results], of: fn(&Results) -> usize) -> usize {
    parts.iter().map(of).fold(0, usize::saturating_add)
}
