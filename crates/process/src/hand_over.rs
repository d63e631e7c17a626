//! Gives this process's stdio, signals and exit code to another program.

use std::process::{Command, ExitCode};

use crate::Error;

/// Replaces this process, so it returns only on failure.
#[cfg(unix)]
pub fn hand_over(mut command: Command) -> Result<ExitCode, Error> {
    let cause = std::os::unix::process::CommandExt::exec(&mut command);
    Err(Error::starting(command.get_program().as_ref())(cause))
}

/// Waits for the program and exits as it did.
#[cfg(not(unix))]
pub fn hand_over(mut command: Command) -> Result<ExitCode, Error> {
    // The console sends Ctrl-C to the program too; outlive it, to report its exit code.
    super::catch_interrupts();
    let status = command.status();
    let status = status.map_err(Error::starting(command.get_program().as_ref()))?;
    // `ExitCode` holds 8 bits, and Windows has 32.
    std::process::exit(status.code().unwrap_or(1))
}
