//! The stored form of a stock run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use jriffle_engine::Ending;
use jriffle_jvm::session;
use jriffle_jvm::session::{Jvm, JvmLog, Launch, Start};
use jriffle_model::{FailedTest, TestName, is_named};
use jriffle_secrets::environment;
use serde::{Deserialize, Serialize};

use crate::build::Phase;

pub const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub(super) version: u32,
    /// The digest of all that the build read.
    pub(super) inputs: String,
    pub(super) results: Option<PathBuf>,
    pub(super) loaded: BTreeSet<PathBuf>,
    pub(super) loaded_digest: String,
    pub(super) filter: Vec<String>,
    pub(super) jvms: Vec<StoredJvm>,
    pub phase: Option<Phase>,
    pub test_mains: Vec<String>,
    pub longest_silence: Duration,
    pub elapsed: Duration,
    /// The failures that were shown to come from what was varied.
    pub confirmed: Vec<FailedTest>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredJvm {
    jvm: Jvm,
    /// Its environment holds only what the build added to ours or changed.
    pub(super) launch: Launch,
    unset: Vec<String>,
    tests: Vec<StoredTest>,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    start: Start,
    outcome: Outcome,
    millis: u64,
    #[serde(default)]
    loaded: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Passed,
    Skipped,
    Other,
}

impl StoredJvm {
    pub fn of(log: &JvmLog, ours: &BTreeMap<String, String>) -> Option<Self> {
        let mut launch = log.launch.clone()?;
        let unset = ours.keys();
        let unset = unset.filter(|name| !launch.environment.contains_key(*name));
        let unset = unset.cloned().collect();
        (launch.environment).retain(|name, value| ours.get(name) != Some(value));
        let tests = log.records.iter().map(|record| StoredTest {
            start: record.start.clone(),
            outcome: match record.ending {
                Ending::Passed => Outcome::Passed,
                Ending::Skipped => Outcome::Skipped,
                _ => Outcome::Other,
            },
            millis: record.millis,
            loaded: record.loaded,
        });
        Some(Self {
            jvm: log.jvm.clone(),
            launch,
            unset,
            tests: tests.collect(),
        })
    }
}

impl Record {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let record: Self = serde_json::from_slice(bytes).ok()?;
        (record.version == VERSION).then_some(record)
    }

    /// Whether the stock run had every test that `filter` selects.
    pub fn covers(&self, filter: &[String]) -> bool {
        let is_method =
            |pattern: &str| self.tests().any(|test| test.start.name.method() == pattern);
        let excludes = self.filter.iter().any(|pattern| pattern.starts_with('!'));
        let is_covered = |pattern: &String| {
            pattern.contains('#') && is_method(without_case(pattern))
                || !excludes && self.filter.contains(pattern)
        };
        self.filter.is_empty()
            || self.filter == filter
            || !filter.is_empty() && filter.iter().all(is_covered)
    }

    fn tests(&self) -> impl Iterator<Item = &StoredTest> {
        self.jvms.iter().flat_map(|jvm| &jvm.tests)
    }

    /// Every JVM with only the first start of each class, whatever its outcome.
    pub fn first_starts(&self) -> impl Iterator<Item = JvmLog> {
        self.jvms.iter().map(|stored| {
            let (mut log, mut classes) = (JvmLog::default(), BTreeSet::new());
            log.jvm = stored.jvm.clone();
            for StoredTest { start, .. } in &stored.tests {
                if classes.insert(start.name.class()) {
                    log.start(start.clone());
                }
            }
            log
        })
    }

    /// The stock run's JVMs, as if they had run under `filter`.
    /// None if a pattern selects nothing, or if a selected test failed, since it may pass on its own.
    pub fn logs(&self, filter: &[String]) -> Option<Vec<JvmLog>> {
        let filter = if filter == self.filter { &[] } else { filter };
        let selects = |pattern: &String, test: &StoredTest| {
            let (start, pattern) = (&test.start, without_case(pattern));
            let root = start.root.clone().filter(|_| !pattern.contains('#'));
            is_named(&start.name, None, pattern)
                || root.is_some_and(|root| is_named(&TestName(root), None, pattern))
        };
        let is_found = |pattern| {
            let mut tests = self.tests().filter(|test| !test.start.name.is_class());
            tests.any(|test| test.outcome == Outcome::Passed && selects(pattern, test))
        };
        if !filter.iter().all(is_found) {
            return None;
        }
        let log = |stored: &StoredJvm| {
            let mut launch = stored.launch.clone();
            let mut ours = environment();
            ours.retain(|name, _| !stored.unset.contains(name));
            ours.append(&mut launch.environment);
            launch.environment = ours;
            let mut log = JvmLog::default();
            (log.jvm, log.launch) = (stored.jvm.clone(), Some(launch));
            for test in &stored.tests {
                if filter.is_empty() || filter.iter().any(|pattern| selects(pattern, test)) {
                    log.records.push(session::Record {
                        start: test.start.clone(),
                        ending: match test.outcome {
                            Outcome::Passed => Ending::Passed,
                            Outcome::Skipped => Ending::Skipped,
                            Outcome::Other => return None,
                        },
                        millis: test.millis,
                        loaded: test.loaded,
                    });
                }
            }
            Some(log)
        };
        self.jvms.iter().map(log).collect()
    }
}

/// The agent runs all of a method's cases or none.
fn without_case(pattern: &str) -> &str {
    pattern.split('[').next().unwrap_or(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../../../tests/data/formats/stock-run-1.json");

    #[test]
    fn only_tests_that_are_known_to_pass_are_recalled() {
        let record = Record::parse(SAMPLE.as_bytes()).unwrap();
        let count = |pattern: &str| Some(record.logs(&[pattern.into()])?[0].records.len());
        assert_eq!(count("a.BTest#passes[2]"), Some(2));
        for pattern in ["BTest#fails", "a.BTest", "a.BTest#absent", "!BTest#fails"] {
            assert_eq!(count(pattern), None, "{pattern}");
        }
        assert!(record.covers(&["a.BTest#passes".into()]));
        assert!(!record.covers(&["a.*".into()]) && !record.covers(&[]));
    }

    #[test]
    fn another_version_or_a_part_is_no_record() {
        let newer = SAMPLE.replace("\"version\": 1", "\"version\": 2");
        assert!(Record::parse(newer.as_bytes()).is_none());
        assert!(Record::parse(&SAMPLE.as_bytes()[..SAMPLE.len() / 2]).is_none());
    }
}
