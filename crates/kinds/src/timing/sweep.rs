//! The search for interleavings: one set of holds after another for each test, many tests in each trial of a warm JVM.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::slice;

use itertools::Itertools;
use jriffle_engine::{Atom, Observation, Result, Suite};
use jriffle_model::{ExecutionId, Finding, TestId};

use super::party::{Party, Threaded};
use super::prove::{Claim, Prover, Ruling};
use super::quest::Quest;
use super::trace::Traces;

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

pub struct Sweep<'a> {
    suite: &'a Suite<'a>,
    id: ExecutionId,
    threaded: Cow<'a, Threaded>,
    depth: Depth,
    quests: Vec<Quest>,
    has_begun: bool,
    swept: Swept,
}

impl<'a> Sweep<'a> {
    pub fn run(
        suite: &'a Suite<'a>,
        id: ExecutionId,
        threaded: &'a Threaded,
        tests: &[TestId],
        depth: Depth,
    ) -> Result<Swept> {
        let mut sweep = Self {
            suite,
            id,
            threaded: Cow::Borrowed(threaded),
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
            for quest in &mut sweep.quests {
                quest.is_given_up = true;
            }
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
        let quest = Quest::new(party, with_set_up, millis, &self.suite.stock);
        self.quests.push(quest);
    }

    /// One run of the tests that their framework runs side by side shows which of them share something.
    fn add_pairs<'t>(
        &mut self,
        parallel: impl Iterator<Item = &'t TestId>,
        through_build: bool,
    ) -> Result<()> {
        let stock = &self.suite.stock;
        let cost = |test: &TestId| stock.seconds_of([test]);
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
            self.threaded.to_mut().learn(&seen);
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
                && !quest.is_given_up
                && quest.trials < self.depth.trials
                && quest.cost < left
        });
        let open = Vec::from_iter(open.sorted_by(|a, b| level(a).total_cmp(&level(b))));
        let highest = 2.0 * level(open.first()?) + LEAD_SECONDS;
        // A traced test may take several times as long as it did in the stock run.
        let mut room = left / 4.0;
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
        quest.may_prove() && !quest.frontier.is_empty() && !quest.party.tests.iter().all(is_found)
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
            let overhead = (seen.seconds - seen.seconds_of(&tests)).max(0.0) / group.len() as f64;
            let traces = Traces::of(&seen);
            for (at, holds) in group {
                self.swept.trials += 1;
                let is_found = |test: &TestId| self.swept.findings.contains_key(test);
                for claim in self.quests[at].take_in(holds, (&seen, &traces), overhead, is_found) {
                    self.pursue(at, claim)?;
                }
            }
        }
        Ok(())
    }

    fn pursue(&mut self, at: usize, claim: Claim) -> Result<()> {
        if !self.quests[at].may_prove() || self.swept.findings.contains_key(&claim.test) {
            return Ok(());
        }
        let is_new = claim.controls == 0;
        self.quests[at].has_failed = true;
        if is_new && !self.prover(at).repeats(&claim)? {
            return Ok(());
        }
        let ruling = self.prover(at).prove(claim, &self.quests[at].passing)?;
        let quest = &mut self.quests[at];
        quest.proofs += usize::from(is_new);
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
        let is_in_set_up = |hold: &Atom| party.is_held_in_set_up(slice::from_ref(hold));
        if !holds.iter().all(is_in_set_up) {
            return Ok(());
        }
        let host = self.suite.host;
        for at in 0..self.quests.len() {
            let is_late = host.seconds_left().is_some_and(|left| left <= 0.0);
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
        let (all, mut open) = (tests(&|_| true), tests(&|it| self.is_open(it)));
        open.retain(|test| self.suite.stock.passed(test));
        let mut unproved = tests(&|it| it.has_failed && it.party.tests.len() == 1);
        unproved.retain(|test| !self.swept.findings.contains_key(test));
        self.swept.tests = all.len();
        self.swept.unfinished += open.len();
        self.swept.unproved = unproved;
        self.swept
    }
}
