//! What one run of some tests showed, over all of its JVMs.

use std::collections::BTreeMap;
use std::path::Path;

use jriffle_model::{FailedTest, Failure, Receipt, Run, TestId};

use crate::session::{JvmLog, Outcome, Record};

#[derive(Debug, Default)]
pub struct Observed {
    /// A test that ran twice has its worse outcome.
    pub records: BTreeMap<TestId, Record>,
    /// Each JVM's tests, in the order that they started.
    pub sequences: Vec<Vec<TestId>>,
    pub receipts: Vec<Receipt>,
    pub seconds: f64,
    pub through_build: bool,
}

/// The folder of a test JVM, relative to the project where it is inside.
pub fn module_of(project: &Path, log: &JvmLog) -> String {
    let folder = dunce::canonicalize(&log.jvm.folder).unwrap_or_else(|_| log.jvm.folder.clone());
    // Outside, it may be a temporary folder with a new name in each run.
    let inside = folder.strip_prefix(project).unwrap_or(Path::new(""));
    inside.to_string_lossy().replace('\\', "/")
}

impl Observed {
    pub fn add(&mut self, module: &str, log: &JvmLog) {
        let mut sequence = Vec::new();
        for record in &log.records {
            let test = TestId {
                module: module.to_owned(),
                name: record.start.name.clone(),
            };
            if record.is_test() {
                sequence.push(test.clone());
            }
            let kept = self.records.entry(test).or_insert_with(|| record.clone());
            if record.outcome > kept.outcome {
                *kept = record.clone();
            }
        }
        if !log.records.is_empty() {
            self.receipts.push(Receipt {
                id: log.jvm.id,
                jdk: log.jvm.jdk.clone(),
                module: module.to_owned(),
                tests: sequence.len(),
                choices: log.choices,
            });
            self.sequences.push(sequence);
        }
    }

    pub fn outcome(&self, test: &TestId) -> Outcome {
        self.records
            .get(test)
            .map_or(Outcome::Skipped, |record| record.outcome)
    }

    pub fn passed(&self, test: &TestId) -> bool {
        self.outcome(test) == Outcome::Passed
    }

    pub fn failure(&self, test: &TestId) -> Option<&Failure> {
        self.records.get(test)?.failure.as_deref()
    }

    pub fn fails_like(&self, test: &TestId, expected: &Failure) -> bool {
        self.failure(test)
            .is_some_and(|failure| failure.is_same_as(expected))
    }

    pub fn failures(&self) -> impl Iterator<Item = (&TestId, &Failure)> {
        self.records
            .iter()
            .filter_map(|(test, record)| Some((test, record.failure.as_deref()?)))
    }

    /// The tests that passed or failed, sorted. Classes are left out.
    pub fn tests(&self) -> impl Iterator<Item = &TestId> {
        let ran = self.records.iter().filter(|(_, record)| record.is_test());
        ran.map(|(test, _)| test)
    }

    /// The tests that started before `test` in its JVM. For a class, before its first test.
    pub fn before(&self, test: &TestId) -> &[TestId] {
        let is_it = |other: &TestId| {
            other.module == test.module
                && (other.name.method() == test.name.method() || other.name.class() == test.name.0)
        };
        let found = self
            .sequences
            .iter()
            .find_map(|sequence| Some(&sequence[..sequence.iter().position(is_it)?]));
        // A class whose set-up failed has no test to go by.
        let whole_module = || {
            self.sequences.iter().find(|sequence| {
                sequence
                    .first()
                    .is_some_and(|first| first.module == test.module)
            })
        };
        found
            .or_else(|| whole_module().map(Vec::as_slice))
            .unwrap_or_default()
    }

    pub fn to_run(&self, suite: &[TestId]) -> Run {
        let failed = self.failures().map(|(test, failure)| FailedTest {
            test: test.clone(),
            failure: failure.clone(),
        });
        Run {
            tests_run: self.tests().count(),
            seconds: self.seconds,
            receipts: self.receipts.clone(),
            failed: failed.collect(),
            why_not_run: Vec::new(),
            not_run: suite
                .iter()
                .filter(|test| self.outcome(test) == Outcome::Skipped)
                .cloned()
                .collect(),
        }
    }
}
