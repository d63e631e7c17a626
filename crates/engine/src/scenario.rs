//! One run to make.

use jriffle_model::{ExecutionId, Mode, Seed, TestId};
use serde::{Deserialize, Serialize};

use crate::atom::Atom;
use crate::read::Read;

/// The boot jar is loaded and changes nothing.
pub const OFF: ExecutionId = ExecutionId {
    mode: Mode::Off,
    seed: Seed(0),
};

/// Unless it is `warm`, it starts in a new JVM. Its steps share that JVM as far as the build lets them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// Test methods in the order to run them, repeats allowed. The stock run has none, and runs what the build does.
    pub steps: Vec<TestId>,
    /// Methods and classes that must not start, since they have run or would end the JVM.
    pub avoid: Vec<TestId>,
    pub variation: Variation,
    /// If set, clock, random and environment reads are logged, and these are served. A later one replaces an earlier one.
    pub reads: Option<Vec<Read>>,
    /// The first run of each test stops before any of its code. Its class is still set up and torn down.
    pub hollow: bool,
    /// Files that the JVM must not find in its folder. What it writes in their place is thrown away.
    pub hidden: Vec<String>,
    /// Whether the build tool must start the JVM. The build then chooses the order.
    pub through_build: bool,
    /// Whether steps may take several times as long as usual before they count as hanging.
    pub patient: bool,
    /// Whether it may run in a JVM that has run others, with the project's classes loaded anew.
    /// What is seen there only guides a search, whose answer must then hold in new JVMs.
    pub warm: bool,
    /// The port at which the JVM waits for a debugger. There is no time limit then.
    pub debugger: Option<u16>,
}

/// How a run differs from the stock run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    /// One for each kind that is on. The stock run has none.
    pub parts: Vec<Part>,
    /// Does all the work of the parts, and then gives the stock results.
    pub control: bool,
    /// Methods in which nothing is varied all the same.
    pub spared: Vec<TestId>,
    /// Whether each call is counted and logged.
    pub traced: bool,
}

/// What one kind varies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The kind and its seed.
    pub id: ExecutionId,
    /// Atoms with no site. Without them, they follow from the ID.
    pub settings: Option<Vec<Atom>>,
    /// If set, no other call is varied.
    pub only: Option<Vec<Atom>>,
}

impl Part {
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.only.iter().chain(&self.settings).flatten()
    }
}

impl From<ExecutionId> for Part {
    fn from(id: ExecutionId) -> Self {
        Self {
            id,
            settings: None,
            only: None,
        }
    }
}

impl<P: Into<Part>> From<P> for Variation {
    fn from(part: P) -> Self {
        Self {
            parts: vec![part.into()],
            ..Self::default()
        }
    }
}

impl Variation {
    /// The name of a run, which is that of its first part. None for the stock run.
    pub fn id(&self) -> Option<ExecutionId> {
        self.parts.first().map(|part| part.id)
    }

    pub fn of(ids: &[ExecutionId]) -> Self {
        Self {
            parts: ids.iter().map(|&id| id.into()).collect(),
            ..Self::default()
        }
    }

    /// Does the same work, and varies nothing.
    pub fn into_control(self) -> Self {
        Self {
            control: true,
            ..self
        }
    }

    /// A run that costs what `id` costs, and varies nothing.
    pub fn control(id: ExecutionId) -> Self {
        Self::from(id).into_control()
    }

    pub fn set(id: ExecutionId, settings: &[Atom]) -> Self {
        Part {
            settings: Some(settings.to_vec()),
            ..id.into()
        }
        .into()
    }

    pub fn only<'a>(id: ExecutionId, atoms: impl IntoIterator<Item = &'a Atom>) -> Self {
        let only = Some(atoms.into_iter().cloned().collect());
        Part { only, ..id.into() }.into()
    }
}
