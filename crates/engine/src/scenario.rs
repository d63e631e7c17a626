//! One run to make.

use jriffle_model::{Delay, ExecutionId, Mode, Seed, TestId};
use serde::{Deserialize, Serialize};

use crate::choice::Choice;
use crate::delay::PlannedDelay;
use crate::read::Read;
use crate::state::Tracking;
use crate::surroundings::Surrounding;

/// The boot jar is loaded and changes nothing.
pub const OFF: ExecutionId = ExecutionId {
    mode: Mode::Off,
    seed: Seed(0),
};

/// It starts in a new JVM, and its steps share that JVM as far as the build lets them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// Test methods in the order to run them, repeats allowed. The stock run has none, and runs what the build does.
    pub steps: Vec<TestId>,
    /// Methods and classes that must not start, since they have run or would end the JVM.
    pub avoid: Vec<TestId>,
    /// Methods that an execution leaves out, since it could vary nothing in them.
    pub needless: Vec<TestId>,
    pub variation: Variation,
    /// Whether the build tool must start the JVM. The build then chooses the order.
    pub through_build: bool,
    /// Whether steps may take several times as long as usual before they count as hanging.
    pub patient: bool,
    /// The port at which the JVM waits for a debugger. There is no time limit then.
    pub debugger: Option<u16>,
}

/// How a run differs from the stock run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    /// None for the stock JDK.
    pub id: Option<ExecutionId>,
    /// Does all the work of `id`, and then gives the stock results.
    pub control: bool,
    /// Methods that run with the stock orders all the same.
    pub spared: Vec<TestId>,
    /// Whether to log each choice.
    pub traced: bool,
    /// If set, no other choice is changed.
    pub only: Option<Only>,
    /// If set, clock, random and environment reads are logged, and these are served. A later one replaces an earlier one.
    pub reads: Option<Vec<Read>>,
    /// For the kind `environment`. Without it, the suite takes those of the ID.
    pub surroundings: Option<Vec<Surrounding>>,
    /// For the kind `timing`: if set, nothing else is late.
    pub delays: Option<Vec<PlannedDelay>>,
    /// If set, the state that tests share is logged.
    pub tracking: Option<Tracking>,
    /// The first run of each test stops before any of its code. Its class is still set up and torn down.
    pub hollow: bool,
    /// Files that the JVM must not find in its folder. What it writes in their place is thrown away.
    pub hidden: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Only {
    pub choices: Vec<Choice>,
    /// The seed of the other identity hashes and `Set.of` orders, which have no stock answer to go back to.
    pub others: u32,
}

impl From<ExecutionId> for Variation {
    fn from(id: ExecutionId) -> Self {
        Self {
            id: Some(id),
            ..Self::default()
        }
    }
}

impl Variation {
    pub(crate) fn surrounded(id: ExecutionId, surroundings: &[Surrounding]) -> Self {
        Self {
            surroundings: Some(surroundings.to_vec()),
            ..id.into()
        }
    }

    pub(crate) fn delayed(id: ExecutionId, delay: &Delay) -> Self {
        Self {
            delays: Some(vec![delay.clone().into()]),
            ..id.into()
        }
    }

    pub fn serving(reads: Vec<Read>) -> Self {
        Self {
            reads: Some(reads),
            ..OFF.into()
        }
    }
}
