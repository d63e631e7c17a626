//! Open orders and identity hashes.

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, Schedule, TestId};

use super::interface::{Kind, REPEATS};
use super::sites::{self, SharedSearch};
use crate::executor::{Budget, Result};
use crate::probe::Probe;
use crate::scenario::OFF;
use crate::suite::Suite;

pub struct Collections;

impl Kind for Collections {
    fn name(&self) -> KindName {
        KindName::Collections
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        for id in Schedule::default().executions() {
            let control = self.control(id);
            if !probe.inverted(|probe| probe.is_steady(&id.into(), &control, REPEATS))? {
                continue;
            }
            let mut diagnosis =
                probe.inverted(|probe| sites::explain(probe, id.into(), control, &[]))?;
            diagnosis
                .causes
                .iter_mut()
                .for_each(|cause| cause.failing_order.clear());
            let passing = diagnosis
                .replay
                .replace(probe.replay_command(OFF.into(), &probe.test.name)?);
            let how = passing.map_or(format!("under {id}"), |command| format!("with `{command}`"));
            diagnosis.remark = Some(format!("It fails with the stock order, and passes {how}."));
            return Ok(Some(diagnosis));
        }
        Ok(None)
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
        sites::explain(probe, id.into(), self.control(id), known)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        SharedSearch {
            suite,
            budget,
            base: id.into(),
        }
        .run(findings)
    }
}
