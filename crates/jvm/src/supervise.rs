//! Runs one command to its end, reading its test JVMs' events and ending those that hang.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use jriffle_model::FailureKind;
use jriffle_process::{Tree, end_tree_of, interrupted};

use crate::Error;
use crate::session::JvmLog;

/// Waiting for the next look adds about a hundredth to a run, and a long one costs few wake-ups.
const NAPS_PER_RUN: u32 = 64;
const SHORTEST_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    /// How long a test JVM may go without an event.
    pub test: Option<Duration>,
    /// How long the command may go without an event from any JVM.
    pub command: Option<Duration>,
}

impl Limits {
    pub fn times(self, factor: u32) -> Self {
        let [test, command] = [self.test, self.command].map(|limit| Some(limit? * factor));
        Self { test, command }
    }
}

pub struct Ended {
    /// None if we ended it.
    pub status: Option<ExitStatus>,
    pub jvms: Vec<JvmLog>,
    /// The longest time between two events of one JVM.
    pub longest_silence: Duration,
}

impl Ended {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn has_failure(&self) -> bool {
        let mut records = self.jvms.iter().flat_map(|jvm| &jvm.records);
        records.any(|record| record.ending.failure().is_some())
    }

    pub fn in_words(&self) -> String {
        match self.status.map(|status| status.code()) {
            None => "hung".to_owned(),
            Some(None) => "was killed".to_owned(),
            Some(Some(code)) => format!("ended with exit code {code}"),
        }
    }
}

struct Watched {
    log: JvmLog,
    first_seen: SystemTime,
    last_event: Instant,
    ended: bool,
}

struct Watch<'a> {
    logs: &'a Path,
    jvms: BTreeMap<PathBuf, Watched>,
    last_event: Instant,
    longest_silence: Duration,
    on_tests: &'a dyn Fn(u64),
}

/// `on_tests` hears how many more tests have ended. On an error no process is left.
pub fn supervise(
    mut command: Command,
    logs: &Path,
    [stdout, stderr]: [&Path; 2],
    limits: Limits,
    on_tests: &dyn Fn(u64),
) -> Result<Ended, Error> {
    command
        .stdin(Stdio::null())
        .stdout(appending(stdout)?)
        .stderr(appending(stderr)?);
    watch(&mut Tree::start(command)?, logs, limits, on_tests)
}

pub(crate) fn appending(path: &Path) -> Result<File, Error> {
    let file = File::options().create(true).append(true).open(path);
    file.map_err(Error::writing(path))
}

/// Until `tree` has ended, or its warm JVM has finished a plan, which counts as a success.
pub(crate) fn watch(
    tree: &mut Tree,
    logs: &Path,
    limits: Limits,
    on_tests: &dyn Fn(u64),
) -> Result<Ended, Error> {
    let mut watch = Watch {
        logs,
        jvms: BTreeMap::new(),
        last_event: Instant::now(),
        longest_silence: Duration::ZERO,
        on_tests,
    };
    let status = watch.until_end(tree, limits);
    if !matches!(status, Ok(Some(_))) {
        tree.end();
        // Gradle's test JVMs belong to its daemon, not to the tree.
        let _ = watch.catch_up();
        watch.jvms.values_mut().for_each(Watched::end);
    }
    let status = status?;
    let mut jvms: Vec<Watched> = watch.jvms.into_values().collect();
    jvms.retain(|jvm| jvm.log.has_begun());
    jvms.sort_by_key(|jvm| jvm.first_seen);
    for jvm in &mut jvms {
        match status {
            Some(status) if was_killed(status) => jvm.log.lose(),
            Some(_) => jvm.log.close(FailureKind::Exit, "it exited or crashed"),
            None => jvm
                .log
                .close(FailureKind::Timeout, &timed_out(limits.command)),
        }
    }
    Ok(Ended {
        status,
        jvms: jvms.into_iter().map(|jvm| jvm.log).collect(),
        longest_silence: watch.longest_silence,
    })
}

/// By SIGKILL, as when the machine runs out of memory. That says nothing about the test that was running.
#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(9)
}

#[cfg(not(unix))]
fn was_killed(_: ExitStatus) -> bool {
    false
}

fn timed_out(limit: Option<Duration>) -> String {
    format!(
        "still running after {:.0} s",
        limit.unwrap_or_default().as_secs_f64()
    )
}

impl Watch<'_> {
    fn until_end(&mut self, tree: &mut Tree, limits: Limits) -> Result<Option<ExitStatus>, Error> {
        let began = Instant::now();
        loop {
            if interrupted() {
                return Err(jriffle_process::Error::Interrupted.into());
            }
            let status = tree.status()?;
            self.catch_up().map_err(Error::reading(self.logs))?;
            if status.is_some() || self.jvms.values().any(|jvm| jvm.log.fitness.is_some()) {
                return Ok(Some(status.unwrap_or_default()));
            }
            self.end_hanging(limits.test);
            if limits
                .command
                .is_some_and(|limit| self.last_event.elapsed() > limit)
            {
                return Ok(None);
            }
            sleep((began.elapsed() / NAPS_PER_RUN).clamp(SHORTEST_NAP, LONGEST_NAP));
        }
    }

    fn catch_up(&mut self) -> io::Result<()> {
        for entry in fs::read_dir(self.logs)? {
            let jvm = self
                .jvms
                .entry(entry?.path())
                .or_insert_with_key(|path| Watched {
                    log: JvmLog::new(path.clone()),
                    first_seen: SystemTime::now(),
                    last_event: Instant::now(),
                    ended: false,
                });
            if !jvm.log.has_begun() {
                (jvm.first_seen, jvm.last_event) = (SystemTime::now(), Instant::now());
            }
            let before = jvm.log.tests_ended;
            if !jvm.ended && jvm.log.catch_up()? {
                self.longest_silence = self.longest_silence.max(jvm.last_event.elapsed());
                jvm.last_event = Instant::now();
                self.last_event = jvm.last_event;
                (self.on_tests)(jvm.log.tests_ended - before);
            }
        }
        Ok(())
    }

    fn end_hanging(&mut self, limit: Option<Duration>) {
        for jvm in self.jvms.values_mut().filter(|jvm| !jvm.ended) {
            if jvm.log.has_begun() && limit.is_some_and(|limit| jvm.last_event.elapsed() > limit) {
                jvm.ended = true;
                if end_tree_of(jvm.log.jvm.pid, jvm.first_seen) {
                    jvm.log.close(FailureKind::Timeout, &timed_out(limit));
                    self.last_event = Instant::now();
                }
            }
        }
    }
}

impl Watched {
    fn end(&mut self) {
        if !std::mem::replace(&mut self.ended, true) && self.log.has_begun() {
            end_tree_of(self.log.jvm.pid, self.first_seen);
        }
    }
}
