//! What the stock run tells of a build: its test JVMs, how long they take, and whether it works.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jriffle_engine::Observation;
use jriffle_jvm::session::JvmLog;
use jriffle_jvm::supervise::{Ended, Limits};

use super::fork::Fork;
use super::modules::Modules;
use crate::build::{Build, Tool, complaint, forking_setting};
use crate::error::Error;
use crate::memory::{Draft, Record};

/// Room for a busy machine, on top of three times the slowest step of the stock run.
const TEST_GRACE: Duration = Duration::from_secs(10);
const BUILD_GRACE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Stock {
    pub forks: Vec<Arc<Fork>>,
    pub test_mains: Vec<String>,
    /// A note on the tests that the build has and did not run.
    pub left_out: Option<String>,
    pub draft: Option<Draft>,
    longest_silence: Duration,
    elapsed: Duration,
    /// How the last attempt ended, unless it succeeded.
    pub failed: Option<String>,
}

impl Stock {
    pub fn new(build: &Build) -> Self {
        Self {
            test_mains: build.test_mains(),
            ..Self::default()
        }
    }

    /// Says whether tests ran under a main class that was not known.
    pub fn learn_mains(&mut self, ended: &Ended, tool: Tool) -> Result<bool, Error> {
        let known = self.test_mains.len();
        for log in ended.jvms.iter().filter(|log| !log.records.is_empty()) {
            let main = log.jvm.main.clone().unwrap_or_default();
            if let Some(setting) = forking_setting(&main) {
                return Err(Error::NotForked { setting });
            }
            if tool != Tool::Gradle && !self.test_mains.contains(&main) {
                self.test_mains.push(main);
            }
        }
        Ok(self.test_mains.len() > known)
    }

    pub fn add(&mut self, ended: Ended, elapsed: Duration, modules: &Modules) {
        self.elapsed += elapsed;
        self.longest_silence = self.longest_silence.max(ended.longest_silence);
        self.failed = (!ended.succeeded()).then(|| ended.in_words());
        self.add_forks(ended.jvms, modules);
    }

    pub fn recall(&mut self, jvms: Vec<JvmLog>, record: &Record, modules: &Modules) {
        (self.longest_silence, self.elapsed) = (record.longest_silence, record.elapsed);
        self.test_mains.clone_from(&record.test_mains);
        self.add_forks(jvms, modules);
    }

    fn add_forks(&mut self, jvms: Vec<JvmLog>, modules: &Modules) {
        let with_tests = jvms.into_iter().filter(|log| !log.records.is_empty());
        self.forks
            .extend(with_tests.map(|log| Fork::new(log, modules).into()));
    }

    pub fn finished_draft(&mut self) -> Option<Draft> {
        let mut draft = self.draft.take().filter(|_| self.can_start_forks())?;
        let record = draft.record();
        (record.longest_silence, record.elapsed) = (self.longest_silence, self.elapsed);
        record.test_mains.clone_from(&self.test_mains);
        Some(draft)
    }

    pub fn can_start_forks(&self) -> bool {
        self.forks.iter().all(|fork| fork.can_start())
    }

    pub fn limits(&self, timeout: Option<Duration>, is_stock: bool) -> Limits {
        let test = timeout.unwrap_or(TEST_GRACE + 3 * self.longest_silence);
        Limits {
            test: if is_stock { timeout } else { Some(test) },
            command: (!is_stock).then_some(test + BUILD_GRACE + 3 * self.elapsed),
        }
    }

    pub fn check(
        &self,
        seen: &Observation,
        tool: Tool,
        filter: &[String],
        log: PathBuf,
    ) -> Result<(), Error> {
        let said = complaint(&log);
        if seen.tests().next().is_none() {
            if let Some((class, failure)) = seen.failures().next() {
                return Err(Error::SetUpFailed {
                    class: class.to_string(),
                    said: format!("{} {}", failure.exception, failure.message),
                });
            }
            if self.failed.is_none() || (tool == Tool::Other && !filter.is_empty()) {
                let skipped = seen
                    .steps()
                    .find(|step| step.ending.why_not_run().is_some());
                let said = skipped.map_or(said, |step| format!("; {} was skipped", step.test));
                let filter = filter.to_vec();
                return Err(Error::NoTests { filter, said, log });
            }
        }
        // The tests that a script did run are still worth judging.
        let has_results = tool == Tool::Other && seen.tests().next().is_some();
        match self.failed.is_none() || has_results {
            true => Ok(()),
            false => Err(Error::BuildFailed { said, log }),
        }
    }
}
