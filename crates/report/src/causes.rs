//! Tests grouped by cause, and the sentences that explain a group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use jriffle_kinds::KINDS;
use jriffle_model::{Cause, Finding, Moment, line_of};

use crate::{harmless, numbers};

/// The tests that share an API, a site and, if the site is in a library, a subject in the project.
/// Or else those that walk one collection of the project, each at its own site.
pub(crate) struct Group<'a> {
    /// As seen in `example`.
    pub cause: &'a Cause,
    /// The test whose stack, orders and replay command stand for the group.
    pub example: &'a Finding,
    pub findings: Vec<&'a Finding>,
    /// It has several sites, so the edit goes where its collection is created.
    is_of_subject: bool,
}

/// The command that changes only the causes' choices, if they are known.
pub(crate) fn replay(finding: &Finding) -> Option<String> {
    let narrow = finding.debug.as_ref().and_then(|d| d.replay.as_deref());
    narrow.or(finding.replay.as_deref()).map(harmless)
}

/// `a.B.render` for `a.B.render(B.java:12)`: edits elsewhere in the file do not change it.
pub(crate) fn without_line(site: &str) -> &str {
    let parts = site.strip_suffix(')').and_then(|s| s.rsplit_once('('));
    parts.map_or(site, |(method, _)| method)
}

/// The subject, if that is what the user has to edit: it is in the project, and the site is not.
pub(crate) fn editable_subject(cause: &Cause) -> Option<&str> {
    let is_editable = cause.subject_source.is_some() && !cause.is_in_project();
    (is_editable && stands_apart(cause)).then_some(&cause.subject)
}

pub(crate) fn title(cause: &Cause) -> String {
    if let Some(subject) = editable_subject(cause) {
        return harmless(&format!("{} at {} for {subject}", cause.api, cause.site));
    }
    let what = if stands_apart(cause) || cause.subject.is_empty() {
        &cause.api
    } else {
        &cause.subject
    };
    let guess = if cause.guess { " (a guess)" } else { "" };
    harmless(&match cause.site.as_str() {
        "" => format!("{what}{guess}"),
        site => format!("{what} at {site}{guess}"),
    })
}

/// The line of the project that created the collection.
fn creation(cause: &Cause) -> Option<&str> {
    let is_frame = cause.subject.ends_with(')') && cause.subject_source.is_some();
    (is_frame && stands_apart(cause) && !cause.guess).then_some(&cause.subject)
}

fn stands_apart(cause: &Cause) -> bool {
    (KINDS.named(&cause.kind)).is_some_and(|kind| kind.words.subject_stands_apart)
}

/// The place of its kind. A read has none, and neither has a cause that was stored without its kind.
fn rank(cause: &Cause) -> usize {
    (KINDS.iter().position(|kind| kind.name.0 == cause.kind)).unwrap_or(0)
}

/// Largest first, with the subjects of one library call together. A test with several causes is in the group of each.
pub(crate) fn groups<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Group<'a>> {
    let causes = findings
        .into_iter()
        .flat_map(|it| it.causes().iter().map(move |cause| (it, cause)));
    let causes = Vec::from_iter(causes);
    let walks = causes
        .iter()
        .filter_map(|(_, it)| Some((creation(it)?, &it.site)));
    let sites = walks.unique().counts_by(|(created, _)| created);
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (finding, cause) in causes {
        let shared = creation(cause).filter(|created| sites[created] > 1);
        let call = (
            &cause.api,
            &cause.site,
            editable_subject(cause),
            cause.guess,
        );
        let key = (rank(cause), shared, shared.is_none().then_some(call));
        members.entry(key).or_default().push((finding, cause));
    }
    let groups = members
        .into_iter()
        .filter_map(|((_, shared, _), mut members)| {
            members.dedup_by_key(|(finding, _)| &finding.test);
            let &(example, cause) = members.iter().min_by_key(|(finding, _)| {
                let minimal = finding.debug.as_ref().is_some_and(|found| found.minimal);
                let size = (finding.causes().len(), finding.needs.len());
                (finding.accepted, !minimal, size)
            })?;
            Some(Group {
                cause,
                example,
                is_of_subject: shared.is_some(),
                findings: members.into_iter().map(|(finding, _)| finding).collect(),
            })
        });
    let mut groups: Vec<_> = groups.collect();
    let call = |group: &Group<'a>| {
        let cause = group.cause;
        (
            group.accepted(),
            rank(cause),
            &cause.api,
            &cause.site,
            cause.guess,
        )
    };
    let mut sizes = BTreeMap::<_, usize>::new();
    for group in &groups {
        *sizes.entry(call(group)).or_default() += group.findings.len();
    }
    groups.sort_by_key(|group| {
        let call = call(group);
        (
            group.accepted(),
            Reverse(sizes[&call]),
            call,
            Reverse(group.findings.len()),
        )
    });
    groups
}

impl<'a> Group<'a> {
    pub fn title(&self) -> String {
        match self.is_of_subject {
            true => harmless(&format!(
                "{} created at {}",
                self.cause.api, self.cause.subject
            )),
            false => title(self.cause),
        }
    }

    /// The subject, if that is what the user has to edit.
    pub fn editable_subject(&self) -> Option<&'a str> {
        editable_subject(self.cause).or(creation(self.cause).filter(|_| self.is_of_subject))
    }

    /// What tells it from other groups, and stays when lines move.
    pub fn fingerprint(&self) -> String {
        let Cause {
            api, site, subject, ..
        } = self.cause;
        if self.is_of_subject {
            return format!("{api} created at {}", without_line(subject));
        }
        let suffix = self
            .editable_subject()
            .map(|it| format!(" for {}", without_line(it)));
        format!(
            "{api} at {}{}",
            without_line(site),
            suffix.unwrap_or_default()
        )
    }

    pub fn size(&self) -> String {
        numbers::count(self.findings.len(), "test")
    }

    pub fn accepted(&self) -> bool {
        self.findings.iter().all(|finding| finding.accepted)
    }

    /// A label and a text for what was ordered. The titles of other kinds hold their subjects.
    pub fn subject(&self) -> Option<(&'static str, String)> {
        let subject = &self.cause.subject;
        if subject.is_empty() || !stands_apart(self.cause) {
            return None;
        }
        let is_frame = subject.ends_with(')');
        let text = match &self.cause.subject_source {
            Some(it) if is_frame => format!("{}:{}", it.file, it.line),
            Some(it) => format!("{subject} ({}:{})", it.file, it.line),
            None => subject.clone(),
        };
        Some((
            if is_frame { "created at" } else { "members of" },
            harmless(&text),
        ))
    }

    /// The line of the subject, unless it is the one that `source` shows.
    pub fn subject_line(&self) -> Option<String> {
        let own = self.cause.subject_source.as_ref()?;
        (self.cause.source.as_ref() != Some(own)).then(|| harmless(&own.text))
    }

    pub fn story(&self) -> Option<String> {
        (!self.cause.story.is_empty()).then(|| harmless(&self.cause.story))
    }

    /// Those of the timeline, in the order in which they appear.
    pub fn threads(&self) -> Vec<&'a str> {
        let moments = self.cause.timeline.iter();
        moments.map(|it| it.thread.as_str()).unique().collect()
    }

    /// A row for each moment, with its text and its line in the column of its thread.
    pub fn timeline(&self) -> Vec<Vec<Option<(String, String)>>> {
        let threads = self.threads();
        let row = |moment: &Moment| {
            let cell = || (harmless(&moment.text), harmless(line_of(&moment.frame)));
            Vec::from_iter(threads.iter().map(|it| (*it == moment.thread).then(cell)))
        };
        self.cause.timeline.iter().map(row).collect()
    }

    /// Labelled lines. There are none for an identity hash.
    pub fn orders(&self) -> Vec<(&'static str, String)> {
        let orders = [
            ("stock order", &self.cause.stock_order),
            ("failing order", &self.cause.failing_order),
        ];
        let known = orders.into_iter().filter(|(_, items)| !items.is_empty());
        let orders = known.map(|(label, items)| (label, harmless(&items.join(", "))));
        let values = [
            ("passing value", &self.cause.passing_value),
            ("failing value", &self.cause.failing_value),
        ];
        let values = values
            .into_iter()
            .filter_map(|(label, value)| Some((label, harmless(value.as_ref()?))));
        orders.chain(values).collect()
    }

    /// Which of the calls at the site matter, unless all do.
    pub fn calls(&self) -> Option<String> {
        const NAMED: usize = 10;
        let calls = &self.cause.calls;
        let named = calls.iter().take(NAMED).join(", ");
        match calls.len() {
            0 => None,
            1 => Some(format!("call {named} at this site")),
            2..=NAMED => Some(format!("calls {named} at this site")),
            all => Some(format!("calls {named} and {} more", all - NAMED)),
        }
    }
}
