//! `jriffle history`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_history::History;
use jriffle_report::{Folder, HistoryReport};

use crate::conclusion::{read_baseline, write_job_summary};
use crate::error::Error;
use crate::options::Options;
use crate::output::{self, Output};
use crate::progress::say;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle history reports/run-*
  jriffle history --store history.db .jriffle/gate.xml
  jriffle history --store history.db --baseline jriffle-baseline.txt --write-baseline

It starts no JVM and no build.
Exit codes: 0 whatever the runs show, 2 if there is no run to read.")]
pub struct Args {
    /// The JUnit or TestNG XML of one CI run: a file, a folder or a zip archive
    #[arg(value_name = "RUN", required_unless_present = "store")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.options.read_keys()?;
    let options = &args.options;
    let baseline = read_baseline(options)?;
    let report = HistoryReport::from(History::read(
        &args.reports,
        options.path("store").as_deref(),
    )?);
    args.output.format(options).print_keeping_code(&report)?;
    write_job_summary(|out| report.write_markdown(out));
    if let Some(mut baseline) = baseline {
        let changes = baseline.update_flaky(&report.records);
        let (added, dropped) = match options.is_on("write-baseline") {
            true => baseline
                .write()
                .map(|()| ("added to the baseline", "dropped from the baseline"))?,
            false => ("--write-baseline would add", "--write-baseline would drop"),
        };
        changes
            .added
            .iter()
            .for_each(|it| say(&format!("{added}: {it}")));
        changes
            .dropped
            .iter()
            .for_each(|it| say(&format!("{dropped}: {it}")));
    }
    // The runs are stored and printed, also if another command has the results folder.
    match Folder::open(&options.out()).and_then(|mut it| it.save_history(&report)) {
        Ok(page) => say(&format!("the page is {}", page.display())),
        Err(cause) => say(&format!("no page was written: {cause}")),
    }
    Ok(ExitCode::SUCCESS)
}

impl output::Report for HistoryReport {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }
}
