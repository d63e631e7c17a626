//! Why a command could not do its job, and the exit code that says so.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::adapter::strip_str;
use anstyle::AnsiColor;
use jriffle_report::harmless_lines;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Instrument(#[from] jriffle_instrumenter::Error),
    #[error(transparent)]
    Classes(#[from] jriffle_classlib::Error),
    #[error(transparent)]
    Process(#[from] jriffle_process::Error),
    #[error(transparent)]
    Jvm(#[from] jriffle_jvm::Error),
    #[error(transparent)]
    Project(#[from] jriffle_project::Error),
    #[error(transparent)]
    Repair(#[from] jriffle_repair::Error),
    #[error(transparent)]
    Report(#[from] jriffle_report::Error),
    #[error(transparent)]
    Reduce(#[from] jriffle_reduce::Error),
    #[error(transparent)]
    History(#[from] jriffle_history::Error),
    #[error("the build broke, and no failed test explains that")]
    BuildBroke,
    #[error("cannot read {file}: {cause}")]
    ReadConfig {
        file: &'static str,
        cause: io::Error,
    },
    #[error("{file}:{line}: {problem}")]
    Config {
        file: &'static str,
        line: usize,
        problem: String,
    },
    #[error("cannot tell the current folder: {0}")]
    CurrentFolder(io::Error),
    #[error("--write-baseline needs a file to write")]
    BaselineUnnamed,
    #[error("the input has no class in {0}")]
    NoSuchPackage(String),
    #[error("both a PATH and a build's command are given")]
    PathsAndBuild,
    #[error("{} is named twice, and would be overwritten", .0.display())]
    OutputTaken(PathBuf),
    #[error("{0} is an order of tests, which a plain program does not have")]
    ArrangesTests(jriffle_model::ExecutionId),
    #[error("with a random seed, each shard would follow another schedule")]
    RandomShards,
    #[error("the results are incomplete: {0}")]
    Incomplete(String),
    #[error("{0} of the tests could not be run or judged")]
    Unjudged(usize),
    #[error(
        "{0} of the input's entries could not be read, so it may have sites that are not listed"
    )]
    Unread(usize),
    #[error("{} started no shuffled JVM of JDK {jdk}", program.display())]
    NothingShuffled { program: PathBuf, jdk: String },
    #[error("cannot write to stdout: {0}")]
    Stdout(io::Error),
    #[error("cannot write the demo program to a temporary folder: {0}")]
    DemoFiles(io::Error),
    #[error("the demo program should have {expected}, but it printed:\n{printed}")]
    DemoSurprise {
        expected: &'static str,
        printed: String,
    },
}

impl From<jriffle_gate::Error> for Error {
    fn from(error: jriffle_gate::Error) -> Self {
        match error {
            jriffle_gate::Error::Project(cause) => cause.into(),
            jriffle_gate::Error::Report(cause) => cause.into(),
        }
    }
}

impl Error {
    pub fn is_interruption(&self) -> bool {
        match self {
            Self::Process(cause) | Self::Reduce(jriffle_reduce::Error::Process(cause)) => {
                cause.is_interruption()
            }
            Self::Jvm(cause) => cause.is_interruption(),
            Self::Project(cause) => cause.is_interruption(),
            Self::Repair(cause) => cause.is_interruption(),
            _ => false,
        }
    }

    /// What the user can do next.
    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Instrument(cause) => return cause.help(),
            Self::Process(cause) => return cause.help(),
            Self::Jvm(cause) => return cause.help(),
            Self::Project(cause) => return cause.help(),
            Self::Repair(cause) => return cause.help(),
            Self::Report(cause) => return cause.help(),
            Self::Reduce(cause) => return cause.help(),
            Self::Stdout(_) | Self::CurrentFolder(_) => return None,
            Self::History(cause) => cause.help(),
            Self::BuildBroke => "its own output is above",
            Self::Classes(_) => "name compiled classes, jars, or folders of either",
            Self::ReadConfig { .. } => "it must be a readable file, saved as UTF-8",
            Self::Config { .. } => {
                "each key is a flag of `jriffle test` or `jriffle nulls`, as in `runs = 5` or `mode = \"full\"`"
            }
            Self::BaselineUnnamed => "add --baseline jriffle-baseline.txt",
            Self::NoSuchPackage(_) => {
                "--package takes the start of a class's name, such as com.acme"
            }
            Self::PathsAndBuild => {
                "leave out the PATH to analyse the project; --library adds to its dependencies"
            }
            Self::Unread(_) => "build or fetch again what the warnings name",
            Self::OutputTaken(_) => "give each output a file of its own",
            Self::ArrangesTests(id) => &format!("use `jriffle replay {id}`"),
            Self::RandomShards => "give every shard one --seed, such as the CI run's number",
            Self::Incomplete(_) => {
                "`jriffle test` must run to its end on a build that works, and `jriffle report` needs every shard"
            }
            Self::Unjudged(_) => {
                "remove what the reason names, or leave the test out with --tests '!NAME'"
            }
            Self::NothingShuffled { .. } => {
                "if it starts another JDK, name that with --java-home; it must also pass JAVA_TOOL_OPTIONS on, and use no daemon"
            }
            Self::DemoFiles(_) => "set TMPDIR to a writable folder",
            Self::DemoSurprise { .. } => "try another JDK with --java-home",
        };
        Some(help.to_owned())
    }
}

/// Prints `error` and gives its exit code.
pub fn report(error: Error) -> ExitCode {
    const NOT_DONE: u8 = 2;
    const INTERRUPTED: u8 = 130;
    let (code, help) = match &error {
        _ if error.is_interruption() => (INTERRUPTED, None),
        // The reader has all that it wants, as in `jriffle apis | head`.
        Error::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        _ => (NOT_DONE, error.help()),
    };
    let red = AnsiColor::Red.on_default().bold();
    let cyan = AnsiColor::Cyan.on_default().bold();
    // An error may quote a build's coloured output, or a damaged file.
    let problem = harmless_lines(&strip_str(&with_causes(&error)).to_string());
    let mut message = format!("{red}error:{red:#} {problem}\n");
    if let Some(help) = help {
        message += &format!("{cyan}help:{cyan:#} {help}\n");
    }
    // With stderr closed too, only the exit code is left to tell.
    let _ = anstream::stderr().write_all(message.as_bytes());
    ExitCode::from(code)
}

/// The message, followed by each underlying one that it does not already quote.
fn with_causes(error: &dyn std::error::Error) -> String {
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
