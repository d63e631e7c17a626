//! The executor for a project's tests: through its build, or in JVMs that we start as the stock run's were.

mod flags;
mod fork;
mod generated;
mod given;
mod masking;
mod modules;
mod own_classes;
mod patched;
mod recall;
mod recalled;
mod shadow;
mod stock;
mod unseen;
mod warm;
mod warm_jvms;
mod work;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Instant, SystemTime};

use jriffle_engine::{Executor, Observation, Scenario, Variation};
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::plan::{Chosen, Plan};
use jriffle_jvm::scratch::Scratch;
use jriffle_jvm::session::{Session, Setup};
use jriffle_jvm::supervise::{Ended, Limits, supervise};
use jriffle_jvm::{Cache, Java};
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, for_agent};
use jriffle_secrets::Secrets;
use parking_lot::Mutex;

use crate::build::{Build, LOST_FORK, Tool, complaint, licence_note};
use crate::changes::footprints;
use crate::command;
use crate::error::Error;
use crate::leftovers::written_by;
use crate::memory::file_names;
use crate::project::{Observer, Project};
use fork::{DRIVER, Fork};
use generated::Generated;
use modules::Modules;
use own_classes::OwnClasses;
pub use patched::{PatchedClasses, PatchedSource};
use recalled::Recalled;
pub use recalled::StockRun;
use shadow::Shadow;
use stock::Stock;
use warm_jvms::WarmJvms;

/// How many times as long a test may take while its choices are logged.
const PATIENCE: u32 = 5;

pub struct Launcher<'a> {
    project: &'a Project,
    observer: &'a dyn Observer,
    on_tests: &'a (dyn Fn(u64) + Sync),
    build: Build,
    setup: Setup,
    warm: WarmJvms,
    own_classes: Mutex<HashMap<Vec<PathBuf>, Arc<OwnClasses>>>,
    _installed: Scratch,
    secrets: Secrets,
    modules: Modules,
    generated: Generated,
    stock: Mutex<Stock>,
    /// Our own builds wait here, and only those of another process at the folder's lock.
    building: Mutex<()>,
    recalled: Option<Recalled>,
    patched: Mutex<Option<PatchedClasses>>,
    /// The last launch had failures, and all were confirmed before.
    is_expected: AtomicBool,
    is_contradicted: AtomicBool,
}

impl Executor for Launcher<'_> {
    fn run(&self, scenario: &Scenario) -> jriffle_engine::Result<Observation> {
        if let Some(mut known) = self.remembered(scenario) {
            known.given = given::of(&self.stock.lock().forks, &self.build);
            return Ok(known);
        }
        let (started, launched) = (Instant::now(), SystemTime::now());
        let mut setup = self.setup_for(scenario);
        setup.jvm_flags.extend(scenario.debugger.map(|port| {
            format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:{port}")
        }));
        let mut seen = Observation::default();
        let arranged = KINDS.arranged(&scenario.variation);
        let can_start = self.stock.lock().can_start_forks();
        if let Some(id) = arranged.filter(|_| !can_start) {
            return Err(Error::CannotArrange(id).into());
        }
        // A script may set up what its tests need, and tear it down again. But it also chooses their order.
        seen.through_build = arranged.is_none()
            && (scenario.through_build
                || self.build.tool == Tool::Other
                || setup.plan.id.is_none()
                || !can_start);
        if seen.through_build {
            self.run_build(&setup, scenario, &mut seen)?;
        } else {
            self.run_directly(&setup, scenario, &mut seen)?;
        }
        if setup.plan.id.is_none() {
            seen.given = given::of(&self.stock.lock().forks, &self.build);
        }
        // A build makes its files after it has been started.
        let tests_began = if seen.through_build {
            SystemTime::now()
        } else {
            launched
        };
        self.generated.keep_in(&mut seen.log, tests_began);
        self.secrets
            .mask_log(scenario, &mut seen)
            .map_err(Error::from)?;
        seen.seconds = started.elapsed().as_secs_f64();
        self.compare_with_memory(scenario, &seen);
        Ok(seen)
    }
}

impl<'a> Launcher<'a> {
    /// The file names on the class paths of the stock run.
    pub fn libraries(&self) -> Vec<String> {
        let stock = self.stock.lock();
        file_names(stock.forks.iter().filter_map(|fork| fork.launch.as_ref()))
    }

    /// Before another launcher runs the same tests, which may need what these JVMs hold.
    pub fn end_idle_jvms(&self) {
        self.warm.make_way();
    }

    /// The user's command, or else ours, so that another folder's build need not be asked for its phase.
    pub fn command(&self) -> Vec<OsString> {
        (self.build.with_phase()).unwrap_or_else(|| self.project.command.clone())
    }

    /// `on_tests` hears how many more tests have ended.
    pub fn new(
        project: &'a Project,
        source: StockRun,
        observer: &'a dyn Observer,
        on_tests: &'a (dyn Fn(u64) + Sync),
    ) -> Result<Self, Error> {
        fs::create_dir_all(&project.logs).map_err(jriffle_jvm::Error::writing(&project.logs))?;
        let command = command::resolved(&project.command, &project.folder)?;
        let (build, cache) = (Build::of(project, &command)?, Cache::for_user()?);
        let installed = Scratch::new()?;
        let mut launcher = Self {
            project,
            observer,
            recalled: None,
            patched: Mutex::default(),
            is_expected: false.into(),
            is_contradicted: false.into(),
            on_tests,
            setup: Setup {
                plan: Plan::default(),
                jvm_flags: Vec::new(),
                installed: installed.path().into(),
                agent: cache.agent_jar()?,
                cache,
            },
            warm: WarmJvms::default(),
            own_classes: Mutex::default(),
            _installed: installed,
            secrets: Secrets::of(&command, &build.root()),
            modules: Modules::of(&project.folder)?,
            generated: Generated::watch(build.root()),
            stock: Stock::new(&build).into(),
            build,
            building: Mutex::default(),
        };
        launcher.prepare(source);
        // A log is appended to by every launch under its ID.
        if !launcher.is_recalled() {
            let _ = fs::remove_file(launcher.log(None));
        }
        Ok(launcher)
    }

    fn setup_for(&self, scenario: &Scenario) -> Setup {
        let chosen = Chosen {
            include: self.project.include.clone(),
            exclude: self.project.exclude.clone(),
            options: self.project.options.clone(),
        };
        let mut plan = Plan::of(scenario, &chosen);
        if let (None, Some(packages)) = (plan.id, &self.project.footprints_of) {
            plan.entries.extend(footprints::plan(packages));
        }
        Setup {
            plan,
            ..self.setup.clone()
        }
    }

    /// Fails if the stock run proves nothing. Otherwise gives what the user should know of it.
    pub fn check_stock_run(&self, seen: &Observation) -> Result<Vec<String>, Error> {
        let (project, log, stock) = (self.project, self.log(None), self.stock.lock());
        let licence = licence_note(&project.folder, &project.logs, &log);
        match stock.check(seen, self.build.tool, &project.filter, log) {
            Ok(()) => Ok(stock.left_out.iter().cloned().chain(licence).collect()),
            Err(Error::BuildFailed { said, log }) => {
                let said = said + &licence.map_or(String::new(), |note| format!("\n{note}"));
                Err(Error::BuildFailed { said, log })
            }
            Err(error) => Err(error),
        }
    }

    /// Why the stock run `seen` may not have reached every test.
    pub fn stopped_early(&self, seen: &Observation) -> Option<String> {
        seen.cut_short.as_ref().map(|_| {
            let said = complaint(&self.log(None)).replace("\n  |", " |");
            let how = self.stock.lock().failed.clone();
            let how = how.unwrap_or("lost a test JVM".to_owned());
            format!("the command {how} on the stock JDK, even with no failing test in it, so some tests may never have started. It said:{said}")
        })
    }

    /// Whether tests can be run in another order than the build's.
    pub fn can_arrange(&self) -> bool {
        self.stock.lock().can_start_forks()
    }

    /// A path of ours that a JVM cannot open under `LC_ALL=C`, if that is the locale.
    pub fn unreadable_path(&self) -> Option<PathBuf> {
        let mut settings = ["LC_ALL", "LC_CTYPE", "LANG"]
            .into_iter()
            .filter_map(std::env::var_os);
        let is_ascii = settings
            .find(|name| !name.is_empty())
            .is_none_or(|name| name == "C" || name == "POSIX");
        let mut paths = [
            self.setup.agent.clone(),
            std::env::temp_dir(),
            self.project.folder.clone(),
        ]
        .into_iter();
        paths.find(|path| cfg!(target_os = "linux") && is_ascii && !path.as_os_str().is_ascii())
    }

    fn session(&self, setup: &Setup, scenario: &Scenario) -> Result<Session, Error> {
        let session = Session::new(setup.clone())?;
        let plan = &session.exchange;
        plan.add("skip", self.modules.entries(&scenario.avoid))?;
        plan.add("spared", self.modules.entries(&scenario.variation.spared))?;
        if let Some(classes) = &*self.patched.lock() {
            plan.add("patched", classes.entries())?;
        }
        Ok(session)
    }

    fn run_build(
        &self,
        setup: &Setup,
        scenario: &Scenario,
        seen: &mut Observation,
    ) -> Result<(), Error> {
        let _turn = (self.build.tool != Tool::Other).then(|| self.building.lock());
        let session = self.session(setup, scenario)?;
        let plan = &session.exchange;
        plan.add("relaunch", &self.stock.lock().test_mains)?;
        plan.add("filter", self.project.filter.iter().map(|it| for_agent(it)))?;
        plan.add("only", self.modules.entries(&scenario.steps))?;
        plan.add("record", session.is_stock().then_some(true))?;
        let log = self.log(setup.plan.id);
        let logged = log.metadata().map_or(0, |log| log.len());
        let (ended, elapsed, unseen) =
            self.build
                .visit(&session, &self.project.inputs, self.observer, |reports| {
                    let (command, started) = (self.build.command(&session)?, Instant::now());
                    let ended = self.supervise(command, &session, scenario)?;
                    let elapsed = started.elapsed();
                    let unseen = session
                        .is_stock()
                        .then(|| unseen::unseen(&ended.jvms, &reports(), &self.project.filter));
                    Ok((ended, elapsed, unseen))
                })?;
        seen.launches += ended.jvms.len();
        // Tests in such a JVM saw our JAVA_TOOL_OPTIONS, as did the JVMs that they started.
        let has_new_main =
            session.is_stock() && self.stock.lock().learn_mains(&ended, self.build.tool)?;
        if has_new_main && self.build.tool == Tool::Other && ended.has_failure() {
            return self.run_build(setup, scenario, seen);
        }
        // Maven and Gradle were told to go on after a failing test, and other commands were not.
        let stopped = !ended.succeeded() && (self.build.tool == Tool::Other || !session.is_stock());
        if stopped || ended.jvms.iter().any(|jvm| jvm.cut_short) {
            seen.cut_short = Some(self.how_it_ended("the build", &ended.in_words(), setup.plan.id));
        } else if session.is_stock() && has_said(&log, logged, LOST_FORK) {
            seen.cut_short = Some(self.how_it_ended("a test JVM", "ended", setup.plan.id));
        }
        session.exchange.observe(seen)?;
        for log in &ended.jvms {
            self.modules.observe(log, seen);
        }
        if session.is_stock() {
            seen.written.extend(written_by(&ended.jvms));
            for mut test in unseen.into_iter().flatten() {
                // A report's name for a case may hold its arguments.
                self.secrets.mask_name(&mut test.0);
                seen.unseen.insert(test);
            }
            let mut stock = self.stock.lock();
            stock.left_out = self.build.left_out(&session);
            let draft = stock.draft.take();
            stock.draft = draft.and_then(|draft| draft.with_jvms(&ended.jvms, &self.build));
            stock.add(ended, elapsed, &self.modules);
        }
        Ok(())
    }

    fn run_directly(
        &self,
        setup: &Setup,
        scenario: &Scenario,
        seen: &mut Observation,
    ) -> Result<(), Error> {
        let forks = self.stock.lock().forks.clone();
        for fork in forks
            .iter()
            .filter(|fork| scenario.steps.iter().any(|step| fork.holds(step)))
        {
            let hidden = &scenario.hidden;
            let shadow = (!hidden.is_empty()).then(|| Shadow::of(&fork.folder, hidden));
            let folder = match &shadow {
                None => &fork.folder,
                Some(Ok(shadow)) => &shadow.folder,
                // Windows lets few users make links.
                Some(Err(_)) => continue,
            };
            let warm = self.run_warm(fork, setup, scenario, seen).transpose();
            let ran = warm.unwrap_or_else(|| {
                seen.launches += 1;
                self.run_cold(fork, setup, scenario, folder)
            });
            match ran {
                // Such as a class path that is too long for a command line.
                Err(Error::Jvm(error)) if error.prevents_start() => {
                    seen.cut_short = Some(error.to_string())
                }
                Err(error) => return Err(error),
                Ok((session, mut ended)) => {
                    if !ended.jvms.iter().any(|jvm| jvm.done && !jvm.cut_short) {
                        seen.cut_short =
                            Some(self.how_it_ended("its JVM", &ended.in_words(), setup.plan.id));
                    }
                    session.exchange.observe(seen)?;
                    for log in &mut ended.jvms {
                        if shadow.is_some() {
                            log.jvm.folder.clone_from(&fork.folder);
                        }
                        self.modules.observe(log, seen);
                    }
                }
            }
        }
        Ok(())
    }

    fn run_cold(
        &self,
        fork: &Fork,
        setup: &Setup,
        scenario: &Scenario,
        folder: &Path,
    ) -> Result<(Session, Ended), Error> {
        let session = self.session(setup, scenario)?;
        self.plan(fork, &session, scenario, false)?;
        let arguments = fork.arguments(&scenario.steps, &self.own_classes(fork))?;
        let command = fork.command(&session, arguments, DRIVER, folder)?;
        let ended = self.supervise(command, &session, scenario)?;
        Ok((session, ended))
    }

    fn plan(
        &self,
        fork: &Fork,
        session: &Session,
        scenario: &Scenario,
        is_warm: bool,
    ) -> Result<(), Error> {
        if scenario.variation.traced {
            let own = self.own_classes(fork);
            let jars = own.reloaded().iter().filter(|entry| entry.is_file());
            let names = jars.filter_map(|jar| Some(jar.file_name()?.display()));
            session.exchange.add("own", names)?;
        }
        fork.plan(session, &scenario.steps, is_warm)
    }

    /// Many forks may share one class path.
    fn own_classes(&self, fork: &Fork) -> Arc<OwnClasses> {
        let class_path = &fork.launch().class_path;
        let mut known = self.own_classes.lock();
        let read = || OwnClasses::of(class_path, &self.build.root()).into();
        known.entry(class_path.clone()).or_insert_with(read).clone()
    }

    /// Runs `command` to its end.
    fn supervise(
        &self,
        command: Command,
        session: &Session,
        scenario: &Scenario,
    ) -> Result<Ended, Error> {
        self.warm.make_way();
        let logs = session.exchange.logs();
        let run =
            |output: &Path, limits| supervise(command, &logs, [output; 2], limits, self.on_tests);
        self.supervised(run, session, scenario)
    }

    /// Gives `run` a file for its output and its limits, and checks each test JVM's receipt.
    fn supervised(
        &self,
        run: impl FnOnce(&Path, Limits) -> Result<Ended, jriffle_jvm::Error>,
        session: &Session,
        scenario: &Scenario,
    ) -> Result<Ended, Error> {
        let usual = self
            .stock
            .lock()
            .limits(self.project.timeout, session.is_stock());
        let limits = match scenario.debugger {
            Some(_) => Limits::default(),
            None => usual.times(if scenario.patient { PATIENCE } else { 1 }),
        };
        let id = session.setup.plan.id;
        let log = self.log(id);
        let ended = masking::through_private_log(&self.secrets, session, &log, |output| {
            Ok(run(output, limits)?)
        });
        session.exchange.check_intact()?;
        let ended = ended?;
        for jvm in &ended.jvms {
            if let Some(message) = &jvm.error {
                return Err(Error::Agent(message.clone()));
            }
            if let Some(id) = id.filter(|&id| !jvm.records.is_empty() && jvm.jvm.id != Some(id)) {
                let main = jvm.jvm.main.as_deref().unwrap_or("a JVM");
                let said = format!("\n  {main} ran tests on the stock JDK");
                return Err(Error::NoReceipt { id, said, log });
            }
        }
        Ok(ended)
    }

    fn how_it_ended(&self, what: &str, how: &str, id: Option<ExecutionId>) -> String {
        let log = self.log(id);
        let shown = log
            .strip_prefix(&self.project.folder)
            .unwrap_or(&log)
            .display();
        format!("{what} {how} before it; the output is in {shown}")
    }

    pub fn log(&self, id: Option<ExecutionId>) -> PathBuf {
        id.map_or_else(
            || self.project.stock_log(),
            |id| self.project.logs.join(format!("{id}.log")),
        )
    }

    /// The options that make an IDE's test JVM replay `variation`, and the JDK that they are for.
    pub fn ide_flags(&self, variation: Variation) -> Result<Vec<(PathBuf, Invocation)>, Error> {
        let setup = self.setup_for(&Scenario {
            variation,
            ..Scenario::default()
        });
        if !setup.plan.needs_boot_jar {
            return Ok(Vec::new());
        }
        let forks = self.stock.lock().forks.clone();
        let homes = BTreeSet::from_iter(forks.iter().map(|fork| fork.java_home.clone()));
        let flags = |home: PathBuf| {
            let java = Java::of_home_or_default(Some(&home))?;
            Ok((home, setup.apply(Invocation::default(), &java, None)?))
        };
        homes.into_iter().map(flags).collect()
    }
}

/// Whether `log` holds `words` after its first `skipped` bytes.
fn has_said(log: &Path, skipped: u64, words: &str) -> bool {
    let bytes = fs::read(log).unwrap_or_default();
    String::from_utf8_lossy(bytes.get(skipped as usize..).unwrap_or_default()).contains(words)
}
