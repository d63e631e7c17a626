//! Open orders and identity hashes.

mod search;

use jriffle_model::{Cause, Diagnosis, ExecutionId, KindName, Schedule, Verdict};

use super::interface::{Kind, NOT_REPRODUCED, unexplained};
use crate::choice::{ANYWHERE, Choice, Site, Visits};
use crate::executor::Result;
use crate::probe::Probe;
use crate::scenario::Variation;
use search::{Found, Search};

pub struct Collections;

impl Kind for Collections {
    fn name(&self) -> KindName {
        KindName::Collections
    }

    fn verdict(&self) -> Verdict {
        Verdict::OrderDependent
    }

    fn executions(&self, schedule: &Schedule) -> Vec<ExecutionId> {
        schedule.executions()
    }

    fn control(&self, id: ExecutionId) -> Variation {
        Variation {
            control: true,
            ..id.into()
        }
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
            let visits = log.remove(&choice.site).unwrap_or_default();
            cause(choice, visits, search.probe)
        };
        Ok(Diagnosis {
            replay: Some(replay),
            causes: choices.into_iter().map(describe).collect(),
            minimal: remark.is_none(),
            remark,
            ..Diagnosis::default()
        })
    }
}

fn cause(Choice { site, mut calls }: Choice, mut visits: Visits, probe: &Probe) -> Cause {
    let Site { api, mut frame } = site;
    if let Some(failure) = probe.failing.failure().filter(|_| frame == ANYWHERE) {
        // No hook sees a direct call of hashCode, so the failure is the nearest known place.
        frame.clone_from(&failure.place);
        visits.stack = vec![frame.clone()];
        calls.clear();
    }
    let host = probe.suite.host;
    Cause {
        kind: KindName::Collections.name().to_owned(),
        fix: host.advice(&api),
        source: visits
            .stack
            .iter()
            .find_map(|frame| host.source(frame, &probe.test.module)),
        api,
        site: frame,
        calls,
        stack: visits.stack,
        stock_order: visits.stock_order,
        failing_order: visits.failing_order,
        ..Cause::default()
    }
}
