//! Threads that are late, and the orders in which they reach what they share.

mod explain;
mod frontier;
mod hold;
mod limits;
mod party;
mod prove;
mod quest;
mod review;
mod search;
mod story;
mod sweep;
mod timeline;
mod trace;
mod unsteady;
mod waits;

use std::collections::BTreeMap;
use std::slice;

use jriffle_engine::{
    About, Effort, Kind, Nature, Observation, Probe, Result, Rigour, Searched, Suite, Words, fails,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId, Verdict};
use parking_lot::Mutex;

use hold::Lateness;
use party::Threaded;
use sweep::Sweep;

const DEPENDENCE: &str = "fails when a thread is late";

pub const ABOUT: About = About {
    words: Words {
        deed: story::deed,
        needless: Some("uses no second thread"),
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        forces_luck: true,
        ..Nature::PLAIN
    },
    options: &limits::OPTIONS,
    complete: limits::complete,
    admit: hold::admit,
    // Tests that fail beside each other need a launch of their own.
    searched: |it| {
        Vec::from_iter(
            Lateness::holds_of(it)
                .into_iter()
                .filter(|_| !it.runs_beside),
        )
    },
    remarks,
    ..About::new(hold::NAME.0, hold::VERDICT, DEPENDENCE, || {
        Box::new(Timing::default())
    })
};

fn remarks(finding: &Finding) -> Vec<String> {
    let (Some(late), holds) = (Lateness::stored(finding), Lateness::holds_of(finding)) else {
        return Vec::new();
    };
    let with = match (hold::as_delay(&holds), holds.len()) {
        (Some(delay), _) => format!("one delay of {} ms", delay.value),
        (None, 1) => "one hold".to_owned(),
        (None, count) => format!("{count} holds"),
    };
    let (failures, replays) = (late.failures, late.replays);
    let died = late
        .died
        .map(|it| format!("Another thread ended with {it}."));
    let count = format!("With {with}, the replay failed {failures} of {replays} times.");
    died.into_iter().chain([count]).collect()
}

fn keep_side_by_side(probe: &Probe) {
    if Lateness::stored(&probe.finding).is_some_and(|late| late.through_build) {
        probe.suite.require_build([&probe.test]);
    }
}

#[derive(Default)]
struct Timing {
    threaded: Mutex<Threaded>,
}

impl Kind for Timing {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        keep_side_by_side(probe);
        explain::explain(probe, id)
    }

    fn ran(&self, seen: &Observation) {
        self.threaded.lock().learn(seen);
    }

    fn search(
        &self,
        suite: &Suite,
        id: ExecutionId,
        effort: Effort,
        tests: Vec<TestId>,
        findings: &BTreeMap<TestId, Finding>,
    ) -> Result<Searched> {
        search::search(suite, id, &self.threaded.lock(), effort, tests, findings)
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
        rigour: Rigour,
    ) -> Result<Option<String>> {
        keep_side_by_side(probe);
        let holds = Lateness::holds_of(&probe.finding);
        let outlasted = waits::outlast_sleeps(probe, id, &holds, runs, rigour)?;
        if outlasted.is_some() || hold::as_delay(&holds).is_some() {
            return Ok(outlasted);
        }
        // An edit may have moved the race to other sites.
        let mut threaded = Threaded::default();
        runs.iter().for_each(|seen| threaded.learn(seen));
        let tests = [&probe.earlier, slice::from_ref(&probe.test)].concat();
        let effort = Effort {
            runs: if rigour == Rigour::Full {
                ABOUT.runs
            } else {
                1
            },
            is_alone: true,
        };
        let depth = search::depth(probe.suite, effort);
        let swept = Sweep::run(probe.suite, id, &threaded, &tests, depth)?;
        Ok(swept.findings.get(&probe.test).map(|found| {
            let holds = Lateness::stored(found).map(|it| it.delay);
            fails(
                &format!("under {id} with {}", holds.unwrap_or_default()),
                &found.failure,
            )
        }))
    }
}
