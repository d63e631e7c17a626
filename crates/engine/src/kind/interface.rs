//! What the engine needs to know of a hidden input.

use jriffle_model::{Cause, Diagnosis, ExecutionId, KindName, Schedule, Verdict};

use crate::executor::Result;
use crate::probe::Probe;
use crate::scenario::Variation;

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
}

pub(crate) fn unexplained(remark: &str) -> Diagnosis {
    Diagnosis {
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    }
}
