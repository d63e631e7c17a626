//! Gives the suspects of one order their partners: by hints from a warm JVM, and where those do not hold, by cold trials.

use std::collections::HashSet;

use jriffle_model::{ExecutionId, TestId};
use parking_lot::Mutex;

use super::claims::{self, Claim, HINT_TURNS, LATER_REPEATS};
use super::layout::Layout;
use super::partners::{Pairing, classmates, predecessors, writers};
use super::state::StateUse;
use jriffle_engine::{Budget, Observation, Proof, REPEATS, Result, Ruling, Suite};

/// For the partners of one test.
const TRIALS: usize = 80;

pub struct Matchmaker<'a> {
    pub suite: &'a Suite<'a>,
    pub id: ExecutionId,
    /// Files that the tests must not find.
    pub hidden: &'a [String],
    /// The execution.
    pub seen: &'a Observation,
    pub survey: &'a [StateUse],
    /// The polluters so far, which are the first guess for a later victim.
    pub polluters: &'a Mutex<HashSet<TestId>>,
}

impl Matchmaker<'_> {
    pub fn pair_up(&self, mut suspects: Vec<TestId>) -> Result<Vec<(TestId, Ruling)>> {
        let (layout, budget) = (
            Layout::of(self.suite),
            Budget::new(self.suite.executor, usize::MAX),
        );
        let cold = Pairing {
            suite: self.suite,
            layout: &layout,
            budget: &budget,
            id: self.id,
            hidden: self.hidden,
            warm: false,
        };
        let hints = self.hints(&Pairing { warm: true, ..cold }, suspects.clone())?;
        if !hints.is_empty() {
            let count: usize = hints.iter().map(|claim| claim.tests.len()).sum();
            let phase = format!("confirming {count} suspects of {}", self.id);
            self.suite.announce(2 * REPEATS, &phase);
        }
        let mut rulings = Vec::new();
        self.enter(
            claims::prove(&cold, hints, REPEATS)?,
            &mut suspects,
            &mut rulings,
        );
        while let Some(lead) = suspects.first().cloned() {
            let proofs = self.search_cold(&cold, &suspects)?;
            self.enter(proofs, &mut suspects, &mut rulings);
            if suspects.first() == Some(&lead) {
                suspects.remove(0);
                // A failure of the stock run gets its verdict at the end.
                rulings.extend((!self.seen.passed(&lead)).then_some((lead, Ruling::Unconfirmed)));
            }
        }
        Ok(rulings)
    }

    fn enter(
        &self,
        proofs: Vec<Proof>,
        suspects: &mut Vec<TestId>,
        rulings: &mut Vec<(TestId, Ruling)>,
    ) {
        let proved = HashSet::<_>::from_iter(proofs.iter().map(|proof| &proof.step.test));
        suspects.retain(|test| !proved.contains(test));
        for proof in proofs {
            self.polluters.lock().extend(proof.needs.iter().cloned());
            rulings.push((proof.step.test.clone(), Ruling::Blamed(proof.into())));
        }
    }

    /// Finds the partners of one suspect, tries them on all the others at once, and goes on with those that are left.
    fn hints(&self, warm: &Pairing, mut suspects: Vec<TestId>) -> Result<Vec<Claim>> {
        let mut hints = Vec::new();
        while let Some(lead) = suspects.first().cloned() {
            let mut found = Vec::from_iter(self.claim(warm, &suspects)?);
            let has_others = found.first().is_some_and(|claim| claim.tests.len() > 1);
            let alone = found.first().filter(|_| has_others).map(|claim| Claim {
                partners: claim.partners.clone(),
                tests: vec![lead.clone()],
            });
            // Many victims leave much in the libraries, and each one that this drops by mistake costs a cold search.
            claims::try_out(warm, &mut found, if has_others { 1 } else { HINT_TURNS })?;
            // Another suspect may have cleaned up before it, or set it up.
            if !found.iter().any(|claim| claim.tests.contains(&lead)) {
                let mut alone = Vec::from_iter(alone);
                claims::try_out(warm, &mut alone, HINT_TURNS)?;
                found.extend(alone);
            }
            let hinted = HashSet::<_>::from_iter(found.iter().flat_map(|claim| &claim.tests));
            suspects.retain(|test| *test != lead && !hinted.contains(test));
            for Claim { partners, .. } in found.iter().filter(|it| it.partners.pollute) {
                self.polluters.lock().extend(partners.tests.iter().cloned());
            }
            hints.extend(found);
        }
        Ok(hints)
    }

    /// The proofs for the partners of the first suspect.
    fn search_cold(&self, cold: &Pairing, suspects: &[TestId]) -> Result<Vec<Proof>> {
        let Some(claim) = self.claim(cold, suspects)? else {
            return Ok(Vec::new());
        };
        let mut proofs = claims::prove(cold, vec![claim.clone()], LATER_REPEATS)?;
        if claim.tests.len() > 1 && proofs.iter().all(|proof| proof.step.test != suspects[0]) {
            let tests = suspects[..1].to_vec();
            proofs.extend(claims::prove(
                cold,
                vec![Claim { tests, ..claim }],
                LATER_REPEATS,
            )?);
        }
        Ok(proofs)
    }

    /// The partners of the first suspect, with all suspects that can run after them.
    fn claim(&self, pairing: &Pairing, suspects: &[TestId]) -> Result<Option<Claim>> {
        let (suite, lead) = (self.suite, &suspects[0]);
        suite.announce(4 * REPEATS, &format!("looking for the partner of {lead}"));
        let (bad, good) = match self.seen.passed(lead) {
            true => (&suite.stock, self.seen),
            false => (self.seen, &suite.stock),
        };
        // One polluter can break a test in many ways. Only a failure of the stock run must be explained as it was.
        let failure = self.seen.passed(lead).then(|| bad.ending(lead));
        let failing = (&predecessors(bad, lead)[..], failure);
        let budget = &Budget::new(suite.executor, TRIALS);
        let likely = |earlier: &[TestId]| self.likely(earlier, lead);
        let found = Pairing { budget, ..*pairing }.find(
            lead,
            failing,
            &predecessors(good, lead),
            likely,
        )?;
        Ok(found.map(|partners| {
            let own = HashSet::<_>::from_iter(&partners.tests);
            let fits = |test: &&TestId| test.module == lead.module && !own.contains(&test.method());
            let tests = suspects.iter().filter(fits).cloned().collect();
            Claim { partners, tests }
        }))
    }

    /// Its own class comes before any stranger, whose set-up may be costly.
    fn likely(&self, earlier: &[TestId], lead: &TestId) -> Vec<Vec<TestId>> {
        let polluters = self.polluters.lock();
        let known = |tests: &[TestId]| {
            Vec::from_iter(tests.iter().filter(|it| polluters.contains(it)).cloned())
        };
        let (near, writers) = (
            classmates(earlier, lead),
            writers(self.survey, earlier, lead),
        );
        vec![known(&near), near, known(earlier), writers]
    }
}
