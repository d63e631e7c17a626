//! The two binaries: arguments in, exit code out.

mod commands;
mod conclusion;
mod error;
mod options;
mod output;
mod progress;
mod project;
mod recorder;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Finds, explains and fixes flaky Java tests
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

/// The `jriffle` binary.
pub fn main() -> ExitCode {
    Jriffle::parse()
        .command
        .run(Jriffle::command)
        .unwrap_or_else(error::report)
}

/// The `instrument` binary.
pub fn instrument_main() -> ExitCode {
    commands::instrument::run(Instrument::parse().args).unwrap_or_else(error::report)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_consistent() {
        Jriffle::command().debug_assert();
    }
}
