//! The command that runs a project's tests, and how the agent gets into its test JVMs.

mod ask;
mod classes;
pub mod contained;
mod formatter;
mod gradle;
mod licence;
mod maven;
mod reports;
pub mod scripts;
mod tool;
mod turn;
mod visit;

pub use classes::ClassPath;
pub use licence::licence_note;
pub use maven::{LOST_FORK, Phase, child_text};
pub use tool::Tool;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use jriffle_jvm::Cache;
use jriffle_jvm::scratch::Scratch;
use jriffle_jvm::session::Session;

use crate::project::{Observer, Progress};
use crate::{Error, Project};
use reports::KeptReports;
use visit::{Visit, Visits};

const KEPT_REPORTS: &str = "reports";
const TURN: &str = "lock";

const LAUNCHERS: [&str; 6] = [
    maven::TEST_MAIN,
    "org.junit.platform.console.ConsoleLauncher",
    "org.junit.runner.JUnitCore",
    "org.testng.TestNG",
    "org.apache.tools.ant.taskdefs.optional.junit.JUnitTestRunner",
    "org.apache.tools.ant.taskdefs.optional.junitlauncher.StandaloneLauncher",
];

static STARTED: AtomicUsize = AtomicUsize::new(0);

/// How often this process has started a build tool or a script.
pub fn builds_started() -> usize {
    STARTED.load(Ordering::Relaxed)
}

pub struct Build {
    pub tool: Tool,
    /// Whether we chose its goals or tasks.
    is_default: bool,
    /// For Maven, if we choose it.
    phase: OnceLock<Phase>,
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    visits: Visits,
}

impl Build {
    /// `command` is the project's, with its placeholders filled in.
    pub fn of(project: &Project, command: &[OsString]) -> Result<Self, Error> {
        Self::in_folder(&project.folder, command)
    }

    pub fn in_folder(folder: &Path, command: &[OsString]) -> Result<Self, Error> {
        let folder = folder.to_owned();
        let (program, arguments) = match command.split_first() {
            Some((program, arguments)) => (program.into(), arguments.to_vec()),
            None if maven::is_in(&folder) => (wrapper_or(&folder, "mvnw", "mvn"), Vec::new()),
            None if gradle::is_in(&folder) => (
                wrapper_or(&folder, "gradlew", "gradle"),
                vec!["test".into()],
            ),
            None => return Err(Error::NoBuild(folder)),
        };
        let program = which::which_in(&program, std::env::var_os("PATH"), &folder)
            .map_err(|_| Error::CommandNotFound(program))?;
        Ok(Self {
            phase: OnceLock::new(),
            visits: Visits::default(),
            is_default: command.is_empty(),
            tool: Tool::of(&program),
            program,
            arguments,
            folder,
        })
    }

    /// The program and the arguments that do not come from us.
    pub fn typed(&self) -> impl Iterator<Item = &OsStr> {
        let arguments = self.arguments.iter().map(AsRef::as_ref);
        [self.program.as_os_str()].into_iter().chain(arguments)
    }

    /// The top of the build that our folder is a module of.
    pub fn root(&self) -> PathBuf {
        let folder = dunce::canonicalize(&self.folder).unwrap_or_else(|_| self.folder.clone());
        let settings = folder
            .ancestors()
            .find(|above| self.tool == Tool::Gradle && gradle::has_settings(above));
        let from = settings.unwrap_or(&folder);
        let top = from.ancestors().take_while(|above| has_build(above)).last();
        top.unwrap_or(from).into()
    }

    /// Whether the user has named no command.
    pub fn is_default(&self) -> bool {
        self.is_default
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Waits for other processes' builds in this project. The turn lasts until the file is dropped.
    pub fn take_turn(&self, cache: &Cache, observer: &dyn Observer) -> Result<Option<File>, Error> {
        let line = "waiting for the build of another jriffle command in this project";
        let on_wait = || observer.progress(Progress::Line(line));
        turn::take_turn(&cache.of_project(&self.root(), TURN), on_wait)
    }

    /// Runs `build` in this project's turn, and then puts the old test reports and `inputs` back.
    /// `build` may ask for the JUnit XML that the build's own tests have written in `session`.
    pub fn visit<T>(
        &self,
        session: &Session,
        inputs: &[PathBuf],
        observer: &dyn Observer,
        build: impl FnOnce(&dyn Fn() -> Vec<PathBuf>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (cache, root) = (&session.setup.cache, self.root());
        let begin = || {
            let turn = self.take_turn(cache, observer)?;
            let reports = KeptReports::keep(&root, inputs, cache.of_project(&root, KEPT_REPORTS))?;
            Ok(Visit { reports, turn })
        };
        self.visits.during(begin, |written| {
            build(&|| {
                let mut files = written();
                files.retain(|file| jriffle_layout::output_folders(file, &root) <= 1);
                files.extend(gradle::reports(session.path()));
                files.retain(|file| reports::is_junit_xml(file));
                files
            })
        })
    }

    fn start(&self) -> Command {
        STARTED.fetch_add(1, Ordering::Relaxed);
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder);
        command
    }

    /// Compiles the main classes with the commands that it gives to `run`. None if the build does not answer.
    pub fn class_path(
        &self,
        scratch: &Scratch,
        run: &dyn Fn(Command) -> Result<(), Error>,
    ) -> Result<Option<ClassPath>, Error> {
        let run = |arguments| {
            let mut command = self.start();
            command.args::<Vec<_>, _>(arguments);
            run(command)
        };
        match self.tool {
            Tool::Maven => classes::maven::ask(&self.arguments, scratch, &run),
            Tool::Gradle => classes::gradle::ask(&self.arguments, scratch, &run),
            Tool::Other => Ok(None),
        }
    }

    /// If `log` shows that a formatter has failed this build, has it write the sources. Says whether there is one.
    pub fn format(&self, log: &str) -> Result<bool, Error> {
        let arguments = formatter::arguments(self.tool, &self.arguments, log);
        let printed = arguments.map(|it| ask::ask(self.start(), it));
        Ok(printed.transpose()?.is_some())
    }

    /// Saves asking Maven.
    pub fn know_phase(&self, phase: Phase) {
        let _ = self.phase.set(phase);
    }

    /// The phase that we chose, unless it was a guess.
    pub fn lasting_phase(&self) -> Option<Phase> {
        self.phase.get().filter(|phase| !phase.is_guess).cloned()
    }

    /// The whole command, if we have chosen its phase.
    pub fn with_phase(&self) -> Option<Vec<OsString>> {
        let phase = self.phase.get().filter(|_| self.is_default)?;
        Some(vec![self.program.clone().into(), (&phase.name).into()])
    }

    fn phase(&self) -> Result<Option<&Phase>, Error> {
        if self.is_default && self.tool == Tool::Maven && self.phase.get().is_none() {
            let typed = as_typed(&self.program, &self.folder);
            self.know_phase(maven::phase(&typed, &self.folder, |question| {
                ask::ask(self.start(), question)
            })?);
        }
        Ok(self.phase.get())
    }

    /// After the stock run in `session`, a note on the tests that the build has and did not run.
    pub fn left_out(&self, session: &Session) -> Option<String> {
        match self.tool {
            Tool::Gradle if self.is_default => {
                gradle::left_out(session, &as_typed(&self.program, &self.folder))
            }
            _ => self.phase.get()?.left_out.clone(),
        }
    }

    /// The main classes of the JVMs that we start again, as far as they are known before any has run.
    pub fn test_mains(&self) -> Vec<String> {
        match self.tool {
            Tool::Maven => vec![maven::TEST_MAIN.to_owned()],
            Tool::Gradle => Vec::new(),
            Tool::Other => {
                let mains = LAUNCHERS.iter().chain(&maven::MAINS).chain(&gradle::MAINS);
                mains.map(|main| (*main).to_owned()).collect()
            }
        }
    }

    /// The command, with the session's agent on its way into every test JVM.
    pub fn command(&self, session: &Session) -> Result<Command, Error> {
        let mut users = self.arguments.clone();
        users.extend(self.phase()?.map(|phase| phase.name.clone().into()));
        let (mut command, place) = (self.start(), (session.path(), &session.setup));
        command.args(contained::arguments(
            self.tool,
            &users,
            &self.folder,
            place,
            || self.start(),
        )?);
        if self.tool != Tool::Gradle {
            // No POM or script can override this variable by accident, as it can an argLine.
            command.envs([session.tool_options()]);
        }
        Ok(command)
    }
}

/// Before the reports of the project in `folder` are read: waits for a build of ours that has replaced them, or mends after one that was killed.
pub fn recover_reports(folder: &Path) -> Result<(), Error> {
    let root = Build::in_folder(folder, &[]).map_or_else(|_| folder.into(), |build| build.root());
    let cache = Cache::for_user()?;
    let _turn = turn::take_turn(&cache.of_project(&root, TURN), || {})?;
    reports::recover(&cache.of_project(&root, KEPT_REPORTS))
}

pub fn has_build(folder: &Path) -> bool {
    maven::is_in(folder) || gradle::is_in(folder)
}

/// The setting to change, if `main` is a build tool's own.
pub fn forking_setting(main: &str) -> Option<&'static str> {
    match main {
        _ if main.starts_with("org.codehaus.plexus.classworlds.")
            || main.starts_with("org.apache.maven.wrapper.") =>
        {
            Some(
                "set Surefire's forkCount to 1 or more, for example with `-- mvn test -DforkCount=1`",
            )
        }
        _ if main.starts_with("org.apache.tools.ant.launch.")
            || main == "org.apache.tools.ant.Main" =>
        {
            Some("set fork=\"true\" on Ant's <junit> task, or add <fork/> to <junitlauncher>")
        }
        _ => None,
    }
}

/// A wrapper by its path from `folder`, and any other program by its name.
fn as_typed(program: &Path, folder: &Path) -> String {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    match pathdiff::diff_paths(program, folder).filter(|_| name.ends_with('w')) {
        Some(wrapper) => Path::new(".").join(wrapper).display().to_string(),
        None => name.into_owned(),
    }
}

/// A module's wrapper is at the top of its build.
fn wrapper_or(folder: &Path, wrapper: &str, installed: &str) -> PathBuf {
    let mut wrappers = folder
        .ancestors()
        .take_while(|folder| has_build(folder))
        .map(|folder| folder.join(wrapper));
    wrappers
        .find_map(|path| which::which(path).ok())
        .unwrap_or_else(|| installed.into())
}

/// The lines of a log that say why it failed, or else its last ones.
pub fn complaint(log: &Path) -> String {
    const SHOWN: usize = 12;
    let bytes = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let said =
        |line: &&str| !line.trim().is_empty() && !line.starts_with("Picked up JAVA_TOOL_OPTIONS");
    let lines: Vec<&str> = text.lines().filter(said).collect();
    let markers = [
        "COMPILATION ERROR",
        ": error: ",
        "* What went wrong:",
        "BUILD FAILURE",
        "BUILD FAILED",
        LOST_FORK,
    ];
    let marked = markers
        .iter()
        .find_map(|marker| lines.iter().position(|line| line.contains(marker)));
    let shown = lines[marked.unwrap_or(lines.len().saturating_sub(SHOWN))..].iter();
    let shown = shown.filter(|line| marked.is_none() || !line.starts_with("[INFO]"));
    shown
        .take(SHOWN)
        .flat_map(|line| ["\n  | ", line])
        .collect()
}
