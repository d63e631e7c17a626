//! The file of accepted findings: one `KIND SUBJECT` to a line.

mod entry;
mod flaky;
mod found_by;
mod nulls;
mod sources;
mod stale;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use chrono::{NaiveDate, Utc};
use jriffle_kinds::KINDS;
use jriffle_model::Finding;

use crate::store::{cannot_read, replace};
use crate::{Error, Report};
use entry::Entry;
pub use flaky::Listing;
use found_by::FoundBy;
use sources::TestSources;

const VERSION: u64 = 1;
const NEW_FILE: &str = "\
# Findings that jriffle accepts, so that only new ones fail the build.
# Edit freely: --write-baseline keeps your comments.
version 1
";

/// Lines are kept as they were typed, so that writing changes only what it must.
struct Line {
    text: String,
    entry: Option<Entry>,
    /// The last day on which the entry counts, in UTC.
    until: Option<NaiveDate>,
}

impl Line {
    fn new(text: String, entry: Option<Entry>) -> Self {
        Self {
            text,
            entry,
            until: None,
        }
    }

    fn has_expired(&self) -> bool {
        self.until.is_some_and(|day| day < Utc::now().date_naive())
    }
}

type NewEntries = BTreeMap<Entry, Option<FoundBy>>;

pub struct Baseline {
    path: PathBuf,
    lines: Vec<Line>,
    line_end: &'static str,
    sources: OnceLock<TestSources>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Error> {
        match fs::read_to_string(path) {
            Ok(text) => Self::parse(path, &text),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Err(Error::NoBaseline(path.to_owned()))
            }
            Err(cause) => Err(cannot_read(path)(cause)),
        }
    }

    pub fn read_or_new(path: &Path) -> Result<Self, Error> {
        match Self::read(path) {
            Err(Error::NoBaseline(_)) => Self::parse(path, ""),
            read => read,
        }
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let text = match text.trim_start_matches('\u{feff}') {
            text if text.trim().is_empty() => NEW_FILE,
            text => text,
        };
        let mut lines = Vec::new();
        let mut versioned = false;
        for (line, number) in text.lines().zip(1..) {
            let wrong = |problem: String| Error::Baseline {
                path: path.to_owned(),
                line: number,
                problem,
            };
            // A file with bare carriage returns would pass for one long comment.
            if line.trim_end().contains('\r') {
                return Err(wrong("lines must end in LF or CRLF".to_owned()));
            }
            let typed = entry::plain(line);
            let (content, until) = without_date(without_comment(&typed).trim()).map_err(wrong)?;
            let (kind, subject) = content
                .split_once(char::is_whitespace)
                .unwrap_or((content, ""));
            let of_test = KINDS
                .iter()
                .map(|it| it.name)
                .find(|it| Entry::keyword(*it) == kind);
            let is_of_test = of_test.is_some() || kind == "flaky";
            let entry = match (kind, subject.trim()) {
                ("", _) => None,
                ("version", version) => {
                    match version.parse() {
                        Ok(VERSION) => versioned = true,
                        Ok(found @ VERSION..) => {
                            return Err(Error::Newer {
                                path: path.to_owned(),
                                format: "version",
                                found,
                                known: VERSION,
                            });
                        }
                        _ => return Err(wrong(format!("`{version}` is not a version"))),
                    }
                    None
                }
                _ if !versioned => return Err(wrong("`version 1` must come first".to_owned())),
                (_, "") if is_of_test => {
                    return Err(wrong(format!("`{kind}` needs a name after it")));
                }
                (_, subject) if is_of_test => {
                    Some(Entry::named(of_test, subject.replace(" #", " \\#")))
                }
                ("cause", subject) => match subject.split_once(" at ") {
                    Some((api, site)) => Some(Entry::cause_at(api, site)),
                    None => return Err(wrong("`cause` needs `API at METHOD` after it".to_owned())),
                },
                ("null", subject) => match subject.split_once(" in ") {
                    Some((callee, caller)) => Some(Entry::Null(format!(
                        "{} in {}",
                        callee.trim(),
                        caller.trim()
                    ))),
                    None => {
                        return Err(wrong("`null` needs `CALLEE in CALLER` after it".to_owned()));
                    }
                },
                _ => return Err(wrong(format!("`{kind}` is not a kind of entry"))),
            };
            let text = line.to_owned();
            lines.push(Line { text, entry, until });
        }
        if !versioned {
            lines.push(Line::new(format!("version {VERSION}"), None));
        }
        Ok(Self {
            path: path.to_owned(),
            lines,
            line_end: if text.contains("\r\n") { "\r\n" } else { "\n" },
            sources: OnceLock::new(),
        })
    }

    /// Those that are not past their date.
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let lines = self.lines.iter().filter(|line| !line.has_expired());
        lines.filter_map(|line| line.entry.as_ref())
    }

    pub fn text(&self) -> String {
        String::from_iter(self.lines.iter().flat_map(|it| [&it.text, self.line_end]))
    }

    /// If so, it can judge only findings that have been debugged.
    pub fn has_causes(&self) -> bool {
        self.entries().any(|entry| matches!(entry, Entry::Cause(_)))
    }

    /// Marks the findings that this baseline accepts, and names its stale entries.
    pub fn apply(&self, report: &mut Report) {
        let entries: HashSet<_> = self.entries().collect();
        for finding in &mut report.results.tests {
            let by_name = finding.is_blamed()
                && Entry::accepting_finding(finding.kind(), finding)
                    .any(|entry| entries.contains(&entry));
            let causes = finding.causes();
            let by_cause = !causes.is_empty()
                && causes
                    .iter()
                    .all(|cause| Entry::accepting_cause(cause).any(|it| entries.contains(&it)));
            finding.accepted = by_name || (by_cause && Entry::takes_causes(finding));
        }
        report.stale_baseline = self.stale(report).into_iter().map(Entry::line).collect();
    }

    fn stale(&self, report: &Report) -> Vec<&Entry> {
        let mut found_by = None;
        let listed = self.lines.iter().filter_map(|line| {
            found_by = FoundBy::parse(&line.text).or(found_by.take());
            Some((line.entry.as_ref()?, found_by.take()))
        });
        let sources = || self.sources.get_or_init(|| TestSources::around(&self.path));
        stale::among(&Vec::from_iter(listed), report, &sources)
    }

    /// Adds the new findings, drops the stale entries, and writes the file.
    pub fn update(&mut self, report: &mut Report) -> Result<(), Error> {
        self.apply(report);
        let stale: HashSet<_> = self.stale(report).into_iter().cloned().collect();
        self.edit(&stale, new_entries(report));
        self.write()?;
        self.apply(report);
        Ok(())
    }

    fn edit(&mut self, stale: &HashSet<Entry>, new: NewEntries) {
        let mut new = new.into_iter().peekable();
        let added = |(entry, found_by): (Entry, Option<FoundBy>)| {
            let comment = found_by.map(|it| (it.to_string(), None));
            let lines = comment.into_iter().chain([(entry.line(), Some(entry))]);
            lines.map(|(text, entry)| Line::new(text, entry))
        };
        // Sorted insertion keeps two branches from both changing the last line.
        let mut lines: Vec<Line> = Vec::new();
        for line in self.lines.drain(..) {
            if let Some(entry) = &line.entry {
                // A comment stays with the entry below it.
                let is_comment = |line: &Line| line.text.trim_start().starts_with('#');
                let start = lines.iter().rposition(|line| !is_comment(line));
                let start = start.map_or(0, |above| above + 1);
                let earlier = std::iter::from_fn(|| new.next_if(|(new, _)| new < entry));
                lines.splice(start..start, earlier.flat_map(added));
                if stale.contains(entry) {
                    let own = lines
                        .iter()
                        .rposition(|line| line.entry.is_some())
                        .unwrap_or(0);
                    lines
                        .extract_if(own.., |it| FoundBy::parse(&it.text).is_some())
                        .for_each(drop);
                    continue;
                }
            }
            lines.push(line);
        }
        lines.extend(new.flat_map(added));
        self.lines = lines;
    }

    pub fn write(&self) -> Result<(), Error> {
        // Through a link, so that a shared baseline stays shared.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        replace(&target, |out| out.write_all(self.text().as_bytes()))
    }
}

/// A cause stands for its tests where two or more have no other.
fn new_entries(report: &Report) -> NewEntries {
    let sole_cause = |finding: &Finding| {
        let (first, rest) = finding.causes().split_first()?;
        let entry = Entry::cause(first)?;
        let alone = rest
            .iter()
            .all(|other| Entry::cause(other).as_ref() == Some(&entry));
        (alone && !first.site.is_empty() && Entry::takes_causes(finding)).then_some(entry)
    };
    let found_by = |finding| FoundBy::of(finding, &report.results);
    let mut shared = BTreeMap::<Entry, Vec<&Finding>>::new();
    for finding in report.blamed(false) {
        if let Some(entry) = sole_cause(finding) {
            shared.entry(entry).or_default().push(finding);
        }
    }
    shared.retain(|_, tests| tests.len() > 1);
    let own = report.blamed(false).filter(|finding| {
        let causes = finding.causes();
        causes.is_empty()
            || causes
                .iter()
                .any(|c| Entry::cause(c).is_none_or(|it| !shared.contains_key(&it)))
    });
    let mut entries =
        NewEntries::from_iter(own.map(|it| (Entry::finding(it.kind(), it), found_by(it))));
    entries.extend(
        (shared.into_iter()).map(|(entry, tests)| (entry, tests.into_iter().find_map(found_by))),
    );
    entries
}

/// A display name may hold the word `until` too, so only what looks like a date is one.
fn without_date(content: &str) -> Result<(&str, Option<NaiveDate>), String> {
    let is_date = |text: &str| {
        text.contains(['-', '/', '.'])
            && text
                .chars()
                .all(|it| it.is_ascii_digit() || "-/. ".contains(it))
    };
    let Some((entry, date)) = content.rsplit_once(" until ").filter(|it| is_date(it.1)) else {
        return Ok((content, None));
    };
    match date.trim().parse() {
        Ok(day) if date.trim().find('-') == Some(4) => Ok((entry.trim_end(), Some(day))),
        _ => Err(format!("`{date}` is not a date such as 2027-03-01")),
    }
}

/// A `#` inside a word, or inside the `["..."]` of a row, belongs to a test's name.
fn without_comment(line: &str) -> &str {
    let starts_comment = |at: &usize| {
        let (before, after) = line.split_at(*at);
        let row = before.split_once("[\"").map(|(_, row)| row);
        let in_row = row.is_some_and(|row| !row.contains("\"]") && after.contains("\"]"));
        !in_row && (before.is_empty() || before.ends_with(' '))
    };
    let comment = line
        .match_indices('#')
        .map(|(at, _)| at)
        .find(starts_comment);
    &line[..comment.unwrap_or(line.len())]
}
