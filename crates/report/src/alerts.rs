//! Findings as SARIF: one result for each cause, and one for each test that has none.

use jriffle_engine::About;
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, TestRemark};

use crate::causes::{self, Group};
use crate::sarif::{Alert, Level, Location, Log, Rule};
use crate::{Debugged, Report, harmless, identity, numbers, words};

/// The related locations have every test.
const LISTED: usize = 10;

impl Report {
    pub fn sarif(&self) -> Log {
        log(
            self,
            &Vec::from_iter(&self.results.tests),
            &self.results.unjudged,
            self.gap(),
        )
    }
}

impl Debugged<'_> {
    pub fn sarif(&self) -> Log {
        log(self.report, &self.findings, &self.unjudged, self.gap())
    }
}

fn log(
    report: &Report,
    findings: &[&Finding],
    unjudged: &[TestRemark],
    gap: Option<String>,
) -> Log {
    let findings = findings.iter().copied();
    let findings =
        findings.filter(|finding| finding.verdict.blames() || !finding.causes().is_empty());
    let groups = causes::groups(findings.clone());
    let unexplained = findings.filter(|finding| finding.causes().is_empty());
    let with_fixes = |alert: Alert, findings: &[&Finding]| {
        let fixes = report.results.fixes.iter();
        let fixes = fixes.filter(|fix| findings.iter().any(|it| fix.tests.contains(&it.test.name)));
        Alert {
            fixes: fixes.cloned().collect(),
            ..alert
        }
    };
    let explained = groups
        .iter()
        .map(|group| with_fixes(of_group(group), &group.findings));
    let results =
        Vec::from_iter(explained.chain(unexplained.map(|it| with_fixes(of_test(it), &[it]))));
    // A kind with rules of its own always lists them.
    let is_used = |kind: &&About| {
        kind.words.rules.is_some() || results.iter().any(|it| it.rule == kind.verdict)
    };
    let mut rules = Vec::from_iter(KINDS.iter().filter(is_used).flat_map(rules_of));
    rules.dedup_by(|a, b| a.id == b.id);
    Log {
        rules,
        results,
        gap,
        warnings: warnings(report, unjudged),
    }
}

/// An unjudged test is no result: it has no place in the source, and nothing is known against it.
fn warnings(report: &Report, unjudged: &[TestRemark]) -> Vec<String> {
    let unjudged = unjudged.iter();
    let unjudged = unjudged.map(|it| harmless(&format!("{} is unjudged: {}", it.test, it.reason)));
    words::awaiting_cause(report)
        .into_iter()
        .chain(unjudged)
        .collect()
}

/// The rule for a cause, and that for a test with none. Most kinds have one for both, which is named after their verdict.
fn rules_of(kind: &About) -> [Rule; 2] {
    let summary = format!("A test {}", kind.words.dependence);
    let help = "The message has a command that replays the failure. `jriffle debug` adds the cause and the usual fix.";
    let rules = kind
        .words
        .rules
        .unwrap_or([[kind.verdict, &summary, help]; 2]);
    rules.map(|rule| {
        let [id, summary, help] = rule.map(str::to_owned);
        Rule { id, summary, help }
    })
}

/// What belongs to no kind, as a read does, comes under the first.
fn rule_of(kind: Option<&About>, has_cause: bool) -> String {
    let [for_cause, for_test] = rules_of(kind.unwrap_or(KINDS.0[0]));
    if has_cause { for_cause.id } else { for_test.id }
}

fn of_group(group: &Group) -> Alert {
    let cause = group.cause;
    let location = |frame: &str| match &cause.source {
        Some(source) if source.frame == frame => Location::at(Some(source), frame),
        _ => Location::named(frame),
    };
    let mut lines = vec![format!("{}. That breaks {}.", group.title(), group.size())];
    let orders = group
        .subjects()
        .map(|(label, all)| (label, all.join(", ")))
        .into_iter()
        .chain(group.orders());
    lines.extend(orders.map(|(label, items)| format!("{label}: {items}")));
    if !cause.fix.is_empty() {
        lines.push(format!("fix: {}", harmless(&cause.fix)));
    }
    lines.extend(causes::replay(group.example).map(|replay| format!("replay: {replay}")));
    for finding in group.findings.iter().take(LISTED) {
        lines.push(format!("test: {}", words::label(finding)));
        lines.extend(words::remarks(finding));
    }
    if let Some(left @ 1..) = group.findings.len().checked_sub(LISTED) {
        lines.push(format!("... and {}", numbers::count(left, "more test")));
    }
    let related = group.findings.iter().map(|finding| Location {
        message: Some(describe(finding)),
        ..Location::at(finding.source.as_ref(), &finding.test.to_string())
    });
    let subject = group.editable_subject();
    Alert {
        rule: rule_of(KINDS.named(&cause.kind), true),
        level: Level::Error,
        message: lines.join("\n"),
        location: match subject
            .and(cause.subject_source.as_ref())
            .or(cause.source.as_ref())
        {
            Some(source) => Location::at(Some(source), &source.frame),
            None => Location::at(group.example.source.as_ref(), &cause.site),
        },
        fixes: Vec::new(),
        related: related.collect(),
        stack: cause.stack.iter().map(|frame| location(frame)).collect(),
        fingerprint: group.fingerprint(),
        accepted: group.accepted(),
    }
}

fn of_test(finding: &Finding) -> Alert {
    Alert {
        rule: rule_of(KINDS.behind(finding), false),
        level: Level::Error,
        message: describe(finding),
        location: Location::at(finding.source.as_ref(), &finding.test.to_string()),
        fingerprint: identity::of(finding).to_string(),
        accepted: finding.accepted,
        ..Alert::default()
    }
}

fn describe(finding: &Finding) -> String {
    let name = words::label(finding);
    let what = (finding.kind()).map_or("fails", |kind| KINDS.get(kind).words.dependence);
    let mut lines = vec![format!("{name} {what}."), words::message(&finding.failure)];
    lines.extend(words::remarks(finding));
    lines.extend(causes::replay(finding).map(|replay| format!("replay: {replay}")));
    lines.join("\n")
}
