//! Counts how often each failure of the stock run has come back, in whatever launch.

use std::collections::BTreeMap;

use jriffle_model::TestId;
use parking_lot::Mutex;

use crate::observation::Observation;

/// A coin fails this often in a row once in 256 times.
const STOCK_REPEATS: usize = 8;

/// A test that has since ended without failing is dropped.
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

    /// Another failure says nothing of the one in the stock run. One that ends the JVM counts all the same, since it is so dear to repeat.
    pub fn count(&self, stock: &Observation, seen: &Observation) {
        self.0.lock().retain(|test, count| {
            let Some(step) = seen.step(test) else {
                return true;
            };
            *count += usize::from(seen.agrees_on(test, stock) || step.ending.is_fatal());
            seen.failed(test)
        });
    }

    pub fn waiting(&self) -> Vec<TestId> {
        let counts = self.0.lock();
        let waiting = counts.iter().filter(|(_, count)| **count < STOCK_REPEATS);
        waiting.map(|(test, _)| test.clone()).collect()
    }

    /// How many more runs it takes to tell that `test` always fails.
    pub fn lacking(&self, test: &TestId) -> usize {
        STOCK_REPEATS.saturating_sub(self.0.lock().get(test).copied().unwrap_or(0))
    }
}
