//! Sentences that the formats share, so that they say the same.

use std::collections::BTreeSet;

use jriffle_model::{Failure, FailureKind, Finding, KindName, Mode};

use crate::numbers::{count, number};
use crate::{Outcome, Report, causes, harmless, harmless_lines};

pub(crate) const KNOCK_ON: &str = "fails only after an order-dependent test has failed";

pub(crate) const UNJUDGED: &str = "Unjudged, as they could not be run or judged";
pub(crate) const LEFT_OUT: &str = "Left out of some execution";

pub(crate) fn headline(report: &Report) -> String {
    let new = report.order_dependent(false).count();
    let accepted = report.order_dependent(true).count();
    let noun = match accepted {
        0 => "order-dependent test",
        _ => "new order-dependent test",
    };
    let mut headline = match report.outcome() {
        Outcome::Findings if report.gap().is_some() => format!("{} so far", count(new, noun)),
        Outcome::Findings => count(new, noun),
        Outcome::Incomplete => "the results are incomplete".to_owned(),
        Outcome::NothingNew => format!("no {noun}s"),
    };
    if let unjudged @ 1.. = report.results.unjudged.len() {
        headline += &format!(", {}", count(unjudged, "unjudged test"));
    }
    if accepted > 0 {
        headline += &format!(", {} in the baseline", number(accepted as u128));
    }
    if let Some(shard) = report.results.shard {
        headline += &format!(" (shard {shard})");
    }
    headline
}

/// What ran, by the receipts of the test JVMs.
pub(crate) fn proof(report: &Report) -> String {
    let results = &report.results;
    let receipts = || results.executions.iter().flat_map(|e| &e.run.receipts);
    let mut proof = format!(
        "{}, {}",
        count(results.suite.len(), "test"),
        count(results.executions.len(), "execution")
    );
    let jdks: BTreeSet<_> = receipts().map(|receipt| receipt.jdk.as_str()).collect();
    if !jdks.is_empty() {
        proof += &format!(
            ": {} choices in {} on JDK {}",
            number(receipts().map(|receipt| u128::from(receipt.choices)).sum()),
            count(receipts().count(), "test JVM"),
            harmless(&Vec::from_iter(jdks).join(", "))
        );
    }
    proof
}

/// What a clean result covers, and what it does not.
pub(crate) fn varied(report: &Report) -> String {
    let results = &report.results;
    let is_control = results.schedule.mode == Some(Mode::Off);
    let (varied, others): (Vec<_>, Vec<_>) = KindName::ALL.into_iter().partition(|kind| {
        results.varied.contains(kind) && !(is_control && *kind == KindName::Collections)
    });
    let explained = varied.into_iter().map(|kind| match kind {
        KindName::Collections => "collections (whether a test depends on an unspecified order)",
        _ => kind.name(),
    });
    let others = others.into_iter().map(KindName::name);
    let listed = |names: Vec<&str>| match names[..] {
        [] => "nothing".to_owned(),
        _ => names.join(", "),
    };
    format!(
        "Varied: {}. Not varied: {}.",
        listed(explained.collect()),
        listed(others.collect())
    )
}

/// Says so if debugging did not reach every finding.
pub(crate) fn awaiting_cause(report: &Report) -> Option<String> {
    let findings = match report.results.awaiting_cause {
        0 => return None,
        1 => "1 finding has".to_owned(),
        many => format!("{} have", count(many, "finding")),
    };
    Some(format!(
        "{findings} no cause yet; `jriffle debug` goes on from here."
    ))
}

/// What a finding's name does not tell: the framework's name for it, and its row.
pub(crate) fn alias(finding: &Finding) -> Option<String> {
    let alias = match (&finding.display_name, &finding.row) {
        (Some(name), Some(row)) if !name.contains(row) => format!("{name}  [\"{row}\"]"),
        (Some(name), _) => name.clone(),
        (None, row) => format!("[\"{}\"]", row.as_ref()?),
    };
    Some(harmless(&alias))
}

/// A finding's name, with its alias.
pub(crate) fn label(finding: &Finding) -> String {
    let name = harmless(&finding.test.to_string());
    match alias(finding) {
        Some(alias) => format!("{name}  {alias}"),
        None => name,
    }
}

pub(crate) fn notes(report: &Report) -> Vec<String> {
    let results = &report.results;
    let mut notes: Vec<_> = results.notes.iter().map(|note| harmless(note)).collect();
    if results.schedule.mode == Some(Mode::Off) {
        notes.push("Mode off is the control: no order was changed.".to_owned());
    }
    notes.extend(awaiting_cause(report));
    notes
}

/// What went wrong, without the stack. It may have several lines.
pub(crate) fn message(failure: &Failure) -> String {
    let what = match failure.kind {
        FailureKind::Exception if failure.exception.is_empty() => "failed",
        FailureKind::Exception => &failure.exception,
        FailureKind::Timeout => "timed out",
        FailureKind::Exit => "the JVM ended during the test",
    };
    harmless_lines(&match failure.message.trim() {
        "" => what.to_owned(),
        message => format!("{what}: {message}"),
    })
}

/// The conditions under which a finding fails, and the limits of its diagnosis.
pub(crate) fn remarks(finding: &Finding) -> Vec<String> {
    const NAMED: usize = 5;
    let mut remarks = Vec::new();
    if finding.only_in_full {
        remarks.push(
            "Fails only in mode full: it assumes that two traversals of one collection agree."
                .to_owned(),
        );
    }
    if !finding.needs.is_empty() {
        let names = finding.needs.iter().take(NAMED);
        let mut names = Vec::from_iter(names.map(|name| harmless(&name.0))).join(", ");
        if finding.needs.len() > NAMED {
            names += &format!(" and {}", count(finding.needs.len() - NAMED, "more test"));
        }
        remarks.push(format!("Passes alone, and fails only after {names}."));
    }
    if let together @ [_, _, ..] = causes::of(finding) {
        let mut titles = Vec::from_iter(together.iter().take(NAMED).map(causes::title));
        if together.len() > NAMED {
            titles.push(count(together.len() - NAMED, "more cause"));
        }
        remarks.push(format!(
            "Needs {} causes together: {}.",
            together.len(),
            titles.join("; ")
        ));
    }
    remarks.extend(
        finding
            .debug
            .iter()
            .flat_map(|found| found.remark.as_deref().map(harmless)),
    );
    remarks
}
