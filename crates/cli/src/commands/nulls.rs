//! `jriffle nulls`.

use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_analysis::nulls;
use jriffle_report::{Baseline, NullsReport};
use jriffle_runner::Sources;

use crate::conclusion::BaselineArgs;
use crate::error::Error;
use crate::output::{self, Output, WITH_SARIF};
use crate::progress::say;

#[derive(clap::Args)]
pub struct Args {
    /// Class files, jars, and folders of either; add the libraries that your code calls
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Report only on the classes of this package and those below it; may be repeated
    #[arg(long = "package", value_name = "PREFIX", value_delimiter = ',')]
    packages: Vec<String>,
    /// List only the first N methods and the first N sites
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// List only the sites with at least this confidence, from 0 to 1
    #[arg(long, value_name = "C", default_value = "0", value_parser = confidence)]
    min_confidence: f64,
    /// Also list the sites whose null is probably ruled out, as most of many callers assume
    #[arg(long, conflicts_with = "min_confidence")]
    all: bool,
    /// Write the nullable methods to this file, one to a line
    #[arg(long, value_name = "FILE")]
    nullable_out: Option<PathBuf>,
    /// Write the unchecked uses to this file, one to a line
    #[arg(long, value_name = "FILE")]
    sites_out: Option<PathBuf>,
    #[command(flatten)]
    baseline: BaselineArgs,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut baseline = args.baseline.read(None)?;
    let outputs = [&args.nullable_out, &args.sites_out].into_iter().flatten();
    refuse_clashes(outputs, args.paths.iter().chain(&args.baseline.baseline))?;
    let findings = nulls::find(&args.paths, &args.packages)?;
    if findings.own_classes.is_empty() {
        return Err(Error::NoSuchPackage(args.packages.join(", ")));
    }

    let mut report = NullsReport::new(findings, |site| {
        args.all || !site.unlikely && site.confidence >= args.min_confidence
    });
    report
        .warnings()
        .iter()
        .for_each(|warning| say(&format!("warning: {warning}")));
    if let Some(baseline) = &mut baseline {
        judge(baseline, &mut report, args.baseline.write_baseline)?;
    }
    report.cut_to(args.top);
    report.write_lists(args.nullable_out.as_deref(), args.sites_out.as_deref())?;
    args.output.print_keeping_code(&report)?;
    Ok(if report.new_sites == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("it must be a number from 0 to 1")
}

fn judge(baseline: &mut Baseline, report: &mut NullsReport, write: bool) -> Result<(), Error> {
    if write {
        baseline.update_nulls(report)?;
    }
    baseline.apply_to_nulls(report);
    Ok(())
}

/// An output must not replace an input, or the other output.
fn refuse_clashes<'a>(
    outputs: impl Iterator<Item = &'a PathBuf>,
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Error> {
    let identity = |path: &PathBuf| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .unwrap_or_else(|_| path.clone())
    };
    let mut taken = Vec::from_iter(inputs.map(identity));
    for output in outputs {
        if taken.contains(&identity(output)) {
            return Err(Error::OutputTaken(output.clone()));
        }
        taken.push(identity(output));
    }
    Ok(())
}

impl output::Report for NullsReport {
    fn write_text(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<jriffle_report::sarif::Log> {
        let sources = Sources::under(&std::env::current_dir().unwrap_or_default());
        Some(Self::sarif(self, &|frame| sources.of(frame, "")))
    }
}
