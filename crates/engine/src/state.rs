//! What tests share within a JVM, as the agent's tracker is asked about it and reports it.

use jriffle_model::TestName;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    /// Whether to follow the static fields of jars too.
    pub libraries: bool,
    pub undo: Vec<Undo>,
}

/// When the method or class `scope` ends, `state` is put back as it found it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Undo {
    pub scope: TestName,
    pub state: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Project,
    Library,
    /// A system property, a default or a file. Only changes are seen, so any test may read it.
    Jdk,
}

/// A method or a class came to a piece of state.
#[derive(Debug, Clone)]
pub struct StateUse {
    pub scope: TestName,
    /// Such as `a.B.cache` or `system property a.b`.
    pub state: String,
    pub owner: Owner,
    /// Its first access was a write, so the earlier value cannot matter to it.
    pub overwrites: bool,
    /// Present if it left the state other than it found it.
    pub change: Option<Change>,
}

#[derive(Debug, Clone, Default)]
pub struct Change {
    /// Of the whole state afterwards.
    pub digest: String,
    /// Into the state, to the first value that differs.
    pub path: String,
    pub before: String,
    pub after: String,
    /// Of the write, for state that was to be undone.
    pub stack: Vec<String>,
}
