//! Starting programs and reading what they print.

use std::ffi::OsStr;
use std::process::Command;

use super::scratch::run_dir;

/// A command that the developer's own JVM options, and CI's job summary, do not reach.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for variable in [
        "JAVA_TOOL_OPTIONS",
        "JDK_JAVA_OPTIONS",
        "_JAVA_OPTIONS",
        "GITHUB_STEP_SUMMARY",
    ] {
        command.env_remove(variable);
    }
    command
}

/// The `jriffle` binary, with a cache folder that belongs to this test run.
pub fn jriffle() -> Command {
    let mut command = command(env!("CARGO_BIN_EXE_jriffle"));
    command.env("JRIFFLE_CACHE_DIR", run_dir().join("cache"));
    command
}

/// The `instrument` binary.
pub fn instrument() -> Command {
    command(env!("CARGO_BIN_EXE_instrument"))
}

#[derive(Debug)]
pub struct Finished {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, whatever the exit code.
    fn run(&mut self) -> Finished;
    /// Runs to the end, and panics with all output unless it exits with `code`.
    fn exits(&mut self, code: i32) -> Finished;
    /// The stdout of a run that must exit 0.
    fn succeeds(&mut self) -> String {
        self.exits(0).stdout
    }
}

impl Run for Command {
    fn run(&mut self) -> Finished {
        let output = self
            .output()
            .unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Finished {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    fn exits(&mut self, code: i32) -> Finished {
        let finished = self.run();
        assert!(
            finished.code == Some(code),
            "{self:?}\nexited with {:?}, not {code}\n--- stdout\n{}--- stderr\n{}",
            finished.code,
            finished.stdout,
            finished.stderr
        );
        finished
    }
}
