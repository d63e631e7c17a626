//! From a trial that has failed to a finding: the fewest holds that fail the test each time, in a warm JVM and in new ones.

use std::slice;

use jriffle_engine::{Atom, Observation, Result, Scenario, Step, Suite, in_turn};
use jriffle_model::{ExecutionId, Failure, Finding, TestId, Verdict};

use super::hold::{self, Lateness, VERDICT};
use super::party::Party;
use super::review::has_only_run_out_of_time;
use super::trace::{Access, Act};

/// With the holds and without them, and then [`NEW_JVMS`] more with them. A coin gets through once in 16,384 times.
const TURNS: usize = 6;
/// For holds that have failed another test of the class. This one has passed in every run so far.
const TURNS_OF_KNOWN_HOLDS: usize = 3;
const NEW_JVMS: usize = 2;
const MOST_CONTROLS: usize = 6;
/// How many times as long a replay's holds may last, since a new JVM is still loading its classes. The first that works is taken.
const COLD_FACTORS: [u32; 3] = [4, 1, 16];
/// Of each site, those that are tried alone in place of an order of all starts.
const FIRST_STARTS: usize = 2;

/// That `test` fails under `holds`.
pub struct Claim {
    pub test: TestId,
    failure: Failure,
    /// Threads have waited for each other's locks.
    is_cycle: bool,
    holds: Vec<Atom>,
    /// The calls at which that run has handed work over.
    starts: Vec<Atom>,
    /// Which of the test's trials it was.
    trial: usize,
    /// How many have failed as well.
    pub controls: usize,
}

pub enum Ruling {
    /// With the holds as they were proved.
    Blamed(Box<Finding>, Vec<Atom>),
    /// It fails each time, and no control has passed each time yet.
    Waiting(Box<Claim>),
    Dropped,
}

impl Claim {
    pub fn of(
        seen: &Observation,
        step: &Step,
        holds: Vec<Atom>,
        trace: &[Access],
        trial: usize,
    ) -> Self {
        let starts = trace.iter().filter(|it| it.act == Act::Start);
        let starts = hold::first_and_last(starts.map(|it| it.atom), FIRST_STARTS);
        Self {
            test: step.test.clone(),
            failure: step.ending.failure().cloned().unwrap_or_default(),
            is_cycle: hold::has_cycle(seen, &step.test),
            holds,
            starts: starts.into_iter().cloned().collect(),
            trial,
            controls: 0,
        }
    }
}

pub struct Prover<'a> {
    pub suite: &'a Suite<'a>,
    pub id: ExecutionId,
    pub party: &'a Party,
    pub millis: u32,
}

impl Prover<'_> {
    /// `passing` has sets of holds under which the test has passed. A claim that waits may be brought again once there are more.
    pub fn prove(&self, mut claim: Claim, passing: &[Vec<Atom>]) -> Result<Ruling> {
        let phase = format!("confirming a failure of {} under holds", claim.test);
        self.suite.announce(2 * TURNS + NEW_JVMS, &phase);
        if claim.controls == 0 {
            claim.holds = self.fewest(&claim)?;
        }
        // A race that also shows by itself has no steady control but another interleaving. A cycle that does may be made on purpose.
        let most = if claim.is_cycle { 1 } else { MOST_CONTROLS };
        let others = passing.iter().filter(|holds| !holds.is_empty());
        let others = others.map(|holds| self.party.scenario(self.suite, self.id, holds));
        let controls = [self.control(&claim.holds)].into_iter().chain(others);
        for control in controls.take(most).skip(claim.controls) {
            claim.controls += 1;
            match self.take_turns(&claim, &control, TURNS)? {
                Turns::Proved => {
                    let finding = self.in_new_jvms(&claim, TURNS)?;
                    return Ok(finding
                        .map_or(Ruling::Dropped, |it| Ruling::Blamed(it.into(), claim.holds)));
                }
                Turns::Disproved => return Ok(Ruling::Dropped),
                Turns::ControlFailed => {}
            }
        }
        Ok(if claim.controls < most {
            Ruling::Waiting(claim.into())
        } else {
            Ruling::Dropped
        })
    }

    /// Whether it fails once more.
    pub fn repeats(&self, claim: &Claim) -> Result<bool> {
        self.fails(claim, &claim.holds)
    }

    pub fn prove_known(&self, test: &TestId, holds: &[Atom]) -> Result<Option<Finding>> {
        let phase = format!("holding the threads of the set-up of {test}");
        self.suite
            .announce(2 * TURNS_OF_KNOWN_HOLDS + NEW_JVMS, &phase);
        let seen = self.warm(self.party.scenario(self.suite, self.id, holds))?;
        let Some(step) = seen.step(test).filter(|_| seen.failed(test)) else {
            return Ok(None);
        };
        let claim = Claim::of(&seen, step, holds.to_vec(), &[], 1);
        match self.take_turns(&claim, &self.control(holds), TURNS_OF_KNOWN_HOLDS - 1)? {
            Turns::Proved => self.in_new_jvms(&claim, TURNS_OF_KNOWN_HOLDS),
            _ => Ok(None),
        }
    }

    fn warm(&self, scenario: Scenario) -> Result<Observation> {
        self.suite.run(&Scenario {
            warm: true,
            ..scenario
        })
    }

    /// It has the same hooks in the same classes, and holds no thread.
    fn control(&self, holds: &[Atom]) -> Scenario {
        let mut scenario = self.party.scenario(self.suite, self.id, holds);
        scenario.variation.control = true;
        scenario
    }

    fn fails(&self, claim: &Claim, holds: &[Atom]) -> Result<bool> {
        let seen = self.warm(self.party.scenario(self.suite, self.id, holds))?;
        Ok(seen.fails_like(&claim.test, &claim.failure))
    }

    fn fewest(&self, claim: &Claim) -> Result<Vec<Atom>> {
        let (order, mut rest): (Vec<_>, Vec<_>) =
            claim.holds.iter().cloned().partition(hold::is_order);
        for at in (0..rest.len()).rev() {
            let mut others = rest.clone();
            others.remove(at);
            let holds = [&order[..], &others].concat();
            if !holds.is_empty() && self.fails(claim, &holds)? && self.fails(claim, &holds)? {
                rest = others;
            }
        }
        if rest.is_empty() {
            for start in &claim.starts {
                let late = [hold::Manner::turn(hold::FIRST_TURN).hold(start, self.millis)];
                if self.fails(claim, &late)? && self.needed_order(claim, &late)?.is_none() {
                    return self.as_delay(claim, &late);
                }
            }
            return Ok(order);
        }
        Ok(match self.needed_order(claim, &rest)? {
            None => self.as_delay(claim, &rest)?,
            Some(_) if !order.is_empty() => [order, rest].concat(),
            Some(found) => [found, rest].concat(),
        })
    }

    /// None if `holds` fail the test in whichever order its threads begin, so that a replay owes nothing to luck.
    /// Otherwise an order in which they do, if there is one.
    fn needed_order(&self, claim: &Claim, holds: &[Atom]) -> Result<Option<Vec<Atom>>> {
        let (mut failing, mut has_passed) = (Vec::new(), false);
        for order in self.party.orders(self.millis) {
            match self.fails(claim, &[slice::from_ref(&order), holds].concat())? {
                true if failing.is_empty() => failing.push(order),
                true => {}
                false => has_passed = true,
            }
            if has_passed && !failing.is_empty() {
                break;
            }
        }
        Ok((has_passed || !self.fails(claim, holds)?).then_some(failing))
    }

    /// One late start or signal is best told as a delay, which has a least length.
    fn as_delay(&self, claim: &Claim, holds: &[Atom]) -> Result<Vec<Atom>> {
        if let [start] = holds
            && hold::is_point(start)
            && self.fails(claim, &[start.with_value(self.millis)])?
        {
            return Ok(vec![start.with_value(self.millis)]);
        }
        Ok(holds.to_vec())
    }

    fn take_turns(&self, claim: &Claim, control: &Scenario, turns: usize) -> Result<Turns> {
        let (mut held, mut usual) = (Observation::default(), 0);
        for is_control in (0..turns).flat_map(|turn| in_turn(turn, [true, false])) {
            if is_control {
                let seen = self.warm(control.clone())?;
                match seen.step(&claim.test).filter(|_| seen.passed(&claim.test)) {
                    Some(step) => usual = usual.max(step.millis),
                    None => return Ok(Turns::ControlFailed),
                }
            } else {
                held = self.warm(self.party.scenario(self.suite, self.id, &claim.holds))?;
                if !held.fails_like(&claim.test, &claim.failure) {
                    return Ok(Turns::Disproved);
                }
            }
        }
        let is_only_slow = has_only_run_out_of_time(&held, &claim.test, self.millis, || Ok(usual))?;
        Ok(if is_only_slow {
            Turns::Disproved
        } else {
            Turns::Proved
        })
    }

    /// Runs what the replay command will run. The test has failed `before` times in a row.
    fn in_new_jvms(&self, claim: &Claim, before: usize) -> Result<Option<Finding>> {
        let Claim { test, failure, .. } = claim;
        'lengths: for factor in COLD_FACTORS {
            let longer =
                |it: &Atom| hold::lasting(&it.anytime(), self.millis.saturating_mul(factor));
            let holds = Vec::from_iter(claim.holds.iter().map(longer));
            let (scenario, mut seen) = (
                self.party.scenario(self.suite, self.id, &holds),
                Observation::default(),
            );
            for _ in 0..NEW_JVMS {
                seen = self.suite.run(&scenario)?;
                if !seen.fails_like(test, failure) {
                    continue 'lengths;
                }
            }
            let verdict = Verdict::Blamed(VERDICT);
            let mut finding = self
                .suite
                .finding(test, verdict, Some(self.id), seen.step(test));
            let target = test.sibling(&seen.lasting_name(test).0);
            finding.replay = Some(self.suite.host.replay_command(&scenario, &target)?);
            let others = self.party.tests.iter().filter(|other| *other != test);
            finding.needs = others.map(|other| other.name.clone()).collect();
            finding.runs_beside = !finding.needs.is_empty();
            let lateness = Lateness {
                trial: Some(claim.trial),
                through_build: self.party.through_build,
                ..Lateness::of(&holds, &seen, test, [before + NEW_JVMS; 2])
            };
            lateness.store(&mut finding);
            return Ok(Some(finding));
        }
        Ok(None)
    }
}

enum Turns {
    Proved,
    Disproved,
    ControlFailed,
}
