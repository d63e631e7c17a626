//! One test JVM's events, read as they are written.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::SystemTime;

use jriffle_engine::{Ending, Hindrance};
use jriffle_model::{Failure, FailureKind, TestName};

use super::events::{Event, Fitness, Jvm, Launch, Outcome, Start};

/// A test or a class that started.
#[derive(Debug, Clone)]
pub struct Record {
    pub start: Start,
    /// Not run, until it ends.
    pub ending: Ending,
    pub millis: u64,
    /// How many classes the JVM loaded meanwhile.
    pub loaded: u64,
}

#[derive(Debug, Default)]
pub struct JvmLog {
    path: PathBuf,
    read: u64,
    pub jvm: Jvm,
    pub launch: Option<Launch>,
    /// In the order that they started.
    pub records: Vec<Record>,
    pub unseen: Vec<TestName>,
    /// The indices of the records that have not ended.
    open: Vec<usize>,
    /// The classes that a framework is building, innermost last.
    discovering: Vec<TestName>,
    /// The driver got to its end.
    pub done: bool,
    /// Set once a warm JVM has finished its plan.
    pub fitness: Option<Fitness>,
    pub tests_ended: u64,
    pub choices: u64,
    pub error: Option<String>,
    /// It ended with tests still open.
    pub cut_short: bool,
}

impl JvmLog {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// False while only the runtime has written: no framework has looked for tests, so it may be no test JVM at all.
    pub fn has_begun(&self) -> bool {
        self.jvm.pid != 0
    }

    /// From its first event to its last. None on a file system that keeps no time of creation.
    pub fn span(&self) -> Option<RangeInclusive<SystemTime>> {
        let file = fs::metadata(&self.path).ok()?;
        Some(file.created().ok()?..=file.modified().ok()?)
    }

    /// Takes in the whole lines that are new, and says whether any was an event.
    pub fn catch_up(&mut self) -> io::Result<bool> {
        if fs::metadata(&self.path)?.len() <= self.read {
            return Ok(false);
        }
        let mut file = File::open(&self.path)?;
        file.seek(io::SeekFrom::Start(self.read))?;
        let mut new = Vec::new();
        file.read_to_end(&mut new)?;
        let mut has_events = false;
        for line in new
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"))
        {
            self.read += line.len() as u64;
            if let Some(event) = line.strip_prefix(b"event\t") {
                self.take(serde_json::from_slice(event)?);
                has_events = true;
            }
        }
        Ok(has_events)
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Jvm(jvm) => self.jvm = jvm,
            Event::Launch(launch) => self.launch = Some(launch),
            Event::Error { message } => self.error = Some(message),
            Event::Discovering { name } => self.discovering.push(name),
            Event::Discovered => drop(self.discovering.pop()),
            Event::Unseen { name } => self.unseen.push(name),
            Event::Stuck { message } => self.close(FailureKind::Deadlock, &message),
            Event::Done => self.done = true,
            Event::Rested { fitness } => self.fitness = Some(fitness),
            Event::Start(start) => self.start(start),
            Event::End(end) => {
                self.choices = self.choices.max(end.choices);
                if let Some(at) = self
                    .open
                    .iter()
                    .rposition(|&index| self.records[index].start.name == end.name)
                {
                    let record = &mut self.records[self.open.remove(at)];
                    (record.millis, record.loaded) = (end.millis, end.loaded);
                    record.ending = match end.outcome {
                        Outcome::Passed => Ending::Passed,
                        Outcome::Failed => Ending::Failed(end.failure.unwrap_or_default().into()),
                        Outcome::Skipped if end.blocked => Ending::NotRun(Hindrance::NotOffered),
                        Outcome::Skipped => Ending::Skipped,
                    };
                    self.tests_ended += u64::from(!end.name.is_class() && !record.start.container);
                }
            }
        }
    }

    pub fn start(&mut self, start: Start) {
        self.open.push(self.records.len());
        self.records.push(Record {
            start,
            ending: Ending::NotRun(Hindrance::NotOffered),
            millis: 0,
            loaded: 0,
        });
    }

    /// The JVM was killed from outside.
    pub fn lose(&mut self) {
        for index in std::mem::take(&mut self.open) {
            self.records[index].ending =
                Ending::NotRun(Hindrance::Lost("its JVM was killed".to_owned()));
            self.cut_short = true;
        }
    }

    /// The JVM is gone. Fails the tests that were running or, if none was, the innermost class.
    pub fn close(&mut self, kind: FailureKind, message: &str) {
        if let Some(name) = std::mem::take(&mut self.discovering).pop() {
            self.start(Start {
                name,
                ..Start::default()
            });
        }
        let open = std::mem::take(&mut self.open);
        let name = |index: usize| &self.records[index].start.name;
        let has_open_invocation = |index: usize| {
            open.iter()
                .any(|&other| other != index && name(other).method() == name(index).0)
        };
        let mut blamed: Vec<usize> = open
            .iter()
            .copied()
            .filter(|&index| !name(index).is_class() && !has_open_invocation(index))
            .collect();
        if blamed.is_empty() {
            blamed.extend(open.last());
        }
        self.cut_short |= !open.is_empty();
        for index in blamed {
            self.records[index].ending = Ending::Failed(Box::new(Failure {
                kind,
                message: message.to_owned(),
                ..Failure::default()
            }));
        }
    }
}
