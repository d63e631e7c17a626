//! The engine's view of the user and of the project's files.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use jriffle_engine::{Host, Scenario, Suite};
use jriffle_kinds::KINDS;
use jriffle_model::{Results, Source, TestId};
use sha2::{Digest, Sha256};

use crate::bundle::Bundle;
use crate::error::Error;
use crate::launcher::{Launcher, StockRun};
use crate::leftovers::Leftovers;
use crate::project::{Observer, Progress, Project};
use crate::sources::Sources;

struct ProjectHost<'a> {
    project: &'a Project,
    observer: &'a dyn Observer,
    sources: OnceLock<Sources>,
    leftovers: Leftovers,
    tests_done: AtomicU64,
    /// 0 until the stock run has ended.
    tests_expected: AtomicU64,
    launches_begun: AtomicU64,
    /// 0 while progress is counted in tests.
    launches_expected: AtomicU64,
}

/// Builds the project and runs its tests on the stock JDK, or recalls that run. Gives `work` the suite and the notes on that run.
pub fn with_suite<T, E: From<Error>>(
    project: &Project,
    source: StockRun,
    observer: &dyn Observer,
    work: impl FnOnce(&Suite, &Launcher, Vec<String>) -> Result<T, E>,
) -> Result<T, E> {
    let host = ProjectHost {
        project,
        observer,
        sources: OnceLock::new(),
        leftovers: Leftovers::watch(project),
        tests_done: 0.into(),
        tests_expected: 0.into(),
        launches_begun: 0.into(),
        launches_expected: 0.into(),
    };
    let on_tests = |more| host.count_tests(more);
    let launcher = Launcher::new(project, source, observer, &on_tests)?;
    let discover = || {
        let suite = KINDS.discover(&launcher, &host, project.jobs)?;
        Ok((launcher.check_stock_run(&suite.stock)?, suite))
    };
    let (notes, suite) =
        discover().map_err(|error| match (&error, launcher.unreadable_path()) {
            (Error::BuildFailed { .. } | Error::NoTests { .. } | Error::Agent(_), Some(path)) => {
                Error::AsciiLocale(path)
            }
            _ => error,
        })?;
    host.leftovers.stock_run_ended();
    if launcher.is_recalled() {
        host.say("no build: nothing has changed since the last `jriffle test`");
    } else {
        host.say(&suite.stock.summary("stock run"));
    }
    work(&suite, &launcher, notes)
}

impl ProjectHost<'_> {
    fn sources(&self) -> &Sources {
        self.sources
            .get_or_init(|| Sources::under(&self.project.folder))
    }

    fn count_tests(&self, more: u64) {
        let done = self.tests_done.fetch_add(more, Ordering::Relaxed) + more;
        let total = Some(self.tests_expected.load(Ordering::Relaxed)).filter(|&total| total > 0);
        let done = done.min(total.unwrap_or(done));
        if self.launches_expected.load(Ordering::Relaxed) == 0 {
            self.observer.progress(Progress::Tests { done, total });
        }
    }
}

impl Host for ProjectHost<'_> {
    fn phase(&self, name: &str) {
        self.observer.progress(Progress::Phase(name));
    }

    fn say(&self, line: &str) {
        self.observer.progress(Progress::Line(line));
    }

    fn expect_tests(&self, count: usize) {
        let total = self.tests_done.load(Ordering::Relaxed) + count as u64;
        self.tests_expected.store(total, Ordering::Relaxed);
        self.launches_expected.store(0, Ordering::Relaxed);
        self.launches_begun.store(0, Ordering::Relaxed);
    }

    fn expect_launches(&self, count: usize) {
        let total = self.launches_begun.load(Ordering::Relaxed) + count as u64;
        self.launches_expected.store(total, Ordering::Relaxed);
    }

    fn launching(&self) {
        let expected = self.launches_expected.load(Ordering::Relaxed);
        if expected > 0 {
            let done = self.launches_begun.fetch_add(1, Ordering::Relaxed);
            let total = expected.max(done + 1);
            self.observer.progress(Progress::Launches { done, total });
        }
    }

    fn seconds_left(&self) -> Option<f64> {
        let left = self
            .project
            .deadline?
            .saturating_duration_since(Instant::now());
        Some(left.as_secs_f64())
    }

    fn save(&self, results: &Results) -> jriffle_engine::Result<()> {
        Ok(self.observer.save(results).map_err(Error::Save)?)
    }

    fn source(&self, frame: &str, module: &str) -> Option<Source> {
        self.sources().of(frame, module)
    }

    fn declaration(&self, test: &TestId) -> Option<Source> {
        self.sources().declaration(test)
    }

    fn mention(&self, number: &str, likeliest: &[String], module: &str) -> Option<Source> {
        self.sources().mention(number, likeliest, module)
    }

    fn advice(&self, api: &str) -> String {
        let mut apis = jriffle_instrumenter::catalogue().apis(None).into_iter();
        apis.find(|known| known.name == api)
            .map(|known| known.fix)
            .unwrap_or_default()
    }

    fn leftovers(&self, message: &str) -> Vec<String> {
        self.leftovers.behind(message)
    }

    fn replay_command(
        &self,
        scenario: &Scenario,
        target: &TestId,
    ) -> jriffle_engine::Result<String> {
        let mut bundle = None;
        if let Some(reads) = &scenario.reads {
            let name = format!("reads-{:.12x}.json", Sha256::digest(target.to_string()));
            let path = self.project.logs.join(name);
            Bundle::of_test(target, reads.clone()).write(&path)?;
            bundle = pathdiff::diff_paths(&path, &self.project.folder).or(Some(path));
        }
        Ok(self.project.replay_command(scenario, &target.name, bundle))
    }
}
