//! How `test`, `debug` and `report` end: the baseline, the files, the summary and the exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use jriffle_report::{Baseline, Folder, Outcome, Report, sarif};

use crate::error::Error;
use crate::options::Options;
use crate::output;
use crate::progress::say;
use crate::values::Format;

pub fn read_baseline(options: &Options) -> Result<Option<Baseline>, Error> {
    match (options.path("baseline"), options.is_on("write-baseline")) {
        (Some(path), true) => Ok(Some(Baseline::read_or_new(&path)?)),
        (Some(path), false) => Ok(Some(Baseline::read(&path)?)),
        (None, true) => Err(Error::BaselineUnnamed),
        (None, false) => Ok(None),
    }
}

pub struct Conclusion {
    baseline: Option<Baseline>,
    write_baseline: bool,
    format: Format,
}

impl Conclusion {
    /// Reads the baseline now, so that a mistake in it does not cost a whole run.
    pub fn prepare(options: &Options, format: Format) -> Result<Self, Error> {
        Ok(Self {
            baseline: read_baseline(options)?,
            write_baseline: options.is_on("write-baseline"),
            format,
        })
    }

    /// Whether the baseline can judge a finding only once its causes are known.
    pub fn needs_causes(&self) -> bool {
        self.baseline.as_ref().is_some_and(Baseline::has_causes)
    }

    pub fn accept(&self, report: &mut Report) {
        if let Some(baseline) = &self.baseline {
            baseline.apply(report);
        }
    }

    pub fn finish(self, report: Report, folder: Option<Folder>) -> Result<ExitCode, Error> {
        let needs_causes = self.needs_causes();
        let report = self.publish(report, folder, |format, report| {
            format.print_keeping_code(report)
        })?;
        write_job_summary(|out| report.write_markdown(out));
        if needs_causes && report.awaits_debugging() {
            say(
                "the baseline's causes accept only tests that have been debugged; run `jriffle debug`",
            );
        }
        match report.outcome() {
            Outcome::NothingNew => Ok(ExitCode::SUCCESS),
            Outcome::Findings => Ok(ExitCode::FAILURE),
            Outcome::Incomplete => Err(match report.gap() {
                Some(gap) => Error::Incomplete(gap),
                None => Error::Unjudged(report.results.unjudged.len()),
            }),
        }
    }

    /// The summary is printed even if a file cannot be written: it may be the only copy.
    pub fn publish(
        mut self,
        mut report: Report,
        folder: Option<Folder>,
        print: impl FnOnce(Format, &Report) -> Result<(), Error>,
    ) -> Result<Report, Error> {
        self.accept(&mut report);
        let updated = match &mut self.baseline {
            Some(baseline) if self.write_baseline => baseline.update(&mut report),
            _ => Ok(()),
        };
        let saved = folder.map(|mut folder| folder.save(&report).map(|()| folder.html()));
        print(self.format, &report)?;
        updated?;
        if let Some(page) = saved.transpose()? {
            say(&format!("details are in {}", page.display()));
        }
        Ok(report)
    }
}

/// On GitHub Actions. The result stands without it, so a failure is only mentioned.
pub fn write_job_summary(markdown: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(&path);
        if let Err(cause) = file.and_then(|mut file| markdown(&mut file)) {
            say(&format!(
                "cannot write the job summary to {}: {cause}",
                path.display()
            ));
        }
    }
}

impl output::Report for Report {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<sarif::Log> {
        Some(Self::sarif(self))
    }
}
