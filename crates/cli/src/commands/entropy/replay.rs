//! `jriffle entropy replay`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_investigate::entropy::{Served, replay};
use jriffle_report::harmless;

use super::program::{ProgramArgs, describe};
use crate::error::Error;
use crate::output::{Output, Report};

#[derive(clap::Args)]
#[command(after_help = "What the program prints goes to stderr.
Exit codes: 0 the outcome is reproduced, 1 it is not, 2 the job could not be done.")]
pub struct Args {
    /// From `jriffle entropy check`
    #[arg(long, value_name = "FILE")]
    bundle: PathBuf,
    /// The outcome to reproduce, or its first four digits or more [default: the bundle's]
    #[arg(long, value_name = "FINGERPRINT", value_parser = fingerprint)]
    expect: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    program: ProgramArgs,
}

fn fingerprint(text: &str) -> Result<String, &'static str> {
    let is_valid =
        (4..=16).contains(&text.len()) && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_valid
        .then(|| text.to_owned())
        .ok_or("a fingerprint has 4 to 16 hex digits")
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let served = replay(&args.program.into(), &args.bundle, args.expect.as_deref())?;
    args.output.print_keeping_code(&served)?;
    Ok(u8::from(!served.reproduced).into())
}

impl Report for Served {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let outcome = describe(&self.outcome);
        if self.reproduced {
            writeln!(
                out,
                "Reproduced {outcome}; reads served: {}.",
                self.reads_served
            )?;
        } else {
            writeln!(
                out,
                "Not reproduced: expected {}, and got {outcome}.",
                self.expected
            )?;
        }
        match (&self.left_recording_at, &self.first_unread) {
            (Some(key), _) => writeln!(
                out,
                "The program left the recording at {}.",
                harmless(&key.to_string())
            ),
            (None, Some(key)) => writeln!(
                out,
                "The program left the recording before {}.",
                harmless(&key.to_string())
            ),
            (None, None) if self.reproduced => Ok(()),
            (None, None) => writeln!(
                out,
                "The program made exactly the recorded reads, so something else has changed."
            ),
        }
    }
}
