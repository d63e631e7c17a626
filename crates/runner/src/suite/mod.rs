//! A project's tests: found by one stock run, then run again in any selection under any ID.

mod direct;
mod fork;
mod observed;
mod through_build;
mod trust;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use jriffle_model::{ExecutionId, FailureKind, Mode, Seed, TestId};

use crate::build::{Build, Tool, complaint, forking_setting};
use crate::session::{JvmLog, Plan};
use crate::sources::Sources;
use crate::supervise::Limits;
use crate::{Cache, Error, Invocation, Java, Project};
use fork::Fork;
pub use observed::Observed;

pub const CONTROL: ExecutionId = ExecutionId {
    mode: Mode::Off,
    seed: Seed(0),
};

/// Room for a busy machine, on top of three times the slowest step of the stock run.
const TEST_GRACE: Duration = Duration::from_secs(10);
const BUILD_GRACE: Duration = Duration::from_secs(60);

pub struct Suite<'a> {
    pub project: &'a Project,
    pub stock: Observed,
    folder: PathBuf,
    build: Build,
    plan: Plan,
    forks: Vec<Fork>,
    test_mains: Vec<String>,
    limits: Limits,
    /// The tests that do not pass in a JVM of our own. Unset until that has been tried.
    need_build: OnceLock<Vec<TestId>>,
    /// Two builds in one folder would overwrite each other's files.
    building: Mutex<()>,
    launches: AtomicUsize,
    sources: OnceLock<Sources>,
}

/// One run to make.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub id: ExecutionId,
    /// Tests or classes; None for all.
    pub tests: Option<&'a [TestId]>,
    pub jvm_flags: &'a [String],
    /// Whether the boot jar also records clock, random and environment reads.
    pub entropy: bool,
    /// Multiplies the time limits. None lifts them, as a debugger needs.
    pub slack: Option<u32>,
    pub on_tests: &'a (dyn Fn(u64) + Sync),
}

impl<'a> Trial<'a> {
    pub fn all(id: ExecutionId) -> Self {
        Self {
            id,
            tests: None,
            jvm_flags: &[],
            entropy: false,
            slack: Some(1),
            on_tests: &|_| {},
        }
    }

    pub fn of(id: ExecutionId, tests: &'a [TestId]) -> Self {
        Self {
            tests: Some(tests),
            ..Self::all(id)
        }
    }
}

/// The methods and classes of a trial, by module.
struct Selection<'a>(Option<BTreeSet<(&'a str, &'a str)>>);

impl<'a> Selection<'a> {
    fn new(tests: Option<&'a [TestId]>) -> Self {
        Self(tests.map(|tests| {
            tests
                .iter()
                .map(|test| (test.module.as_str(), test.name.method()))
                .collect()
        }))
    }

    fn holds(&self, module: &str, test: &jriffle_model::TestName) -> bool {
        let classes = test
            .class()
            .match_indices('$')
            .map(|(at, _)| &test.class()[..at]);
        let mut names = [test.method(), test.class()].into_iter().chain(classes);
        self.0
            .as_ref()
            .is_none_or(|selected| names.any(|name| selected.contains(&(module, name))))
    }
}

impl<'a> Suite<'a> {
    /// Builds the project and runs its tests on the stock JDK.
    pub fn discover(project: &'a Project, on_tests: &dyn Fn(u64)) -> Result<Self, Error> {
        let folder = dunce::canonicalize(&project.folder).map_err(|cause| Error::Read {
            path: project.folder.clone(),
            cause,
        })?;
        fs::create_dir_all(&project.logs).map_err(|cause| Error::Write {
            path: project.logs.clone(),
            cause,
        })?;
        let build = Build::of(project)?;
        let cache = Cache::for_user()?;
        let mut suite = Self {
            project,
            stock: Observed::default(),
            folder,
            plan: Plan {
                id: None,
                include: project.include.clone(),
                exclude: project.exclude.clone(),
                jvm_flags: Vec::new(),
                entropy: false,
                agent: cache.agent_jar()?,
                cache,
            },
            forks: Vec::new(),
            test_mains: build.test_mains(),
            build,
            limits: Limits {
                test: project.timeout,
                command: None,
            },
            need_build: OnceLock::new(),
            building: Mutex::default(),
            launches: AtomicUsize::new(0),
            sources: OnceLock::new(),
        };
        // A log is appended to by every launch under its ID.
        let _ = fs::remove_file(suite.log(None));
        let started = Instant::now();
        let built = suite.run_build(&suite.plan, None, suite.limits, on_tests)?;
        for log in built.jvms.into_iter().filter(|log| !log.records.is_empty()) {
            let main = log.jvm.main.clone().unwrap_or_default();
            if let Some(setting) = forking_setting(&main) {
                return Err(Error::NotForked { setting });
            }
            if suite.build.tool != Tool::Gradle && !suite.test_mains.contains(&main) {
                suite.test_mains.push(main);
            }
            let module = observed::module_of(&suite.folder, &log);
            suite.stock.add(&module, &log);
            suite.forks.push(Fork::new(module, log));
        }
        suite.stock.seconds = started.elapsed().as_secs_f64();
        suite.stock.through_build = true;
        suite.check_stock_run(built.succeeded)?;

        let test = project
            .timeout
            .unwrap_or(TEST_GRACE + 3 * built.longest_silence);
        suite.limits = Limits {
            test: Some(test),
            command: Some(test + BUILD_GRACE + 3 * started.elapsed()),
        };
        if suite.build.tool == Tool::Other || !suite.forks.iter().all(Fork::can_start) {
            // A script may set up what its tests need, and tear it down again.
            suite.need_build = Vec::from_iter(suite.stock.tests().cloned()).into();
        }
        Ok(suite)
    }

    fn check_stock_run(&self, succeeded: bool) -> Result<(), Error> {
        let log = self.log(None);
        // Maven and Gradle were told to ignore failing tests, and other commands were not.
        let explained = self.build.tool == Tool::Other && self.stock.failures().next().is_some();
        if self.stock.tests().next().is_none() {
            if let Some((class, failure)) = self.stock.failures().next() {
                return Err(Error::SetUpFailed {
                    class: class.to_string(),
                    said: format!("{} {}", failure.exception, failure.message),
                });
            }
            if succeeded || (self.build.tool == Tool::Other && !self.project.filter.is_empty()) {
                return Err(Error::NoTests {
                    filter: self.project.filter.clone(),
                    said: complaint(&log),
                    log,
                });
            }
        }
        if succeeded || explained {
            Ok(())
        } else {
            Err(Error::BuildFailed {
                said: complaint(&log),
                log,
            })
        }
    }

    pub fn run(&self, trial: Trial) -> Result<Observed, Error> {
        let started = Instant::now();
        let plan = Plan {
            id: Some(trial.id),
            jvm_flags: trial.jvm_flags.to_vec(),
            entropy: trial.entropy,
            ..self.plan.clone()
        };
        let limits = trial
            .slack
            .map_or(Limits::default(), |slack| self.limits.times(slack));
        let selection = Selection::new(trial.tests);
        let mut observed = Observed {
            through_build: self.goes_through_build(&selection),
            ..Observed::default()
        };
        let logs = if observed.through_build {
            let only = trial.tests.map(|_| self.selected(&selection));
            self.run_build(&plan, only.as_ref(), limits, trial.on_tests)?
                .jvms
        } else {
            self.run_directly(&plan, &selection, limits, trial.on_tests)?
        };
        for log in &logs {
            self.check_receipt(log, Some(trial.id))?;
            observed.add(&observed::module_of(&self.folder, log), log);
        }
        observed.seconds = started.elapsed().as_secs_f64();
        Ok(observed)
    }

    fn selected(&self, selection: &Selection) -> BTreeSet<&str> {
        let tests = self
            .stock
            .tests()
            .filter(|test| selection.holds(&test.module, &test.name));
        tests.map(|test| test.name.method()).collect()
    }

    fn check_receipt(&self, log: &JvmLog, id: Option<ExecutionId>) -> Result<(), Error> {
        match (&log.error, id) {
            (Some(message), _) => Err(Error::Agent(message.clone())),
            (None, Some(id)) if !log.records.is_empty() && log.jvm.id != Some(id) => {
                Err(Error::NoReceipt {
                    id,
                    said: format!(
                        "\n  {} ran tests on the stock JDK",
                        log.jvm.main.as_deref().unwrap_or("a JVM")
                    ),
                    log: self.log(Some(id)),
                })
            }
            (None, _) => Ok(()),
        }
    }

    /// A test that hangs or ends the JVM on the stock JDK would only do so again.
    fn fatal_on_stock(&self) -> impl Iterator<Item = &TestId> {
        self.stock
            .failures()
            .filter(|(_, failure)| failure.kind != FailureKind::Exception)
            .map(|(test, _)| test)
    }

    pub fn jobs(&self) -> usize {
        self.project.jobs.max(1)
    }

    pub fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::under(&self.folder))
    }

    /// How many JVMs or builds have been started.
    pub fn launches(&self) -> usize {
        self.launches.load(Ordering::Relaxed)
    }

    pub fn log(&self, id: Option<ExecutionId>) -> PathBuf {
        self.project
            .logs
            .join(id.map_or("stock.log".to_owned(), |id| format!("{id}.log")))
    }

    /// The options that make an IDE's test JVM replay `id`, and the JDK that they are for.
    pub fn ide_flags(
        &self,
        id: ExecutionId,
        jvm_flags: &[String],
    ) -> Result<Vec<(PathBuf, Invocation)>, Error> {
        let plan = Plan {
            id: Some(id),
            jvm_flags: jvm_flags.to_vec(),
            ..self.plan.clone()
        };
        let homes: BTreeSet<&PathBuf> = self.forks.iter().map(|fork| &fork.java_home).collect();
        let flags = |home: &PathBuf| {
            plan.apply(
                Invocation::default(),
                &Java::of_home_or_default(Some(home))?,
                None,
            )
        };
        homes
            .into_iter()
            .map(|home| Ok((home.clone(), flags(home)?)))
            .collect()
    }
}
