//! Entries that accept nothing any more.

use std::cell::LazyCell;
use std::collections::HashSet;

use jriffle_kinds::KINDS;
use jriffle_model::KindName;

use super::entry::Entry;
use super::found_by::{FoundBy, has_defaults};
use super::sources::TestSources;
use crate::Report;

/// An entry, with what it took to find it.
pub type Listed<'a> = (&'a Entry, Option<FoundBy>);

/// Only a whole run that could have seen the test fail says that it no longer does.
pub fn among<'a, 's>(
    entries: &[Listed<'a>],
    report: &Report,
    sources: &dyn Fn() -> &'s TestSources,
) -> Vec<&'a Entry> {
    let results = &report.results;
    if results.shard.is_some() || report.gap().is_some() {
        return Vec::new();
    }
    let kinds = report.really_varied();
    let stale =
        HashSet::<_>::from_iter(kinds.flat_map(|kind| of_kind(kind, entries, report, sources)));
    let entries = entries.iter().map(|(entry, _)| *entry);
    entries.filter(|entry| stale.contains(entry)).collect()
}

fn of_kind<'a, 's>(
    kind: KindName,
    entries: &[Listed<'a>],
    report: &Report,
    sources: &dyn Fn() -> &'s TestSources,
) -> Vec<&'a Entry> {
    let results = &report.results;
    let accepting = |test| Entry::accepting(kind, test);
    let unseen = (results.unjudged.iter().chain(&results.left_out))
        .map(|remark| &remark.test)
        .chain(&results.knock_on)
        .chain(&results.stock.not_run);
    let findings = results.tests.iter();
    let mut unproven = HashSet::<_>::from_iter(unseen.clone().flat_map(accepting));
    for finding in &results.tests {
        unproven.extend(Entry::accepting_finding(Some(kind), finding));
        unproven.extend(finding.causes().iter().flat_map(Entry::accepting_cause));
    }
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
    let mut selected = HashSet::new();
    for test in &results.suite {
        selected.extend(accepting(test));
        selected.insert(Entry::test(kind, &test.module, test.name.class()));
    }
    let unfiltered = results.filter.is_empty() && results.unaffected == 0;
    // Any cause may be behind a finding that has none yet, or behind an unjudged test.
    let mut confirmed = results.tests.iter().filter(|it| Entry::takes_causes(it));
    let explained = results.unjudged.is_empty() && confirmed.all(|it| !it.causes().is_empty());

    let is_whole = LazyCell::new(|| unfiltered && sources().all_ran_in(results));
    let has_defaults = has_defaults(kind, results);

    let is_gone = |entry: &Entry| {
        unfiltered
            && entry
                .name()
                .is_some_and(|name| sources().lack(&name, results))
    };
    let is_stale = |(entry, found_by): &&Listed| {
        // A test that fails after others passes in any run that lacks them.
        let needs_others = KINDS.get(kind).nature.needs_others
            || found_by.as_ref().is_some_and(|it| it.needs_others);
        let could_show = found_by
            .as_ref()
            .map_or(has_defaults, |it| it.is_repeated_in(results))
            && (!needs_others || *is_whole);
        match entry.enclosing() {
            None => matches!(entry, Entry::Cause(_)) && could_show && explained && *is_whole,
            Some(enclosing) if enclosing.iter().any(|it| hidden.contains(it)) => false,
            Some([method, _]) if !selected.contains(&method) => is_gone(entry),
            Some([method, _]) if entry.has_row() => could_show && !any_row.contains(&method),
            Some(_) => {
                could_show && (selected.contains(entry) || unfiltered && results.command.is_empty())
            }
        }
    };
    let own = entries
        .iter()
        .filter(|(entry, _)| entry.is_of(kind) && !unproven.contains(entry));
    own.filter(is_stale).map(|(entry, _)| *entry).collect()
}
