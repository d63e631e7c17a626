use std::fmt;

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// `package.Class#method`, with `[...]` after it for one invocation. A class alone stands for its set-up.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
#[serde(transparent)]
pub struct TestName(pub String);

/// The class that `class` is nested in at the top, or `class` itself.
pub fn outermost(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outer, _)| outer)
}

impl TestName {
    pub fn class(&self) -> &str {
        self.0.split_once('#').map_or(&self.0, |(class, _)| class)
    }

    pub fn outermost_class(&self) -> &str {
        outermost(self.class())
    }

    /// What it runs inside, from the outside in: no test at all, its classes, its method and itself.
    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        let cuts = self.0.match_indices(['#', '$', '[']).map(|(at, _)| at);
        let ends = [0].into_iter().chain(cuts).chain([self.0.len()]);
        ends.map(|end| &self.0[..end])
    }

    pub fn is_class(&self) -> bool {
        !self.0.contains('#')
    }

    /// The name without its invocation: the smallest unit that can be run alone.
    pub fn method(&self) -> &str {
        self.0.split_once('[').map_or(&self.0, |(method, _)| method)
    }

    /// The name of a case by its arguments in place of its number, as `a.B#c["bad"]`.
    pub fn with_row(&self, row: &str) -> Self {
        Self(format!("{}[\"{row}\"]", self.method()))
    }
}

/// Two modules may each have a test of one name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestId {
    /// The test JVM's folder, relative to the project and with `/`. Empty for the project's own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub module: String,
    pub name: TestName,
}

impl TestId {
    pub fn new(module: &str, name: &str) -> Self {
        let (module, name) = (module.to_owned(), TestName(name.to_owned()));
        Self { module, name }
    }

    /// The test or class of that name in the same module.
    pub fn sibling(&self, name: &str) -> Self {
        Self::new(&self.module, name)
    }

    pub fn siblings(&self, names: &[TestName]) -> Vec<Self> {
        names.iter().map(|name| self.sibling(&name.0)).collect()
    }

    pub fn class(&self) -> Self {
        self.sibling(self.name.class())
    }

    pub fn method(&self) -> Self {
        self.sibling(self.name.method())
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.module.as_str() {
            "" => write!(f, "{}", self.name),
            module => write!(f, "{} (in {module})", self.name),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    #[default]
    Exception,
    Timeout,
    /// The JVM ended while the test was running.
    Exit,
    /// Its threads could never go on, so the JVM was ended at once.
    Deadlock,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub kind: FailureKind,
    /// The exception's class; empty for the other kinds.
    pub exception: String,
    pub message: String,
    /// The innermost frame of the test's own class, as `a.B.c(B.java:12)`. Empty if there is none.
    pub place: String,
    pub trace: String,
}

impl Failure {
    /// Whether a framework or a wait threw it because time was up.
    pub fn is_time_limit(&self) -> bool {
        const EXCEPTIONS: [&str; 2] = ["Timeout", "TimedOut"];
        // Those of JUnit up to 4.11, and of Jupiter's `assertTimeout`, whose classes say nothing.
        const MESSAGES: [&str; 3] = [
            "test timed out after",
            "execution timed out after",
            "execution exceeded timeout",
        ];
        EXCEPTIONS.iter().any(|word| self.exception.contains(word))
            || MESSAGES.iter().any(|words| self.message.contains(words))
    }

    /// Messages are left out: they quote the order.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.kind, &self.exception, &self.place) == (other.kind, &other.exception, &other.place)
    }
}
