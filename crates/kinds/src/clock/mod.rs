//! How far the wall clock moves between two reads. See docs/clock.md.

mod search;
mod step;

use std::collections::BTreeMap;
use std::slice;

use jriffle_ddmin::Outcome;
use jriffle_engine::{
    About, Atom, Effort, Kind, Nature, Observation, Part, Probe, REPEATS, Result, Rigour, Scenario,
    Searched, Suite, Variation, Words, fails,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId, Verdict};
use parking_lot::Mutex;

use crate::forced;
use search::Reads;
use step::{NAME, SAME, VERDICT};

const DEPENDENCE: &str = "depends on how far the clock moves between two reads";
/// For narrowing one finding.
const LAUNCHES: usize = 30;
/// More at once are more bad luck than a real run has.
const MOST_STEPS: usize = 2;
/// The most that the clock loses by standing still in one test, in milliseconds.
const MOST_LAG: i32 = 250;

pub const ABOUT: About = About {
    runs: 2,
    words: Words {
        deed: |cause| format!("can read the clock in the {}", cause.what()),
        needless: Some("does not read the clock"),
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        forces_luck: true,
        fixes_luck: true,
        has_near_misses: true,
        ..Nature::PLAIN
    },
    admit: step::admit,
    remarks: step::remarks,
    ..About::new(NAME.0, VERDICT, DEPENDENCE, || Box::new(Clock::default()))
};

/// The ID under which the clock stands still after each read, and the one under which it has moved on before each.
fn standing_and_moving() -> [ExecutionId; 2] {
    let ids = Schedule::default().executions_of(NAME, 2);
    [ids[0], ids[1]]
}

/// For a test that another kind's `variation` fails: the ID under which the clock moves, if the test passes while it stands still.
pub fn step_needed_by(probe: &Probe, variation: &Variation) -> Result<Option<ExecutionId>> {
    let [standing, moving] = standing_and_moving();
    for (id, expected) in [(standing, Outcome::Pass), (moving, Outcome::Fail)] {
        let mut both = variation.clone();
        both.parts.push(id.into());
        let scenario = probe.scenario(&probe.earlier, both);
        let seen = probe.suite.run(&Scenario {
            warm: true,
            ..scenario
        })?;
        if probe.outcome(&seen) != expected || forced::answers(NAME, probe, &seen).is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(moving))
}

/// For a finding of another kind, which fails under `variation`: the last step of the clock, if it needs this kind too.
pub fn causes_beside(probe: &Probe, variation: Variation) -> Result<Option<Cause>> {
    if probe.finding.with.is_none_or(|id| id.kind() != NAME) {
        return Ok(None);
    }
    let traced = Variation {
        traced: true,
        ..variation
    };
    Ok(step::causes(probe, &probe.run(&probe.earlier, traced)?).pop())
}

#[derive(Default)]
struct Clock {
    reads: Mutex<Reads>,
}

impl Kind for Clock {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        let steps = step::stored(&probe.finding);
        forced::explain_narrowed(probe, id, &steps, step::causes)
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        if probe.finding.verdict != Verdict::AlreadyFailing {
            return Ok(None);
        }
        let [standing, moving] = standing_and_moving();
        for (id, opposite) in [
            (moving, Variation::control(moving)),
            (standing, moving.into()),
        ] {
            let seen = probe.run(&probe.earlier, opposite.clone())?;
            if seen.log_of(NAME).next().is_none() {
                break;
            }
            if probe.outcome(&seen) == Outcome::Pass
                && probe.is_steady(&id.into(), &opposite, REPEATS)?
            {
                let found = fewest_steps(probe, id)?;
                let explain = |(steps, _): (Vec<_>, _)| {
                    forced::explain_narrowed(probe, id, &steps, step::causes)
                };
                return found.map(explain).transpose();
            }
        }
        Ok(None)
    }

    fn ran(&self, seen: &Observation) {
        self.reads.lock().learn(seen);
    }

    fn search(
        &self,
        suite: &Suite,
        id: ExecutionId,
        effort: Effort,
        mut tests: Vec<TestId>,
        findings: &BTreeMap<TestId, Finding>,
    ) -> Result<Searched> {
        tests.retain(|it| !findings.get(it).is_some_and(Finding::is_blamed));
        search::search(suite, id, &self.reads.lock(), &tests, effort.seconds(suite))
    }

    /// A pause of two milliseconds is real, and happens on any machine.
    fn as_background(&self, part: Part) -> Option<Part> {
        (part.id.seed.place().0 == 1).then_some(part)
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        let mut excused = Vec::new();
        for finding in findings {
            let why = narrow(suite, id, finding)?;
            excused.extend(why.map(|why| {
                (
                    finding.test.clone(),
                    format!("It fails under {id}, but {why}."),
                )
            }));
        }
        Ok(excused)
    }

    fn recheck(
        &self,
        probe: &Probe,
        id: ExecutionId,
        runs: &[Observation],
        _: Rigour,
    ) -> Result<Option<String>> {
        // A new JVM may be too slow to make two reads within one tick.
        let scenario = Scenario {
            warm: true,
            ..probe.scenario(&probe.earlier, id.into())
        };
        let stood_still = step::stored(&probe.finding)
            .iter()
            .any(|it| it.value == SAME);
        for _ in (0..REPEATS).filter(|_| stood_still) {
            if let Some(failure) = probe.suite.run(&scenario)?.failure(&probe.test) {
                return Ok(Some(fails(&format!("under {id}"), failure)));
            }
        }
        let mut reads = Reads::default();
        runs.iter().for_each(|seen| reads.learn(seen));
        let searched = search::search(
            probe.suite,
            id,
            &reads,
            slice::from_ref(&probe.test),
            f64::INFINITY,
        )?;
        Ok(searched.findings.first().map(|found| {
            let steps = Vec::from_iter(step::stored(found).iter().map(Atom::to_string));
            fails(
                &format!("under {id} with {}", steps.concat()),
                &found.failure,
            )
        }))
    }
}

/// With a new JVM in which they fail the probe's test.
fn fewest_steps(probe: &mut Probe, id: ExecutionId) -> Result<Option<(Vec<Atom>, Observation)>> {
    let search =
        |probe: &mut Probe| forced::fewest(probe, id, &probe.run(&probe.earlier, id.into())?);
    let found = forced::proved(probe, id, search)?;
    Ok(found.filter(|(steps, _)| steps.len() <= MOST_STEPS))
}

/// Stores the fewest steps in `finding`, or says why it is not to blame.
fn narrow(suite: &Suite, id: ExecutionId, finding: &mut Finding) -> Result<Option<&'static str>> {
    suite.announce(
        LAUNCHES / 4,
        &format!("finding the step of the clock that fails {}", finding.test),
    );
    let mut probe = Probe::new(suite, finding, LAUNCHES);
    let Some((steps, seen)) = fewest_steps(&mut probe, id)? else {
        return Ok(Some(
            "no step of the clock was found that always makes it fail",
        ));
    };
    if steps.iter().any(|it| it.value == SAME) {
        // The clock is behind, as when it has stood still, and each read finds that it has moved.
        let lagging = Variation::set(
            standing_and_moving()[1],
            &[Atom::setting("moved", -MOST_LAG)],
        );
        let control = suite.run(&probe.scenario(&probe.earlier, lagging))?;
        if probe.outcome(&control) != Outcome::Pass {
            return Ok(Some(
                "only because it compares the clock with one outside the JVM, which did not stand still",
            ));
        }
    }
    forced::restate(finding, &probe, Variation::only(id, &steps), &seen)?;
    step::store(finding, &steps);
    Ok(None)
}
