//! What `jriffle verify` and `jriffle fix` print.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use jriffle_model::{Finding, Fix, Standing, TestRemark, Verified};
use serde::Serialize;

use crate::numbers::count;
use crate::{Report, causes, harmless, harmless_lines};

/// report.html and the JSON have every test.
const LISTED: usize = 5;

pub fn write_verified(tests: &[Verified], out: &mut dyn Write) -> io::Result<()> {
    let mut counts = Vec::new();
    for (standing, title, colour) in [
        (Standing::Fixed, "fixed", AnsiColor::Green),
        (Standing::StillFailing, "still failing", AnsiColor::Red),
        (Standing::Broken, "broken", AnsiColor::Red),
        (Standing::NotRun, "not run", AnsiColor::Yellow),
    ] {
        let style = colour.on_default().bold();
        let group = Vec::from_iter(tests.iter().filter(|it| it.result == standing));
        for it in &group {
            writeln!(
                out,
                "{style}{title:<13}{style:#} {}",
                harmless(&it.test.to_string())
            )?;
            writeln!(out, "{:13} It {}", "", harmless(&it.detail))?;
        }
        if !group.is_empty() {
            counts.push(format!("{} {title}", group.len()));
        }
    }
    match &counts[..] {
        [] => writeln!(
            out,
            "The last results have no finding, and no test is broken."
        ),
        _ => writeln!(out, "\n{}.", counts.join(", ")),
    }
}

#[derive(Serialize)]
pub struct Fixed<'a> {
    #[serde(skip)]
    pub report: &'a Report,
    fixes: &'a [Fix],
    unfixed: &'a [TestRemark],
    applied: bool,
    launches: usize,
    /// How often the build tool was started.
    builds: usize,
}

/// Such as `linked-collection mends 2 tests, and changes main code`.
pub(crate) fn title(fix: &Fix) -> String {
    let changed = if fix.changes_main {
        "main code"
    } else {
        "only tests"
    };
    format!(
        "{} mends {}, and changes {changed}",
        harmless(&fix.strategy),
        count(fix.tests.len(), "test")
    )
}

/// The tests of one cause that have no patch.
pub(crate) struct Unfixed {
    pub title: String,
    pub tests: Vec<String>,
    /// That of the first test. The others' differ only in the names of their tests and lines.
    pub reason: String,
}

pub(crate) fn unfixed(report: &Report) -> Vec<Unfixed> {
    let mut left = Vec::from_iter(&report.results.unfixed);
    let is_unfixed = |it: &&Finding| left.iter().any(|remark| remark.test == it.test);
    let groups = causes::groups(report.results.tests.iter().filter(is_unfixed));
    let of = |title, remarks: Vec<&TestRemark>| {
        Some(Unfixed {
            title,
            reason: harmless_lines(&remarks.first()?.reason),
            tests: Vec::from_iter(remarks.iter().map(|it| harmless(&it.test.to_string()))),
        })
    };
    let mut all = Vec::new();
    for group in groups {
        let is_own =
            |remark: &mut &TestRemark| group.findings.iter().any(|it| it.test == remark.test);
        all.extend(of(group.title(), left.extract_if(.., is_own).collect()));
    }
    while let Some(&first) = left.first() {
        let alike = left.extract_if(.., |it| it.reason == first.reason);
        all.extend(of("No cause is known".to_owned(), alike.collect()));
    }
    all
}

impl<'a> Fixed<'a> {
    pub fn new(report: &'a Report, applied: bool, launches: usize, builds: usize) -> Self {
        Self {
            report,
            fixes: &report.results.fixes,
            unfixed: &report.results.unfixed,
            applied,
            launches,
            builds,
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let bold = Style::new().bold();
        for fix in self.fixes {
            writeln!(
                out,
                "{bold}{}{bold:#}: {}",
                harmless(&fix.patch),
                title(fix)
            )?;
            writeln!(out, "  {}", harmless(&fix.summary))?;
            for test in fix.tests.iter().take(LISTED) {
                writeln!(out, "  test: {}", harmless(&test.0))?;
            }
            if let Some(left @ 1..) = fix.tests.len().checked_sub(LISTED) {
                writeln!(out, "  ... and {}", count(left, "more test"))?;
            }
            for line in harmless_lines(&fix.diff).lines() {
                let style = match line.chars().next() {
                    Some('+') => AnsiColor::Green.on_default(),
                    Some('-') => AnsiColor::Red.on_default(),
                    _ => Style::new(),
                };
                writeln!(out, "    {style}{line}{style:#}")?;
            }
            writeln!(out)?;
        }
        for group in unfixed(self.report) {
            writeln!(out, "{bold}no patch{bold:#}: {}", group.title)?;
            for test in group.tests.iter().take(LISTED) {
                writeln!(out, "  test: {test}")?;
            }
            if let Some(left @ 1..) = group.tests.len().checked_sub(LISTED) {
                writeln!(out, "  ... and {}", count(left, "more test"))?;
            }
            for line in group.reason.lines() {
                writeln!(out, "  {line}")?;
            }
            writeln!(out)?;
        }
        let mended: usize = self.fixes.iter().map(|fix| fix.tests.len()).sum();
        let all = count(mended + self.unfixed.len(), "finding");
        match (self.fixes.len(), self.applied) {
            (0, _) if self.unfixed.is_empty() => writeln!(out, "There is no finding to fix."),
            (0, _) => writeln!(out, "No patch was proved for {all}."),
            (_, true) => writeln!(out, "Applied the patches for {mended} of {all}."),
            (_, false) => writeln!(
                out,
                "Proved patches for {mended} of {all}. `jriffle fix --apply` makes these edits."
            ),
        }
    }
}
