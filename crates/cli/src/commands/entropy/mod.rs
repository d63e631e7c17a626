//! `jriffle entropy`.

mod check;
mod program;
mod replay;
mod scan;

use std::process::ExitCode;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the clock, random and environment reads in classes and jars, without running them
    Scan(scan::Args),
    /// Run a program several times, and find the read that changes its outcome
    Check(check::Args),
    /// Run a program on the reads that a bundle holds
    Replay(replay::Args),
}

pub fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Scan(args) => scan::run(args),
        Command::Check(args) => check::run(args),
        Command::Replay(args) => replay::run(args),
    }
}
