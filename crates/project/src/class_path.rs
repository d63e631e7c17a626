//! Has a project's build compile its main classes, and tell what they depend on.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use jriffle_jvm::Cache;
use jriffle_jvm::scratch::Scratch;
use jriffle_jvm::supervise::{Limits, supervise};
use jriffle_secrets::Secrets;

use crate::build::{Build, ClassPath, Tool, complaint, licence_note};
use crate::command;
use crate::error::Error;
use crate::project::{Observer, Progress};

const LOG: &str = "compile.log";
/// Under `--fail-never`, Maven says this and still exits with 0.
const MAVEN_FAILED: &str = "Failed to execute goal";

/// The Maven or Gradle build of a folder, asked only to compile.
pub struct Compilation {
    build: Build,
    secrets: Secrets,
}

impl Compilation {
    /// Whether `command` starts Maven or Gradle.
    pub fn accepts(command: &[OsString]) -> bool {
        let program = command.first().map(Path::new);
        program.is_some_and(|program| Tool::of(program) != Tool::Other)
    }

    /// `command` gives the program and its options, if [`Self::accepts`] it. Its goals or tasks are not run.
    pub fn of(folder: &Path, command: &[OsString]) -> Result<Self, Error> {
        let command = match Self::accepts(command) {
            true => command::resolved(command, folder)?,
            false => Vec::new(),
        };
        let build = Build::in_folder(folder, &command).map_err(|error| match error {
            Error::NoBuild(folder) => Error::NothingToCompile(folder),
            Error::CommandNotFound(program) => Error::BuildToolNotFound(program),
            other => other,
        })?;
        let secrets = Secrets::of(&command, &build.root());
        Ok(Self { build, secrets })
    }

    /// The build's output goes to a file in `logs`.
    pub fn run(&self, logs: &Path, observer: &dyn Observer) -> Result<ClassPath, Error> {
        let cache = Cache::for_user().ok();
        let turn = cache.map(|cache| self.build.take_turn(&cache, observer));
        let _turn = turn.transpose()?;
        observer.progress(Progress::Phase("compiling the project"));
        let log = logs.join(LOG);
        fs::write(&log, "").map_err(jriffle_jvm::Error::writing(&log))?;
        let run = |command| self.run_to_end(command, &log);
        let class_path = self.build.class_path(&Scratch::new()?, &run)?;
        if let Some(note) = licence_note(self.build.folder(), logs, &log) {
            observer.progress(Progress::Line(&note));
        }
        match class_path {
            Some(class_path) if class_path.has_classes() => Ok(class_path),
            Some(_) => Err(Error::NoMainClasses { log }),
            None => Err(Error::ClassPathUntold { log }),
        }
    }

    fn run_to_end(&self, command: Command, log: &Path) -> Result<(), Error> {
        let scratch = Scratch::new()?;
        let private = scratch.write("output", "")?;
        // No test JVM starts, so this stays empty.
        let logs = scratch.path().join("logs");
        fs::create_dir(&logs).map_err(jriffle_jvm::Error::TemporaryFolder)?;
        let ended = supervise(
            command,
            &logs,
            [&private, &private],
            Limits::default(),
            &|_| {},
        );
        self.secrets
            .append_masked(&private, log)
            .map_err(jriffle_jvm::Error::writing(log))?;
        let output = fs::read(&private).map_err(jriffle_jvm::Error::TemporaryFolder)?;
        if ended?.succeeded() && !String::from_utf8_lossy(&output).contains(MAVEN_FAILED) {
            return Ok(());
        }
        Err(Error::CompilationFailed {
            said: complaint(log),
            log: log.into(),
        })
    }
}
