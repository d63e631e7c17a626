//! The two binaries: arguments in, exit code out.

mod commands;
mod conclusion;
mod config;
mod error;
#[cfg(test)]
mod option_checks;
mod options;
mod output;
mod progress;
mod project;
mod recorder;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Finds Java code that depends on what the JDK never promised
#[derive(Parser)]
#[command(name = "jriffle", version, after_help = "Start with `jriffle demo`.")]
struct Jriffle {
    #[command(subcommand)]
    command: commands::Command,
}

/// Writes a boot jar that shuffles every order that the Java specification leaves open
#[derive(Parser)]
#[command(name = "instrument", version)]
struct Instrument {
    #[command(flatten)]
    args: commands::instrument::Args,
}

fn grammar() -> clap::Command {
    options::describe(Jriffle::command())
}

/// The `jriffle` binary.
pub fn main() -> ExitCode {
    let parsed = Jriffle::from_arg_matches(&grammar().get_matches());
    let parsed = parsed.unwrap_or_else(|error| error.exit());
    parsed.command.run(grammar).unwrap_or_else(error::report)
}

/// The `instrument` binary.
pub fn instrument_main() -> ExitCode {
    commands::instrument::run(Instrument::parse().args).unwrap_or_else(error::report)
}
