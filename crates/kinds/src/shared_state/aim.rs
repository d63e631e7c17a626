//! Orders in which tests meet values of shared state that no earlier order gave them.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::Seed;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::Layout;
use super::state::{Owner, StateUse};
use jriffle_engine::Suite;

/// Later orders are only random.
pub const AIMED_ORDERS: usize = 8;
const MOST_MOVES: usize = 1500;
/// Bounds the moves times the uses of state, so that a large suite waits for a second or two.
const MOST_WORK: usize = 10_000_000;

/// A piece of state that some test changes. Tests are their positions in the stock run.
#[derive(Default)]
struct Shared {
    readers: Vec<usize>,
    /// The number of the value that each leaves. 0 is the value at the start.
    writers: BTreeMap<usize, usize>,
    /// Low for a counter or a log, which every test leaves in another way.
    weight: f64,
}

/// A piece of state, a value of it, and a test that finds it so.
type Meeting = (usize, usize, usize);

pub struct Aim<'a> {
    layout: &'a Layout<'a>,
    jvms: Vec<usize>,
    shared: Vec<Shared>,
    /// For each test, the state that it uses, and whether it reads it.
    uses: Vec<Vec<(usize, bool)>>,
}

impl<'a> Aim<'a> {
    pub fn new(suite: &Suite, layout: &'a Layout<'a>, survey: &[StateUse]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (at, method) in suite.methods.iter().enumerate() {
            positions.entry(&method.id.name).or_default().push(at);
        }
        let mut by_state = BTreeMap::<_, Vec<_>>::new();
        for used in survey {
            let tests = positions.get(&used.scope).into_iter().flatten();
            by_state
                .entry(&used.state)
                .or_default()
                .extend(tests.map(|&test| (test, used)));
        }
        let (mut shared, mut uses) = (Vec::new(), vec![Vec::new(); suite.methods.len()]);
        for users in by_state.into_values() {
            let (mut state, mut values) = (Shared::default(), HashMap::new());
            let mut value = 0;
            for (test, used) in &users {
                state.readers.extend((!used.overwrites).then_some(*test));
                if let Some(change) = &used.change {
                    let next = values.len() + 1;
                    value = *values.entry(&change.digest).or_insert(next);
                }
                if used.overwrites || used.change.is_some() {
                    state.writers.insert(*test, value);
                }
            }
            if values.is_empty() {
                continue;
            }
            if users[0].1.owner == Owner::Jdk {
                state.readers = (0..uses.len()).collect();
            }
            state.readers = state.readers.into_iter().sorted().dedup().collect();
            state.weight = (values.len() as f64 * (state.readers.len() as f64).sqrt()).recip();
            for &test in state.readers.iter().chain(state.writers.keys()) {
                let reads = state.readers.binary_search(&test).is_ok();
                uses[test].push((shared.len(), reads));
                uses[test].dedup();
            }
            shared.push(state);
        }
        let jvms = suite.methods.iter().map(|method| method.jvm).collect();
        Self {
            layout,
            jvms,
            shared,
            uses,
        }
    }

    fn meetings(&self, order: &[usize]) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        for jvm in order.chunk_by(|&a, &b| self.jvms[a] == self.jvms[b]) {
            let mut values = vec![0; self.shared.len()];
            for &test in jvm {
                for &(state, reads) in &self.uses[test] {
                    meetings.extend(reads.then_some((state, values[state], test)));
                    values[state] = *self.shared[state]
                        .writers
                        .get(&test)
                        .unwrap_or(&values[state]);
                }
            }
        }
        meetings
    }

    /// The order at `place` of the schedule that starts at `first`. It knows what those before it have covered.
    pub fn order(&self, place: usize, first: Seed) -> Vec<usize> {
        let mut order = self.layout.order(&self.layout.backwards());
        let mut covered = HashSet::from_iter(self.meetings(&Vec::from_iter(0..self.uses.len())));
        let mut random = ChaCha8Rng::seed_from_u64(first.0.cast_unsigned());
        for _ in 0..place {
            covered.extend(self.meetings(&order));
            order = self.climb(&covered, &mut random);
        }
        order
    }

    /// From a random order, keeps each move of a writer before a reader that brings about more new meetings.
    fn climb(&self, covered: &HashSet<Meeting>, random: &mut ChaCha8Rng) -> Vec<usize> {
        let score = |ranks: &_| -> f64 {
            let meetings = self.meetings(&self.layout.order(ranks)).into_iter();
            let new = meetings.filter(|meeting| !covered.contains(meeting));
            new.map(|(state, ..)| self.shared[state].weight).sum()
        };
        let mut ranks = self.layout.random(random);
        let mut best = score(&ranks);
        let work: usize = self.uses.iter().map(|states| states.len() + 10).sum();
        for _ in 0..MOST_MOVES.min(MOST_WORK / work.max(1)) {
            let Some(state) = self.shared.choose(random) else {
                break;
            };
            // By value, or the many tests that clean up would crowd out the one that does not.
            let value = random.random_range(0..=state.writers.values().copied().max().unwrap_or(0));
            let writers = state.writers.iter().filter(|(_, left)| **left == value);
            let writers = Vec::from_iter(
                writers
                    .map(|(test, _)| Some(*test))
                    .chain((value == 0).then_some(None)),
            );
            let (Some(&writer), Some(&reader)) =
                (writers.choose(random), state.readers.choose(random))
            else {
                continue;
            };
            let mut moved = ranks.clone();
            self.layout.bring_together(
                &mut moved,
                writer.filter(|&writer| writer != reader),
                reader,
            );
            let new = score(&moved);
            if new > best {
                (ranks, best) = (moved, new);
            }
        }
        self.layout.order(&ranks)
    }
}
