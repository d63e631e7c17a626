//! `jriffle entropy`.

mod check;
mod program;
mod replay;

use std::process::ExitCode;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a program several times, and find the read that changes its outcome
    Check(check::Args),
    /// Run a program on the reads that a bundle holds
    Replay(replay::Args),
}

pub fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Check(args) => check::run(args),
        Command::Replay(args) => replay::run(args),
    }
}
