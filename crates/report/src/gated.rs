//! What `jriffle gate` prints, and the JUnit XML that it writes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::AnsiColor;
use chrono::DateTime;
use itertools::Itertools;
use jriffle_model::TestId;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::numbers::count;
use crate::{Listing, Outcome, harmless, junit, markdown};

/// The tests of one goal or task.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct GatedSuite {
    pub module: String,
    /// In milliseconds since 1970.
    pub time: i64,
    /// Those that tell the surroundings of its failures.
    pub properties: BTreeMap<String, String>,
    pub cases: Vec<GatedCase>,
    /// Each report that could not be read, with why.
    pub unread: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct GatedCase {
    pub name: String,
    /// The JVMs in which it has run. None for a test that was skipped.
    pub attempts: usize,
    pub has_passed: bool,
    pub failures: Vec<GatedFailure>,
    /// It is looked up only for a test that has failed.
    pub listing: Listing,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GatedFailure {
    pub exception: String,
    pub message: String,
    pub frames: Vec<String>,
}

pub struct Gated {
    pub suites: Vec<GatedSuite>,
    /// Whether the build's command has.
    pub has_passed: bool,
}

impl GatedCase {
    pub fn has_failed(&self) -> bool {
        self.attempts > 0 && !self.has_passed
    }

    /// It failed, and passed when the gate had it tried again.
    pub fn is_cleared(&self) -> bool {
        self.attempts > 1 && self.has_passed
    }

    fn reason(&self) -> String {
        match (&self.listing, self.attempts) {
            (Listing::Listed, attempts) if self.has_passed => {
                format!("It passed on retry {}, in a new JVM.", attempts - 1)
            }
            (Listing::Listed, 1) => {
                "The baseline lists it, but it could not be run again.".to_owned()
            }
            (Listing::Listed, attempts) => {
                format!("The baseline lists it, but it failed in each of {attempts} JVMs.")
            }
            (Listing::Expired(day), _) => {
                format!("Its entry in the baseline ended on {day}, so it was not tried again.")
            }
            (Listing::Unlisted, _) => {
                "The baseline does not list it, so it was not tried again.".to_owned()
            }
            (Listing::OutOfReach, _) => {
                "It was not tried again: the build broke first, or the gate was given no Maven or Gradle command."
                    .to_owned()
            }
        }
    }

    fn status(&self) -> TestCaseStatus {
        let trace = |it: &GatedFailure| {
            it.frames
                .iter()
                .map(|frame| format!("\tat {}()", harmless(frame)))
                .join("\n")
        };
        let mut failures = self.failures.iter();
        let mut status = match (
            self.has_failed().then(|| failures.next()).flatten(),
            self.attempts,
        ) {
            (Some(first), _) => {
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status
                    .set_type(harmless(&first.exception))
                    .set_message(harmless(&first.message))
                    .set_description(trace(first));
                status
            }
            (None, 0) => TestCaseStatus::skipped(),
            (None, _) => TestCaseStatus::success(),
        };
        for failure in failures {
            let mut rerun = TestRerun::new(NonSuccessKind::Failure);
            rerun
                .set_type(harmless(&failure.exception))
                .set_message(harmless(&failure.message))
                .set_stack_trace(trace(failure));
            status.add_rerun(rerun);
        }
        status
    }
}

impl Gated {
    fn cases(&self) -> impl Iterator<Item = (TestId, &GatedCase)> {
        self.suites.iter().flat_map(|suite| {
            suite
                .cases
                .iter()
                .map(|it| (TestId::new(&suite.module, &it.name), it))
        })
    }

    /// Those that the gate has ruled on.
    fn judged(&self) -> impl Iterator<Item = (TestId, &GatedCase)> {
        self.cases()
            .filter(|(_, it)| it.has_failed() || it.is_cleared())
    }

    pub fn outcome(&self) -> Outcome {
        let is_whole = self.suites.iter().all(|it| it.unread.is_empty());
        match self.cases().any(|(_, it)| it.has_failed()) {
            true => Outcome::Findings,
            false if self.has_passed && is_whole => Outcome::NothingNew,
            false => Outcome::Incomplete,
        }
    }

    fn headline(&self) -> String {
        let tests = |is: fn(&GatedCase) -> bool| self.cases().filter(|(_, it)| is(it)).count();
        match (self.outcome(), tests(GatedCase::is_cleared)) {
            (Outcome::Findings, _) => {
                format!("{} failed", count(tests(GatedCase::has_failed), "test"))
            }
            (Outcome::Incomplete, _) => "the build broke".to_owned(),
            (Outcome::NothingNew, 0) => "the build passed".to_owned(),
            (Outcome::NothingNew, cleared) => format!(
                "the build passed, after {} passed on retry",
                count(cleared, "listed test")
            ),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let [good, bad] = [AnsiColor::Green, AnsiColor::Red].map(|it| it.on_default().bold());
        let style = if self.outcome() == Outcome::NothingNew {
            good
        } else {
            bad
        };
        writeln!(out, "{style}jriffle GATE: {}{style:#}", self.headline())?;
        for (test, case) in self.judged() {
            let (style, result) = if case.has_passed {
                (good, "passed on retry")
            } else {
                (bad, "failed")
            };
            writeln!(
                out,
                "\n{style}{result}{style:#}: {}",
                harmless(&test.to_string())
            )?;
            for GatedFailure {
                exception, message, ..
            } in case.failures.iter().take(1)
            {
                writeln!(out, "  {}", crate::text::failure_line(exception, message))?;
            }
            writeln!(out, "  {}", case.reason())?;
        }
        let mut unread = self.suites.iter().flat_map(|it| &it.unread);
        unread.try_for_each(|it| writeln!(out, "\n{bad}not read{bad:#}: {}", harmless(it)))
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        markdown::write(out, self.outcome(), &self.headline(), |out| {
            self.write_text(out)
        })
    }

    /// As Surefire writes reruns, so that `jriffle history` counts each failure.
    pub(crate) fn write_junit(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut document = quick_junit::Report::new("gate");
        for own in &self.suites {
            let mut suite = TestSuite::new(format!("gate {}", harmless(&own.module)).trim_end());
            suite.timestamp = DateTime::from_timestamp_millis(own.time).map(Into::into);
            suite.add_properties(
                own.properties
                    .iter()
                    .map(|(name, value)| quick_junit::Property::new(name, harmless(value))),
            );
            let case = |it: &GatedCase| -> TestCase {
                junit::case(&TestId::new("", &it.name), it.status())
            };
            suite.add_test_cases(own.cases.iter().map(case));
            document.add_test_suite(suite);
        }
        document.serialize(out).map_err(io::Error::other)
    }
}

impl Serialize for Gated {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tests = self.judged().map(|(test, case)| {
            let mut entry = json!(test);
            entry["result"] = json!(if case.has_passed {
                "passed-on-retry"
            } else {
                "failed"
            });
            (entry["attempts"], entry["reason"]) = (json!(case.attempts), json!(case.reason()));
            entry
        });
        let result = match self.outcome() {
            Outcome::NothingNew => "passed",
            Outcome::Findings => "failed",
            Outcome::Incomplete => "broken",
        };
        json!({"result": result, "tests": tests.collect_vec()}).serialize(serializer)
    }
}
