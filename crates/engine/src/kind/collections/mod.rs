//! Open orders and identity hashes.

mod describe;
mod search;
mod shared;

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, TestId};

use super::interface::{Kind, NOT_REPRODUCED, unexplained};
use crate::choice::{ANYWHERE, Choice, Site};
use crate::executor::{Budget, Result};
use crate::probe::Probe;
use crate::suite::Suite;
use describe::cause;
use search::{Found, Search};
use shared::SharedSearch;

pub struct Collections;

impl Kind for Collections {
    fn name(&self) -> KindName {
        KindName::Collections
    }

    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
        let mut search = Search::new(probe, id);
        let (choices, remark) = match search.run(known, self.control(id))? {
            Found::NotReproduced => return Ok(unexplained(NOT_REPRODUCED)),
            Found::FailsUnshuffled => {
                return Ok(unexplained("It now fails without shuffling too."));
            }
            Found::StockHashes => {
                let site = Site {
                    api: "Object.hashCode".into(),
                    frame: ANYWHERE.into(),
                };
                let remark = "It fails with every order as on the stock JDK, under any seed for identity hashes and Set.of, so no single call can be named.";
                (vec![site.into()], Some(remark.to_owned()))
            }
            Found::Choices { choices, minimal } => {
                let launches = search.probe.budget.spent();
                let remark = format!(
                    "The search stopped after {launches} launches; not all of these causes may be needed."
                );
                (choices, (!minimal).then_some(remark))
            }
        };
        let (mut log, name) = search.evidence(Some(&choices));
        let replay = search
            .probe
            .replay_command(search.variation(Some(&choices)), &name)?;
        let describe = |choice: Choice| {
            let first = log
                .remove(&choice.site)
                .and_then(|visits| visits.shuffled.into_iter().next());
            let Probe {
                suite,
                test,
                failing,
                ..
            } = &*search.probe;
            cause(
                suite.host,
                choice,
                first.unwrap_or_default(),
                test,
                failing.failure(),
            )
        };
        Ok(Diagnosis {
            replay: Some(replay),
            causes: choices.into_iter().map(describe).collect(),
            minimal: remark.is_none(),
            remark,
            ..Diagnosis::default()
        })
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        SharedSearch { suite, budget, id }.run(findings)
    }
}
