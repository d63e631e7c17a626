//! Open orders and identity hashes.

use jriffle_engine::{
    About, Budget, Kind, KindOption, Nature, OFF, Part, Probe, REPEATS, Result, Suite, Variation,
    Words, sharing,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, KindName, Schedule, TestId, Verdict};

use crate::sites::{self, SharedSearch};

/// How many IDs of the default schedule must pass before a finding is said to fail only in `full`.
const MILDER_IDS: usize = 9;
const DEPENDENCE: &str = "depends on an unspecified order";

pub const ABOUT: About = About {
    runs: 3,
    words: Words {
        deed: sites::deed,
        keyword: Some("test"),
        noun: Some("order-dependent test"),
        rules: Some([
            [
                "unspecified-order",
                "Tests depend on a result that the Java specification leaves open",
                "Another JDK may give another order or hash here. The message has the usual fix, and a command that replays the failure.",
            ],
            [
                "order-dependent-test",
                "A test fails when unspecified orders change",
                "Run `jriffle debug` to find the call that it depends on.",
            ],
        ]),
        subject_stands_apart: true,
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        fixes_luck: true,
        ..Nature::PLAIN
    },
    options: &[KindOption {
        name: sites::OTHERS,
        value: "N",
        commands: &["replay"],
        help: "With only, the seed of the other identity hashes and Set.of orders",
        default: None,
        check: |text| text.parse::<u32>().map(drop).map_err(|it| it.to_string()),
    }],
    ..About::new(
        KindName::WITH_MODES.0,
        "order-dependent",
        DEPENDENCE,
        || Box::new(Collections),
    )
};

struct Collections;

impl Kind for Collections {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
        sites::explain(probe, id.into(), Variation::control(id), known)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        let base = id.into();
        SharedSearch {
            suite,
            budget,
            base,
        }
        .run(&sharing(suite, findings, |it| it.needs.is_empty()))
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        if probe.finding.verdict != Verdict::AlreadyFailing {
            return Ok(None);
        }
        for id in Schedule::default().executions() {
            let control = Variation::control(id);
            if !probe.inverted(|probe| probe.is_steady(&id.into(), &control, REPEATS))? {
                continue;
            }
            let mut diagnosis = probe.inverted(|probe| self.explain(probe, id, &[]))?;
            (diagnosis.causes.iter_mut()).for_each(|cause| cause.failing_order.clear());
            let passing = diagnosis
                .replay
                .replace(probe.replay_command(OFF.into(), &probe.test.name)?);
            let how = passing.map_or(format!("under {id}"), |command| format!("with `{command}`"));
            diagnosis.remark = Some(format!("It fails with the stock order, and passes {how}."));
            return Ok(Some(diagnosis));
        }
        Ok(None)
    }

    fn as_background(&self, part: Part) -> Option<Part> {
        Some(part)
    }

    /// Marks the findings that fail only in `full`.
    fn conclude(
        &self,
        suite: &Suite,
        schedule: Schedule,
        findings: &mut [&mut Finding],
    ) -> Result<Option<String>> {
        let of_full = findings
            .iter_mut()
            .filter(|it| it.id.is_some_and(|id| id.mode.draws_anew()));
        let mut passing = Vec::from_iter(of_full);
        let milder = Schedule {
            runs: MILDER_IDS,
            mode: None,
            ..schedule
        };
        for id in milder.executions() {
            if passing.is_empty() {
                break;
            }
            suite.host.phase(&format!(
                "trying {} findings of full under {id}",
                passing.len()
            ));
            let tests = Vec::from_iter(passing.iter().flat_map(|finding| finding.with_needs()));
            let seen = suite.run(&suite.scenario(id, &tests))?;
            passing.retain(|finding| seen.passed(&finding.test));
        }
        passing.into_iter().for_each(|it| it.only_in_full = true);
        Ok(None)
    }
}
