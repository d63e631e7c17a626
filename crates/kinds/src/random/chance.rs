//! How often a real run fails as forced draws have made it fail. Each way to tell errs on the low side.

use std::collections::BTreeMap;

use jriffle_ddmin::Outcome;
use jriffle_engine::{Atom, Observation, Probe, Result, Scenario, Variation, outcome};
use jriffle_model::ExecutionId;

use super::draws;
use crate::forced::answers;

/// Once in a million, less what rounding takes.
pub const RAREST: f64 = 0.999e-6;
/// Repeats in one JVM, with real draws and then with draws near the forced ones.
const SAMPLES: usize = 400;
/// With fewer, a mean says too little.
const FEWEST_SAMPLES: usize = 20;
/// A sampled chance may be this much too high by luck.
const SAMPLING_ERROR: f64 = 2.0;
/// Real failures that give a rate by themselves.
const ENOUGH_FAILURES: usize = 10;
/// So many real failures cannot be due with none seen.
const IMPLAUSIBLE: f64 = 15.0;
/// The most repeats to spend on meeting a real failure, and the most seconds for that and for one sample.
const MOST_REPEATS: usize = 50_000;
const REPEATING_SECONDS: f64 = 90.0;
const SAMPLING_SECONDS: f64 = 10.0;

/// `atoms` make the probe's test fail, as in `seen`.
pub fn estimate(probe: &Probe, id: ExecutionId, atoms: &[Atom], seen: &Observation) -> Result<f64> {
    let forced = answers(draws::NAME, probe, seen);
    let mut chance: f64 = forced.iter().map(|draw| draws::weight(draw)).product();
    let mut repeater = Repeater::new(probe, id, seen);

    let mut real = repeater.run(&[], SAMPLES, SAMPLING_SECONDS)?;
    // A test that cannot run twice in one JVM would fail every sample.
    let can_repeat = real.runs >= FEWEST_SAMPLES && real.passes * 10 > real.runs;
    if can_repeat && real.failures >= ENOUGH_FAILURES {
        return Ok(real.rate());
    }
    let (mut sampled, mut calls) = (0.0, draws::count(probe, seen, &atoms[0]));
    if can_repeat {
        let near = Vec::from_iter(
            atoms
                .iter()
                .map(|it| it.with_value(format!("near-{}", it.value))),
        );
        let sample = repeater.run(&near, SAMPLES, SAMPLING_SECONDS)?;
        // A run that fails may not have got as far as one that passes.
        calls = calls.max(sample.calls);
        if sample.drawn >= FEWEST_SAMPLES {
            sampled = sample.weight / sample.runs as f64;
        }
    }
    if sampled >= SAMPLING_ERROR * RAREST {
        chance = chance.max(sampled);
    }

    let draws = f64::from(calls);
    match atoms {
        // If a much later draw at its site does the same, then each of them is a chance to fail.
        [atom] if draws >= 4.0 && atom.calls != [calls] => {
            let later = Atom {
                calls: vec![calls],
                ..atom.clone()
            };
            let seen = probe
                .suite
                .run(&probe.scenario(&probe.earlier, Variation::only(id, [&later])))?;
            if probe.outcome(&seen) == Outcome::Fail && chance * draws < 1.0 {
                chance *= draws;
            }
        }
        // Only one pair of values was made equal, and any pair may do. That is left to real draws.
        [first, _, ..] if draws::is_repeat(first) && can_repeat => {
            let size = atoms.len() as f64 / 2.0;
            let of_one_pair = sampled.powf(size / (2.0 * size - 1.0));
            let at_best = of_one_pair * (2.0 * draws / size).powi(2) / 2.0;
            let wanted = ((ENOUGH_FAILURES as f64 / at_best) as usize).max(10 * SAMPLES);
            let is_in_reach =
                at_best * MOST_REPEATS as f64 >= 1.0 && (draws > 2.0 * size || chance < RAREST);
            let mut seconds = REPEATING_SECONDS;
            while is_in_reach
                && real.failures < ENOUGH_FAILURES
                && real.runs < MOST_REPEATS
                && seconds > 0.0
            {
                let more = repeater.run(
                    &[],
                    wanted.min(3 * real.runs).min(MOST_REPEATS - real.runs),
                    seconds,
                )?;
                seconds -= if more.runs == 0 {
                    seconds
                } else {
                    more.seconds
                };
                (real.runs, real.failures) = (real.runs + more.runs, real.failures + more.failures);
            }
        }
        _ => {}
    }
    // Forcing has then broken something that no real value does, such as that a copy of a generator agrees with it.
    if can_repeat && real.failures == 0 && chance * real.runs as f64 > IMPLAUSIBLE {
        return Ok(0.0);
    }
    // One real failure proves that it happens, and a few more are needed to say how often.
    let is_telling = can_repeat && (real.failures >= 3 || chance < RAREST);
    Ok(if is_telling {
        chance.max(real.rate())
    } else {
        chance
    })
}

#[derive(Default)]
struct Tally {
    runs: usize,
    passes: usize,
    failures: usize,
    /// How often the rarest of the forced draws was made. A static initializer makes its draws only once.
    drawn: usize,
    /// At least this many draws were made at the site of the first atom, in some run.
    calls: u32,
    /// The sum of the weights of the runs that failed.
    weight: f64,
    seconds: f64,
}

impl Tally {
    fn rate(&self) -> f64 {
        self.failures as f64 / self.runs.max(1) as f64
    }
}

/// Runs the probe's test many times in one JVM.
struct Repeater<'p> {
    probe: &'p Probe<'p>,
    id: ExecutionId,
    /// Seconds for one repeat, as far as is known.
    pace: f64,
}

impl<'p> Repeater<'p> {
    fn new(probe: &'p Probe<'p>, id: ExecutionId, once: &Observation) -> Self {
        let classes = once.steps().filter(|step| step.test.name.is_class());
        // Most of a first run goes into loading classes.
        let pace = classes.map(|step| step.millis).sum::<u64>() as f64 / 4000.0;
        Self { probe, id, pace }
    }

    fn run(&mut self, atoms: &[Atom], most: usize, seconds: f64) -> Result<Tally> {
        let Probe {
            suite,
            test,
            earlier,
            passing,
            failing,
            ..
        } = self.probe;
        let once = self
            .probe
            .scenario(earlier, Variation::only(self.id, atoms));
        let times = most.min((seconds / self.pace.max(f64::EPSILON)) as usize);
        // A build would run it only once, and a failure that ends the JVM would cost a launch each time.
        if once.through_build || failing.is_fatal() || times < FEWEST_SAMPLES {
            return Ok(Tally::default());
        }
        let steps = once
            .steps
            .iter()
            .cycle()
            .take(times * once.steps.len())
            .cloned()
            .collect();
        let seen = suite.run(&Scenario { steps, ..once })?;
        self.pace = seen.seconds / times as f64;

        let (forced, mut weights) = (answers(draws::NAME, self.probe, &seen), BTreeMap::new());
        for draw in &forced {
            *weights.entry(draws::repeat(draw)).or_insert(1.0) *= draws::weight(draw);
        }
        let times_made = |atom: &Atom| {
            forced
                .iter()
                .filter(|it| it.atom.anytime() == *atom)
                .count()
        };
        let drawn = atoms
            .iter()
            .map(times_made)
            .min()
            .filter(|_| seen.jvms().len() == 1);
        let mut tally = Tally {
            seconds: seen.seconds,
            drawn: drawn.unwrap_or(0),
            calls: atoms
                .first()
                .map_or(0, |it| draws::count(self.probe, &seen, it)),
            ..Tally::default()
        };
        // The numbers of the repeats start anew in a later JVM.
        let own = seen
            .jvms()
            .iter()
            .take(1)
            .flatten()
            .filter(|step| step.test == *test);
        for (repeat, step) in own.enumerate() {
            let (ended, weight) = (
                outcome(&step.ending, passing, failing),
                weights.get(&repeat),
            );
            tally.runs += 1;
            tally.passes += usize::from(ended == Outcome::Pass);
            tally.failures += usize::from(ended == Outcome::Fail);

            tally.weight += weight.filter(|_| ended == Outcome::Fail).unwrap_or(&0.0);
        }
        Ok(tally)
    }
}
