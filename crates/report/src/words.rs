//! Sentences that the formats share, so that they say the same.

use std::collections::BTreeSet;

use itertools::Itertools;
use jriffle_kinds::KINDS;
use jriffle_model::{Failure, FailureKind, Finding, Mode, TestName};

use crate::numbers::{count, number};
use crate::{Outcome, Report, causes, harmless, harmless_lines};

const NAMED: usize = 5;

pub(crate) const KNOCK_ON: &str = "fails only after a finding has failed";

pub(crate) const UNJUDGED: &str = "Unjudged, as they could not be run or judged";
pub(crate) const LEFT_OUT: &str = "Left out of some execution";

pub(crate) fn headline(report: &Report) -> String {
    let new = report.blamed(false).count();
    let accepted = report.blamed(true).count();
    let noun = report.sole_noun().unwrap_or("finding");
    let noun = &format!("{}{noun}", if accepted > 0 { "new " } else { "" });
    let mut headline = match report.outcome() {
        Outcome::Findings if report.gap().is_some() => format!("{} so far", count(new, noun)),
        Outcome::Findings => count(new, noun),
        Outcome::Incomplete => "the results are incomplete".to_owned(),
        Outcome::NothingNew if !report.results.unexplored.is_empty() => {
            format!("no {noun}s in what there was time to explore")
        }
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
        let choices: u128 = receipts().map(|it| u128::from(it.choices)).sum();
        let choices = (choices > 0).then(|| format!(": {} choices", number(choices)));
        proof += &format!(
            "{} in {} on JDK {}",
            choices.unwrap_or_default(),
            count(receipts().count(), "test JVM"),
            harmless(&jdks.iter().join(", "))
        );
    }
    proof
}

/// The first few of `tests`.
pub(crate) fn names(tests: &[TestName]) -> String {
    let named = harmless(&tests.iter().take(NAMED).join(", "));
    match tests.len().saturating_sub(NAMED) {
        0 => named,
        more => format!("{named} and {}", count(more, "more test")),
    }
}

/// What a clean result covers, and what it does not.
pub(crate) fn varied(report: &Report) -> String {
    let results = &report.results;
    let (varied, others): (Vec<_>, Vec<_>) =
        (KINDS.iter()).partition(|kind| report.really_varied().any(|it| it == kind.name));
    let mode = results.schedule.mode.unwrap_or(results.schedule.seeded);
    let full = if varied.iter().any(|it| it.name == mode.kind()) && !mode.draws_anew() {
        " `--mode full` also finds tests that assume that two traversals of one collection, or two listings of one class, agree."
    } else {
        ""
    };
    let explained = varied
        .into_iter()
        .map(|kind| format!("{} (whether a test {})", kind.name, kind.words.dependence));
    let others = others.into_iter().map(|kind| kind.name.to_string());
    let listed = |names: Vec<String>| match names[..] {
        [] => "nothing".to_owned(),
        _ => names.join(", "),
    };
    format!(
        "Varied: {}. Not varied: {}.{full}",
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
    for kind in KINDS.iter() {
        let own = results
            .executions
            .iter()
            .filter(|it| it.id.kind() == kind.name && !results.unexplored.contains(&it.id));
        let most = own.filter_map(|it| Some(it.only.as_ref()?.len())).max();
        notes.extend(most.zip(kind.words.needless).map(|(most, needless)| {
            format!(
                "Later executions of {} left out what {needless}: {} of {}.",
                kind.name,
                number(results.suite.len().saturating_sub(most) as u128),
                count(results.suite.len(), "test")
            )
        }));
    }
    notes.extend(unexplored(report));
    notes.extend(awaiting_cause(report));
    notes
}

/// What `--time-limit` has left out.
fn unexplored(report: &Report) -> Option<String> {
    let results = &report.results;
    let rounds = KINDS.rounds(results.schedule, &results.varied).into_iter();
    let unexplored = BTreeSet::from_iter(&results.unexplored);
    let cut = rounds.filter(|round| unexplored.contains(&round.parts[0]));
    let mut cut = Vec::from_iter(cut.map(|round| {
        let ran = results.executions.iter().find(|it| it.id == round.id);
        let reached = ran.map(|it| it.only.as_ref().unwrap_or(&results.suite).len());
        match reached.map(|reached| results.suite.len().saturating_sub(reached)) {
            Some(rest) => format!("{} under {}", count(rest, "test"), round.id),
            None => round.id.to_string(),
        }
    }));
    if cut.len() > 2 * NAMED {
        let more = cut.split_off(2 * NAMED).len();
        cut.push(count(more, "more execution"));
    }
    (!cut.is_empty()).then(|| format!("Not explored within the time limit: {}.", cut.join(", ")))
}

/// What went wrong, without the stack. It may have several lines.
pub(crate) fn message(failure: &Failure) -> String {
    let what = match failure.kind {
        FailureKind::Exception if failure.exception.is_empty() => "failed",
        FailureKind::Exception => &failure.exception,
        FailureKind::Timeout => "timed out",
        FailureKind::Deadlock => "deadlock",
        FailureKind::Exit => "the JVM ended during the test",
    };
    harmless_lines(&match failure.message.trim() {
        "" => what.to_owned(),
        message => format!("{what}: {message}"),
    })
}

/// The conditions under which a finding fails, and the limits of its diagnosis.
pub(crate) fn remarks(finding: &Finding) -> Vec<String> {
    let mut remarks = Vec::new();
    if finding.only_in_full {
        remarks.push(
            "Fails only in mode full: it assumes that two traversals of one collection agree."
                .to_owned(),
        );
    }
    remarks.extend(finding.with.map(|with| {
        format!(
            "Fails only while {} is varied too, as in {with}.",
            with.kind()
        )
    }));
    if finding.runs_beside {
        let others = names(&finding.needs);
        remarks.push(format!(
            "Passes alone, and fails while {others} runs beside it."
        ));
    } else if !finding.needs.is_empty() {
        let fails = (finding.kind()).map_or("fails", |kind| KINDS.get(kind).words.fails);
        remarks.push(format!(
            "Passes alone, and {fails} only after {}.",
            names(&finding.needs)
        ));
    }
    if !finding.setters().is_empty() {
        remarks.push(format!(
            "Fails alone, and passes after {}.",
            names(finding.setters())
        ));
    }
    let own = finding
        .kind()
        .map(|kind| (KINDS.get(kind).remarks)(finding));
    remarks.extend(own.iter().flatten().map(|it| harmless(it)));
    if !finding.leftovers.is_empty() {
        let files = harmless(&finding.leftovers.join(", "));
        remarks.push(format!(
            "A run leaves {files} behind, and jriffle has not removed it."
        ));
    }
    // The subjects at a site of the project share its title.
    let together = Vec::from_iter(finding.causes().iter().map(causes::title).dedup());
    if together.len() > 1 {
        let mut titles = Vec::from_iter(together.iter().take(NAMED).cloned());
        if together.len() > NAMED {
            titles.push(count(together.len() - NAMED, "more cause"));
        }
        remarks.push(format!(
            "Needs {} causes together: {}.",
            together.len(),
            titles.join("; ")
        ));
    }
    let found = finding.debug.as_ref();
    remarks.extend(found.and_then(|it| it.remark.as_deref()).map(harmless));
    remarks
}
