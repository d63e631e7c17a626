//! The closing summary.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use jriffle_model::{Finding, TestId, Verdict};

use crate::words::{self, harmless};
use crate::{Outcome, Report};

/// report.html and report.json have what these limits cut.
const LISTED: usize = 10;
const MESSAGE_LINES: usize = 6;
const LINE_CHARS: usize = 400;

const BOLD: Style = Style::new().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

impl Report {
    /// Writes ANSI styles, which `out` drops where they are not wanted.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let style = match self.outcome() {
            Outcome::NothingNew => AnsiColor::Green.on_default().bold(),
            Outcome::Findings => AnsiColor::Red.on_default().bold(),
            Outcome::Incomplete => WARNING,
        };
        let headline = words::headline(self);
        writeln!(out, "{style}jriffle SUMMARY: {headline}{style:#}")?;
        if let Some(gap) = self.gap() {
            writeln!(out, "{WARNING}Incomplete:{WARNING:#} {gap}.")?;
        }
        for finding in self.order_dependent(false) {
            write_finding(out, finding)?;
        }
        for (title, verdict) in [
            ("Flaky for a reason other than order", Verdict::Flaky),
            ("Already failing without shuffling", Verdict::AlreadyFailing),
        ] {
            let tests = self.with_verdict(verdict).map(|finding| &finding.test);
            write_tests(out, title, &tests.collect::<Vec<_>>())?;
        }
        write_tests(
            out,
            "Not blamed, as they fail only after an order-dependent test has failed",
            &Vec::from_iter(&self.results.knock_on),
        )?;
        if !self.stale_baseline.is_empty() {
            let title = "Stale baseline entries, which --write-baseline removes";
            writeln!(out, "\n{BOLD}{title}:{BOLD:#}")?;
            for entry in &self.stale_baseline {
                writeln!(out, "  {}", harmless(entry))?;
            }
        }
        writeln!(out)?;
        for note in words::notes(self) {
            writeln!(out, "{WARNING}Note:{WARNING:#} {note}")?;
        }
        writeln!(out, "{}", words::proof(self))
    }
}

fn write_finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let name = harmless(&finding.test.to_string());
    write!(out, "\n{BOLD}{name}{BOLD:#}")?;
    if let Some(display_name) = &finding.display_name {
        write!(out, "  {}", shortened(&harmless(display_name)))?;
    }
    writeln!(out)?;
    let message = words::message(&finding.failure);
    let mut lines = message.lines().filter(|line| !line.trim().is_empty());
    for line in lines.by_ref().take(MESSAGE_LINES) {
        writeln!(out, "  {}", shortened(line))?;
    }
    if let left @ 1.. = lines.count() {
        writeln!(out, "  ... and {}", words::count(left, "more line"))?;
    }
    if !finding.failure.place.is_empty() {
        writeln!(out, "  at {}", harmless(&finding.failure.place))?;
    }
    for remark in words::remarks(finding) {
        writeln!(out, "  {remark}")?;
    }
    if let Some(replay) = &finding.replay {
        let cyan = AnsiColor::Cyan.on_default();
        writeln!(out, "  replay: {cyan}{}{cyan:#}", harmless(replay))?;
    }
    Ok(())
}

fn write_tests(out: &mut dyn Write, title: &str, tests: &[&TestId]) -> io::Result<()> {
    if tests.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}{title} ({}):{BOLD:#}", tests.len())?;
    for test in tests.iter().take(LISTED) {
        writeln!(out, "  {}", harmless(&test.to_string()))?;
    }
    if tests.len() > LISTED {
        writeln!(out, "  ... and {} more", tests.len() - LISTED)?;
    }
    Ok(())
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(LINE_CHARS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}
