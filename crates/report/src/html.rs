//! `report.html`. The grid travels as sparse data, and the page draws one screenful of it at a time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::iter;

use askama::Template;
use jriffle_kinds::KINDS;
use jriffle_model::{Failure, Finding, Run, TestId, TestRemark, Verdict};
use serde::Serialize;

use crate::{Outcome, Report, causes, harmless, harmless_lines, numbers, words};

const NEEDLESS: &str =
    "It was left out, as nothing in it can be varied here, or there was no time for it.";

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    tone: &'static str,
    runs: Vec<RunSummary>,
    groups: Vec<causes::Group<'a>>,
    /// Tests with reasons, under their titles.
    remarks: [(&'static str, &'a [TestRemark]); 2],
    /// JSON that is safe inside a script element.
    grid: String,
}

struct RunSummary {
    name: String,
    tests: String,
    failed: usize,
    jvms: usize,
    choices: String,
    seconds: f64,
}

/// Tests, failures and reasons are named by their positions in these lists.
#[derive(Default, Serialize)]
struct Grid {
    /// The verdicts that blame a test.
    blaming: Vec<&'static str>,
    /// Those that need a look come first.
    tests: Vec<String>,
    /// For the first tests; the rest passed everywhere.
    remarkable: Vec<Row>,
    columns: Vec<Column>,
    failures: Vec<Details>,
    /// Why tests did not run.
    reasons: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// With the place of its kind, and its verdict.
    Blamed(usize, &'static str),
    Unjudged,
    Accepted,
    Flaky,
    AlreadyFailing,
    KnockOn,
    Undecided,
    LeftOut,
}

impl Group {
    fn name(self) -> &'static str {
        match self {
            Self::Blamed(_, verdict) => verdict,
            Self::Unjudged => "unjudged",
            Self::Accepted => "accepted",
            Self::Flaky => "flaky",
            Self::AlreadyFailing => "already-failing",
            Self::KnockOn => "knock-on",
            Self::Undecided => "undecided",
            Self::LeftOut => "left-out",
        }
    }
}

#[derive(Serialize)]
struct Row {
    group: &'static str,
    display_name: Option<String>,
    remarks: Vec<String>,
    causes: Vec<String>,
    replay: Option<String>,
    id: Option<String>,
    failure: Option<usize>,
    /// If not, a run that does not list it says nothing about it.
    in_suite: bool,
}

#[derive(Serialize)]
struct Column {
    name: String,
    failed: BTreeMap<usize, usize>,
    not_run: BTreeMap<usize, Option<usize>>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Details {
    message: String,
    trace: String,
}

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let left_out = report.left_out();
    let page = Page {
        report,
        tone: match report.outcome() {
            Outcome::NothingNew => "good",
            Outcome::Findings => "bad",
            Outcome::Incomplete => "warning",
        },
        runs: runs(report).map(summary).collect(),
        groups: causes::groups(&report.results.tests),
        remarks: [
            (words::UNJUDGED, &report.results.unjudged),
            (words::LEFT_OUT, &left_out),
        ],
        // In JSON a `<` can only be inside a string, where this means the same.
        grid: serde_json::to_string(&grid(report, &left_out))?.replace('<', "\\u003c"),
    };
    page.write_into(out)
}

fn runs(report: &Report) -> impl Iterator<Item = (String, &Run)> {
    let executions = report.results.executions.iter();
    iter::once(("stock".to_owned(), &report.results.stock))
        .chain(executions.map(|execution| (execution.id.to_string(), &execution.run)))
}

fn summary((name, run): (String, &Run)) -> RunSummary {
    let choices = run.receipts.iter().map(|r| u128::from(r.choices)).sum();
    RunSummary {
        name,
        tests: numbers::number(run.tests_run as u128),
        failed: run.failed.len(),
        jvms: run.receipts.len(),
        choices: numbers::number(choices),
        seconds: run.seconds,
    }
}

/// Every test that did not pass everywhere, the most urgent first.
fn remarkable<'a>(
    report: &'a Report,
    left_out: &'a [TestRemark],
) -> Vec<(&'a TestId, (Group, Option<&'a Finding>))> {
    let results = &report.results;
    let failed = runs(report).flat_map(|(_, run)| &run.failed);
    let mut groups = BTreeMap::new();
    groups.extend(failed.map(|failed| (&failed.test, (Group::Undecided, None))));
    groups.extend(left_out.iter().map(|it| (&it.test, (Group::LeftOut, None))));
    groups.extend(results.knock_on.iter().map(|t| (t, (Group::KnockOn, None))));
    for finding in &results.tests {
        let group = match finding.verdict {
            _ if finding.accepted => Group::Accepted,
            Verdict::Blamed(verdict) => Group::Blamed(crate::report::rank(finding).0, verdict),
            Verdict::Flaky => Group::Flaky,
            Verdict::AlreadyFailing => Group::AlreadyFailing,
        };
        groups.insert(&finding.test, (group, Some(finding)));
    }
    for remark in &results.unjudged {
        let (group, _) = groups
            .entry(&remark.test)
            .or_insert((Group::Unjudged, None));
        *group = Group::Unjudged.min(*group);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (group, _))| *group);
    groups
}

fn grid(report: &Report, left_out: &[TestRemark]) -> Grid {
    let (results, suite) = (&report.results, &report.results.suite);
    let remarkable = remarkable(report, left_out);
    let mut grid = Grid {
        blaming: KINDS.iter().map(|kind| kind.verdict).collect(),
        ..Grid::default()
    };

    let mut rows = HashMap::new();
    for test in remarkable.iter().map(|(test, _)| *test).chain(suite) {
        rows.entry(test).or_insert_with(|| {
            grid.tests.push(harmless(&test.to_string()));
            grid.tests.len() - 1
        });
    }
    // One failure often repeats in every execution.
    let mut failures = HashMap::new();
    let mut position = |failure: &Failure| {
        let details = Details {
            message: words::message(failure),
            trace: harmless_lines(&failure.trace),
        };
        *failures.entry(details).or_insert_with_key(|details| {
            grid.failures.push(details.clone());
            grid.failures.len() - 1
        })
    };
    let suite = HashSet::<_>::from_iter(suite);
    let remarked = left_out.iter().chain(&report.results.unjudged);
    let remarked = HashMap::<_, _>::from_iter(remarked.map(|it| (&it.test, &it.reason)));
    for (test, (group, finding)) in remarkable {
        let mut remarks = match group {
            Group::KnockOn => vec![format!("Not blamed: it {}.", words::KNOCK_ON)],
            _ => finding.map(words::remarks).unwrap_or_default(),
        };
        remarks.extend(remarked.get(test).map(|reason| harmless(reason)));
        grid.remarkable.push(Row {
            group: group.name(),
            display_name: finding.and_then(words::alias),
            remarks,
            causes: finding
                .into_iter()
                .flat_map(Finding::causes)
                .map(causes::title)
                .collect(),
            replay: finding.and_then(causes::replay),
            id: finding.and_then(|f| f.id.map(|id| id.to_string())),
            failure: finding.map(|f| position(&f.failure)),
            in_suite: suite.contains(test) || test.name.is_class(),
        });
    }
    let mut reasons = HashMap::new();
    let limits = results.executions.iter().map(|it| it.only.as_ref());
    for ((name, run), only) in runs(report).zip(iter::once(None).chain(limits)) {
        let failed = run.failed.iter();
        let not_run = run.not_run.iter().map(|test| (test, None));
        let only = only.map(HashSet::<_>::from_iter);
        let is_needless = |test: &&TestId| only.as_ref().is_some_and(|only| !only.contains(test));
        let needless = results
            .suite
            .iter()
            .filter(is_needless)
            .zip(iter::repeat(NEEDLESS));
        let remarked = run
            .why_not_run
            .iter()
            .map(|remark| (&remark.test, remark.reason.as_str()));
        let explained = remarked.chain(needless).map(|(test, text)| {
            let reason = reasons.entry(text).or_insert_with(|| {
                grid.reasons.push(harmless(text));
                grid.reasons.len() - 1
            });
            (test, Some(*reason))
        });
        let not_run = not_run.chain(explained);
        grid.columns.push(Column {
            name,
            failed: failed
                .map(|f| (rows[&f.test], position(&f.failure)))
                .collect(),
            not_run: not_run
                .filter_map(|(test, reason)| Some((*rows.get(test)?, reason)))
                .collect(),
        });
    }
    grid
}
