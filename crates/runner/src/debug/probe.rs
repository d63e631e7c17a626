//! Runs one failing test with a chosen few of its choices.

use std::collections::HashMap;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use jriffle_model::{ExecutionId, Failure, FailureKind, Finding, TestId};
use jriffle_reduce::{Options, Outcome};

use super::record::{self, Choice, Record};
use crate::Error;
use crate::session::temporary_folder;
use crate::suite::{CONTROL, Observed, Suite, Trial};

/// A stack trace at each choice slows a test down.
const RECORDING_SLACK: u32 = 5;
/// How many seeds to try for the choices that have no stock answer to go back to.
const OTHER_SEEDS: u32 = 12;

pub struct Probe<'a> {
    suite: &'a Suite<'a>,
    id: ExecutionId,
    pub test: TestId,
    /// The tests that run before it.
    pub earlier: Vec<TestId>,
    pub failure: Failure,
    /// The seed of the identity hashes and `Set.of` orders that are not chosen.
    pub others: u32,
    /// Whether the test has been seen to pass with these `others`.
    can_pass: AtomicBool,
    launches_before: usize,
    budget: usize,
    /// Of each trial that showed the failure.
    records: Mutex<HashMap<Option<Vec<Choice>>, Record>>,
}

impl<'a> Probe<'a> {
    pub fn new(suite: &'a Suite<'a>, finding: &Finding, id: ExecutionId, budget: usize) -> Self {
        let in_module = |name: &jriffle_model::TestName| TestId {
            module: finding.test.module.clone(),
            name: name.clone(),
        };
        Self {
            suite,
            id,
            test: finding.test.clone(),
            earlier: finding.needs.iter().map(in_module).collect(),
            failure: finding.failure.clone(),
            others: 0,
            can_pass: AtomicBool::new(false),
            launches_before: suite.launches(),
            budget,
            records: Mutex::default(),
        }
    }

    pub fn launches(&self) -> usize {
        self.suite.launches() - self.launches_before
    }

    pub fn is_spent(&self) -> bool {
        self.launches() >= self.budget
    }

    /// For the engine, with what is left of the budget.
    pub fn options(&self) -> Options {
        Options {
            jobs: self.suite.jobs(),
            budget: Some(self.budget.saturating_sub(self.launches())),
            ..Options::default()
        }
    }

    /// Runs the test after `earlier`, with only `choices` shuffled, or with all.
    pub fn observe(
        &self,
        earlier: &[TestId],
        choices: Option<&[Choice]>,
    ) -> Result<(Observed, Record), Error> {
        let folder = temporary_folder()?;
        let (record, only) = (folder.path().join("record"), folder.path().join("only"));
        let mut flags = vec![format!("-Djriffle.record={}", record.display())];
        if let Some(choices) = choices {
            let entries: Vec<String> = choices.iter().map(Choice::to_string).collect();
            fs::write(&only, entries.join(";")).map_err(|cause| Error::Write {
                path: only.clone(),
                cause,
            })?;
            flags.extend([
                format!("-Djriffle.only=@{}", only.display()),
                format!("-Djriffle.others={}", self.others),
            ]);
        }
        let tests = [earlier, std::slice::from_ref(&self.test)].concat();
        let slack = if self.failure.kind == FailureKind::Timeout {
            1
        } else {
            RECORDING_SLACK
        };
        let observed = self.suite.run(Trial {
            jvm_flags: &flags,
            slack: Some(slack),
            ..Trial::of(self.id, &tests)
        })?;
        // No file means that no JVM started, and so the test did not run.
        let text = fs::read(&record).unwrap_or_default();
        Ok((
            observed,
            record::parse(&String::from_utf8_lossy(&text), &self.test.name.0),
        ))
    }

    /// With only some calls changed, two views of one map can disagree. That is another failure, and is unresolved.
    pub fn outcome(
        &self,
        earlier: &[TestId],
        choices: Option<&[Choice]>,
    ) -> Result<Outcome, Error> {
        let (observed, record) = self.observe(earlier, choices)?;
        if observed.fails_like(&self.test, &self.failure) {
            self.keep(choices, record);
            Ok(Outcome::Fail)
        } else if observed.passed(&self.test) {
            self.can_pass.fetch_or(choices.is_some(), Ordering::Relaxed);
            Ok(Outcome::Pass)
        } else {
            Ok(Outcome::Unresolved)
        }
    }

    pub fn with(&self, choices: &[Choice]) -> Result<Outcome, Error> {
        self.outcome(&self.earlier, Some(choices))
    }

    pub fn keep(&self, choices: Option<&[Choice]>, record: Record) {
        self.records
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(choices.map(<[_]>::to_vec), record);
    }

    /// What the run with these choices recorded, or else the run with all.
    pub fn record(&self, choices: Option<&[Choice]>) -> Record {
        let records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        records
            .get(&choices.map(<[_]>::to_vec))
            .or(records.get(&None))
            .cloned()
            .unwrap_or_default()
    }

    /// Whether `choices` make the test fail. If it fails without them too, they do not.
    pub fn blames(&mut self, choices: &[Choice]) -> Result<bool, Error> {
        while !self.is_spent() && self.with(choices)? == Outcome::Fail {
            let others = self.others;
            if !self.find_passing_others()? {
                break;
            }
            if self.others == others {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks for `others` under which the test passes when nothing is chosen.
    pub fn find_passing_others(&mut self) -> Result<bool, Error> {
        while !*self.can_pass.get_mut() && self.others < OTHER_SEEDS && !self.is_spent() {
            if self.with(&[])? != Outcome::Pass {
                self.others += 1;
            }
        }
        Ok(*self.can_pass.get_mut())
    }

    pub fn passes_in_control(&self) -> Result<bool, Error> {
        let tests = [&self.earlier[..], std::slice::from_ref(&self.test)].concat();
        Ok(self
            .suite
            .run(Trial::of(CONTROL, &tests))?
            .passed(&self.test))
    }
}
