//! What the engine asks of a hidden input.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId};

use crate::atom::Atom;
use crate::executor::{Budget, Result};
use crate::observation::{Observation, Step};
use crate::probe::Probe;
use crate::scenario::{Part, Scenario, Variation};
use crate::suite::Suite;

pub const NOT_REPRODUCED: &str = "The failure did not come back, alone or after the earlier tests: it has been fixed, or the test is flaky for another reason.";

/// Four failures and four passing controls: a coin gives both once in 256 times.
pub const REPEATS: usize = 4;

/// Fewer findings cost little to debug one by one.
pub const FEWEST_TO_SHARE: usize = 4;

/// What a kind that confirms its own suspects says of one.
pub enum Ruling {
    Blamed(Box<Proof>),
    /// It did not keep failing in one way.
    Unconfirmed,
    /// Its failure is not its own doing, for this reason.
    Excused(String),
    Unjudged(String),
}

/// How much is tried before a finding counts as fixed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rigour {
    /// What made it fail, and fresh IDs if that was an ID. It weeds out most patches that do not work.
    Quick,
    /// As `Full`, with a shorter search where a kind has one. That is enough for a patch that is made for the cause.
    Patch,
    /// For any edit, which may only have moved the failure.
    Full,
}

pub struct Proof {
    /// The test as it failed.
    pub step: Step,
    /// Shows that failure.
    pub scenario: Scenario,
    pub needs: Vec<TestId>,
    pub passes_after: Vec<TestId>,
    pub tried_with_others: bool,
}

/// How much a kind may spend on trials of its own.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The number of its executions.
    pub runs: usize,
    /// No other kind is varied.
    pub is_alone: bool,
}

impl Effort {
    /// For each execution of the schedule, a tenth of the stock run's time, or this if that is less.
    const LEAST_SECONDS_PER_RUN: f64 = 1.6;
    /// Where no other kind was asked for.
    const ALONE: f64 = 4.0;
    /// Under `--time-limit`. The rest is for the proofs.
    const SHARE_OF_LIMIT: f64 = 0.6;

    /// For all trials together.
    pub fn seconds(self, suite: &Suite) -> f64 {
        let per_run = (suite.stock.seconds / 10.0).max(Self::LEAST_SECONDS_PER_RUN);
        let usual = per_run * self.runs as f64 * if self.is_alone { Self::ALONE } else { 1.0 };
        (suite.host.seconds_left()).map_or(usual, |left| left * Self::SHARE_OF_LIMIT)
    }
}

#[derive(Default)]
pub struct Searched {
    /// Each is proved, and has its replay.
    pub findings: Vec<Finding>,
    /// Tests that have failed and are not to blame, each with the reason.
    pub left_out: Vec<(TestId, String)>,
    /// What the user should know of how far it got.
    pub note: Option<String>,
}

/// Only `explain` has to be written. The rest is for a kind that differs from the usual course.
pub trait Kind: Sync {
    /// Splits what `id` varies into atoms, reduces them with the probe, and puts the rest in words.
    /// `known` holds the causes of earlier tests.
    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis>;

    /// Explains as many of the `findings` of `id` as it can in launches that they share.
    fn explain_together(
        &self,
        _suite: &Suite,
        _budget: &Budget,
        _id: ExecutionId,
        _findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        Ok(Vec::new())
    }

    /// For a test that ends badly with nothing varied, always or at times as its verdict says: the diagnosis, if this kind decides that.
    fn cure(&self, _probe: &mut Probe) -> Result<Option<Diagnosis>> {
        Ok(None)
    }

    /// The settings that `id` stands for, in a suite with this `stock` run.
    fn settings(
        &self,
        _id: ExecutionId,
        _today: NaiveDate,
        _stock: &Observation,
    ) -> Option<Vec<Atom>> {
        None
    }

    fn arrangement(&self) -> Option<&dyn Arrangement> {
        None
    }

    /// A part that varies nothing, and only learns what this kind wants to know of a run in the stock order.
    fn watcher(&self, _id: ExecutionId) -> Option<Part> {
        None
    }

    /// Its watcher was on in `seen`.
    fn watched(&self, _id: ExecutionId, _seen: &Observation) {}

    /// It was on in `seen`, which is an execution.
    fn ran(&self, _seen: &Observation) {}

    /// After the executions, of which `id` was its first: looks further into `tests` with trials of its own. It proves what it finds itself.
    fn search(
        &self,
        _suite: &Suite,
        _id: ExecutionId,
        _effort: Effort,
        _tests: Vec<TestId>,
        _findings: &BTreeMap<TestId, Finding>,
    ) -> Result<Searched> {
        Ok(Searched::default())
    }

    /// Whether later tests may fail under this kind because `method` has run.
    fn may_disturb_others(&self, _method: &TestId) -> bool {
        false
    }

    /// As much of `part` as may be on while another kind is blamed. That kind's review knows nothing of it,
    /// so it must be something that no correct test can fail from.
    fn as_background(&self, _part: Part) -> Option<Part> {
        None
    }

    /// May narrow the new `findings` of `id`. Returns those that are not to blame after all, each with the reason.
    fn review(
        &self,
        _suite: &Suite,
        _id: ExecutionId,
        _findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        Ok(Vec::new())
    }

    /// After its last execution. Returns what the user should know of how far it could vary the suite.
    fn conclude(
        &self,
        _suite: &Suite,
        _schedule: Schedule,
        _findings: &mut [&mut Finding],
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// For `jriffle verify`, of a finding that has passed in `runs`: how it still fails, if a harder try shows that.
    fn recheck(
        &self,
        _probe: &Probe,
        _id: ExecutionId,
        _runs: &[Observation],
        _rigour: Rigour,
    ) -> Result<Option<String>> {
        Ok(None)
    }
}

/// A kind that changes which tests run in what order. Its control is other company, so it confirms its own suspects.
pub trait Arrangement {
    /// The whole suite under `id`.
    fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario>;

    /// What `jriffle replay` runs for `targets`, which come after the tests of `after`.
    fn replay(
        &self,
        suite: &Suite,
        variation: Variation,
        targets: &[TestId],
        after: &[TestId],
    ) -> Scenario;

    /// Rules on those tests of `seen` that `is_open` admits.
    fn confirm(
        &self,
        suite: &Suite,
        id: ExecutionId,
        seen: &Observation,
        is_open: &dyn Fn(&TestId) -> bool,
    ) -> Result<Vec<(TestId, Ruling)>>;
}

impl dyn Kind {
    /// The whole suite under `id`.
    pub(crate) fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario> {
        match self.arrangement() {
            Some(arrangement) => arrangement.execution(suite, id),
            None => Ok(suite.scenario(id, suite.stock.tests())),
        }
    }
}

/// Those of `findings` that `can_share` admits, unless they are so few that debugging each costs little, and names its single calls too.
pub fn sharing<'f>(
    suite: &Suite,
    findings: &[&'f Finding],
    can_share: impl Fn(&Finding) -> bool,
) -> Vec<&'f Finding> {
    const USUAL_LAUNCHES: usize = 12;
    let sharing = Vec::from_iter(findings.iter().copied().filter(|it| can_share(it)));
    if sharing.len() < FEWEST_TO_SHARE {
        return Vec::new();
    }
    suite.announce(
        USUAL_LAUNCHES,
        &format!("debugging {} findings together", sharing.len()),
    );
    sharing
}

pub fn unexplained(remark: &str) -> Diagnosis {
    Diagnosis {
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    }
}
