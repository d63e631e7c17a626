//! Makes a test put back the shared state that it changes, or set up what it needs.

mod clean_up;
mod field;
mod global;
mod holders;
mod mock;
mod polluter;
mod spring;

use jriffle_model::Cause;

use super::lifecycle::{self, Step, When};
use super::transplant::{code_in, is_free_of_locals, is_free_of_variables};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};
use polluter::{Polluter, Undoing};

/// Each costs a round of trials.
const MOST_UNDOINGS: usize = 4;

fn is_shared_state(kind: &str) -> bool {
    matches!(kind, "test-order" | "rerun")
}

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    if !is_shared_state(&cause.kind) || cause.guess {
        return Vec::new();
    }
    if cause.details.get("sets_up") == Some(true) {
        return Vec::from_iter(set_up(inquiry, cause));
    }
    let Cause {
        subject,
        site,
        passing_value,
        ..
    } = cause;
    let key = format!(
        "{subject} {site} {passing_value:?} {:?}",
        Polluter::names(inquiry)
    );
    let mut candidates = inquiry.memo.candidates(key.clone(), || {
        Polluter::of(inquiry, Some(cause)).map_or(Vec::new(), |it| in_polluter(it, cause))
    });
    let class = inquiry.lead.test.split('#').next().unwrap_or("");
    candidates.extend(inquiry.memo.candidates(format!("{key} {class}"), || {
        Vec::from_iter(in_victim(inquiry, cause))
    }));
    candidates
}

fn in_polluter(polluter: Polluter, cause: &Cause) -> Vec<Candidate> {
    if cause.api.contains(" mock of ") {
        return Vec::from_iter(mock::close(polluter));
    }
    let is_table = cause.api.starts_with("table ");
    let mut candidates = Vec::from_iter(spring::roll_back(polluter).filter(|_| is_table));
    let own = undoings(polluter, cause);
    candidates.extend(own.iter().filter_map(|it| polluter.undo(it)));
    // The finding names one polluter, and others may do the same.
    candidates.extend(own.first().and_then(|_| everywhere(polluter, cause)));
    candidates
}

/// A reset before each test, which holds whoever has changed the state.
fn in_victim(inquiry: Inquiry, cause: &Cause) -> Option<Candidate> {
    let victim = Polluter {
        line: inquiry.line(&cause.source),
        ..Polluter::victim(inquiry)?
    };
    let all = undoings(victim, cause);
    victim.undo(all.iter().find(|it| it.step.field.is_none())?)
}

fn undoings(polluter: Polluter, cause: &Cause) -> Vec<Undoing> {
    let mut all = match cause.api.strip_prefix("table ") {
        Some(table) => clean_up::of_table(polluter, table),
        None => match global::undoing(polluter, &cause.api) {
            Some(undoing) => vec![undoing],
            None => field::undoings(polluter, cause),
        },
    };
    all.dedup_by(|a, b| a.step.statements == b.step.statements);
    all.truncate(MOST_UNDOINGS);
    all
}

/// The first undoing, in each test class that makes the polluter's call and has no tear-down or `finally` that makes it too.
fn everywhere(polluter: Polluter, cause: &Cause) -> Option<Candidate> {
    let (inquiry, call) = (polluter.inquiry, *polluter.calls().first()?);
    let key = cause
        .api
        .strip_prefix("system property ")
        .and(call.arguments().first().copied());
    let is_alike = |it: &Node| {
        it.callee() == call.callee()
            && key.is_none_or(|key| {
                it.arguments()
                    .first()
                    .is_some_and(|own| own.text() == key.text())
            })
    };
    let restores = |it: &Node| {
        it.ancestors().any(|above| {
            above.is("finally_clause")
                || above
                    .child("modifiers")
                    .is_some_and(|it| it.text().contains("@After"))
        })
    };
    let mut all = polluter.undo(undoings(polluter, cause).first()?)?;
    let own = all.patch.clone();
    for file in inquiry.project.tests_with(&format!("{}(", call.name())) {
        let alike = Vec::from_iter(file.root().calls().filter(is_alike));
        let Some(first) = alike
            .first()
            .filter(|_| file.name != polluter.class.file.name && !alike.iter().any(restores))
        else {
            continue;
        };
        let other = first
            .outermost_class()
            .map(|class| Polluter::at(inquiry, class, file.line(first.first_line()).ok()));
        if let Some(more) = other.and_then(|it| it.undo(undoings(it, cause).first()?)) {
            all.patch.absorb(&more.patch);
        }
    }
    all.summary = format!(
        "{} So do the other test classes that call {}.",
        all.summary,
        call.name()
    );
    (all.patch != own).then_some(all)
}

/// Has a test that fails alone do for itself what the test before it did.
fn set_up(inquiry: Inquiry, cause: &Cause) -> Option<Candidate> {
    let class = Polluter::victim(inquiry)?.class;
    let statement = *inquiry.line(&cause.source)?.statements().first()?;
    let is_at_home = statement.file.name == class.file.name;
    let can_move = statement.is("expression_statement")
        && !statement.calls().any(Node::is_assertion)
        && ((is_at_home && is_free_of_locals(statement)) || is_free_of_variables(statement));
    let mut patch = Patch::default();
    let code = can_move.then(|| code_in(&mut patch, inquiry, class.file, statement))?;
    let step = Step {
        throws: statement.enclosing_method()?.child("throws").is_some(),
        ..Step::new(
            When::BeforeEach,
            &format!("setUp{}", polluter::word_for(&cause.api)),
            code,
        )
    };
    let summary = format!("Set up {} before each test of {}.", cause.api, class.name());
    Some(Candidate::new(
        "set-up-state",
        summary,
        lifecycle::add(patch, inquiry, class, &step)?,
    ))
}

/// What may help whichever state is shared, and also where that has no name.
pub(super) fn whatever_it_is(inquiry: Inquiry) -> Vec<Candidate> {
    let lead = inquiry.lead;
    let is_polluted = lead.kind == "rerun" || !lead.polluters.is_empty();
    if !(is_shared_state(lead.kind) && is_polluted) {
        return Vec::new();
    }
    let key = format!(
        "{:?} {:?}",
        lead.causes.first().map(|it| &it.site),
        Polluter::names(inquiry)
    );
    inquiry.memo.candidates(key, || {
        let Some(polluter) = Polluter::of(inquiry, lead.causes.first()) else {
            return Vec::new();
        };
        let borrowed = clean_up::of_other_tests(polluter);
        let borrowed = borrowed
            .iter()
            .take(MOST_UNDOINGS)
            .filter_map(|it| polluter.undo(it));
        let all = borrowed.chain(spring::dirty_context(polluter));
        all.map(|it| it.last_resort(true)).collect()
    })
}

#[cfg(test)]
mod tests;
