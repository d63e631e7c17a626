//! What `jriffle gate` asks of the baseline, and what `jriffle history` writes into it.

use std::collections::{HashMap, HashSet};

use jriffle_history::{Record, Records, Status};
use jriffle_model::TestId;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, spelled};
use super::{Baseline, Line, NewEntries};

/// The chance that a test which is still flaky passes as often as it must for its entry to go.
const DOUBT: f64 = 0.01;
/// A test that has failed in its first few runs does not have so high a rate for that.
const FEWEST_RUNS: usize = 10;

/// The later ones say more.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Listing {
    #[default]
    Unlisted,
    /// The build cannot be made to run it again.
    OutOfReach,
    /// With the last day of its entry.
    Expired(String),
    Listed,
}

/// What `update_flaky` has done, as the entries are spelled.
pub struct Changes {
    pub added: Vec<String>,
    pub dropped: Vec<String>,
}

/// Failures, and the runs that had them. It is noted beside the entry, since those runs may be thrown away.
#[derive(Clone, Copy)]
struct Rate(usize, usize);

impl Rate {
    fn of(record: &Record) -> Self {
        Self(record.failures, record.runs - record.passed_since)
    }

    fn noted(line: &Line) -> Option<Self> {
        let (failures, rest) = line
            .text
            .split_once(" # failed in ")?
            .1
            .split_once(" of ")?;
        Some(Self(
            failures.parse().ok()?,
            rest.split(' ').next()?.parse().ok()?,
        ))
    }

    fn is_over_after(self, passes: usize) -> bool {
        let rate = self.0 as f64 / self.1.max(FEWEST_RUNS).max(self.0 + 1) as f64;
        (1.0 - rate).powf(passes as f64) <= DOUBT
    }
}

/// Reports do not tell modules apart.
fn without_module(subject: &str) -> &str {
    subject.rsplit_once(" (in ").map_or(subject, |it| it.0)
}

impl Baseline {
    /// An entry for a method holds for its cases, and one with no module holds in each.
    pub fn listing(&self, test: &TestId) -> Listing {
        let modules = [test.module.as_str(), ""].into_iter();
        let names = modules.flat_map(|module| {
            [&test.name.0, test.name.method()].map(|name| TestId::new(module, name))
        });
        let names = Vec::from_iter(names.map(|it| spelled(&it.to_string())));
        let own = self.lines.iter().filter(|it| {
            it.entry
                .as_ref()
                .and_then(Entry::subject_of_test)
                .is_some_and(|it| names.iter().any(|name| name == it))
        });
        let listings = own.map(|line| match line.until.filter(|_| line.has_expired()) {
            Some(day) => Listing::Expired(day.to_string()),
            None => Listing::Listed,
        });
        listings.max().unwrap_or_default()
    }

    pub fn entries_in_force(&self) -> Vec<String> {
        self.entries().map(Entry::line).collect()
    }

    /// Adds the flaky tests, and drops each `flaky` entry whose test has passed so often that its rate would have shown.
    /// An entry past its date is not renewed. The file is not written.
    pub fn update_flaky(&mut self, records: &Records) -> Changes {
        let failed =
            HashMap::<_, _>::from_iter(records.tests.iter().map(|it| (spelled(&it.name), it)));
        let passed = HashMap::<_, _>::from_iter(
            records
                .passing
                .iter()
                .map(|(name, runs)| (spelled(name), *runs)),
        );
        let is_over = |line: &Line, name: &str| {
            let name = without_module(name);
            let cases = failed.iter().filter(|(own, _)| {
                own.strip_prefix(name)
                    .is_some_and(|it| it.is_empty() || it.starts_with('['))
            });
            match cases.map(|it| it.1).min_by_key(|it| it.passed_since) {
                Some(record) => [Some(Rate::of(record)), Rate::noted(line)]
                    .iter()
                    .flatten()
                    .all(|it| it.is_over_after(record.passed_since)),
                None => Rate::noted(line)
                    .zip(passed.get(name))
                    .is_some_and(|(rate, passes)| rate.is_over_after(*passes)),
            }
        };
        let (mut stale, mut listed) = (HashSet::new(), HashSet::new());
        for (line, entry) in self
            .lines
            .iter()
            .filter_map(|it| Some((it, it.entry.as_ref()?)))
        {
            listed.extend(entry.subject_of_test().map(without_module));
            if matches!(entry, Entry::Flaky(name) if is_over(line, name)) {
                stale.insert(entry.clone());
            }
        }
        let is_new = |(name, it): &(&String, &&Record)| {
            let is_listed = listed.contains(name.as_str())
                || name.split('[').next().is_some_and(|it| listed.contains(it));
            it.status == Status::Flaky && !is_listed && !Rate::of(it).is_over_after(it.passed_since)
        };
        let new = HashMap::<_, _>::from_iter(
            failed
                .iter()
                .filter(is_new)
                .map(|(name, it)| (Entry::Flaky(name.clone()), Rate::of(it))),
        );
        let entries = NewEntries::from_iter(new.keys().map(|it| (it.clone(), None)));
        let added = entries.keys().map(Entry::line).collect();
        self.edit(&stale, entries);
        for line in &mut self.lines {
            if let Some(Rate(failures, runs)) = line.entry.as_ref().and_then(|it| new.get(it)) {
                line.text += &format!("  # failed in {failures} of {runs} runs");
            }
        }
        let mut dropped = Vec::from_iter(stale.iter().map(Entry::line));
        dropped.sort();
        Changes { added, dropped }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_when_its_rate_would_have_shown_99_times_in_100() {
        let passes_needed = |rate: Rate| (0..).find(|&passes| rate.is_over_after(passes)).unwrap();
        assert_eq!(
            [Rate(4, 30), Rate(1, 100), Rate(1, 1), Rate(20, 20)].map(passes_needed),
            [33, 459, 44, 2]
        );
    }

    #[test]
    fn a_test_is_listed_by_any_kind_until_its_date() {
        let text = "version 1\nflaky a.B#c until 2999-01-01\ntiming a.B#d (in m)\nflaky a.B#e until 2001-02-03 # why\nflaky a.B#waits until done\n";
        let baseline = Baseline::parse("b".as_ref(), text).unwrap();
        for (module, name, listing) in [
            ("m", "a.B#c[2]", Listing::Listed),
            ("m", "a.B#d", Listing::Listed),
            ("n", "a.B#d", Listing::Unlisted),
            ("", "a.B#e", Listing::Expired("2001-02-03".to_owned())),
            ("", "a.B#waits until done", Listing::Listed),
            ("", "a.B", Listing::Unlisted),
        ] {
            assert_eq!(
                baseline.listing(&TestId::new(module, name)),
                listing,
                "{name}"
            );
        }
        let error = Baseline::parse("b".as_ref(), "version 1\nflaky a.B#c until 2027-02-30")
            .err()
            .unwrap();
        assert!(error.to_string().contains("2027-02-30"), "{error}");
    }
}
