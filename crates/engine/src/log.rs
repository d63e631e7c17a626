//! What the kinds really did in a JVM, as its log tells it.

use std::collections::HashSet;

use jriffle_model::{KindName, TestId};

use crate::atom::Atom;

/// Past this many calls at a site, the runtime writes only each multiple of it.
const SAMPLING: u32 = 64;
/// Follows each item of a list, in the plan and in the log.
pub const ITEM_END: char = '\u{1f}';
const FRAMEWORKS: [&str; 7] = [
    "org.junit.",
    "junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.surefire.",
];

/// Whether `frame` is in no code of the project or its libraries.
pub fn is_in_framework(frame: &str) -> bool {
    !frame.contains('(') || FRAMEWORKS.iter().any(|prefix| frame.starts_with(prefix))
}

/// One line of the log. All but its atom may be empty.
#[derive(Debug, Clone)]
pub struct Entry {
    pub kind: KindName,
    /// Its `during` is the test or class that was running.
    pub atom: Atom,
    /// Innermost frame first. A call that was only counted has none.
    pub stack: Vec<String>,
    /// What the question was about, such as a listed class or a field.
    pub subject: String,
    /// The answer with nothing varied, and the one that was given.
    pub stock: Vec<String>,
    pub varied: Vec<String>,
    /// Each kind says what these mean.
    pub extra: Vec<String>,
}

impl Entry {
    /// The API of a note that the file in `subject` was opened. An executor keeps it only if the build has made that file.
    pub const OPENED: &str = "opened";

    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split('\t');
        let mut next = || fields.next().unwrap_or_default();
        let (kind, during, atom) = (next().parse().ok()?, next().into(), next().parse().ok()?);
        Some(Self {
            kind,
            atom: Atom { during, ..atom },
            stack: Self::items(next()),
            subject: next().to_owned(),
            stock: Self::items(next()),
            varied: Self::items(next()),
            extra: fields.map(str::to_owned).collect(),
        })
    }

    /// Those of a field that is a list.
    pub fn items(field: &str) -> Vec<String> {
        field
            .split_terminator(ITEM_END)
            .map(str::to_owned)
            .collect()
    }

    pub fn extra(&self, at: usize) -> &str {
        self.extra.get(at).map_or("", String::as_str)
    }

    /// The highest number that a call at its site may have had before the next line was written.
    pub fn last_call(&self) -> u32 {
        match self.atom.calls.first().copied().unwrap_or(1) {
            call @ ..SAMPLING => call,
            call => call | (SAMPLING - 1),
        }
    }

    /// Whether it happened in `test` itself, its method, a class around it, or outside all tests.
    pub fn is_around(&self, test: &TestId) -> bool {
        test.name.scopes().any(|scope| scope == self.atom.during)
    }
}

/// The tests and classes during which something was logged.
pub struct Scopes<'l>(HashSet<&'l str>);

impl<'l> Scopes<'l> {
    pub fn of(log: impl Iterator<Item = &'l Entry>) -> Self {
        Self(log.map(|entry| entry.atom.during.as_str()).collect())
    }

    /// As [`Entry::is_around`] for any entry. The set-up of `root` counts for all that runs in it.
    pub fn surround(&self, test: &TestId, root: Option<&str>) -> bool {
        let mut scopes = test.name.scopes().chain(root);
        scopes.any(|scope| self.0.contains(scope))
    }
}

/// Whether the calls that `atom` names were made, and got its answer.
pub fn was_made(atom: &Atom, log: &[Entry]) -> bool {
    let mut own = log
        .iter()
        .filter(|it| it.atom.api == atom.api && it.atom.site == atom.site);
    if !atom.value.is_empty() {
        return own.any(|it| it.atom.calls == atom.calls && it.atom.value == atom.value);
    }
    let last = own.clone().map(Entry::last_call).max();
    own.any(|it| atom.site == Atom::ANYWHERE || !it.stack.is_empty())
        && atom.calls.iter().all(|&call| Some(call) <= last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sampled_call_stands_for_those_that_were_not_written() {
        let lines = [
            "k\ta.B#c\tM@s#1\tf\u{1f}g\u{1f}\t\t\t\tx",
            "k\t\tM@s#128",
            "k\t\tN@s#1",
        ];
        let log = lines.map(|line| Entry::parse(line).unwrap());
        assert_eq!(
            (&log[0].stack[..], log[0].extra(0)),
            (&["f", "g"].map(String::from)[..], "x")
        );
        let made = ["M@s", "M@s#191", "M@s#192", "M@t", "N@s"]
            .map(|atom| was_made(&atom.parse().unwrap(), &log));
        assert_eq!(made, [true, true, false, false, false]);
    }
}
