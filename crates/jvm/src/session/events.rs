//! The lines that the agent writes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jriffle_model::{ExecutionId, Failure, TestName};
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Jvm(Jvm),
    Launch(Launch),
    Start(Start),
    End(End),
    /// A framework builds the class, and may run its code, before any test starts.
    Discovering {
        name: TestName,
    },
    Discovered,
    /// A test that runs outside every framework that the agent follows.
    Unseen {
        name: TestName,
    },
    /// The running tests can never go on, so the JVM is about to halt.
    Stuck {
        message: String,
    },
    /// The driver has run every step.
    Done,
    /// A warm JVM has finished a plan.
    Rested {
        fitness: Fitness,
    },
    Error {
        message: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fitness {
    /// It can take another plan.
    Fit,
    /// What it has reported stands, but its tests have left too much behind.
    Spent,
    /// It has not run the tests as a new JVM would.
    Unfit,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Jvm {
    pub pid: u32,
    #[serde(default)]
    pub main: Option<String>,
    pub java_home: PathBuf,
    pub jdk: String,
    pub folder: PathBuf,
    pub id: Option<ExecutionId>,
}

/// What it takes to start a test JVM again without its build tool.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    pub arguments: Vec<String>,
    pub class_path: Vec<PathBuf>,
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
    pub assertions: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Start {
    pub name: TestName,
    pub root: Option<String>,
    pub framework: String,
    pub display: Option<String>,
    pub row: Option<String>,
    pub origin: Option<PathBuf>,
    #[serde(default)]
    pub unshuffled: bool,
    /// Its class declares the order of its tests.
    #[serde(default)]
    pub ordered: bool,
    /// It runs on a thread of a pool.
    #[serde(default)]
    pub pooled: bool,
    /// A template or factory, around its invocations.
    #[serde(default)]
    pub container: bool,
}

#[derive(Debug, Deserialize)]
pub struct End {
    pub name: TestName,
    pub outcome: Outcome,
    /// A skip that is not the test's own doing.
    #[serde(default)]
    pub blocked: bool,
    #[serde(default)]
    pub millis: u64,
    #[serde(default)]
    pub loaded: u64,
    #[serde(default)]
    pub choices: u64,
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Skipped,
    Passed,
    Failed,
}
