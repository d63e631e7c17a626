//! What `jriffle debug` found.

use serde::{Deserialize, Serialize};

use crate::Details;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    /// The JVMs or builds that were started for this test.
    pub launches: usize,
    /// Replays the failure with only the causes' choices changed. Null if it did not reproduce.
    pub replay: Option<String>,
    /// Together they make the test fail. Empty if it did not reproduce.
    pub causes: Vec<Cause>,
    /// False if the search stopped early, so that some causes may be innocent.
    pub minimal: bool,
    /// Why there is no cause, or why it is not minimal: one sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

/// An API, a call site, and what was ordered there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    /// The name of a kind, or `read` for a clock or random read. Empty in results that were stored without it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// What the user has to look at, such as a listed class, the frame that created a map, or a polluted field.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub subject: String,
    /// Where the subject is in the project: the line that creates the collection, or that declares the class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject_source: Option<Source>,
    /// In results of earlier releases: putting this state back did not change the outcome.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guess: bool,
    /// For shared state, the field, property or file.
    pub api: String,
    /// The first frame outside the JDK, as `a.B.render(B.java:12)`.
    pub site: String,
    /// Which calls at that site, counted from 1. Empty for all of them.
    pub calls: Vec<u32>,
    /// Of the first of those calls, innermost frame first.
    pub stack: Vec<String>,
    /// The first frame whose source is in the project.
    pub source: Option<Source>,
    /// The first few items in each order. Empty for an identity hash.
    pub stock_order: Vec<String>,
    pub failing_order: Vec<String>,
    /// For a read or a piece of state, its value in a run that passed and in one that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passing_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failing_value: Option<String>,
    /// What happens, as a sentence, where the values do not tell it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub story: String,
    /// What each thread did, in order, where the story has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Moment>,
    /// What `jriffle fix` would do, or else the usual repair.
    pub fix: String,
    #[serde(flatten)]
    pub details: Details,
}

impl Cause {
    /// The subject, or else the API.
    pub fn what(&self) -> &str {
        match self.subject.is_empty() {
            true => &self.api,
            false => &self.subject,
        }
    }

    /// Whether the site is the project's own code, and not a library's.
    pub fn is_in_project(&self) -> bool {
        self.source.as_ref().is_some_and(|it| it.frame == self.site)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub frame: String,
    /// Relative to the repository, with `/`.
    pub file: String,
    pub line: u32,
    /// That line, trimmed.
    pub text: String,
}

/// One step of a thread, such as `thread 1`, `reads Account.balance` and where.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub thread: String,
    pub text: String,
    pub frame: String,
}

/// `B.java:12` for `a.B.c(B.java:12)`.
pub fn line_of(frame: &str) -> &str {
    let inside = frame
        .strip_suffix(')')
        .and_then(|frame| frame.rsplit_once('('));
    inside
        .map(|(_, line)| line)
        .filter(|line| line.contains(':'))
        .unwrap_or(frame)
}
