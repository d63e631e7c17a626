//! What the engine asks of the world.

use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::NaiveDate;
use jriffle_model::{Results, Source, TestId};

use crate::observation::Observation;
use crate::scenario::Scenario;

/// Whatever stopped an executor or a host. The engine only passes it on.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

pub trait Executor: Sync {
    /// One attempt. What it does not reach is the engine's to try again.
    fn run(&self, scenario: &Scenario) -> Result<Observation>;
}

/// The user and the project's files. A plain program has few of these.
pub trait Host: Sync {
    fn phase(&self, _name: &str) {}
    /// Something worth keeping on the screen.
    fn say(&self, _line: &str) {}
    /// About this many tests are still to be run.
    fn expect_tests(&self, _count: usize) {}
    /// About this many launches of a few tests come next.
    fn expect_launches(&self, _count: usize) {}
    /// One begins.
    fn launching(&self) {}
    /// What is left of `--time-limit`.
    fn seconds_left(&self) -> Option<f64> {
        None
    }
    fn today(&self) -> NaiveDate {
        chrono::Utc::now().date_naive()
    }
    fn save(&self, _results: &Results) -> Result<()> {
        Ok(())
    }
    fn source(&self, _frame: &str, _module: &str) -> Option<Source> {
        None
    }
    /// Where a test or its class is declared, for a failure that has no line.
    fn declaration(&self, _test: &TestId) -> Option<Source> {
        None
    }
    /// A line that gives `number`, looked for in the `likeliest` files first.
    fn mention(&self, _number: &str, _likeliest: &[String], _module: &str) -> Option<Source> {
        None
    }
    /// The usual repair for a dependence on this API.
    fn advice(&self, _api: &str) -> String {
        String::new()
    }
    /// The files that earlier runs left behind, and that may be why a test now fails with this message.
    fn leftovers(&self, _message: &str) -> Vec<String> {
        Vec::new()
    }
    /// A command that runs `scenario` and reports on `target`.
    fn replay_command(&self, scenario: &Scenario, target: &TestId) -> Result<String>;
}

/// Once it is spent, a scenario runs nothing. One that a warm JVM takes is free.
pub struct Budget<'a> {
    executor: &'a dyn Executor,
    limit: usize,
    asked: AtomicUsize,
    free: AtomicUsize,
}

impl<'a> Budget<'a> {
    pub fn new(executor: &'a dyn Executor, limit: usize) -> Self {
        Self {
            executor,
            limit,
            asked: AtomicUsize::new(0),
            free: AtomicUsize::new(0),
        }
    }

    pub fn spent(&self) -> usize {
        self.asked.load(Ordering::Relaxed).min(self.limit)
    }

    /// How many scenarios have run in a JVM that had run others.
    pub fn warm_runs(&self) -> usize {
        self.free.load(Ordering::Relaxed)
    }

    pub fn left(&self) -> usize {
        self.limit - self.spent()
    }

    /// Whether some run was not made, so that what was seen since proves nothing.
    pub fn has_refused(&self) -> bool {
        self.asked.load(Ordering::Relaxed) > self.limit
    }
}

impl Executor for Budget<'_> {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        if self.asked.fetch_add(1, Ordering::Relaxed) >= self.limit {
            return Ok(Observation::default());
        }
        let seen = self.executor.run(scenario)?;
        if scenario.warm && seen.has_reused_jvms() {
            self.asked.fetch_sub(1, Ordering::Relaxed);
            self.free.fetch_add(1, Ordering::Relaxed);
        }
        Ok(seen)
    }
}
