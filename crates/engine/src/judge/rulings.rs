//! Enters what a kind has ruled on its own suspects.

use jriffle_model::{ExecutionId, TestId, Verdict};

use super::Judge;
use crate::executor::Result;
use crate::kind::{Proof, Ruling};
use crate::observation::Observation;

impl Judge<'_> {
    pub(super) fn follow(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        rulings: Vec<(TestId, Ruling)>,
    ) -> Result<()> {
        for (test, ruling) in rulings {
            self.settled.insert(test.clone());
            match ruling {
                Ruling::Blamed(proof) => self.convict(*proof)?,
                Ruling::Unconfirmed if !seen.failed(&test) => {}
                Ruling::Unconfirmed => self.give_up_on(&test, id, seen),
                Ruling::Excused(reason) => self.excuse(test, reason),
                Ruling::Unjudged(reason) => _ = self.unjudged.insert(test, reason),
            }
        }
        Ok(())
    }

    pub(super) fn review(&mut self, id: ExecutionId) -> Result<()> {
        let new = self.findings.values_mut().filter(|finding| {
            finding.id == Some(id)
                && finding.verdict.blames()
                && !self.reviewed.contains(&finding.test)
        });
        let mut new = Vec::from_iter(new);
        self.reviewed.extend(new.iter().map(|it| it.test.clone()));
        for (test, reason) in self.kind.review(self.suite, id, &mut new)? {
            self.reviewed.remove(&test);
            self.findings.remove(&test);
            self.excuse(test, reason);
        }
        Ok(())
    }

    pub(super) fn excuse(&mut self, test: TestId, reason: String) {
        self.excused.insert(test.clone());
        self.left_out.insert(test, reason);
    }

    pub(super) fn convict(&mut self, proof: Proof) -> Result<()> {
        let (test, scenario) = (&proof.step.test, &proof.scenario);
        self.record(
            test,
            Verdict::Blamed(self.about.verdict),
            scenario.variation.id(),
            Some(&proof.step),
        );
        let target = test.sibling(&proof.step.lasting_name().0);
        let replay = self.suite.host.replay_command(scenario, &target)?;
        let names = |tests: &[TestId]| tests.iter().map(|test| test.name.clone()).collect();
        self.findings.entry(test.clone()).and_modify(|finding| {
            finding.replay = Some(replay);
            finding.needs = names(&proof.needs);
            finding.passes_after = Some(names(&proof.passes_after));
            finding.leftovers.clone_from(&scenario.hidden);
            finding.tried_with_others = proof.tried_with_others;
        });
        Ok(())
    }
}
