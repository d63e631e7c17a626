//! Enters what a kind has ruled on its own suspects.

use jriffle_model::{ExecutionId, Finding, TestId, Verdict};

use super::Judge;
use crate::executor::Result;
use crate::kind::{Effort, Proof, Ruling};
use crate::observation::{Observation, Step};
use crate::scenario::OFF;

impl Judge<'_> {
    /// Has the kind that arranged the tests of `seen` rule on those that are `meant`.
    pub(super) fn ask(
        &mut self,
        id: ExecutionId,
        seen: &Observation,
        meant: &dyn Fn(&TestId) -> bool,
    ) -> Result<()> {
        let Some(arrangement) = self.desk(id).kind.arrangement() else {
            return Ok(());
        };
        let is_open = |test: &TestId| meant(test) && self.is_open(test, id, seen);
        for (test, ruling) in arrangement.confirm(self.suite, id, seen, &is_open)? {
            self.settle(&test, id);
            match ruling {
                Ruling::Blamed(proof) => self.convict(*proof)?,
                Ruling::Unconfirmed if !seen.failed(&test) => {}
                Ruling::Unconfirmed => self.give_up_on(&test, id, seen),
                Ruling::Excused(reason) => self.excuse(test, id, reason),
                Ruling::Unjudged(reason) => self.leave_unjudged(test, id, reason),
            }
        }
        self.review(id)
    }

    /// Lets the kind of `id` make trials of its own. Returns what the user should know of them.
    pub fn search(&mut self, id: ExecutionId, effort: Effort) -> Result<Option<String>> {
        let stock = &self.suite.stock;
        let is_open = |step: &&Step| {
            let finding = self.findings.get(&step.test);
            let is_anothers = finding
                .and_then(Finding::kind)
                .is_some_and(|it| it != id.kind());
            step.is_test()
                && !step.opts_out
                && !step.ending.is_fatal()
                && !is_anothers
                && self.is_wanted(&step.test, id)
        };
        let tests = stock
            .steps()
            .filter(is_open)
            .map(|step| step.test.clone())
            .collect();
        let searched =
            (self.desk(id).kind).search(self.suite, id, effort, tests, &self.findings)?;
        for finding in searched.findings {
            self.knock_on.remove(&finding.test);
            self.reviewed.insert(finding.test.clone());
            self.findings.insert(finding.test.clone(), finding);
        }
        self.left_out.extend(searched.left_out);
        Ok(searched.note)
    }

    pub(super) fn review(&mut self, id: ExecutionId) -> Result<()> {
        let new = self.findings.values_mut().filter(|finding| {
            finding.id == Some(id)
                && finding.verdict.blames()
                && !self.reviewed.contains(&finding.test)
        });
        let mut new = Vec::from_iter(new);
        self.reviewed.extend(new.iter().map(|it| it.test.clone()));
        if new.is_empty() {
            return Ok(());
        }
        for (test, reason) in (self.desks[&id.kind()].kind).review(self.suite, id, &mut new)? {
            self.reviewed.remove(&test);
            self.findings.remove(&test);
            self.excuse(test, id, reason);
        }
        Ok(())
    }

    pub(super) fn convict(&mut self, proof: Proof) -> Result<()> {
        let (test, scenario) = (&proof.step.test, &proof.scenario);
        let id = scenario.variation.id().unwrap_or(OFF);
        let verdict = Verdict::Blamed(self.desk(id).about.verdict);
        self.record(test, verdict, Some(id), Some(&proof.step));
        let target = test.sibling(&proof.step.lasting_name().0);
        let replay = self.suite.host.replay_command(scenario, &target)?;
        let names = |tests: &[TestId]| tests.iter().map(|test| test.name.clone()).collect();
        self.findings.entry(test.clone()).and_modify(|finding| {
            finding.replay = Some(replay);
            finding.with = scenario.variation.parts.get(1).map(|part| part.id);
            finding.needs = names(&proof.needs);
            finding.passes_after = Some(names(&proof.passes_after));
            finding.leftovers.clone_from(&scenario.hidden);
            finding.tried_with_others = proof.tried_with_others;
        });
        Ok(())
    }
}
