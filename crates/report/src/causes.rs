//! Tests grouped by cause, and the sentences that explain a group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use jriffle_engine::Words;
use jriffle_kinds::KINDS;
use jriffle_model::{Cause, Finding, Moment, Source, line_of};

use crate::{harmless, numbers};

/// The tests that share an API, a site and, if the site is in a library, a subject in the project.
/// Or else those that walk one collection of the project, each at its own site.
pub(crate) struct Group<'a> {
    /// As seen in `example`.
    pub cause: &'a Cause,
    /// The test whose stack, orders and replay command stand for the group.
    pub example: &'a Finding,
    pub findings: Vec<&'a Finding>,
    /// One for each subject at its site.
    subjects: Vec<&'a Cause>,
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

/// A sentence about the user's own code.
pub(crate) fn title(cause: &Cause) -> String {
    if editable_subject(cause).is_some() {
        return title_of_subject(cause);
    }
    let deed = (KINDS.named(&cause.kind)).map_or(Words::new("").deed, |it| it.words.deed)(cause);
    let guess = if cause.guess { " (a guess)" } else { "" };
    harmless(&match &cause.source {
        Some(source) => format!(
            "{} {deed} at {}{guess}",
            doer(&source.frame),
            line_of(&source.frame)
        ),
        None => format!("A library that the test uses {deed}{guess}"),
    })
}

fn title_of_subject(cause: &Cause) -> String {
    let Cause { api, subject, .. } = cause;
    let frame = cause.subject_source.as_ref().map_or("", |it| &it.frame);
    let line = line_of(frame);
    // A set is shuffled through the map inside it.
    let is_set =
        |it: &&Source| api == "HashMap" && it.text.contains("Set") && !it.text.contains("Map");
    let api = cause
        .subject_source
        .as_ref()
        .filter(is_set)
        .map_or(&**api, |_| "HashSet");
    harmless(&match subject.ends_with(')') {
        true => format!(
            "{} creates a {api} whose order matters at {line}",
            doer(frame)
        ),
        false => {
            let class = subject.rsplit(['.', '$']).next().unwrap_or(subject);
            format!("{class} has members whose order matters ({api}) at {line}")
        }
    })
}

/// `B.render` for `a.B.render(B.java:12)`, and for a lambda in it. A constructor goes by its class.
fn doer(frame: &str) -> String {
    let mut names = without_line(frame).rsplit('.');
    let (method, class) = (names.next().unwrap_or(""), names.next().unwrap_or(""));
    let method = method
        .strip_prefix("lambda$")
        .map_or(method, |it| it.split('$').next().unwrap_or(it));
    let class = class
        .split('$')
        .filter(|it| !it.starts_with(|c: char| c.is_ascii_digit()))
        .join(".");
    match method {
        "" => "The project".to_owned(),
        "<init>" | "<clinit>" | "new" | "static" | "null" => class,
        _ => format!("{class}.{method}"),
    }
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
            let subjects = members
                .iter()
                .map(|(_, it)| *it)
                .unique_by(|it| &it.subject);
            let subjects = subjects.sorted_by_key(|it| &it.subject).collect();
            members.dedup_by_key(|(finding, _)| &finding.test);
            let &(example, cause) = members.iter().min_by_key(|(finding, _)| {
                let minimal = finding.debug.as_ref().is_some_and(|found| found.minimal);
                let size = (finding.causes().len(), finding.needs.len());
                (finding.accepted, !minimal, size)
            })?;
            Some(Group {
                cause,
                example,
                subjects,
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
            true => title_of_subject(self.cause),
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

    /// A label, and a text for each thing that was ordered. The titles of other kinds hold their subjects.
    pub fn subjects(&self) -> Option<(&'static str, Vec<String>)> {
        let text = |cause: &&Cause| {
            let subject = &cause.subject;
            harmless(&match &cause.subject_source {
                Some(it) if subject.ends_with(')') => format!("{}:{}", it.file, it.line),
                Some(it) => format!("{subject} ({}:{})", it.file, it.line),
                None => subject.clone(),
            })
        };
        let named = self.subjects.iter().filter(|it| !it.subject.is_empty());
        let label = match named.clone().next()?.subject.ends_with(')') {
            _ if !stands_apart(self.cause) && self.subjects.len() == 1 => return None,
            _ if !stands_apart(self.cause) => "subjects",
            true => "created at",
            false => "members of",
        };
        Some((label, named.map(text).collect()))
    }

    /// The line of the only subject, unless it is the one that `source` shows.
    pub fn subject_line(&self) -> Option<String> {
        let own = self
            .cause
            .subject_source
            .as_ref()
            .filter(|_| self.subjects.len() == 1)?;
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
