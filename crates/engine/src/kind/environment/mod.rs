//! The locale, time zone, charset and date.

mod explain;
mod review;

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, TestId};

use super::interface::Kind;
use crate::executor::{Budget, Result};
use crate::probe::Probe;
use crate::suite::Suite;

pub use review::OUTSIDE;

pub struct Environment;

impl Kind for Environment {
    fn name(&self) -> KindName {
        KindName::Environment
    }

    fn can_spare(&self) -> bool {
        false
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        review::review(suite, id, findings)
    }

    fn note(&self, suite: &Suite) -> Option<String> {
        let pinned =
            Vec::from_iter(suite.stock.pinned.iter().map(|aspect| aspect.name())).join(", ");
        (!pinned.is_empty()).then(|| {
            format!("The build or its JDK fixes these, so they were not varied: {pinned}.")
        })
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        probe.inverted(explain::cure)
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
        explain::explain(probe, id, known)
    }

    /// The first day of an expiry is each test's own.
    fn can_share(&self, finding: &Finding) -> bool {
        finding.needs.is_empty()
            && matches!(&finding.surroundings[..], [one] if !one.starts_with("date="))
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        explain::explain_together(suite, budget, id, findings)
    }
}
