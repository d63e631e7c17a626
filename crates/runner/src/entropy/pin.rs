//! From two runs with different outcomes to the few reads that decide between them.

use jriffle_instrumenter::EntropyKind;
use jriffle_reduce::{Options, Outcome, minimize};

use super::read::{Read, by_key};
use crate::Error;

/// Spare launches up to this many go into repeats, which tell a cause from a coincidence.
const AFFORDABLE_LAUNCHES: usize = 25;
const FEWEST_REPEATS: usize = 3;
const MOST_REPEATS: usize = 10;

/// A program or a test.
pub trait Subject: Sync {
    type Outcome: PartialEq + Sync;

    /// A read that `serve` lacks gets a live value.
    fn run(&self, serve: &[&Read]) -> Result<Take<Self::Outcome>, Error>;
    fn launches(&self) -> usize;
}

pub struct Take<O> {
    pub outcome: O,
    pub reads: Vec<Read>,
}

pub struct Pinned {
    /// Each with its value in the bad run.
    pub reads: Vec<Read>,
    pub minimal: bool,
}

/// A minimal set of reads whose values from `bad` turn `good` into it. None if no recorded read explains the difference.
pub fn pin<S: Subject>(
    subject: &S,
    good: &Take<S::Outcome>,
    bad: &Take<S::Outcome>,
    budget: usize,
) -> Result<Option<Pinned>, Error> {
    let in_good = by_key(&good.reads);
    let differs = |read: &&Read| {
        read.is_volatile()
            && in_good
                .get(&read.key)
                .is_some_and(|value| *value != read.value)
    };
    let mut suspects: Vec<&Read> = bad.reads.iter().filter(differs).collect();
    // A read that only the bad run reached follows from the cause, and keeps its value.
    let base: Vec<&Read> = bad
        .reads
        .iter()
        .chain(&good.reads)
        .filter(|read| read.is_volatile())
        .collect();
    let outcome = |changed: &[&Read]| -> Result<Outcome, Error> {
        Ok(match subject.run(&[&base, changed].concat())?.outcome {
            outcome if outcome == bad.outcome => Outcome::Fail,
            outcome if outcome == good.outcome => Outcome::Pass,
            _ => Outcome::Unresolved,
        })
    };
    if suspects.is_empty() || outcome(&[])? != Outcome::Pass {
        return Ok(None);
    }

    // Clocks mixed from two runs can jump, and so bring about a failure that neither run's clock did.
    let random: Vec<&Read> = suspects
        .iter()
        .copied()
        .filter(|read| read.key.kind == EntropyKind::Random)
        .collect();
    if !random.is_empty() && random.len() < suspects.len() && outcome(&random)? == Outcome::Fail {
        suspects = random;
    } else if outcome(&suspects)? != Outcome::Fail {
        return Ok(None);
    }
    let reduced = minimize(
        &suspects,
        &Options {
            budget: Some(budget),
            ..Options::default()
        },
        outcome,
    )?;

    let repeats = AFFORDABLE_LAUNCHES
        .saturating_sub(subject.launches())
        .clamp(FEWEST_REPEATS, MOST_REPEATS);
    let sides = [(&reduced.items[..], Outcome::Fail), (&[], Outcome::Pass)];
    for (changed, expected) in sides.into_iter().cycle().take(repeats) {
        if outcome(changed)? != expected {
            return Ok(None);
        }
    }
    Ok(Some(Pinned {
        reads: reduced.items.into_iter().cloned().collect(),
        minimal: reduced.minimal,
    }))
}
