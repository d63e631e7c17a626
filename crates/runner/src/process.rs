//! Other processes, with this crate's error.

use std::process::{Command, ExitCode};

pub use jriffle_process::*;

/// Gives this process's stdio, signals and exit code to another program.
pub fn hand_over(command: Command) -> Result<ExitCode, crate::Error> {
    Ok(jriffle_process::hand_over(command)?)
}
