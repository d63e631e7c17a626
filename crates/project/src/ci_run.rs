//! Reads the JUnit XML of a CI run, as Surefire and Gradle write it.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use chrono::{DateTime, NaiveDateTime};
use jriffle_engine::{CiFailure, CiMachine, CiRun, CiTest};
use jriffle_secrets::{Secrets, environment};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

const MOST_BYTES: u64 = 256 << 20;
/// The last four are a test's earlier or later runs.
const FAILURES: [&str; 6] = [
    "failure",
    "error",
    "flakyFailure",
    "flakyError",
    "rerunFailure",
    "rerunError",
];

#[derive(Default)]
struct Report {
    run: CiRun,
    /// The names of the suite and of the file.
    within: [String; 2],
    properties: BTreeMap<String, String>,
    timestamp: Option<String>,
    is_junit: bool,
    /// The text of the failure that is being read, which holds its stack.
    trace: Option<String>,
}

/// `path` is a file, or a folder with such files anywhere in it. Also gives the files that hold the run.
pub fn read_ci_run(path: &Path) -> Result<(CiRun, Vec<PathBuf>), Error> {
    let unusable = |path: &Path, problem: String| Error::CiRun {
        path: path.into(),
        problem,
    };
    // A project's folder holds jriffle's own results, which are no part of the run.
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut reports = Vec::new();
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.map_err(|cause| {
            let problem = match cause.io_error() {
                Some(io) if io.kind() == ErrorKind::NotFound => {
                    "there is no such file or folder".to_owned()
                }
                Some(io) => io.to_string(),
                None => cause.to_string(),
            };
            unusable(cause.path().unwrap_or(path), problem)
        })?;
        let is_xml = entry
            .path()
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("xml"));
        if entry.path().is_file() && (entry.depth() == 0 || is_xml) {
            let file = entry.into_path();
            let report = read(&file).map_err(|problem| unusable(&file, problem))?;
            let written = file.metadata().and_then(|file| file.modified()).ok();
            reports.extend(report.is_junit.then_some((written, report, file)));
        }
    }
    // Surefire may give no time, but writes each file as its class ends.
    reports.sort_by_key(|(written, report, _)| (report.timestamp.clone(), *written));
    let (mut run, mut files) = (CiRun::default(), Vec::new());
    for (_, mut report, file) in reports {
        if report.has_failure() {
            run.machines.push(report.machine());
            // A name may hold a case's arguments, and CI has secrets of its own.
            let secrets = Secrets::among(&[], [], &environment());
            secrets.learn(&[], &report.properties);
            for test in &mut report.run.tests {
                secrets.mask_name(&mut test.name);
            }
        }
        run.tests.append(&mut report.run.tests);
        files.push(file);
    }
    match &files[..] {
        [] => Err(unusable(path, "it holds no JUnit XML".to_owned())),
        _ if run.tests.iter().all(|test| test.failures.is_empty()) => {
            Err(unusable(path, "no test failed in it".to_owned()))
        }
        _ => Ok((run, files)),
    }
}

/// The tests that one report lists. A damaged one shows none.
pub fn tests_in(file: &Path) -> Vec<CiTest> {
    read(file)
        .map(|report| report.run.tests)
        .unwrap_or_default()
}

/// Any other XML file is given up at its first element.
fn read(file: &Path) -> Result<Report, String> {
    if fs::metadata(file).map_err(|cause| cause.to_string())?.len() > MOST_BYTES {
        return Err(format!("it is larger than {} MiB", MOST_BYTES >> 20));
    }
    let bytes = fs::read(file).map_err(|cause| cause.to_string())?;
    let encoding = xmldecl::parse(&bytes).unwrap_or(encoding_rs::UTF_8);
    let (text, ..) = encoding.decode(&bytes);
    let (mut reader, mut report, mut depth) = (Reader::from_str(&text), Report::default(), 0_usize);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    report.within[1] = stem.trim_start_matches("TEST-").to_owned();
    loop {
        let event = reader.read_event();
        let line = || {
            text.as_bytes()
                .iter()
                .take(reader.buffer_position() as usize)
                .filter(|&&byte| byte == b'\n')
                .count()
                + 1
        };
        let damaged = |problem: String| format!("it is damaged at line {}: {problem}", line());
        match event.map_err(|cause| damaged(cause.to_string()))? {
            ref event @ (Event::Start(ref element) | Event::Empty(ref element)) => {
                report.is_junit |= element.name().as_ref().starts_with("testsuite");
                if !report.is_junit {
                    return Ok(report);
                }
                depth += usize::from(matches!(event, Event::Start(_)));
                report.take(element).map_err(damaged)?;
                if matches!(event, Event::Empty(_)) {
                    report.end_trace();
                }
            }
            Event::Text(text) => report.trace.iter_mut().for_each(|it| it.push_str(&text)),
            Event::CData(text) => report.trace.iter_mut().for_each(|it| it.push_str(&text)),
            Event::End(_) => {
                report.end_trace();
                depth -= 1;
            }
            Event::Eof if depth > 0 => return Err(damaged("it ends too early".to_owned())),
            Event::Eof => return Ok(report),
            _ => {}
        }
    }
}

impl Report {
    fn take(&mut self, element: &BytesStart) -> Result<(), String> {
        let attribute = |name: &str| -> Result<String, String> {
            let Some(found) = element
                .try_get_attribute(name)
                .map_err(|cause| cause.to_string())?
            else {
                return Ok(String::new());
            };
            Ok(quick_xml::escape::unescape(&found.value)
                .map_err(|cause| cause.to_string())?
                .into_owned())
        };
        match element.name().as_ref() {
            "testsuite" => {
                self.within[0] = attribute("name")?;
                if !self.has_failure() {
                    self.timestamp = Some(attribute("timestamp")?).filter(|it| !it.is_empty());
                }
            }
            "property" => {
                _ = self
                    .properties
                    .insert(attribute("name")?, attribute("value")?)
            }
            "testcase" => {
                self.run
                    .add_test(attribute("classname")?, attribute("name")?, &self.within)
            }
            "skipped" => {
                if let Some(test) = self.run.tests.last_mut() {
                    test.is_skipped = true;
                }
            }
            name if FAILURES.contains(&name) => {
                let (kind, message) = (attribute("type")?, attribute("message")?);
                // In jriffle's own report, an error is about the run and not about a test's failure.
                let is_ours =
                    name == "error" && self.within[0].split(' ').next() == Some("jriffle");
                if let Some(test) = self.run.tests.last_mut().filter(|_| !is_ours) {
                    test.failures.push(failure(&kind, &message));
                    test.is_skipped = false;
                    self.trace = Some(String::new());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn end_trace(&mut self) {
        let failure = self
            .run
            .tests
            .last_mut()
            .and_then(|it| it.failures.last_mut());
        if let Some((failure, trace)) = failure.zip(self.trace.take()) {
            let frames = trace.split(['\n', '\r']).filter_map(|line| {
                let (method, _) = line.trim().strip_prefix("at ")?.split_once('(')?;
                // A loader and a module may come first.
                method.rsplit('/').next().map(str::to_owned)
            });
            failure.frames = frames.collect();
        }
    }

    fn has_failure(&self) -> bool {
        self.run.tests.iter().any(|test| !test.failures.is_empty())
    }

    fn machine(&self) -> CiMachine {
        let time = self.timestamp.as_ref().and_then(|text| {
            let utc = DateTime::parse_from_rfc3339(text).map(|time| time.naive_utc());
            let time = utc.or_else(|_| text.parse::<NaiveDateTime>()).ok()?;
            // With no offset, Gradle means UTC. The tools that list properties mean the JVM's zone.
            let is_local = utc.is_err() && !self.properties.is_empty();
            let form = match is_local {
                true => "%Y-%m-%dT%H:%M",
                false => "%Y-%m-%dT%H:%M:%SZ",
            };
            Some(time.format(form).to_string())
        });
        CiMachine {
            properties: self.properties.clone(),
            time,
        }
    }
}

/// Surefire 2 puts the message after the type, and Gradle the type before the message.
/// Surefire takes the type from the exception's own text, which may be anything.
fn failure(kind: &str, message: &str) -> CiFailure {
    let class_in = |text: &str| {
        let start = text.split(':').next().unwrap_or(text).trim();
        let is_part = |c: char| c.is_alphanumeric() || "._$".contains(c);
        (start.contains('.') && start.chars().all(is_part)).then(|| start.to_owned())
    };
    let is_thrown = |class: &String| {
        ["Error", "Exception", "Failure"]
            .iter()
            .any(|it| class.ends_with(it))
    };
    let exception = class_in(kind)
        .or(class_in(message).filter(is_thrown))
        .unwrap_or_default();
    let message = message.strip_prefix(&exception).unwrap_or(message);
    CiFailure {
        message: message.trim_start_matches(':').trim().to_owned(),
        exception,
        frames: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUREFIRE: &str = r#"<?xml version="1.0"?>
<testsuite name="a.BTest" timestamp="2027-03-31T21:00:05.123+09:00">
  <properties><property name="user.language" value="tr"/><property name="user.country" value="TR"/><property name="user.timezone" value="Asia/Tokyo"/></properties>
  <testcase name="größe(String)[1]" classname="a.BTest"/>
  <testcase name="d" classname="a.BTest"><flakyFailure type="java.lang.AssertionError" message="java.lang.AssertionError: &lt;"><stackTrace>x &lt;
 at app//a.BTest.d(BTest.java:1)</stackTrace></flakyFailure></testcase>
</testsuite>"#;

    fn read_bytes(bytes: &[u8]) -> Result<CiRun, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("TEST-a é.xml"), bytes).unwrap();
        fs::write(folder.path().join("pom.xml"), "<project><broken").unwrap();
        let read = read_ci_run(folder.path());
        read.map(|(run, _)| run).map_err(|error| error.to_string())
    }

    #[test]
    fn a_rerun_counts_as_a_failure_however_the_file_was_saved() {
        let run = read_bytes(SUREFIRE.as_bytes()).unwrap();
        assert_eq!(run.tests[0].name, "größe(String)[1]");
        assert_eq!(run.tests[1].within, ["a.BTest", "a é"]);
        let failure = CiFailure {
            exception: "java.lang.AssertionError".to_owned(),
            message: "<".to_owned(),
            frames: vec!["a.BTest.d".to_owned()],
        };
        assert_eq!(run.tests[1].failures, [failure]);
        let reported = jriffle_kinds::KINDS
            .iter()
            .find_map(|kind| kind.reported)
            .unwrap();
        let settings = Vec::from_iter(reported(&run.machines[0]).iter().map(ToString::to_string));
        assert_eq!(
            settings,
            [
                "locale=tr-TR",
                "zone=Asia/Tokyo",
                "date=2027-03-31T12:00:05Z"
            ]
        );
        let marked = format!("\u{feff}{}", SUREFIRE.replace('\n', "\r\n"));
        let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        let declared = SUREFIRE.replace("?>", " encoding='ISO-8859-1'?>");
        let latin = encoding_rs::WINDOWS_1252.encode(&declared).0;
        for bytes in [marked.as_bytes(), &utf16, &latin] {
            assert_eq!(read_bytes(bytes).as_ref(), Ok(&run));
        }
    }

    #[test]
    fn a_bad_file_is_named_with_its_fault() {
        let deep = "<testsuite>".repeat(100_000);
        for (text, fault) in [
            (
                &SUREFIRE[..SUREFIRE.len() - 12],
                "a é.xml: it is damaged at line 7: it ends too early",
            ),
            (&deep, "it ends too early"),
            ("<testsuite><a></b></testsuite>", "damaged at line 1"),
            (
                "<testsuite><testcase name='&x;'/></testsuite>",
                "damaged at line 1",
            ),
            ("<testsuite/>", "no test failed"),
            ("", "no JUnit XML"),
        ] {
            let error = read_bytes(text.as_bytes()).unwrap_err();
            assert!(error.contains(fault), "{error}");
        }
        let missing = read_ci_run(Path::new("no/reports"))
            .unwrap_err()
            .to_string();
        assert_eq!(
            missing,
            "cannot use no/reports: there is no such file or folder"
        );
    }
}
