//! `jriffle completions`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap_complete::Shell;

use crate::error::Error;

#[derive(clap::Args)]
#[command(after_help = "Example:
  source <(jriffle completions bash)")]
pub struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<ExitCode, Error> {
    // Buffered, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "jriffle", &mut script);
    io::stdout().write_all(&script).map_err(Error::Stdout)?;
    Ok(ExitCode::SUCCESS)
}
