//! What the search knows of one party.

use jriffle_engine::{Atom, Observation, Step};
use jriffle_model::TestId;

use super::frontier::Frontier;
use super::hold;
use super::party::Party;
use super::prove::Claim;
use super::trace::Traces;

/// Each is another chance to blame a coin.
const MOST_PROOFS: usize = 6;
/// For a test that has not passed in any.
const MOST_TRIALS_WHILE_RED: usize = 16;
/// Each ends its JVM, and the test may have made it on purpose.
const MOST_TRIALS_IN_DEADLOCK: usize = 3;

pub struct Quest {
    pub party: Party,
    pub frontier: Frontier,
    /// Whether the threads of its class's set-up are held too.
    with_set_up: bool,
    pub trials: usize,
    pub spent: f64,
    /// What its next trial is likely to take.
    pub cost: f64,
    /// The sets of holds under which it has passed.
    pub passing: Vec<Vec<Atom>>,
    /// Failures that wait for a run which passes.
    pub claims: Vec<Claim>,
    pub has_failed: bool,
    pub proofs: usize,
    /// Its share of the time is spent, or it does not pass in the search at all.
    pub is_given_up: bool,
}

impl Quest {
    pub fn new(party: Party, with_set_up: bool, millis: u32, stock: &Observation) -> Self {
        Self {
            frontier: Frontier::new(millis, &party.orders(millis)),
            cost: stock.seconds_of(&party.tests),
            party,
            with_set_up,
            trials: 0,
            spent: 0.0,
            passing: Vec::new(),
            claims: Vec::new(),
            has_failed: false,
            proofs: 0,
            is_given_up: false,
        }
    }

    pub fn may_prove(&self) -> bool {
        self.proofs < MOST_PROOFS
    }

    /// Learns from its trial with `holds`, of whose other costs it bears `overhead`. Returns the claims that are worth a proof now.
    pub fn take_in(
        &mut self,
        holds: Vec<Atom>,
        (seen, traces): (&Observation, &Traces),
        overhead: f64,
        is_found: impl Fn(&TestId) -> bool,
    ) -> Vec<Claim> {
        let tests = &self.party.tests;
        self.cost = seen.seconds_of(tests);
        self.spent += self.cost + overhead;
        self.trials += 1;
        let trace = traces.of_tests(tests);
        self.frontier.grow(&holds, &trace, tests, self.with_set_up);

        let has_passed = tests.iter().all(|test| seen.passed(test));
        let is_news = |step: &&Step| seen.failed(&step.test) && !is_found(&step.test);
        match tests.iter().filter_map(|it| seen.step(it)).find(is_news) {
            Some(step) if !holds.is_empty() => {
                let claim = Claim::of(seen, step, holds, &trace, self.trials);
                self.claims.push(claim);
            }
            _ => self.passing.extend(has_passed.then_some(holds)),
        }
        if self.passing.is_empty() {
            let most = match tests.iter().any(|test| hold::has_cycle(seen, test)) {
                true => MOST_TRIALS_IN_DEADLOCK,
                false => MOST_TRIALS_WHILE_RED,
            };
            self.is_given_up = self.trials >= most;
            return Vec::new();
        }
        let is_due = |claim: &mut Claim| claim.controls == 0 || has_passed;
        self.claims.extract_if(.., is_due).collect()
    }
}
