//! What `jriffle history` prints.

mod page;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use jriffle_history::{History, Record, Records, Status};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::numbers::count;
use crate::text::failure_line;
use crate::{Outcome, harmless, markdown};

/// The page and the JSON have all.
const SHOWN_TESTS: usize = 50;
const SHOWN_FAILURES: usize = 3;

pub struct HistoryReport {
    pub history: History,
    pub records: Records,
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Flaky => "flaky",
        Status::Broken => "broken",
        Status::Mended => "mended",
    }
}

impl From<History> for HistoryReport {
    fn from(history: History) -> Self {
        let records = Records::of(&history);
        Self { history, records }
    }
}

impl HistoryReport {
    fn with(&self, status: Status) -> usize {
        self.records
            .tests
            .iter()
            .filter(|it| it.status == status)
            .count()
    }

    fn headline(&self) -> String {
        let counts =
            [Status::Flaky, Status::Broken, Status::Mended].map(|it| (self.with(it), word(it)));
        let counts = counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .join(", ");
        let runs = count(self.history.runs.len(), "run");
        match (counts.is_empty(), self.records.outages.is_empty()) {
            (true, true) => format!("no test failed in {runs}"),
            (true, false) => format!("no test failed in {runs}, apart from outages"),
            (false, _) => format!("{counts} in {runs}"),
        }
    }

    /// The worst first, each with the tests that fail together with it.
    fn groups(&self) -> Vec<Vec<&Record>> {
        let (tests, mut members) = (
            &self.records.tests,
            self.records.tests.iter().into_group_map_by(|it| it.group),
        );
        let group = |it: &Record| it.group.map(|_| members.remove(&it.group));
        let groups = tests.iter().map(group).zip(tests);
        groups
            .filter_map(|(group, alone)| group.unwrap_or(Some(vec![alone])))
            .collect()
    }

    fn outages(&self) -> Vec<&str> {
        self.records
            .outages
            .iter()
            .map(|&at| &*self.history.runs[at].name)
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        let outages = Some(self.outages().join(", ")).filter(|it| !it.is_empty());
        let outages = outages.map(|it| {
            format!("Outage: nearly every test failed in {it}, which counts for no test.")
        });
        let unread = self
            .history
            .unread
            .iter()
            .map(|it| format!("Not read: {}: {}.", it.file, it.problem));
        outages
            .into_iter()
            .chain(unread)
            .map(|it| harmless(&it))
            .collect()
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (bold, warning) = (Style::new().bold(), AnsiColor::Yellow.on_default());
        writeln!(out, "{bold}jriffle HISTORY: {}{bold:#}", self.headline())?;
        let groups = self.groups();
        let tests = groups
            .iter()
            .flat_map(|group| group.iter().enumerate())
            .take(SHOWN_TESTS);
        let cells = |it: &Record| {
            let (failed, red) = (
                format!("{} of {}", it.failures, it.runs),
                it.red_runs.to_string(),
            );
            [
                word(it.status),
                &failed,
                &red,
                &it.first_failure,
                &it.last_failure,
            ]
            .map(harmless)
        };
        let head = ["status", "failed", "red runs", "first", "last"].map(str::to_owned);
        let rows = Vec::from_iter(tests.clone().map(|(_, it)| cells(it)));
        let widths = [0, 1, 2, 3, 4].map(|at| {
            rows.iter()
                .chain([&head])
                .map(|row| row[at].chars().count())
                .max()
                .unwrap_or(0)
        });
        let line = |row: &[String; 5]| {
            row.iter()
                .zip(widths)
                .map(|(cell, width)| format!("{cell:width$}  "))
                .join("")
        };
        if !rows.is_empty() {
            writeln!(out, "\n{bold}{}test{bold:#}", line(&head))?;
        }
        for ((place, test), row) in tests.zip(&rows) {
            let together = if place > 0 {
                "  (fails together with the test above)"
            } else {
                ""
            };
            writeln!(out, "{}{}{together}", line(row), harmless(&test.name))?;
            for kind in test.distinct_failures.iter().take(SHOWN_FAILURES) {
                writeln!(
                    out,
                    "    {}x {}",
                    kind.runs,
                    failure_line(&kind.exception, &kind.message)
                )?;
            }
            if let left @ 1.. = test.distinct_failures.len().saturating_sub(SHOWN_FAILURES) {
                writeln!(out, "    ... and {}", count(left, "other failure"))?;
            }
        }
        if let left @ 1.. = self.records.tests.len() - rows.len() {
            writeln!(
                out,
                "... and {}, which the page lists",
                count(left, "more test")
            )?;
        }
        let notes = self.notes();
        if !notes.is_empty() {
            writeln!(out)?;
        }
        notes
            .iter()
            .try_for_each(|note| writeln!(out, "{warning}{note}{warning:#}"))
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let outcome = match self.with(Status::Flaky) + self.with(Status::Broken) {
            0 => Outcome::NothingNew,
            _ => Outcome::Incomplete,
        };
        markdown::write(out, outcome, &self.headline(), |out| self.write_text(out))
    }
}

impl Serialize for HistoryReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (runs, unread) = (self.history.runs.len(), &self.history.unread);
        json!({"runs": runs, "tests": self.records.tests, "outages": self.outages(), "unread": unread}).serialize(serializer)
    }
}
