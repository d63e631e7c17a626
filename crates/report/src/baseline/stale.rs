//! Entries that accept nothing any more.

use std::collections::HashSet;

use jriffle_model::{KindName, Verdict};

use super::entry::Entry;
use crate::{Report, causes};

/// Only a whole run that could have seen the test fail says that it no longer does.
pub fn among<'a>(entries: impl Iterator<Item = &'a Entry>, report: &Report) -> Vec<&'a Entry> {
    let results = &report.results;
    if results.shard.is_some() || report.gap().is_some() {
        return Vec::new();
    }
    let entries = Vec::from_iter(entries);
    let stale = HashSet::<_>::from_iter(
        results
            .varied
            .iter()
            .flat_map(|&kind| of_kind(kind, &entries, report)),
    );
    entries
        .into_iter()
        .filter(|entry| stale.contains(entry))
        .collect()
}

fn of_kind<'a>(kind: KindName, entries: &[&'a Entry], report: &Report) -> Vec<&'a Entry> {
    let results = &report.results;
    let accepting = |test| Entry::accepting(kind, test);
    let unseen = (results.unjudged.iter().chain(&results.left_out))
        .map(|remark| &remark.test)
        .chain(&results.knock_on)
        .chain(&results.stock.not_run);
    let findings = results.tests.iter();
    let unproven: HashSet<_> = (unseen.clone().flat_map(accepting))
        .chain(
            findings
                .clone()
                .flat_map(|it| Entry::accepting_finding(kind, it)),
        )
        .chain(
            findings
                .clone()
                .flat_map(causes::of)
                .flat_map(Entry::accepting_cause),
        )
        .collect();
    // A whole method or class that was not seen hides all that is in it.
    let hidden: HashSet<_> = unseen
        .clone()
        .map(|it| Entry::test(kind, &it.module, &it.name.0))
        .collect();
    // A case whose row is not known may be any row of its method.
    let rowless = findings.filter(|it| it.row.is_none()).map(|it| &it.test);
    let any_row: HashSet<_> = rowless
        .chain(unseen)
        .map(|it| Entry::test(kind, &it.module, it.name.method()))
        .collect();
    let selected: HashSet<_> = (results.suite.iter().flat_map(accepting))
        .chain(
            results
                .suite
                .iter()
                .map(|it| Entry::test(kind, &it.module, it.name.class())),
        )
        .collect();
    let unfiltered = results.filter.is_empty() && results.unaffected == 0;
    // Any cause may be behind a finding that has none yet, or behind an unjudged test.
    let mut confirmed = report.with_verdict(Verdict::OrderDependent);
    let explained = results.unjudged.is_empty() && confirmed.all(|it| !causes::of(it).is_empty());

    let was_tried = |entry: &Entry| match entry.enclosing() {
        None => matches!(entry, Entry::Cause(_)) && unfiltered && explained,
        Some(enclosing) if enclosing.iter().any(|it| hidden.contains(it)) => false,
        Some([method, _]) if entry.has_row() => {
            !any_row.contains(&method) && (unfiltered || selected.contains(&method))
        }
        Some(_) => unfiltered || selected.contains(entry),
    };
    entries
        .iter()
        .copied()
        .filter(|entry| entry.kind() == kind && !unproven.contains(entry) && was_tried(entry))
        .collect()
}
