//! What the engine needs to know of a hidden input.

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, TestId};

use crate::executor::{Budget, Result};
use crate::observation::{Observation, Step};
use crate::probe::Probe;
use crate::scenario::{Scenario, Variation};
use crate::suite::Suite;

pub(crate) const NOT_REPRODUCED: &str = "The failure did not come back, alone or after the earlier tests: it has been fixed, or the test is flaky for another reason.";

/// Four failures and four passing controls: a coin gives both once in 256 times.
pub(crate) const REPEATS: usize = 4;

/// What a kind that confirms its own suspects says of one.
pub(crate) enum Ruling {
    Blamed(Box<Proof>),
    /// It did not keep failing in one way.
    Unconfirmed,
    /// Its failure is not its own doing, for this reason.
    Excused(String),
    Unjudged(String),
}

pub(crate) struct Proof {
    /// The test as it failed.
    pub step: Step,
    /// Shows that failure.
    pub scenario: Scenario,
    pub needs: Vec<TestId>,
    pub passes_after: Vec<TestId>,
    pub tried_with_others: bool,
}

pub(crate) trait Kind: Sync {
    fn name(&self) -> KindName;

    /// The whole suite under `id`.
    fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario> {
        Ok(suite.scenario(id, suite.stock.tests()))
    }

    /// Hears how an execution went, for the sake of the next.
    fn learn(&mut self, _seen: &Observation) {}

    /// What `jriffle replay` runs for `targets`. The suite holds only those and the tests of `after`.
    fn replay(
        &self,
        suite: &Suite,
        variation: Variation,
        _targets: &[TestId],
        _after: &[TestId],
    ) -> Scenario {
        suite.scenario(variation, suite.stock.tests())
    }

    /// A run that costs what `id` costs, and varies nothing.
    fn control(&self, id: ExecutionId) -> Variation {
        Variation {
            control: true,
            ..id.into()
        }
    }

    /// Rules on those tests of `seen` that `is_open` admits. None leaves them to the judge's controls and repeats.
    fn confirm(
        &self,
        _suite: &Suite,
        _id: ExecutionId,
        _seen: &Observation,
        _is_open: &dyn Fn(&TestId) -> bool,
    ) -> Result<Option<Vec<(TestId, Ruling)>>> {
        Ok(None)
    }

    /// Whether a launch can leave some of its tests unvaried.
    fn can_spare(&self) -> bool {
        true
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

    /// What the user should know of how far this kind could vary the suite.
    fn note(&self, _suite: &Suite) -> Option<String> {
        None
    }

    /// For `jriffle verify`: whether `review` must hear of a failure before it counts.
    fn can_fail_correct_tests(&self) -> bool {
        false
    }

    /// For a test that fails in the stock run: its diagnosis, if a change of this kind makes it pass.
    fn cure(&self, _probe: &mut Probe) -> Result<Option<Diagnosis>> {
        Ok(None)
    }

    /// Splits what `id` varies into atoms, reduces them with the probe, and puts the rest in words.
    /// `known` holds the causes of earlier tests.
    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis>;

    /// Whether `explain_together` may take this finding.
    fn can_share(&self, finding: &Finding) -> bool {
        finding.needs.is_empty()
    }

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
}

pub(crate) fn unexplained(remark: &str) -> Diagnosis {
    Diagnosis {
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    }
}
