//! `jriffle replay`.

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use jriffle_investigate::{Replay, Replayed, replay};
use jriffle_jvm::scratch::Scratch;
use jriffle_model::ExecutionId;
use jriffle_report::{harmless, harmless_lines};

use crate::error::Error;
use crate::output::{Output, Report};
use crate::progress::ProgressDisplay;
use crate::project::ProjectArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle replay reverse-1 'com.example.MapperTest#writesJson'
  jriffle replay stable-42 MapperTest --debugger

Exit codes: 0 the tests pass, 1 the failure is back, 2 the job could not be done.")]
pub struct Args {
    /// The execution, such as stable-42 or all-2
    #[arg(value_parser = crate::values::id)]
    id: ExecutionId,
    /// The test or class [default: all]
    test: Option<String>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.project.options.read_keys()?;
    let options = &args.project.options;
    let logs = Scratch::new()?;
    let mut project = args.project.project(logs.path().into())?;
    let last = jriffle_report::read(&options.out()).unwrap_or_default();
    if project.command.is_empty() {
        project.command = last.command.iter().map(Into::into).collect();
    }
    let request = Replay {
        project,
        id: args.id,
        test: args.test,
        after: options.list("after"),
        only: options.each("only"),
        with: options.get("with"),
        bundle: options.path("bundle"),
        debugger: options.get("debugger"),
    };
    let replayed = replay(&request, &last, &ProgressDisplay::start());
    // An error points at its log.
    let replayed = match replayed {
        Ok(replayed) => replayed,
        Err(error) => {
            logs.keep();
            return Err(error.into());
        }
    };
    // What the tests printed is worth seeing, but not worth failing for.
    let _ = File::open(&replayed.log).and_then(|mut log| io::copy(&mut log, &mut io::stderr()));
    args.output.format(options).print(&replayed)?;
    Ok(ExitCode::from(u8::from(!replayed.failed.is_empty())))
}

impl Report for Replayed {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        const TRACE_LINES: usize = 14;
        for failed in &self.failed {
            let on_stock = self.also_on_stock.contains(&failed.test);
            let also = if on_stock {
                ", and without shuffling too"
            } else {
                ""
            };
            writeln!(
                out,
                "{} fails under {}{also}:",
                harmless(&failed.test.to_string()),
                self.id
            )?;
            let failure = &failed.failure;
            let details = if failure.trace.is_empty() {
                &failure.message
            } else {
                &failure.trace
            };
            for line in harmless_lines(details).lines().take(TRACE_LINES) {
                writeln!(out, "    {line}")?;
            }
        }
        if self.failed.is_empty() {
            writeln!(
                out,
                "The failure is not back under {} (tests run: {}).",
                self.id, self.tests_run
            )?;
        }
        for ide in &self.ide {
            writeln!(
                out,
                "\nJVM options for an IDE, on {}:\n{}",
                ide.java_home.display(),
                ide.flags
            )?;
        }
        Ok(())
    }
}
