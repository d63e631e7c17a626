//! history.html, with a strip of runs for each test.

use std::io::{self, Write};

use askama::Template;
use jriffle_history::{Mark, Record};

use super::{HistoryReport, word};
use crate::harmless;

#[derive(Template)]
#[template(path = "history.html")]
struct Page<'a> {
    report: &'a HistoryReport,
}

/// Runs in a row that ended alike. The page then grows with the failures, and not with the runs.
struct Stretch {
    start: usize,
    length: usize,
    class: &'static str,
    title: String,
}

impl Page<'_> {
    fn strip(&self, test: &Record) -> Vec<Stretch> {
        let (runs, mut start) = (&self.report.history.runs, 0);
        let stretch = |marks: &[Mark]| {
            let (class, words) = match marks[0] {
                Mark::Absent => ("absent", "did not run"),
                Mark::Passed => ("passed", "passed"),
                Mark::Hidden => ("hidden", "failed, and passed in a rerun"),
                Mark::Failed => ("failed", "failed"),
                Mark::Outage => ("outage", "outage"),
            };
            let title = match &runs[start..start + marks.len()] {
                [first, .., last] => format!("{} to {}: {words}", first.name, last.name),
                only => format!("{} ({}): {words}", only[0].name, only[0].when()),
            };
            start += marks.len();
            Stretch {
                start: start - marks.len(),
                length: marks.len(),
                class,
                title: harmless(&title),
            }
        };
        test.marks.chunk_by(|a, b| a == b).map(stretch).collect()
    }
}

impl HistoryReport {
    pub(crate) fn write_page(&self, out: &mut dyn Write) -> io::Result<()> {
        Page { report: self }.write_into(out)
    }
}
