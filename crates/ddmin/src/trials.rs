//! Runs the test: once for each list, and ahead of the search where there are jobs to spare.

use std::collections::HashMap;
use std::{panic, thread};

use crate::search::Search;
use crate::{Outcome, Selection};

pub struct Trials<F, E> {
    test: F,
    used: HashMap<[u64; 2], Outcome>,
    /// Results that the search has not asked for yet.
    ahead: HashMap<[u64; 2], Result<Outcome, E>>,
}

impl<F: Fn(&Selection) -> Result<Outcome, E> + Sync, E: Send> Trials<F, E> {
    pub fn new(test: F) -> Self {
        Self {
            test,
            used: HashMap::new(),
            ahead: HashMap::new(),
        }
    }

    pub fn runs(&self) -> usize {
        self.used.len() + self.ahead.len()
    }

    /// The outcome, if the search has asked for it before.
    pub fn recall(&self, candidate: &Selection) -> Option<Outcome> {
        self.used.get(&candidate.fingerprint()).copied()
    }

    /// The outcome of `candidate`, which is the next of `search`.
    pub fn decide(
        &mut self,
        search: &Search,
        candidate: &Selection,
        jobs: usize,
    ) -> Result<Outcome, E> {
        let key = candidate.fingerprint();
        let outcome = match self.ahead.remove(&key) {
            Some(result) => result,
            None if jobs == 1 => (self.test)(candidate),
            None => self.run_beside(candidate, &self.likeliest(search, jobs)[1..]),
        }?;
        self.used.insert(key, outcome);
        Ok(outcome)
    }

    fn run_beside(&mut self, candidate: &Selection, guesses: &[Selection]) -> Result<Outcome, E> {
        let test = &self.test;
        thread::scope(|scope| {
            let threads = Vec::from_iter(guesses.iter().map(|guess| scope.spawn(|| test(guess))));
            let result = test(candidate);
            for (guess, thread) in guesses.iter().zip(threads) {
                let guessed = thread.join().unwrap_or_else(|p| panic::resume_unwind(p));
                self.ahead.insert(guess.fingerprint(), guessed);
            }
            result
        })
    }

    /// The untested lists that the search is most likely to ask for, its next one first.
    fn likeliest(&self, search: &Search, count: usize) -> Vec<Selection> {
        let mut chosen = Vec::new();
        let mut futures = vec![(1.0_f64, search.clone())];
        // Futures meet again at the same lists, so an unbounded walk could take exponential time.
        for _ in 0..count.saturating_mul(64) {
            let best = (0..futures.len()).max_by(|&a, &b| futures[a].0.total_cmp(&futures[b].0));
            let Some(best) = best.filter(|_| chosen.len() < count) else {
                break;
            };
            let (chance, future) = futures.swap_remove(best);
            let Some(candidate) = future.candidate() else {
                continue;
            };
            let key = candidate.fingerprint();
            let failing = match (self.used.get(&key), self.ahead.get(&key)) {
                (Some(outcome), _) | (_, Some(Ok(outcome))) => f64::from(*outcome == Outcome::Fail),
                (_, Some(Err(_))) => continue,
                (None, None) => {
                    if !chosen.contains(&candidate) {
                        chosen.push(candidate);
                    }
                    future.chance_of_failing()
                }
            };
            for (failed, share) in [(true, failing), (false, 1.0 - failing)] {
                if share > 0.0 {
                    let mut next = future.clone();
                    next.advance(failed);
                    futures.push((chance * share, next));
                }
            }
        }
        chosen
    }
}
