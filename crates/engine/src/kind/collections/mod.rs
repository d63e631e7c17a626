//! Open orders and identity hashes.

mod search;

use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, Schedule, TestId, Verdict};

use super::interface::{Kind, NOT_REPRODUCED, unexplained};
use crate::choice::{ANYWHERE, Choice, ShuffledCall, Site};
use crate::executor::Result;
use crate::probe::Probe;
use crate::scenario::{Only, Variation};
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
            let first = log
                .remove(&choice.site)
                .and_then(|visits| visits.shuffled.into_iter().next());
            cause(
                choice,
                first.unwrap_or_default(),
                search.probe,
                &search.probe.test,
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

    fn explain_alike(
        &self,
        probe: &Probe,
        id: ExecutionId,
        known: &Cause,
        others: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        let (suite, api, frame) = (probe.suite, known.api.clone(), known.site.clone());
        let choice = Choice::from(Site { api, frame });
        let with = |choices| Variation {
            traced: true,
            only: Some(Only { choices, others: 0 }),
            ..id.into()
        };
        let chosen = with(vec![choice.clone()]);
        let seen = probe.run_others(others.iter().map(|finding| &finding.test), chosen.clone())?;
        // A test that never came to the site fails from what another has left.
        let own_call = |finding: &Finding| {
            let step = seen
                .step(&finding.test)
                .filter(|_| seen.fails_like(&finding.test, &finding.failure))?;
            let name = step.moved_to.as_ref().unwrap_or(&step.test.name);
            let call = seen
                .choices
                .get(&choice.site)?
                .shuffled
                .iter()
                .find(|call| call.during == name.0)?;
            Some((step, call))
        };
        let failing = Vec::from_iter(others.iter().filter_map(|finding| own_call(finding)));
        let unchosen =
            probe.run_others(failing.iter().map(|(step, _)| &step.test), with(Vec::new()))?;
        let explained = failing
            .into_iter()
            .filter(|(step, _)| unchosen.passed(&step.test));
        let diagnoses = explained.map(|(step, call)| {
            let (test, scenario) = (&step.test, suite.scenario(chosen.clone(), [&step.test]));
            let diagnosis = Diagnosis {
                replay: Some(
                    suite
                        .host
                        .replay_command(&scenario, &test.sibling(&step.lasting_name().0))?,
                ),
                causes: vec![cause(choice.clone(), call.clone(), probe, test)],
                minimal: true,
                ..Diagnosis::default()
            };
            Ok((test.clone(), diagnosis))
        });
        diagnoses.collect()
    }
}

fn cause(
    Choice { site, mut calls }: Choice,
    mut first: ShuffledCall,
    probe: &Probe,
    test: &TestId,
) -> Cause {
    let Site { api, mut frame } = site;
    if let Some(failure) = probe.failing.failure().filter(|_| frame == ANYWHERE) {
        // No hook sees a direct call of hashCode, so the failure is the nearest known place.
        frame.clone_from(&failure.place);
        first.stack = vec![frame.clone()];
        calls.clear();
    }
    let host = probe.suite.host;
    Cause {
        kind: KindName::Collections.name().to_owned(),
        fix: host.advice(&api),
        source: first
            .stack
            .iter()
            .find_map(|frame| host.source(frame, &test.module)),
        api,
        site: frame,
        calls,
        stack: first.stack,
        stock_order: first.stock_order,
        failing_order: first.failing_order,
        ..Cause::default()
    }
}
