//! Sentences that the formats share, so that they say the same.

use std::collections::BTreeSet;

use jriffle_model::{Failure, FailureKind, Finding, Mode};

use crate::numbers::{count, number};
use crate::{Outcome, Report, causes, harmless, harmless_lines};

pub(crate) const KNOCK_ON: &str = "fails only after an order-dependent test has failed";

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

pub(crate) fn notes(report: &Report) -> Vec<String> {
    let results = &report.results;
    let mut notes: Vec<_> = results.notes.iter().map(|note| harmless(note)).collect();
    if results.schedule.mode == Some(Mode::Off) {
        notes.push("Mode off is the control: no order was changed.".to_owned());
    }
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
