//! What tests share within a JVM, as the agent's tracker is asked about it and reports it.

use jriffle_engine::{Atom, Entry, Observation, Scenario};
use jriffle_model::{KindName, TestName};

/// When the method or class `scope` ends, `state` is put back as it found it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Undo {
    pub scope: TestName,
    pub state: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Project,
    /// Behind a field of the test, so it may last no longer than the test does.
    Held,
    Library,
    Database,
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

/// Each adds to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// The static fields of the project, and the JDK's state.
    Project,
    /// What is behind the fields of tests, and mocks that stay open.
    Tests,
    /// The static fields of jars, and tables.
    Libraries,
}

/// `scenario` with the state logged that its tests share, and with `undo` put back.
pub fn tracking(mut scenario: Scenario, depth: Depth, undo: &[Undo]) -> Scenario {
    let reach = match depth {
        Depth::Project => "project",
        Depth::Tests => "tests",
        Depth::Libraries => "libraries",
    };
    let reach = Atom::setting("track", reach);
    let files = scenario
        .hidden
        .iter()
        .map(|file| Atom::setting("file", file));
    let undo = undo.iter().map(|it| Atom {
        during: it.scope.0.clone(),
        ..Atom::setting("undo", &it.state)
    });
    scenario.variation.parts[0].settings =
        Some([reach].into_iter().chain(files).chain(undo).collect());
    Scenario {
        patient: true,
        ..scenario
    }
}

pub fn uses(seen: &Observation, kind: KindName) -> Vec<StateUse> {
    let read = |entry: &Entry| StateUse {
        scope: TestName(entry.atom.during.clone()),
        state: entry.subject.clone(),
        owner: match entry.atom.value.as_str() {
            "project" => Owner::Project,
            "held" => Owner::Held,
            "library" => Owner::Library,
            "database" => Owner::Database,
            _ => Owner::Jdk,
        },
        overwrites: entry.atom.api == "overwrites",
        change: entry.extra.first().map(|digest| Change {
            digest: digest.clone(),
            path: entry.extra(1).to_owned(),
            before: entry.stock.concat(),
            after: entry.varied.concat(),
            stack: entry.stack.clone(),
        }),
    };
    seen.log_of(kind).map(read).collect()
}
