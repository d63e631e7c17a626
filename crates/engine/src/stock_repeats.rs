//! Counts how often each failure of the stock run has come back, in whatever launch.

use std::collections::BTreeMap;

use jriffle_model::TestId;
use parking_lot::Mutex;

use crate::observation::Observation;

/// A coin fails this often in a row once in 256 times.
pub(crate) const STOCK_REPEATS: usize = 8;

/// A test that has ended in another way since is dropped.
pub(crate) struct StockRepeats(Mutex<BTreeMap<TestId, usize>>);

impl StockRepeats {
    pub fn of(stock: &Observation) -> Self {
        let failed = Self::repeatable(stock).map(|test| (test.clone(), 0));
        Self(Mutex::new(failed.collect()))
    }

    /// The failures of `stock` that leave their JVM running.
    pub fn repeatable(stock: &Observation) -> impl Iterator<Item = &TestId> {
        stock.tests().filter(|test| {
            let ending = stock.ending(test);
            ending.failure().is_some() && !ending.is_fatal()
        })
    }

    pub fn count(&self, stock: &Observation, seen: &Observation) {
        self.0.lock().retain(|test, count| {
            let ran = seen.step(test).is_some();
            *count += usize::from(ran);
            !ran || seen.agrees_on(test, stock)
        });
    }

    pub fn waiting(&self) -> Vec<TestId> {
        let counts = self.0.lock();
        let waiting = counts.iter().filter(|(_, count)| **count < STOCK_REPEATS);
        waiting.map(|(test, _)| test.clone()).collect()
    }

    /// Whether it has failed in the same way often enough, and done nothing else.
    pub fn is_settled(&self, test: &TestId) -> bool {
        self.0
            .lock()
            .get(test)
            .is_some_and(|&count| count >= STOCK_REPEATS)
    }
}
