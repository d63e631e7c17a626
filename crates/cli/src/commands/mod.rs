//! One module per command.

mod apis;
mod demo;
pub mod instrument;
mod run;

use std::process::ExitCode;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Watch a test pass on the stock JDK, fail shuffled, and fail again from its ID
    Demo(demo::Args),
    /// Run a java command on the shuffled JDK
    Run(run::Args),
    /// List the APIs whose result the Java specification leaves open
    Apis(apis::Args),
    /// Write the boot jar for a JDK, to pass to java yourself
    Instrument(instrument::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode, Error> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Run(args) => run::run(args),
            Self::Apis(args) => apis::run(args),
            Self::Instrument(args) => instrument::run(args),
        }
    }
}
