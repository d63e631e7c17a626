//! What the runs say of each test that has failed.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use crate::{Failed, History, Key};

/// A run is an outage if this share of its tests has failed, and at least so many.
const OUTAGE: (f64, usize) = (0.8, 3);
/// Two tests fail together if they share this part of the runs in which either failed, and at least so many.
const TOGETHER: (f64, usize) = (0.75, 2);

/// What became of a test in one run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Absent,
    Passed,
    /// It failed, and then passed when it was tried again.
    Hidden,
    Failed,
    /// The run does not count.
    Outage,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Flaky,
    /// It fails in every run since some run, and in two at least.
    Broken,
    /// It failed in one unbroken row of two or more runs, and has passed ever since.
    Mended,
}

/// Failures that differ only in their numbers.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Kind {
    pub exception: String,
    /// Of the latest.
    pub message: String,
    pub runs: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Record {
    pub name: String,
    pub status: Status,
    /// Those in which it ran, without outages.
    pub runs: usize,
    pub failures: usize,
    /// The runs that it turned red: it did not pass in a rerun there.
    pub red_runs: usize,
    pub first_failure: String,
    pub last_failure: String,
    /// The runs that it has passed since its last failure.
    pub passed_since: usize,
    pub distinct_failures: Vec<Kind>,
    /// The tests that fail together share a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// One for each run of the history.
    #[serde(skip)]
    pub marks: Vec<Mark>,
}

pub struct Records {
    /// The worst first.
    pub tests: Vec<Record>,
    /// The indices of those runs.
    pub outages: Vec<usize>,
    /// For each test that never failed, the runs that it passed.
    pub passing: HashMap<String, usize>,
    pub(crate) tests_of_keys: Tests,
}

/// Numbers the tests by their names. Two tools, or two files of one, may list one test in two ways.
pub(crate) struct Tests {
    pub names: Vec<String>,
    /// For each key that is a test: its number, and those of its method and its class.
    numbers: Vec<Option<[usize; 3]>>,
}

impl Tests {
    fn of(history: &History) -> Self {
        let (mut numbers, mut known) = (vec![None; history.names.end()], HashMap::new());
        for &key in history.runs.iter().flat_map(|it| &it.tests) {
            numbers[key.0 as usize].get_or_insert_with(|| {
                let entry = history.entry(key);
                let name = entry.test_name();
                let method = name.split('[').next().unwrap_or_default().to_owned();
                [name, method, entry.class.to_owned()].map(|name| {
                    let next = known.len();
                    *known.entry(name).or_insert(next)
                })
            });
        }
        let names = known
            .into_iter()
            .sorted_by_key(|it| it.1)
            .map(|it| it.0)
            .collect();
        Self { names, numbers }
    }

    pub fn number(&self, key: Key) -> usize {
        self.with_parents(key)[0]
    }

    fn with_parents(&self, key: Key) -> [usize; 3] {
        self.numbers[key.0 as usize].unwrap_or_default()
    }
}

impl Records {
    pub fn of(history: &History) -> Self {
        let (tests, runs) = (Tests::of(history), &history.runs);
        let failed_in = |at: usize| {
            runs[at]
                .failures
                .iter()
                .filter(|it| !it.is_hidden)
                .map(|it| tests.number(it.test))
        };
        let is_outage = |&at: &usize| {
            let failed = failed_in(at).unique().count();
            let ran = || {
                runs[at]
                    .tests
                    .iter()
                    .map(|it| tests.number(*it))
                    .unique()
                    .count()
            };
            failed >= OUTAGE.1 && failed as f64 >= OUTAGE.0 * ran() as f64
        };
        let outages = Vec::from_iter((0..runs.len()).filter(is_outage));
        let counted = || {
            runs.iter()
                .enumerate()
                .filter(|(at, _)| outages.binary_search(at).is_err())
        };
        let failures = counted().flat_map(|(at, run)| run.failures.iter().map(move |it| (at, it)));
        let failures = failures.into_group_map_by(|(_, it)| tests.number(it.test));
        let mut marks = vec![Vec::new(); tests.names.len()];
        failures
            .keys()
            .for_each(|&test| marks[test] = vec![Mark::Absent; runs.len()]);
        // For each test, its runs and the last of them. A class runs if any of its tests does, and a method if any of its cases.
        let mut seen = vec![(0, usize::MAX); tests.names.len()];
        for (at, run) in counted() {
            for test in run.tests.iter().flat_map(|it| tests.with_parents(*it)) {
                if seen[test].1 != at {
                    seen[test] = (seen[test].0 + 1, at);
                    marks[test]
                        .get_mut(at)
                        .into_iter()
                        .for_each(|it| *it = Mark::Passed);
                }
            }
        }
        let records = failures.iter().map(|(&test, failures)| {
            let mut marks = std::mem::take(&mut marks[test]);
            for (at, failed) in failures {
                marks[*at] = marks[*at].max(if failed.is_hidden {
                    Mark::Hidden
                } else {
                    Mark::Failed
                });
            }
            outages.iter().for_each(|&at| marks[at] = Mark::Outage);
            Record::of(&tests.names[test], marks, failures, history)
        });
        let mut records = Vec::from_iter(records);
        records.sort_by(|a, b| {
            (Reverse((a.red_runs, a.failures)), &a.name)
                .cmp(&(Reverse((b.red_runs, b.failures)), &b.name))
        });
        group(&mut records);
        let passing = (0..seen.len()).filter(|it| !failures.contains_key(it));
        Self {
            tests: records,
            passing: passing
                .map(|it| (tests.names[it].clone(), seen[it].0))
                .collect(),
            outages,
            tests_of_keys: tests,
        }
    }
}

impl Record {
    /// `failures` are in the order of their runs.
    fn of(name: &str, marks: Vec<Mark>, failures: &[(usize, &Failed)], history: &History) -> Self {
        let own = Vec::from_iter(
            marks
                .iter()
                .copied()
                .filter(|it| !matches!(it, Mark::Absent | Mark::Outage)),
        );
        let count = |mark| own.iter().filter(|it| **it == mark).count();
        let at_end = |mark| own.iter().rev().take_while(|it| **it == mark).count();
        let rows = own
            .chunk_by(|a, b| a == b)
            .filter(|it| it[0] != Mark::Passed)
            .count();
        let status = match () {
            () if at_end(Mark::Failed) >= 2 => Status::Broken,
            () if rows == 1 && count(Mark::Failed) >= 2 => Status::Mended,
            () => Status::Flaky,
        };
        let name_of = |failure: Option<&(usize, &Failed)>| {
            failure.map_or(String::new(), |it| history.runs[it.0].name.clone())
        };
        Self {
            name: name.to_owned(),
            status,
            runs: own.len(),
            failures: own.len() - count(Mark::Passed),
            red_runs: count(Mark::Failed),
            first_failure: name_of(failures.first()),
            last_failure: name_of(failures.last()),
            passed_since: at_end(Mark::Passed),
            distinct_failures: kinds(failures),
            group: None,
            marks,
        }
    }

    pub(crate) fn failed_runs(&self) -> Vec<usize> {
        self.marks
            .iter()
            .positions(|it| matches!(it, Mark::Hidden | Mark::Failed))
            .collect()
    }
}

/// The commonest first.
fn kinds(failures: &[(usize, &Failed)]) -> Vec<Kind> {
    let without_numbers = |text: &str| {
        let words = text.split(|it: char| !it.is_alphanumeric());
        words
            .filter(|it| !it.contains(|it: char| it.is_ascii_digit()))
            .filter(|it| !it.is_empty())
            .join(" ")
    };
    let alike = failures
        .iter()
        .into_group_map_by(|(_, it)| (&it.exception, without_numbers(&it.message)));
    let kinds = alike.into_values().filter_map(|all| {
        let (_, latest) = all.last()?;
        Some(Kind {
            exception: latest.exception.clone(),
            message: latest.message.clone(),
            runs: all.iter().map(|it| it.0).dedup().count(),
        })
    });
    kinds
        .sorted_by_cached_key(|it| (Reverse(it.runs), it.exception.clone(), it.message.clone()))
        .collect()
}

/// Each test joins the first earlier one that leads a group and fails in nearly the same runs.
fn group(records: &mut [Record]) {
    let failed = Vec::from_iter(records.iter().map(Record::failed_runs));
    // Tests that fail together share some run at an end, so only those leaders are compared.
    let (mut leaders, mut groups) = (HashMap::<usize, Vec<usize>>::new(), 0);
    for (at, own) in failed
        .iter()
        .enumerate()
        .filter(|it| it.1.len() >= TOGETHER.1)
    {
        let ends = [0, 1, own.len() - 2, own.len() - 1].map(|it| own[it]);
        let is_alike = |leader: &usize| {
            let shared = own
                .iter()
                .filter(|it| failed[*leader].binary_search(it).is_ok())
                .count();
            shared >= TOGETHER.1
                && shared as f64 >= TOGETHER.0 * (own.len() + failed[*leader].len() - shared) as f64
        };
        let near = ends
            .iter()
            .flat_map(|run| leaders.get(run))
            .flatten()
            .copied();
        match near.sorted().dedup().find(is_alike) {
            Some(leader) => {
                let group = *records[leader].group.get_or_insert_with(|| {
                    groups += 1;
                    groups
                });
                records[at].group = Some(group);
            }
            None => ends
                .iter()
                .dedup()
                .for_each(|run| leaders.entry(*run).or_default().push(at)),
        }
    }
}
