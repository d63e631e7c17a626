//! The search for interleavings: one set of holds after another for each test, many tests in each trial of a warm JVM.

use std::collections::{BTreeMap, HashMap};
use std::slice;

use itertools::Itertools;
use jriffle_engine::{Atom, Observation, Result, Suite};
use jriffle_model::{ExecutionId, Finding, TestId};

use super::frontier::Frontier;
use super::hold;
use super::party::{Party, Threaded};
use super::prove::{Claim, Prover, Ruling};
use super::trace::Traces;

/// Each is another chance to blame a coin.
const MOST_PROOFS: usize = 6;
/// For a test that has not passed in any.
const MOST_TRIALS_WHILE_RED: usize = 16;
/// Each ends its JVM, and the test may have made it on purpose.
const MOST_TRIALS_IN_DEADLOCK: usize = 2;
/// Those of one class for which the threads of its set-up are held. The others follow if that fails one.
const TESTS_FOR_SET_UP: usize = 2;
/// A test waits for its next trial while it has had over twice the time of another, and this much more.
const LEAD_SECONDS: f64 = 0.2;
/// For the pairs of tests that only the build tool runs side by side. Each trial is a build.
const MOST_TRIALS_THROUGH_BUILD: usize = 8;
const SECONDS_THROUGH_BUILD: f64 = 60.0;

#[derive(Clone, Copy)]
pub struct Depth {
    /// For each test.
    pub trials: usize,
    /// For all trials together. Proofs come on top.
    pub seconds: f64,
}

#[derive(Default)]
pub struct Swept {
    pub findings: BTreeMap<TestId, Finding>,
    /// Tests that have failed under some holds, and not again and again.
    pub unproved: Vec<TestId>,
    pub tests: usize,
    pub trials: usize,
    /// The tests for which more holds were waiting.
    pub unfinished: usize,
}

struct Quest {
    party: Party,
    frontier: Frontier,
    with_set_up: bool,
    trials: usize,
    spent: f64,
    /// What its next trial is likely to take.
    cost: f64,
    /// The sets of holds under which it has passed.
    passing: Vec<Vec<Atom>>,
    /// Failures that wait for a run which passes.
    claims: Vec<Claim>,
    has_failed: bool,
    proofs: usize,
    is_over: bool,
    /// Its share of the time is spent.
    is_paused: bool,
}

pub struct Sweep<'a> {
    suite: &'a Suite<'a>,
    id: ExecutionId,
    threaded: Threaded,
    depth: Depth,
    quests: Vec<Quest>,
    has_begun: bool,
    swept: Swept,
}

impl<'a> Sweep<'a> {
    pub fn run(
        suite: &'a Suite<'a>,
        id: ExecutionId,
        threaded: &Threaded,
        tests: &[TestId],
        depth: Depth,
    ) -> Result<Swept> {
        let mut sweep = Self {
            suite,
            id,
            threaded: threaded.clone(),
            depth,
            quests: Vec::new(),
            has_begun: false,
            swept: Swept::default(),
        };
        let mut in_class = HashMap::<_, usize>::new();
        for test in tests.iter().filter(|it| threaded.has_own_threads(it)) {
            let count = in_class.entry(test.class()).or_default();
            *count += 1;
            sweep.add(
                Party::of(vec![test.clone()], false),
                *count <= TESTS_FOR_SET_UP,
            );
        }
        let by_framework = tests.iter().filter(|it| threaded.is_parallel(it));
        sweep.add_pairs(by_framework, false)?;
        sweep.search()?;
        let is_pooled = |test: &TestId| suite.stock.step(test).is_some_and(|it| it.is_pooled);
        let by_build = tests
            .iter()
            .filter(|it| is_pooled(it) && !threaded.is_parallel(it));
        if by_build.clone().count() > 1 {
            sweep
                .quests
                .iter_mut()
                .for_each(|quest| quest.is_paused = true);
            sweep.depth = Depth {
                trials: depth.trials.min(MOST_TRIALS_THROUGH_BUILD),
                seconds: depth.seconds.max(SECONDS_THROUGH_BUILD),
            };
            sweep.add_pairs(by_build, true)?;
            sweep.search()?;
        }
        Ok(sweep.conclude())
    }

    fn search(&mut self) -> Result<()> {
        while let Some(batch) = self.next_batch() {
            self.try_out(batch)?;
        }
        Ok(())
    }

    fn add(&mut self, party: Party, with_set_up: bool) {
        let millis = self.threaded.millis;
        self.quests.push(Quest {
            frontier: Frontier::new(millis, &party.orders(millis)),
            cost: seconds(&self.suite.stock, &party.tests),
            party,
            with_set_up,
            trials: 0,
            spent: 0.0,
            passing: Vec::new(),
            claims: Vec::new(),
            has_failed: false,
            proofs: 0,
            is_over: false,
            is_paused: false,
        });
    }

    /// One run of the tests that their framework runs side by side shows which of them share something.
    fn add_pairs<'t>(
        &mut self,
        parallel: impl Iterator<Item = &'t TestId>,
        through_build: bool,
    ) -> Result<()> {
        let stock = &self.suite.stock;
        let cost = |test: &TestId| seconds(stock, slice::from_ref(test));
        let mut room = self.depth.seconds;
        let quickest = parallel.sorted_by(|a, b| cost(a).total_cmp(&cost(b)));
        let (fitting, others): (Vec<_>, Vec<_>) = quickest.cloned().partition(|test| {
            room -= cost(test) / 2.0;
            room > 0.0
        });
        self.swept.unfinished += others.len();
        if fitting.len() > 1 {
            self.suite
                .announce(1, "looking at what parallel tests share");
            let all = Party::of(fitting, through_build);
            let seen = self.trial(&all, &[])?;
            self.threaded.learn(&seen);
            for party in all.pairs(&seen) {
                self.add(party, false);
            }
        }
        Ok(())
    }

    fn trial(&mut self, party: &Party, holds: &[Atom]) -> Result<Observation> {
        let mut scenario = party.scenario(self.suite, self.id, holds);
        (scenario.warm, scenario.variation.traced) = (true, true);
        let seen = self.suite.run(&scenario)?;
        // A warm JVM's first trial only loads what later ones use.
        self.depth.seconds -= if self.has_begun { seen.seconds } else { 0.0 };
        self.has_begun = true;
        Ok(seen)
    }

    /// Those that have had the least time so far. None once the search is over.
    fn next_batch(&mut self) -> Option<Vec<(usize, Vec<Atom>)>> {
        let left = self.suite.host.seconds_left().unwrap_or(f64::INFINITY);
        let left = left.min(self.depth.seconds);
        let level = |at: &usize| self.quests[*at].spent + self.quests[*at].cost;
        let open = (0..self.quests.len()).filter(|&at| {
            let quest = &self.quests[at];
            self.is_open(quest)
                && !quest.is_paused
                && quest.trials < self.depth.trials
                && quest.cost < left
        });
        let open = Vec::from_iter(open.sorted_by(|a, b| level(a).total_cmp(&level(b))));
        let highest = 2.0 * level(open.first()?) + LEAD_SECONDS;
        let mut room = left / 2.0;
        let due = open.iter().copied().take_while(|at| {
            let fits = room > 0.0 && level(at) <= highest;
            room -= self.quests[*at].cost;
            fits
        });
        let due = Vec::from_iter(due);
        let phase = format!("holding the threads of {} tests", open.len());
        if self.swept.trials == 0 {
            self.suite.announce(self.depth.trials, &phase);
        }
        let with_holds = |at: usize| Some((at, self.quests[at].frontier.take()?));
        Some(due.into_iter().filter_map(with_holds).collect())
    }

    fn is_open(&self, quest: &Quest) -> bool {
        let is_found = |test: &TestId| self.swept.findings.contains_key(test);
        !quest.is_over && !quest.frontier.is_empty() && !quest.party.tests.iter().all(is_found)
    }

    fn try_out(&mut self, batch: Vec<(usize, Vec<Atom>)>) -> Result<()> {
        let (apart, shared): (Vec<_>, Vec<_>) = batch.into_iter().partition(|(at, holds)| {
            let party = &self.quests[*at].party;
            party.is_held_in_set_up(holds)
                || party.through_build
                || self.threaded.is_parallel(&party.tests[0])
        });
        let groups = apart.into_iter().map(|it| vec![it]).chain([shared]);
        for group in groups.filter(|group| !group.is_empty()) {
            let parties = group.iter().map(|(at, _)| &self.quests[*at].party.tests);
            let tests = Vec::from_iter(parties.flatten().cloned());
            let holds = Vec::from_iter(group.iter().flat_map(|(_, holds)| holds).cloned());
            let through_build = self.quests[group[0].0].party.through_build;
            let seen = self.trial(&Party::of(tests.clone(), through_build), &holds)?;
            // What the tests do not account for went into their classes' set-up and the JVM.
            let overhead = (seen.seconds - seconds(&seen, &tests)).max(0.0) / group.len() as f64;
            let traces = Traces::of(&seen);
            for (at, holds) in group {
                let quest = &mut self.quests[at];
                quest.cost = seconds(&seen, &quest.party.tests);
                quest.spent += quest.cost + overhead;
                quest.trials += 1;
                self.swept.trials += 1;
                self.take_in(at, holds, &seen, &traces)?;
            }
        }
        Ok(())
    }

    fn take_in(
        &mut self,
        at: usize,
        holds: Vec<Atom>,
        seen: &Observation,
        traces: &Traces,
    ) -> Result<()> {
        let quest = &mut self.quests[at];
        let tests = quest.party.tests.clone();
        let trace = traces.of_tests(&tests);
        (quest.frontier).grow(&holds, &trace, &tests, quest.with_set_up);
        let mut failed = tests.iter().filter_map(|test| seen.step(test));
        let failed = failed.find(|it| {
            it.ending.failure().is_some() && !self.swept.findings.contains_key(&it.test)
        });
        let has_passed = tests.iter().all(|test| seen.passed(test));
        match failed {
            Some(step) if !holds.is_empty() => {
                (quest.claims).push(Claim::of(step, holds, &trace, quest.trials))
            }
            _ => quest.passing.extend(has_passed.then_some(holds)),
        }
        if quest.passing.is_empty() {
            let has_cycle = tests.iter().any(|test| hold::has_cycle(seen, test));
            quest.is_over = quest.trials
                >= if has_cycle {
                    MOST_TRIALS_IN_DEADLOCK
                } else {
                    MOST_TRIALS_WHILE_RED
                };
            return Ok(());
        }
        let is_due = |claim: &mut Claim| claim.controls == 0 || has_passed;
        for claim in Vec::from_iter(quest.claims.extract_if(.., is_due)) {
            if !self.quests[at].is_over && !self.swept.findings.contains_key(&claim.test) {
                self.pursue(at, claim)?;
            }
        }
        Ok(())
    }

    fn pursue(&mut self, at: usize, claim: Claim) -> Result<()> {
        let is_new = claim.controls == 0;
        self.quests[at].has_failed = true;
        if is_new && !self.prover(at).repeats(&claim)? {
            return Ok(());
        }
        let ruling = self.prover(at).prove(claim, &self.quests[at].passing)?;
        let quest = &mut self.quests[at];
        quest.proofs += usize::from(is_new);
        quest.is_over = quest.proofs == MOST_PROOFS;
        match ruling {
            Ruling::Blamed(finding, holds) => {
                let class = finding.test.class();
                self.swept.findings.insert(finding.test.clone(), *finding);
                self.spread(at, &class, &holds)?;
            }
            Ruling::Waiting(claim) => quest.claims.push(*claim),
            Ruling::Dropped => {}
        }
        Ok(())
    }

    fn prover(&self, at: usize) -> Prover<'_> {
        Prover {
            suite: self.suite,
            id: self.id,
            party: &self.quests[at].party,
            millis: self.threaded.millis,
        }
    }

    /// A thread that a class starts may fail each of its tests that runs first.
    fn spread(&mut self, from: usize, class: &TestId, holds: &[Atom]) -> Result<()> {
        let party = &self.quests[from].party;
        if !holds
            .iter()
            .all(|it| party.is_held_in_set_up(slice::from_ref(it)))
        {
            return Ok(());
        }
        for at in 0..self.quests.len() {
            let is_late = self
                .suite
                .host
                .seconds_left()
                .is_some_and(|left| left <= 0.0);
            if let [test] = &self.quests[at].party.tests[..]
                && test.class() == *class
                && !self.swept.findings.contains_key(test)
                && !is_late
                && let Some(found) = self.prover(at).prove_known(test, holds)?
            {
                self.swept.findings.insert(test.clone(), found);
            }
        }
        Ok(())
    }

    fn conclude(mut self) -> Swept {
        let tests = |wanted: &dyn Fn(&Quest) -> bool| {
            let quests = self.quests.iter().filter(|it| wanted(it));
            Vec::from_iter(quests.flat_map(|it| &it.party.tests).unique().cloned())
        };
        let (all, open) = (tests(&|_| true), tests(&|it| self.is_open(it)));
        let mut unproved = tests(&|it| it.has_failed && it.party.tests.len() == 1);
        unproved.retain(|test| !self.swept.findings.contains_key(test));
        self.swept.tests = all.len();
        self.swept.unfinished += open.len();
        self.swept.unproved = unproved;
        self.swept
    }
}

fn seconds(seen: &Observation, tests: &[TestId]) -> f64 {
    let steps = tests.iter().filter_map(|test| seen.step(test));
    steps.map(|step| step.millis as f64 / 1000.0).sum()
}
