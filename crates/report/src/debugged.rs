//! What `jriffle debug` prints, and the `debug` files that it leaves.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use jriffle_model::{Diagnosis, ExecutionId, Finding, TestId, TestName, TestRemark, Verdict};
use serde::{Serialize, Serializer};

use crate::{Report, causes, harmless, words};

const PASSES: &str = "No test of this name failed in any execution.";

/// The part of a report that the user asked about. It serializes as the JSON document.
pub struct Debugged<'a> {
    pub report: &'a Report,
    pub findings: Vec<&'a Finding>,
    /// Names that were asked for, and that no finding or unjudged test has.
    pub passing: Vec<String>,
    pub unjudged: Vec<TestRemark>,
    /// The user asked about some tests, and not about the suite.
    pub is_selection: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    tests: Vec<Test<'a>>,
    groups: Vec<Group<'a>>,
    unjudged: &'a [TestRemark],
    awaiting_cause: usize,
    launches: usize,
    stale_baseline: &'a [String],
}

#[derive(Default, Serialize)]
struct Test<'a> {
    #[serde(flatten)]
    test: TestId,
    #[serde(skip_serializing_if = "Option::is_none")]
    display_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<&'a str>,
    verdict: Option<Verdict>,
    id: Option<ExecutionId>,
    needs: &'a [TestName],
    passes_after: &'a [TestName],
    accepted: bool,
    #[serde(flatten)]
    diagnosis: Diagnosis,
}

#[derive(Serialize)]
struct Group<'a> {
    api: &'a str,
    site: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    subject: Option<&'a str>,
    accepted: bool,
    tests: Vec<&'a TestId>,
}

impl Debugged<'_> {
    /// Why it does not cover all that was asked about.
    pub fn gap(&self) -> Option<String> {
        self.report.gap().filter(|_| !self.is_selection)
    }

    /// What was tried on a name of `passing`.
    pub(crate) fn tried(&self, name: &str) -> String {
        let remarks = &self.report.results.never_failed;
        let exact = remarks.iter().find(|it| it.test.name.0 == name);
        let own = exact.or(remarks.iter().find(|it| it.test.name.0.contains(name)));
        harmless(
            own.or(remarks.first())
                .map_or(PASSES, |it| it.reason.trim_end()),
        )
    }

    /// Whether it holds a blamed test that the baseline does not.
    pub fn has_findings(&self) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|finding| finding.is_blamed() && !finding.accepted)
    }
}

impl Serialize for Debugged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let failing = self.findings.iter().map(|finding| Test {
            test: finding.test.clone(),
            display_name: finding.display_name.as_deref(),
            row: finding.row.as_deref(),
            verdict: Some(finding.verdict),
            id: finding.id,
            needs: &finding.needs,
            passes_after: finding.setters(),
            accepted: finding.accepted,
            diagnosis: finding.debug.clone().unwrap_or_default(),
        });
        let passing = self.passing.iter().map(|name| Test {
            test: TestId::new("", name),
            diagnosis: Diagnosis {
                remark: Some(self.tried(name)),
                ..Diagnosis::default()
            },
            ..Test::default()
        });
        let groups = causes::groups(self.findings.iter().copied());
        let groups = groups.iter().map(|group| Group {
            api: &group.cause.api,
            site: &group.cause.site,
            subject: group.editable_subject(),
            accepted: group.accepted(),
            tests: group.findings.iter().map(|finding| &finding.test).collect(),
        });
        Document {
            tests: failing.chain(passing).collect(),
            groups: groups.collect(),
            unjudged: &self.unjudged,
            awaiting_cause: self.report.results.awaiting_cause,
            launches: self.report.results.launches,
            stale_baseline: &self.report.stale_baseline,
        }
        .serialize(serializer)
    }
}

/// The text of each execution's `debug` file.
pub(crate) fn files(report: &Report) -> BTreeMap<String, String> {
    let mut files = BTreeMap::<_, String>::new();
    for finding in &report.results.tests {
        let (Some(id), Some(_)) = (finding.id, &finding.debug) else {
            continue;
        };
        let file = files.entry(id.to_string()).or_default();
        let mut lines = vec![harmless(&finding.test.to_string())];
        lines.extend(causes::replay(finding).map(|replay| format!("replay: {replay}")));
        lines.extend(words::remarks(finding));
        for cause in finding.causes() {
            lines.push(format!("cause: {}", causes::title(cause)));
            lines.extend((!cause.story.is_empty()).then(|| harmless(&cause.story)));
            let frames = cause.stack.iter();
            lines.extend(frames.map(|frame| format!("\tat {}", harmless(frame))));
        }
        let gap = if file.is_empty() { "" } else { "\n" };
        let _ = writeln!(file, "{gap}{}", lines.join("\n"));
    }
    files
}
