//! The hidden commands that a build's JVMs call back.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::Error;

#[derive(clap::Args)]
pub struct Args {
    session: PathBuf,
}

#[derive(clap::Args)]
pub struct GradleArgs {
    session: PathBuf,
    java: PathBuf,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    Ok(jriffle_project::relaunch(&args.session)?)
}

/// Reads a test task's JVM arguments and writes the shuffled ones, both in UTF-8 and separated by NULs.
pub fn jvm_arguments(args: GradleArgs) -> Result<ExitCode, Error> {
    let given =
        io::read_to_string(io::stdin()).map_err(jriffle_jvm::Error::reading("stdin".as_ref()))?;
    let given = given.split_terminator('\0').map(Into::into).collect();
    let shuffled = jriffle_project::jvm_arguments(&args.session, &args.java, given)?;
    let shuffled = shuffled.join("\0".as_ref());
    io::stdout()
        .write_all(shuffled.as_encoded_bytes())
        .map_err(Error::Stdout)?;
    Ok(ExitCode::SUCCESS)
}
