//! The delays that a run made, and those that it is to make.

use std::collections::BTreeSet;

use jriffle_model::{Delay, TestId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedDelay {
    pub delay: Delay,
    /// The one test or class in which it applies. None for each.
    pub during: Option<String>,
}

impl From<Delay> for PlannedDelay {
    fn from(delay: Delay) -> Self {
        Self {
            delay,
            during: None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct LateCall {
    /// The name of the test or class that was running. Empty in a program.
    pub during: String,
    /// At its full length, which the sum may have cut.
    pub delay: Delay,
    /// The first frame outside the JDK.
    pub site: String,
    pub stack: Vec<String>,
}

/// A sleep or a timeout of the test's own thread that ran to its end. They are logged only beside planned delays.
#[derive(Debug, Clone)]
pub struct SpentWait {
    pub during: String,
    pub is_sleep: bool,
    pub millis: u64,
    pub site: String,
}

#[derive(Debug, Clone, Default)]
pub struct DelayLog {
    /// The tests and classes that used a second thread.
    pub threaded: BTreeSet<String>,
    pub late: Vec<LateCall>,
    pub waits: Vec<SpentWait>,
}

impl DelayLog {
    pub(crate) fn absorb(&mut self, later: Self) {
        self.threaded.extend(later.threaded);
        self.late.extend(later.late);
        self.waits.extend(later.waits);
    }

    /// Those made in `test`, and then those in the set-up around it. Each once.
    pub(crate) fn late_for(&self, test: &TestId) -> Vec<&LateCall> {
        let mut calls = Vec::from_iter(
            self.late
                .iter()
                .filter(|call| is_around(&call.during, test)),
        );
        calls.sort_by_key(|call| call.during != test.name.0);
        let mut known = BTreeSet::new();
        calls.retain(|call| known.insert(call.delay.to_string()));
        calls
    }

    pub(crate) fn waits_of<'l>(&'l self, test: &'l TestId) -> impl Iterator<Item = &'l SpentWait> {
        self.waits
            .iter()
            .filter(|wait| is_around(&wait.during, test))
    }

    pub(crate) fn uses_threads(&self, test: &TestId) -> bool {
        self.threaded.iter().any(|during| is_around(during, test))
    }
}

/// Whether `during` is `test` itself, its method, a class around it, or the whole program.
fn is_around(during: &str, test: &TestId) -> bool {
    let rest = test.name.0.strip_prefix(during);
    during.is_empty()
        || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['#', '$', '[']))
}
