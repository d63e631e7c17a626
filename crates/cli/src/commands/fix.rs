//! `jriffle fix`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use jriffle_model::{Finding, Results};
use jriffle_report::{Fixed, Folder, Report, read, sarif};
use jriffle_runner::{Debugging, apply, awaiting_cause, debug, findings_named, fix};

use super::debug::Budget;
use crate::config::Config;
use crate::error::Error;
use crate::output::{self, Output, WITH_SARIF};
use crate::progress::{ProgressDisplay, say};
use crate::project::ProjectArgs;
use crate::values::SeedChoice;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle fix
  jriffle fix --apply
  jriffle fix 'com.example.JsonTest#fields' --format sarif

It debugs the findings of the last `jriffle test` that have no cause yet, and tries patches on a copy of the project.
Exit codes: 0 every finding has a proved patch, 1 some have none, 2 the job could not be done.")]
pub struct Args {
    /// Findings or their classes [default: every finding of the last results]
    #[arg(value_name = "TEST", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    names: Vec<String>,
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut config = Config::load()?;
    let out = args.project.out(&config);
    let mut results = read(&out)?;
    if !results.complete {
        return Err(Error::Incomplete(
            "the last `jriffle test` did not reach its end".to_owned(),
        ));
    }
    let mut folder = Folder::open(&out)?;
    folder.check_room()?;
    config.follow(&results);
    config.tests.clone_from(&results.filter);
    let project = args.project.project(&config, folder.logs()?)?;
    let mut launches = 0;
    if !(args.apply && was_tried(&results, &findings_named(&results, &args.names)?)) {
        let display = ProgressDisplay::start();
        let tests = awaiting_cause(&project, &findings_named(&results, &args.names)?);
        let budget = args.budget.launches(&config);
        if !tests.is_empty() {
            let debugging = Debugging {
                project: project.clone(),
                tests,
                from: None,
                budget,
            };
            results = debug(&debugging, Some(results), &display)?;
            launches = results.launches;
            folder.save(&results.clone().into())?;
        }
        let repairs = fix(
            &project,
            &results,
            &findings_named(&results, &args.names)?,
            SeedChoice::Random.draw(),
            budget,
            &display,
        )?;
        launches += repairs.launches;
        results.fixes = folder.save_fixes(repairs.fixes, &repairs.patched)?;
        results.unfixed = repairs.unfixed;
    }
    let report = Report::from(results);
    folder.save(&report)?;
    if args.apply {
        let files = report.results.fixes.iter().flat_map(|fix| &fix.files);
        apply(&project.folder, &folder.patched(), files)?;
    }
    let fixed = Fixed::new(
        &report,
        args.apply && !report.results.fixes.is_empty(),
        launches,
    );
    args.output
        .format_or(config.format)
        .print_keeping_code(&fixed)?;
    say(&format!("details are in {}", folder.html().display()));
    Ok(ExitCode::from(u8::from(!report.results.unfixed.is_empty())))
}

/// Whether the stored patches were proved for just these findings.
fn was_tried(results: &Results, findings: &[&Finding]) -> bool {
    let mended = results.fixes.iter().flat_map(|fix| &fix.tests);
    let tried = mended.chain(results.unfixed.iter().map(|it| &it.test.name));
    BTreeSet::from_iter(tried) == findings.iter().map(|it| &it.test.name).collect()
}

impl output::Report for Fixed<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<sarif::Log> {
        Some(self.report.sarif())
    }
}
