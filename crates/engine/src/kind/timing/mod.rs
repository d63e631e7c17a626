//! Threads and tasks that run late.

mod explain;
mod review;
mod story;
mod unsteady;

use std::collections::BTreeSet;

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, TestId};

use super::interface::Kind;
use crate::executor::Result;
use crate::observation::Observation;
use crate::probe::Probe;
use crate::scenario::Scenario;
use crate::suite::Suite;
pub use unsteady::{LateCause, decisive_delay, explain_flaky};

#[derive(Default)]
pub struct Timing {
    /// The methods that have passed with no second thread. None before the first execution.
    single_threaded: Option<BTreeSet<TestId>>,
}

impl Kind for Timing {
    fn name(&self) -> KindName {
        KindName::Timing
    }

    fn execution(&self, suite: &Suite, id: ExecutionId) -> Result<Scenario> {
        let mut scenario = suite.scenario(id, suite.stock.tests());
        if let Some(methods) = &self.single_threaded {
            scenario.needless = scenario
                .steps
                .extract_if(.., |step| methods.contains(step))
                .collect();
        }
        Ok(scenario)
    }

    fn learn(&mut self, seen: &Observation) {
        self.single_threaded.get_or_insert_with(|| {
            // A suite's set-up may start threads for all that runs in it.
            let (threaded, others): (Vec<_>, Vec<_>) = seen
                .steps()
                .filter(|step| step.is_test())
                .partition(|step| {
                    seen.delays.uses_threads(&step.test)
                        || step
                            .root
                            .as_ref()
                            .is_some_and(|root| seen.delays.threaded.contains(root))
                        || !seen.passed(&step.test)
                });
            let [threaded, others] = [threaded, others]
                .map(|steps| BTreeSet::from_iter(steps.iter().map(|step| step.test.method())));
            &others - &threaded
        });
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        review::review(suite, id, findings)
    }

    fn can_fail_correct_tests(&self) -> bool {
        true
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        explain::explain(probe, id)
    }

    /// The least delay is each test's own.
    fn can_share(&self, _finding: &Finding) -> bool {
        false
    }
}
