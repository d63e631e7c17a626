//! How `test` and `report` end: the baseline, the files, the summary and the exit code.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_report::{Baseline, Folder, Outcome, Report};

use crate::config::Config;
use crate::error::Error;
use crate::output::{self, Format, Output};
use crate::progress::say;

#[derive(clap::Args)]
pub struct ConclusionArgs {
    /// Accept the findings that this file lists, and fail only on new ones
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Add the new findings to the --baseline file, and drop its stale entries
    #[arg(long)]
    write_baseline: bool,
    #[command(flatten)]
    output: Output,
}

pub struct Conclusion {
    baseline: Option<Baseline>,
    write_baseline: bool,
    format: Format,
}

impl ConclusionArgs {
    /// Reads the baseline now, so that a mistake in it does not cost a whole run.
    pub fn prepare(self, config: &Config) -> Result<Conclusion, Error> {
        let path = self.baseline.as_ref().or(config.baseline.as_ref());
        let baseline = match (path, self.write_baseline) {
            (Some(path), true) => Some(Baseline::read_or_new(path)?),
            (Some(path), false) => Some(Baseline::read(path)?),
            (None, true) => return Err(Error::BaselineUnnamed),
            (None, false) => None,
        };
        Ok(Conclusion {
            baseline,
            write_baseline: self.write_baseline,
            format: self.output.format_or(config.format),
        })
    }
}

impl Conclusion {
    pub fn accept(&self, report: &mut Report) {
        if let Some(baseline) = &self.baseline {
            baseline.apply(report);
        }
    }

    /// The summary is printed even if a file cannot be written: it may be the only copy.
    pub fn finish(mut self, mut report: Report, folder: Option<Folder>) -> Result<ExitCode, Error> {
        self.accept(&mut report);
        let updated = match &mut self.baseline {
            Some(baseline) if self.write_baseline => baseline.update(&mut report),
            _ => Ok(()),
        };
        let saved = folder.map(|mut folder| folder.save(&report).map(|()| folder.html()));
        match self.format.print(&report) {
            // `jriffle test | head` must not turn findings into success.
            Err(Error::Stdout(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {}
            printed => printed?,
        }
        updated?;
        if let Some(page) = saved.transpose()? {
            say(&format!("details are in {}", page.display()));
        }
        match report.outcome() {
            Outcome::NothingNew => Ok(ExitCode::SUCCESS),
            Outcome::Findings => Ok(ExitCode::FAILURE),
            Outcome::Incomplete => Err(Error::Incomplete(report.gap().unwrap_or_default())),
        }
    }
}

impl output::Report for Report {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }
}
