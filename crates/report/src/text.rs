//! The closing summary.

mod difference;
mod group;
mod partners;
mod style;

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::AnsiColor;
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, TestRemark, Verdict};

use crate::{Debugged, Outcome, Report, causes, harmless, numbers, words};
use difference::from_difference;
use style::{BAD, BOLD, GOOD, LISTED, MESSAGE_LINES, WARNING, shortened};

impl Report {
    /// Writes ANSI styles, which `out` drops where they are not wanted.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let style = match self.outcome() {
            Outcome::NothingNew => GOOD,
            Outcome::Findings => BAD,
            Outcome::Incomplete => WARNING,
        };
        let headline = words::headline(self);
        writeln!(out, "{style}jriffle SUMMARY: {headline}{style:#}")?;
        write_gap(out, self.gap())?;
        for kind in KINDS.iter().map(|it| it.name) {
            let findings = Vec::from_iter(self.blamed(false).filter(|it| it.kind() == Some(kind)));
            if self.sole_noun().is_none() && !findings.is_empty() {
                let tests = numbers::count(findings.len(), "test");
                writeln!(out, "\n{BOLD}== {kind}: {tests} =={BOLD:#}")?;
            }
            write_findings(out, &findings)?;
        }
        let others = self
            .results
            .tests
            .iter()
            .filter(|it| !it.verdict.blames() && !it.accepted);
        for group in causes::groups(others) {
            group::write(out, &group)?;
        }
        write_remarks(out, words::UNJUDGED, &self.results.unjudged)?;
        for (title, verdict) in [
            (
                "Flaky for a reason that no varied kind explains",
                Verdict::Flaky,
            ),
            ("Already failing without shuffling", Verdict::AlreadyFailing),
        ] {
            // Those with a cause stand above.
            let tests = self
                .with_verdict(verdict)
                .filter(|it| it.causes().is_empty())
                .map(words::label);
            write_tests(out, title, tests.collect())?;
        }
        let title = "Not blamed, as they fail only after a finding has failed";
        let knock_on = self.results.knock_on.iter().map(ToString::to_string);
        write_tests(out, title, knock_on.map(|it| harmless(&it)).collect())?;
        write_remarks(out, words::LEFT_OUT, &self.left_out())?;
        write_stale(out, self)?;
        writeln!(out)?;
        for note in words::notes(self) {
            writeln!(out, "{WARNING}Note:{WARNING:#} {note}")?;
        }
        writeln!(out, "{}", words::varied(self))?;
        writeln!(out, "{}", words::proof(self))
    }
}

impl Debugged<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let findings = self.findings.iter().copied();
        let (accepted, new): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.accepted);
        let explained = new.iter().filter(|f| !f.causes().is_empty()).count();
        let mut parts = Vec::new();
        if explained > 0 {
            let causes = numbers::count(causes::groups(new.iter().copied()).len(), "cause");
            parts.push(format!(
                "{causes} for {}",
                numbers::count(explained, "test")
            ));
        }
        if let left @ 1.. = new.len() - explained + self.passing.len() {
            parts.push(format!("no cause for {}", numbers::count(left, "test")));
        }
        if let unjudged @ 1.. = self.unjudged.len() {
            parts.push(numbers::count(unjudged, "unjudged test"));
        }
        if !accepted.is_empty() {
            parts.push(format!(
                "{} in the baseline",
                numbers::count(accepted.len(), "test")
            ));
        }
        if parts.is_empty() {
            parts.push("no finding to debug".to_owned());
        }
        let doubtful = self.gap().is_some() || !self.unjudged.is_empty();
        let style = match (self.has_findings(), doubtful) {
            (true, _) => BAD,
            (false, true) => WARNING,
            (false, false) => GOOD,
        };
        writeln!(out, "{style}jriffle DEBUG: {}{style:#}", parts.join(", "))?;
        write_gap(out, self.gap())?;
        write_findings(out, &new)?;
        write_remarks(out, words::UNJUDGED, &self.unjudged)?;
        for name in &self.passing {
            writeln!(
                out,
                "\n{BOLD}{}{BOLD:#}\n  {}",
                harmless(name),
                self.tried(name)
            )?;
        }
        if !accepted.is_empty() {
            writeln!(out, "\n{BOLD}In the baseline:{BOLD:#}")?;
            write_findings(out, &accepted)?;
        }
        write_stale(out, self.report)?;
        match words::awaiting_cause(self.report) {
            Some(note) => writeln!(out, "\n{WARNING}Note:{WARNING:#} {note}"),
            None => Ok(()),
        }
    }
}

fn write_gap(out: &mut dyn Write, gap: Option<String>) -> io::Result<()> {
    match gap {
        Some(gap) => writeln!(out, "{WARNING}Incomplete:{WARNING:#} {gap}."),
        None => Ok(()),
    }
}

fn write_stale(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    if !report.stale_baseline.is_empty() {
        let title = "Stale baseline entries, which --write-baseline removes";
        writeln!(out, "\n{BOLD}{title}:{BOLD:#}")?;
        for entry in &report.stale_baseline {
            writeln!(out, "  {}", harmless(entry))?;
        }
    }
    Ok(())
}

/// By cause, and where there is none by partner, or else one by one.
fn write_findings(out: &mut dyn Write, findings: &[&Finding]) -> io::Result<()> {
    for group in causes::groups(findings.iter().copied()) {
        group::write(out, &group)?;
    }
    let unexplained = findings.iter().copied().filter(|f| f.causes().is_empty());
    for alike in partners::groups(unexplained) {
        write_finding(out, alike[0])?;
        partners::write_others(out, &alike[1..])?;
    }
    Ok(())
}

/// A failure that a report has, on one line.
pub(crate) fn failure_line(exception: &str, message: &str) -> String {
    let message = from_difference(message.to_owned());
    let words = Vec::from_iter(message.split_whitespace()).join(" ");
    let parts = Vec::from_iter([exception, &words].into_iter().filter(|it| !it.is_empty()));
    match parts.is_empty() {
        true => "failed".to_owned(),
        false => shortened(&harmless(&parts.join(": "))),
    }
}

fn write_finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let name = harmless(&finding.test.to_string());
    write!(out, "\n{BOLD}{name}{BOLD:#}")?;
    if let Some(alias) = words::alias(finding) {
        write!(out, "  {}", shortened(&alias))?;
    }
    writeln!(out)?;
    let message = from_difference(words::message(&finding.failure));
    let mut lines = message.lines().filter(|line| !line.trim().is_empty());
    for line in lines.by_ref().take(MESSAGE_LINES) {
        writeln!(out, "  {}", shortened(line))?;
    }
    if let left @ 1.. = lines.count() {
        writeln!(out, "  ... and {}", numbers::count(left, "more line"))?;
    }
    if !finding.failure.place.is_empty() {
        writeln!(out, "  at {}", harmless(&finding.failure.place))?;
    }
    for remark in words::remarks(finding) {
        writeln!(out, "  {remark}")?;
    }
    if let Some(replay) = &finding.replay.clone().or_else(|| causes::replay(finding)) {
        let cyan = AnsiColor::Cyan.on_default();
        writeln!(out, "  replay: {cyan}{}{cyan:#}", harmless(replay))?;
    }
    Ok(())
}

fn write_tests(out: &mut dyn Write, title: &str, tests: Vec<String>) -> io::Result<()> {
    write_title(out, title, tests.len())?;
    write_first(out, &tests)
}

/// By reason, so that every reason is given however many tests there are.
fn write_remarks(out: &mut dyn Write, title: &str, remarks: &[TestRemark]) -> io::Result<()> {
    write_title(out, title, remarks.len())?;
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for remark in remarks {
        let tests = by_reason.entry(&remark.reason).or_default();
        tests.push(harmless(&remark.test.to_string()));
    }
    by_reason.iter().try_for_each(|(reason, tests)| {
        write_first(out, tests)?;
        writeln!(out, "    {}", shortened(&harmless(reason)))
    })
}

fn write_title(out: &mut dyn Write, title: &str, tests: usize) -> io::Result<()> {
    match tests {
        0 => Ok(()),
        _ => writeln!(out, "\n{BOLD}{title} ({tests}):{BOLD:#}"),
    }
}

fn write_first(out: &mut dyn Write, tests: &[String]) -> io::Result<()> {
    for test in tests.iter().take(LISTED) {
        writeln!(out, "  {}", shortened(test))?;
    }
    if tests.len() > LISTED {
        writeln!(out, "  ... and {} more", tests.len() - LISTED)?;
    }
    Ok(())
}
