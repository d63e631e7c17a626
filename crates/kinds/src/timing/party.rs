//! The tests that a search runs as one: a test with threads of its own, or two that their framework runs side by side.

use std::collections::{BTreeSet, HashMap, HashSet};

use jriffle_engine::{Atom, Observation, Scenario, Suite, Variation};
use jriffle_model::{ExecutionId, TestId};

use super::hold::{self, Manner, NAME};
use super::trace::{Access, Act, Traces};

/// Pairs of tests that share something, from one run.
const MOST_PAIRS: usize = 200;
const EVERY_START: std::ops::RangeInclusive<u32> = 1..=999;

/// What the executions have shown of the tests and classes, by their names.
#[derive(Default, Clone)]
pub struct Threaded {
    with_own_threads: HashSet<String>,
    parallel: HashSet<String>,
    in_depth: HashSet<String>,
    /// The longest that a thread may be held.
    pub millis: u32,
}

impl Threaded {
    pub fn learn(&mut self, seen: &Observation) {
        for entry in seen.log_of(NAME) {
            let scopes = match entry.atom.api.as_str() {
                "own-threads" => &mut self.with_own_threads,
                "parallel" => &mut self.parallel,
                "in-depth" => &mut self.in_depth,
                _ => continue,
            };
            scopes.insert(entry.atom.during.clone());
            self.millis = self.millis.max(hold::millis(&entry.atom));
        }
    }

    pub fn has_own_threads(&self, test: &TestId) -> bool {
        (test.name.scopes()).any(|scope| self.with_own_threads.contains(scope))
    }

    pub fn is_parallel(&self, test: &TestId) -> bool {
        self.parallel.contains(&test.name.0)
    }

    pub fn is_wanted_in_depth(&self, test: &TestId) -> bool {
        self.in_depth.contains(&test.name.0)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Party {
    pub tests: Vec<TestId>,
    /// Only the build tool runs them side by side.
    pub through_build: bool,
}

impl Party {
    pub fn of(tests: Vec<TestId>, through_build: bool) -> Self {
        Self {
            tests,
            through_build,
        }
    }

    /// The holds that each make its threads, or its tests, take turns in one way.
    pub fn orders(&self, millis: u32) -> Vec<Atom> {
        let brief = Manner::turn(hold::BRIEF);
        let at = |api: &str, site: &str, calls: Vec<u32>, test: &TestId| Atom {
            api: api.to_owned(),
            site: site.to_owned(),
            calls,
            value: String::new(),
            during: test.name.0.clone(),
        };
        if let [test] = &self.tests[..] {
            let every = |api| at(api, Atom::ANYWHERE, EVERY_START.collect(), test);
            return vec![
                brief.hold(&every("start"), millis),
                brief.last_first().hold(&every("start"), millis),
                brief.hold(&every("starter"), millis),
            ];
        }
        let start = |test: &TestId| at(hold::TEST, &test.name.0.replace('#', "."), vec![1], test);
        Vec::from_iter(
            self.tests
                .iter()
                .map(|test| brief.hold(&start(test), millis)),
        )
    }

    /// Whether `holds` reach into the set-up of its class, and so into any other test of that.
    pub fn is_held_in_set_up(&self, holds: &[Atom]) -> bool {
        (holds.iter()).any(|hold| self.tests.iter().all(|test| test.name.0 != hold.during))
    }

    pub fn scenario(&self, suite: &Suite, id: ExecutionId, holds: &[Atom]) -> Scenario {
        let mut scenario = suite.scenario(Variation::only(id, holds), &self.tests);
        scenario.through_build |= self.through_build;
        scenario
    }

    /// The pairs of its tests in which one has written in `seen` what the other has touched. Those come first where both did so at a site.
    /// The others are not worth a build for each trial.
    pub fn pairs(&self, seen: &Observation) -> Vec<Self> {
        let named = HashMap::<_, _>::from_iter(self.tests.iter().map(|it| (&it.name.0, it)));
        let mut accesses = Traces::of(seen).of_tests(&self.tests);
        accesses.retain(|it| !self.through_build || it.atom.api != hold::TEST);
        let mut by_place = HashMap::<_, Vec<&Access>>::new();
        for access in accesses.iter().filter(|it| it.is_of_data()) {
            let known = by_place.entry(access.place).or_default();
            let is_known =
                |it: &&Access| it.atom.during == access.atom.during && it.act == access.act;
            if !known.iter().rev().take(MOST_PAIRS).any(is_known) {
                known.push(access);
            }
        }
        let mut pairs = BTreeSet::new();
        for accesses in by_place.values() {
            let writes = accesses.iter().filter(|it| it.act != Act::Read);
            for write in writes.take(MOST_PAIRS) {
                for other in accesses.iter().take(MOST_PAIRS) {
                    let mut two = [write, other].map(|it| named[&it.atom.during].clone());
                    two.sort();
                    if two[0].method() != two[1].method() && two[0].module == two[1].module {
                        pairs.insert((
                            other.atom.api == hold::TEST,
                            Self::of(two.into(), self.through_build),
                        ));
                    }
                }
            }
        }
        let mut taken = BTreeSet::new();
        let pairs = pairs.into_iter().map(|(_, party)| party);
        Vec::from_iter(pairs.filter(|it| taken.insert(it.clone())).take(MOST_PAIRS))
    }
}
