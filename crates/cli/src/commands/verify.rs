//! `jriffle verify`.

use std::io::{self, Write};
use std::process::ExitCode;

use itertools::Itertools;
use jriffle_model::Standing;
use jriffle_repair::{Verification, findings_named, verify};
use jriffle_report::{Folder, read, write_verified};

use crate::error::Error;
use crate::output::{Output, Report};
use crate::progress::ProgressDisplay;
use crate::project::ProjectArgs;
use crate::values::SeedChoice;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle verify
  jriffle verify 'com.example.JsonTest#fields'

It uses the command, --include and --exclude of the last `jriffle test`, unless you give others.
It always runs the whole suite: --tests only chooses findings.
Exit codes: 0 every finding is fixed and no test is broken, 1 some test fails, 2 a finding did not run, or the job could not be done.")]
pub struct Args {
    /// Findings or their classes [default: every finding of the last results]
    #[arg(value_name = "TEST", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    names: Vec<String>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.project.options.read_keys()?;
    let out = args.project.options.out();
    let last = read(&out)?;
    let mut folder = Folder::open(&out)?;
    args.project.options.follow(&last);
    args.project.options.ignore_key("tests");
    let project = args.project.project(folder.logs()?)?;
    let findings = findings_named(&last, &args.names, &project.filter)?;
    let verification = verify(
        &project,
        &last,
        &findings,
        SeedChoice::Random.draw(),
        &ProgressDisplay::start(),
    )?;
    args.output
        .format(&args.project.options)
        .print_keeping_code(&verification)?;
    let counts = verification.tests.iter().counts_by(|it| it.result);
    let count = |standing| counts.get(&standing).copied().unwrap_or(0);
    match (
        count(Standing::StillFailing) + count(Standing::Broken),
        count(Standing::NotRun),
    ) {
        (0, 0) => {
            let unfinished = "the last `jriffle test` did not reach its end".to_owned();
            let gap = verification.gap.or((!last.complete).then_some(unfinished));
            gap.map_or(Ok(ExitCode::SUCCESS), |gap| Err(Error::Incomplete(gap)))
        }
        (0, not_run) => Err(Error::Unjudged(not_run)),
        _ => Ok(ExitCode::FAILURE),
    }
}

impl Report for Verification {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        write_verified(&self.tests, out)
    }
}
