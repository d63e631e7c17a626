//! Threads and tasks that run late.

mod delay;
mod explain;
mod limits;
mod review;
mod story;
mod unsteady;
mod waits;

use jriffle_engine::{About, Kind, Nature, Observation, Probe, Result, Suite, Words};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId, Verdict};

use delay::Lateness;

const DEPENDENCE: &str = "fails when a thread is late";

pub const ABOUT: About = About {
    words: Words {
        needless: Some("uses no second thread"),
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        forces_luck: true,
        ..Nature::PLAIN
    },
    options: &limits::OPTIONS,
    complete: limits::complete,
    admit: delay::admit,
    remarks: |finding| {
        let late = finding.details.get::<Lateness>(Lateness::FIELD);
        Vec::from_iter(late.zip(Lateness::delay_of(finding)).map(|(late, delay)| {
            format!(
                "With one delay of {} ms, the replay failed {} of {} times.",
                delay.value, late.failures, late.replays
            )
        }))
    },
    ..About::new(delay::NAME.0, delay::VERDICT, DEPENDENCE, || {
        Box::new(Timing)
    })
};

struct Timing;

impl Kind for Timing {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        explain::explain(probe, id)
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        match probe.finding.verdict {
            Verdict::Flaky => unsteady::settle(probe),
            _ => Ok(None),
        }
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        review::review(suite, id, findings)
    }

    fn recheck(
        &self,
        probe: &Probe,
        id: ExecutionId,
        runs: &[Observation],
    ) -> Result<Option<String>> {
        waits::outlast_sleeps(probe, id, runs)
    }
}
