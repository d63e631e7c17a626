//! Reads the JUnit XML of a CI run, as Surefire and Gradle write it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use chrono::{DateTime, NaiveDateTime};
use jriffle_engine::{CiFailure, CiRun, Surrounding};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use walkdir::WalkDir;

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
    properties: BTreeMap<String, String>,
    timestamp: Option<String>,
    is_junit: bool,
}

/// `path` is a file, or a folder with such files anywhere in it.
pub fn read_ci_run(path: &Path) -> Result<CiRun, Error> {
    let unusable = |path: &Path, problem: String| Error::CiRun {
        path: path.into(),
        problem,
    };
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(|cause| unusable(path, cause.to_string()))?;
        if entry.path().is_file()
            && (entry.depth() == 0 || entry.path().extension().is_some_and(|it| it == "xml"))
        {
            files.push(entry.into_path());
        }
    }
    let mut reports = Vec::new();
    for file in files {
        let report = read(&file).map_err(|problem| unusable(&file, problem))?;
        let written = file.metadata().and_then(|file| file.modified()).ok();
        reports.extend(report.is_junit.then_some((written, report)));
    }
    // Surefire may give no time, but writes each file as its class ends.
    reports.sort_by_key(|(written, report)| (report.timestamp.clone(), *written));
    let Some((_, failed)) = reports
        .iter()
        .find(|(_, report)| !report.run.failures.is_empty())
    else {
        let problem = if reports.is_empty() {
            "it holds no JUnit XML"
        } else {
            "no test failed in it"
        };
        return Err(unusable(path, problem.to_owned()));
    };
    let mut run = CiRun {
        surroundings: failed.surroundings(),
        ..CiRun::default()
    };
    for (_, report) in reports {
        run.tests.extend(report.run.tests);
        run.failures.extend(report.run.failures);
    }
    Ok(run)
}

/// Any other XML file is given up at its first element.
fn read(file: &Path) -> Result<Report, String> {
    if fs::metadata(file).map_err(|cause| cause.to_string())?.len() > MOST_BYTES {
        return Err(format!("it is larger than {} MiB", MOST_BYTES >> 20));
    }
    let bytes = fs::read(file).map_err(|cause| cause.to_string())?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let (mut reader, mut report, mut depth) = (Reader::from_str(&text), Report::default(), 0_usize);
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
            }
            Event::End(_) => depth -= 1,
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
            "testsuite" if self.run.failures.is_empty() => {
                self.timestamp = Some(attribute("timestamp")?).filter(|it| !it.is_empty())
            }
            "property" => {
                _ = self
                    .properties
                    .insert(attribute("name")?, attribute("value")?)
            }
            "testcase" => self
                .run
                .tests
                .push((attribute("classname")?, attribute("name")?)),
            name if FAILURES.contains(&name) => {
                if let Some((class, name)) = self.run.tests.last().cloned() {
                    // Surefire 2 puts the message after the type.
                    let exception = attribute("type")?
                        .split(':')
                        .next()
                        .unwrap_or_default()
                        .trim()
                        .to_owned();
                    self.run.failures.push(CiFailure {
                        class,
                        name,
                        exception,
                    });
                    self.run.failures.dedup();
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn surroundings(&self) -> Vec<Surrounding> {
        let property = |name: &str| {
            self.properties
                .get(name)
                .filter(|value| !value.is_empty())
                .cloned()
        };
        let country = property("user.country")
            .map(|country| format!("-{country}"))
            .unwrap_or_default();
        let date = self.timestamp.as_ref().and_then(|text| {
            let utc = DateTime::parse_from_rfc3339(text).map(|time| time.naive_utc());
            let time = utc.or_else(|_| text.parse::<NaiveDateTime>()).ok()?;
            // With no offset, Gradle means UTC. The tools that list properties mean the JVM's zone.
            let is_local = utc.is_err() && !self.properties.is_empty();
            Some(
                time.format(if is_local {
                    "%Y-%m-%dT%H:%M"
                } else {
                    "%Y-%m-%dT%H:%M:%SZ"
                })
                .to_string(),
            )
        });
        let settings = [
            (
                "locale",
                property("user.language").map(|language| language + &country),
            ),
            ("zone", property("user.timezone")),
            (
                "charset",
                property("file.encoding").map(|name| name.replace("ANSI_X3.4-1968", "US-ASCII")),
            ),
            ("date", date),
        ];
        settings
            .into_iter()
            .filter_map(|(name, value)| format!("{name}={}", value?).parse().ok())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUREFIRE: &str = r#"<?xml version="1.0"?>
<testsuite name="a.BTest" timestamp="2027-03-31T21:00:05.123+09:00">
  <properties><property name="user.language" value="tr"/><property name="user.country" value="TR"/><property name="user.timezone" value="Asia/Tokyo"/></properties>
  <testcase name="größe(String)[1]" classname="a.BTest"/>
  <testcase name="d" classname="a.BTest"><flakyFailure type="java.lang.AssertionError" message="&lt;"><stackTrace>x</stackTrace></flakyFailure></testcase>
</testsuite>"#;

    fn read_bytes(bytes: &[u8]) -> Result<CiRun, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("TEST-a é.xml"), bytes).unwrap();
        fs::write(folder.path().join("pom.xml"), "<project><broken").unwrap();
        read_ci_run(folder.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_rerun_counts_as_a_failure_however_the_file_was_saved() {
        let run = read_bytes(SUREFIRE.as_bytes()).unwrap();
        assert_eq!(run.tests[0].1, "größe(String)[1]");
        assert_eq!(
            (&*run.failures[0].name, &*run.failures[0].exception),
            ("d", "java.lang.AssertionError")
        );
        let settings = Vec::from_iter(run.surroundings.iter().map(ToString::to_string));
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
        for bytes in [marked.as_bytes(), &utf16] {
            assert_eq!(read_bytes(bytes).as_ref(), Ok(&run));
        }
    }

    #[test]
    fn a_bad_file_is_named_with_its_fault() {
        let deep = "<testsuite>".repeat(100_000);
        for (text, fault) in [
            (
                &SUREFIRE[..SUREFIRE.len() - 12],
                "a é.xml: it is damaged at line 6: it ends too early",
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
    }
}
