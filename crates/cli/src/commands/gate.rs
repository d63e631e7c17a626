//! `jriffle gate`, and the step that its build calls back.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use jriffle_gate::Gate;
use jriffle_report::{Folder, Gated, Outcome};

use crate::conclusion::{read_baseline, write_job_summary};
use crate::error::Error;
use crate::output::{self, Output};
use crate::progress::say;
use crate::project::ProjectArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle gate --baseline jriffle-baseline.txt
  jriffle gate --baseline jriffle-baseline.txt -- mvn --batch-mode deploy

It runs the build once, as it is. A failing test that the baseline lists is tried again in a new JVM, up to three times.
Exit codes: 0 the build passed, if need be after retries, 1 a test failed, 2 the build broke.")]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct StepArgs {
    session: PathBuf,
    module: PathBuf,
    since_millis: u64,
    #[arg(action = clap::ArgAction::Set)]
    has_reruns: bool,
    reports: Vec<PathBuf>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.project.options.read_keys()?;
    args.project.options.ignore_key("write-baseline");
    let options = &args.project.options;
    let (baseline, out) = (read_baseline(options)?, options.out());
    // An earlier report must not pass for this run's. The folder is made only later, since a licence check would see it.
    if out.exists() {
        Folder::open(&out)?.clear_gate()?;
    }
    let gate = Gate {
        folder: &std::env::current_dir().map_err(Error::CurrentFolder)?,
        command: &args.project.command(),
        baseline: baseline.as_ref(),
    };
    let gated = gate.run()?;
    args.output.format(options).print_keeping_code(&gated)?;
    write_job_summary(|out| gated.write_markdown(out));
    // The build has run, and may have deployed, so its result stands without the file.
    match Folder::open(&out).and_then(|mut it| it.save_gate(&gated)) {
        Ok(report) => say(&format!("the JUnit XML is {}", report.display())),
        Err(cause) => say(&format!("no JUnit XML was written: {cause}")),
    }
    match gated.outcome() {
        Outcome::NothingNew => Ok(ExitCode::SUCCESS),
        Outcome::Findings => Ok(ExitCode::FAILURE),
        Outcome::Incomplete => Err(Error::BuildBroke),
    }
}

pub fn step(args: StepArgs) -> Result<ExitCode, Error> {
    let since = Duration::from_millis(args.since_millis);
    let answer = jriffle_gate::step(
        &args.session,
        &args.module,
        since,
        args.has_reruns,
        &args.reports,
    )?;
    io::stdout()
        .write_all(answer.as_bytes())
        .map_err(Error::Stdout)?;
    Ok(ExitCode::SUCCESS)
}

impl output::Report for Gated {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }
}
