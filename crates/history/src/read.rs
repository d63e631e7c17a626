//! Makes one run of the reports in a file, a folder or an archive.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use chrono::{DateTime, NaiveDateTime};
use jriffle_secrets::Secrets;
use regex_lite::Regex;
use sha2::{Digest, Sha256};

use crate::names::{Entry, Names};
use crate::report::{self, Report};
use crate::run::Machine;
use crate::{Run, Unread};
use crate::{files, testng};

/// The properties that tell a test's surroundings.
const SURROUNDINGS: [&str; 4] = [
    "user.language",
    "user.country",
    "user.timezone",
    "file.encoding",
];

#[derive(Default)]
pub struct Read {
    /// None if it has no report.
    pub run: Option<Run>,
    pub unread: Vec<Unread>,
    /// The reports that are not in an archive, if they were asked for.
    pub files: Vec<PathBuf>,
}

pub struct Reader<'a> {
    pub names: &'a Names,
    pub secrets: &'a Secrets,
    /// Files that were written before this are left out. It is in milliseconds since 1970.
    pub since: i64,
    pub lists_files: bool,
}

impl Reader<'_> {
    pub fn read(&self, path: &Path) -> Read {
        let (mut read, mut reports, mut sums) = (Read::default(), Vec::new(), Vec::new());
        files::each(path, self.since, &mut |file| {
            let parsed = file.and_then(|file| {
                let stem = Path::new(file.name)
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy();
                // Any other file is named after its run or its tool, and says nothing of a class.
                let stem = stem.strip_prefix("TEST-").unwrap_or("");
                let report = report::read(file.bytes, stem, self.names);
                Ok((report.map_err(|it| Unread::new(file.name, it))?, file))
            });
            match parsed {
                Ok((Some(report), file)) => {
                    sums.push((crc32fast::hash(file.bytes), file.bytes.len()));
                    read.files
                        .extend(self.lists_files.then(|| file.name.into()));
                    reports.push((time_of(&report), file.written, report));
                }
                Ok((None, _)) => {}
                Err(unread) => read.unread.push(unread),
            }
        });
        if reports.is_empty() {
            let empty = read
                .unread
                .is_empty()
                .then(|| Unread::new(path.display(), "it holds no JUnit XML"));
            read.unread.extend(empty);
            return read;
        }
        // Surefire may give no time for a class, but writes each file as its class ends.
        reports.sort_by_key(|(time, written, _)| (*time, *written));
        let own_time = reports.iter().find_map(|it| it.0);
        let name = name_of(path);
        sums.sort_unstable();
        let mut run = Run {
            // Two runs with no time in their reports may be the same down to the byte.
            digest: format!(
                "{:x}",
                Sha256::digest(format!("{sums:?} {:?}", own_time.ok_or(&name)))
            ),
            // Files that were unpacked together differ by less than a second, in no order.
            time: own_time.unwrap_or(reports[0].1 / 1000 * 1000),
            name,
            ..Run::default()
        };
        testng::reconcile(
            &mut Vec::from_iter(reports.iter_mut().map(|it| &mut it.2)),
            self.names,
        );
        for (.., report) in reports {
            self.add(&mut run, report);
        }
        run.tests.shrink_to_fit();
        read.run = Some(run);
        read
    }

    fn add(&self, run: &mut Run, mut report: Report) {
        if !report.failures.is_empty() {
            self.mask(&mut report);
            let machine = machine_of(&report);
            let is_new = run
                .machines
                .iter()
                .all(|it| it.properties != machine.properties);
            run.machines.extend(is_new.then_some(machine));
        }
        run.tests.append(&mut report.tests);
        run.skipped.append(&mut report.skipped);
        run.failures.append(&mut report.failures);
    }

    /// A name may hold a case's arguments, and CI has secrets of its own.
    fn mask(&self, report: &mut Report) {
        self.secrets.learn(&[], &report.properties);
        let mut buffer = String::new();
        for failed in &mut report.failures {
            self.secrets.mask(&mut failed.message);
            let entry = self.names.entry(failed.test);
            let mut name = entry.name.to_owned();
            self.secrets.mask_name(&mut name);
            if name != entry.name {
                let masked = self.names.key(
                    Entry {
                        name: &name,
                        ..entry
                    },
                    &mut buffer,
                );
                report
                    .tests
                    .iter_mut()
                    .filter(|it| **it == failed.test)
                    .for_each(|it| *it = masked);
                failed.test = masked;
            }
        }
    }
}

/// A folder's or a file's own name, without the ending.
fn name_of(path: &Path) -> String {
    let name = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    name.unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// The time, and whether its offset is known. TestNG ends it with the name of a zone.
fn parse_time(text: &str) -> Option<(NaiveDateTime, bool)> {
    let exact = DateTime::parse_from_rfc3339(text).map(|it| (it.naive_utc(), true));
    let local = || {
        NaiveDateTime::parse_and_remainder(&text.replacen(' ', "T", 1), "%Y-%m-%dT%H:%M:%S%.f")
            .map(|it| (it.0, false))
    };
    exact.or_else(|_| local()).ok()
}

/// In milliseconds since 1970. A time with no offset counts as UTC.
fn time_of(report: &Report) -> Option<i64> {
    static IN_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)_\d+-jvmRun").expect("it is valid")
    });
    // Most versions of Surefire write no timestamp, but name the files of a test JVM after the start of the build.
    let of_surefire = || {
        let found = IN_COMMAND.captures(report.properties.get("sun.java.command")?)?;
        Some(format!("{}:{}:{}", &found[1], &found[2], &found[3]))
    };
    let (time, _) = parse_time(&report.timestamp.clone().or_else(of_surefire)?)?;
    Some(time.and_utc().timestamp_millis())
}

fn machine_of(report: &Report) -> Machine {
    let time = report
        .timestamp
        .as_deref()
        .and_then(parse_time)
        .map(|(time, is_exact)| {
            // With no offset, Gradle means UTC. The tools that list properties mean the JVM's zone.
            let form = match is_exact || !report.has_properties {
                true => "%Y-%m-%dT%H:%M:%SZ",
                false => "%Y-%m-%dT%H:%M",
            };
            time.format(form).to_string()
        });
    let mut properties = report.properties.clone();
    properties.retain(|name, _| SURROUNDINGS.contains(&name.as_str()));
    Machine { properties, time }
}
