//! From two runs with different endings to the few reads that decide between them.

use jriffle_ddmin::{Outcome, Reduced};
use jriffle_model::{EntropyKind, TestId};

use crate::executor::Result;
use crate::observation::{Ending, Observation};
use crate::probe::{Probe, outcome, reduce};
use crate::read::{Read, ReadIndex};
use crate::scenario::{OFF, Scenario};
use crate::turns::in_turn;

/// Spare launches up to this many go into repeats, which tell a cause from a coincidence.
const AFFORDABLE_LAUNCHES: usize = 25;
const FEWEST_REPEATS: usize = 3;
const MOST_REPEATS: usize = 10;

/// One run of a program or a test.
pub struct Recording {
    pub ending: Ending,
    pub reads: Vec<Read>,
}

impl Recording {
    pub fn of(test: &TestId, seen: Observation) -> Self {
        Self {
            ending: seen.ending(test).clone(),
            reads: seen.reads,
        }
    }
}

impl Probe<'_> {
    /// Runs the test alone, and serves it `reads`. Any other gets a live value.
    pub(super) fn serve(&self, reads: Vec<Read>) -> Result<Recording> {
        let seen = self.suite.run_on(&self.budget, &self.serving(reads))?;
        Ok(Recording::of(&self.test, seen))
    }

    pub(super) fn serving(&self, reads: Vec<Read>) -> Scenario {
        Scenario {
            reads: Some(reads),
            ..self.scenario(&[], OFF.into())
        }
    }
}

/// The fewest reads whose values from `bad` turn `good` into it. None if no recorded read explains the difference.
pub fn pin<'r>(
    probe: &mut Probe,
    launches_before: usize,
    good: &'r Recording,
    bad: &'r Recording,
) -> Result<Option<Reduced<&'r Read>>> {
    probe.warm_first(|probe| {
        let pinned = search(probe, launches_before, good, bad)?;
        if !probe.cool_down() {
            return Ok(Some(pinned));
        }
        let Some(pinned) = pinned else {
            return Ok(None);
        };
        let holds = mix(probe, good, bad, &pinned.items)? == Outcome::Fail
            && mix(probe, good, bad, &[])? == Outcome::Pass;
        Ok(holds.then_some(Some(pinned)))
    })
}

fn volatile(run: &Recording) -> impl Iterator<Item = &Read> {
    run.reads.iter().filter(|read| read.is_volatile())
}

/// Serves the reads of `good`, but for the `changed` ones.
fn mix(probe: &Probe, good: &Recording, bad: &Recording, changed: &[&Read]) -> Result<Outcome> {
    let in_good = ReadIndex::of(&good.reads);
    // A read that only the bad run reached follows from the cause, and keeps its value.
    let only_in_bad = volatile(bad).filter(|read| !in_good.holds(read));
    let served = volatile(good)
        .chain(only_in_bad)
        .chain(changed.iter().copied());
    let served = served.cloned().collect();
    drop(in_good);
    let ending = probe.serve(served)?.ending;
    Ok(outcome(&ending, &good.ending, &bad.ending))
}

fn search<'r>(
    probe: &Probe,
    launches_before: usize,
    good: &'r Recording,
    bad: &'r Recording,
) -> Result<Option<Reduced<&'r Read>>> {
    let in_good = ReadIndex::of(&good.reads);
    let differs = |read: &&Read| {
        in_good
            .value_for(read)
            .is_some_and(|value| *value != *read.value)
    };
    let mut suspects = Vec::from_iter(volatile(bad).filter(differs));
    drop(in_good);
    let test = |changed: &[&Read]| mix(probe, good, bad, changed);
    if suspects.is_empty() || test(&[])? != Outcome::Pass {
        return Ok(None);
    }

    // Clocks mixed from two runs can jump, and so bring about a failure that neither run's clock did.
    let random = Vec::from_iter(
        suspects
            .iter()
            .copied()
            .filter(|read| read.place.kind == EntropyKind::Random),
    );
    if !random.is_empty() && random.len() < suspects.len() && test(&random)? == Outcome::Fail {
        suspects = random;
    } else if test(&suspects)? != Outcome::Fail {
        return Ok(None);
    }
    let budget = &probe.budget;
    let reduced = reduce(&suspects, budget, FEWEST_REPEATS, 1, test)?;

    let spare = AFFORDABLE_LAUNCHES.saturating_sub(launches_before + budget.spent());
    let repeats = spare
        .min(budget.left().saturating_sub(1))
        .clamp(FEWEST_REPEATS, MOST_REPEATS);
    let sides = [(&reduced.items[..], Outcome::Fail), (&[], Outcome::Pass)];
    for (changed, expected) in (0..).flat_map(|it| in_turn(it, sides)).take(repeats) {
        if test(changed)? != expected {
            return Ok(None);
        }
    }
    Ok(Some(reduced))
}
