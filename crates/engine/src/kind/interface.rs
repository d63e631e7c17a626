//! What the engine needs to know of a hidden input.

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, Schedule, TestId, Verdict};

use crate::executor::{Budget, Result};
use crate::probe::Probe;
use crate::scenario::Variation;
use crate::suite::Suite;

pub(crate) const NOT_REPRODUCED: &str = "The failure did not come back, alone or after the earlier tests: it has been fixed, or the test is flaky for another reason.";

pub trait Kind: Sync {
    fn name(&self) -> KindName;
    /// For a test that depends on it.
    fn verdict(&self) -> Verdict;
    fn executions(&self, schedule: &Schedule) -> Vec<ExecutionId>;
    /// A run that costs what `id` costs, and varies nothing.
    fn control(&self, id: ExecutionId) -> Variation;
    /// Splits what `id` varies into atoms, reduces them with the probe, and puts the rest in words.
    /// `known` holds the causes of earlier tests.
    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis>;
    /// Explains as many of `findings` as it can in launches that they share. They all fail alone under `id`.
    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>>;
}

pub(crate) fn unexplained(remark: &str) -> Diagnosis {
    Diagnosis {
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    }
}
