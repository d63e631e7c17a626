//! The bench on which the search tries real patches.

use std::collections::BTreeMap;

use crate::Patch;
use jriffle_model::{Finding, TestId};

use super::proposals;
use super::repairs::{Ground, Repairs};
use super::search::{Attempt, Bench, Change, Outcome, Proposal, Proposed, Reach};
use super::workshop::{Built, Workshop};
use crate::Error;

pub struct Proving<'a, 'w> {
    pub workshop: &'w mut Workshop<'a>,
    pub ground: &'w Ground<'w>,
    /// The launches for debugging one test.
    pub budget: usize,
    pub save: &'w dyn Fn(Repairs) -> std::io::Result<()>,
}

impl Change for Patch {
    fn with(&self, other: &Self) -> Option<Self> {
        self.merge(other)
    }

    fn size(&self) -> usize {
        Self::size(self)
    }

    fn loosened(&self) -> Vec<String> {
        Self::loosened(self)
    }
}

impl Bench<Patch> for Proving<'_, '_> {
    fn say(&self, line: &str) {
        self.workshop.say(line);
    }

    fn run(&mut self, patch: &Patch, findings: &[&Finding], reach: Reach) -> Built<Outcome> {
        match patch.render(self.ground.sources) {
            Ok(changes) => self.workshop.try_out(&changes, findings, reach),
            Err(problem) => Ok(Err(format!("cannot be made: {problem}"))),
        }
    }

    fn probe(&mut self, patch: &Patch) -> Built<BTreeMap<String, String>> {
        match patch.render_probed(self.ground.sources, self.workshop.probe_log()) {
            Ok(changes) => self.workshop.probe(&changes, &patch.loosened()),
            Err(problem) => Ok(Err(format!("cannot be made: {problem}"))),
        }
    }

    fn follow(
        &mut self,
        base: &Proposal<Patch>,
        findings: &[&Finding],
    ) -> Result<BTreeMap<TestId, Proposed<Patch>>, Error> {
        let sources = self.ground.sources;
        let changes = base.patch.render(sources)?;
        let failing = self.workshop.debug(&changes, findings, self.budget)?;
        let further = failing.into_iter().flatten().filter(|now| {
            let mut before = findings.iter().filter(|it| it.test == now.test);
            before.any(|it| proposals::has_got_further(now, it))
        });
        let proposed = |it: Finding| (it.test.clone(), proposals::following(sources, base, &it));
        Ok(further.map(proposed).collect())
    }

    fn keep(&mut self, proved: &[Attempt<Patch>]) -> Result<(), Error> {
        let saved = (self.save)(Repairs::of(proved, self.ground)?);
        Ok(saved.map_err(jriffle_project::Error::Save)?)
    }
}
