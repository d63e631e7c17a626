use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Jvm(#[from] jriffle_jvm::Error),
    #[error(transparent)]
    Secret(#[from] jriffle_secrets::Missing),
    #[error(transparent)]
    Engine(jriffle_engine::Error),
    #[error("the JVM cannot open {}, because the locale's character set is ASCII", .0.display())]
    AsciiLocale(PathBuf),
    #[error("cannot tell what has changed since {reference}: {said}")]
    Git { reference: String, said: String },
    #[error("cannot save the results: {0}")]
    Save(io::Error),
    #[error("there is no Maven or Gradle build in {}", .0.display())]
    NoBuild(PathBuf),
    #[error("cannot find the program {}, or it is not executable", .0.display())]
    CommandNotFound(PathBuf),
    #[error("the build failed without shuffling:{said}")]
    BuildFailed { said: String, log: PathBuf },
    #[error("a PATH is needed, since there is no Maven or Gradle build in {}", .0.display())]
    NothingToCompile(PathBuf),
    #[error("cannot find {}, which has to compile the project", .0.display())]
    BuildToolNotFound(PathBuf),
    #[error("the build could not compile the project and list its dependencies:{said}")]
    CompilationFailed { said: String, log: PathBuf },
    #[error("the build made no main classes")]
    NoMainClasses { log: PathBuf },
    #[error("the build did not list its classes and their dependencies")]
    ClassPathUntold { log: PathBuf },
    #[error("no test ran{}{said}", matching(filter))]
    NoTests {
        filter: Vec<String>,
        said: String,
        log: PathBuf,
    },
    #[error("no test ran, because the set-up of {class} fails without shuffling: {said}")]
    SetUpFailed { class: String, said: String },
    #[error("the tests ran inside the build tool's own JVM, which is never shuffled")]
    NotForked { setting: &'static str },
    #[error("the tests left no receipt for {id}, so that execution proves nothing:{said}")]
    NoReceipt {
        id: jriffle_model::ExecutionId,
        said: String,
        log: PathBuf,
    },
    #[error("jriffle's agent could not follow the tests: {0}")]
    Agent(String),
    #[error("cannot use the bundle {}: {problem}", path.display())]
    Bundle { path: PathBuf, problem: String },
    #[error(
        "cannot choose the order of the tests for {0}, because their JVM can only be started by the build"
    )]
    CannotArrange(jriffle_model::ExecutionId),
    #[error("bad --only: {0}")]
    BadChoice(String),
    #[error("the replay proves nothing: {0}")]
    Inconclusive(String),
    #[error("cannot run {main}: {said}")]
    ProgramDidNotStart { main: String, said: String },
}

impl From<jriffle_process::Error> for Error {
    fn from(error: jriffle_process::Error) -> Self {
        Self::Jvm(error.into())
    }
}

/// The engine hands back what an executor or a host gave it.
impl From<jriffle_engine::Error> for Error {
    fn from(error: jriffle_engine::Error) -> Self {
        let of_jvm = |error: jriffle_engine::Error| {
            error
                .downcast()
                .map_or_else(Self::Engine, |it| Self::Jvm(*it))
        };
        error.downcast().map_or_else(of_jvm, |ours| *ours)
    }
}

fn matching(filter: &[String]) -> String {
    match filter {
        [] => String::new(),
        _ => format!(" that matches {}", filter.join(", ")),
    }
}

impl Error {
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Jvm(error) if error.is_interruption())
    }

    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Jvm(error) => return error.help(),
            Self::Secret(_) => {
                "set the variable in the environment, or give the whole command again after --"
            }
            Self::Engine(_) | Self::BadChoice(_) => return None,
            Self::Inconclusive(_) => "run `jriffle debug` for a command that fits today's code",
            Self::ProgramDidNotStart { .. } => {
                "check that `java -cp CP MAIN` runs, and ends by itself"
            }
            Self::BuildFailed { log, .. }
            | Self::CompilationFailed { log, .. }
            | Self::NoReceipt { log, .. } => {
                return Some(format!("the whole output is in {}", log.display()));
            }
            Self::NoMainClasses { log } | Self::ClassPathUntold { log } => {
                return Some(format!(
                    "name the classes yourself, as in `jriffle nulls CLASSES --library JARS`. The build's output is in {}",
                    log.display()
                ));
            }
            Self::NothingToCompile(_) => {
                "name compiled classes, jars, or folders of either, as in `jriffle nulls app.jar --library lib`"
            }
            Self::BuildToolNotFound(_) => {
                "put it on the PATH, or give its path after --, as in `jriffle nulls -- /opt/maven/bin/mvn`"
            }
            Self::NoTests { filter, log, .. } if filter.is_empty() => {
                return Some(format!(
                    "jriffle follows JUnit 4, JUnit 5 and TestNG; check that the build does not skip its tests or replace JAVA_TOOL_OPTIONS. Its output is in {}",
                    log.display()
                ));
            }
            Self::NoTests { .. } => {
                "name tests as package.Class#method; the package or the method may be left out, and * matches any text"
            }
            Self::AsciiLocale(_) => {
                "set LC_ALL=C.UTF-8, or set JRIFFLE_CACHE_DIR and TMPDIR to folders with plain names"
            }
            Self::Git { .. } => {
                "name a commit or a branch that this clone has; in CI, fetch the history too, as with `fetch-depth: 0`"
            }
            Self::CannotArrange(_) => {
                "this kind needs test JVMs with the module java.management, and tests that belong to a class"
            }
            Self::SetUpFailed { .. } => "make the tests pass on the stock JDK first",
            Self::NotForked { setting } => setting,
            Self::Bundle { .. } => {
                "`jriffle entropy check --bundle FILE` records a bundle for a program, and `jriffle debug` one for a flaky test"
            }
            Self::NoBuild(_) | Self::CommandNotFound(_) => {
                "give the command that runs the tests after --, such as `jriffle test -- ant test`"
            }
            Self::Save(_) => "check that the disk is not full and that the folder is writable",
            Self::Agent(_) => {
                "check that the test framework is JUnit 4.8 or later, JUnit 5 or later, or TestNG 6.14 or later"
            }
        };
        Some(help.to_owned())
    }
}
