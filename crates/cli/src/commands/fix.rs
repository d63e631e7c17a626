//! `jriffle fix`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use jriffle_investigate::Debugging;
use jriffle_model::{Finding, Results};
use jriffle_project::build::builds_started;
use jriffle_project::{Observer, Project};
use jriffle_repair::{
    Fixing, Repairs, advise, apply, awaiting_cause, findings_named, fix, need_new_proof,
};
use jriffle_report::{Fixed, Folder, Report, read, sarif};

use crate::error::Error;
use crate::output::{self, Output, WITH_SARIF};
use crate::progress::say;
use crate::project::ProjectArgs;
use crate::recorder::Recorder;
use crate::values::SeedChoice;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle fix
  jriffle fix --apply
  jriffle fix 'com.example.JsonTest#fields' --format sarif

It debugs the findings of the last `jriffle test` that have no cause yet, tries patches, and proves them in a build of a copy.
A proof always runs the whole suite: --tests only chooses findings.
Exit codes: 0 every finding has a proved patch, 1 some have none, 2 the job could not be done.")]
pub struct Args {
    /// Findings or their classes [default: every finding of the last results]
    #[arg(value_name = "TEST", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    names: Vec<String>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.project.options.read_keys()?;
    let out = args.project.options.out();
    let mut results = read(&out)?;
    if !results.complete {
        return Err(Error::Incomplete(
            "the last `jriffle test` did not reach its end".to_owned(),
        ));
    }
    let mut folder = Folder::open(&out)?;
    folder.check_room()?;
    args.project.options.follow(&results);
    args.project.options.ignore_key("tests");
    let project = args.project.project(folder.logs()?)?;
    let (applies, mut launches) = (args.project.options.is_on("apply"), 0);
    let is_proved = applies
        && was_tried(
            &results,
            &findings_named(&results, &args.names, &project.filter)?,
        )
        && !need_new_proof(&project, &results.fixes)?;
    if !is_proved {
        let kept = format!(
            "what was found and proved so far is in {}, and `jriffle fix` goes on from there",
            folder.html().display()
        );
        (results, launches) = Recorder::new(&mut folder, None)
            .run(&kept, |it| prove(it, &args, &project, results))?;
    }
    advise(&project, &mut results);
    let report = Report::from(results);
    folder.save(&report)?;
    if applies {
        let files = report.results.fixes.iter().flat_map(|fix| &fix.files);
        apply(&project.folder, &folder.patched(), files)?;
    }
    let fixed = Fixed::new(
        &report,
        applies && !report.results.fixes.is_empty(),
        launches,
        builds_started(),
    );
    args.output
        .format(&args.project.options)
        .print_keeping_code(&fixed)?;
    say(&format!("details are in {}", folder.html().display()));
    Ok(ExitCode::from(u8::from(!report.results.unfixed.is_empty())))
}

/// `results` with their causes and patches, and the launches that those took. Each is saved as it comes.
fn prove(
    recorder: &Recorder,
    args: &Args,
    project: &Project,
    mut results: Results,
) -> Result<(Results, usize), Error> {
    let (budget, mut launches) = (args.project.options.budget(), 0);
    let findings = findings_named(&results, &args.names, &project.filter)?;
    let tests = awaiting_cause(project, &findings);
    if !tests.is_empty() {
        let debugging = Debugging {
            project: project.clone(),
            tests,
            from: None,
            budget,
        };
        (results, _) = debugging.run(Some(results), recorder)?;
        launches = results.launches;
        recorder
            .save(&results)
            .map_err(jriffle_project::Error::Save)?;
    }
    let stored = recorder.folder.lock().patched();
    let fixing = Fixing {
        project,
        last: &results,
        findings: &findings_named(&results, &args.names, &project.filter)?,
        stored: &stored,
        seed: SeedChoice::Random.draw(),
        budget,
        save: &|repairs| save_repairs(recorder, &results, repairs).map(drop),
    };
    let repairs = fix(&fixing, recorder)?;
    launches += repairs.launches;
    let saved = save_repairs(recorder, &results, repairs);
    Ok((saved.map_err(jriffle_project::Error::Save)?, launches))
}

fn save_repairs(recorder: &Recorder, results: &Results, repairs: Repairs) -> io::Result<Results> {
    let fixes = recorder
        .folder
        .lock()
        .save_fixes(repairs.fixes, &repairs.patched);
    let results = Results {
        fixes: fixes.map_err(io::Error::other)?,
        unfixed: repairs.unfixed,
        ..results.clone()
    };
    recorder.save(&results).map(|()| results)
}

/// Whether there are stored patches, and they were proved for just these findings.
fn was_tried(results: &Results, findings: &[&Finding]) -> bool {
    let mended = results.fixes.iter().flat_map(|fix| &fix.tests);
    let tried = mended.chain(results.unfixed.iter().map(|it| &it.test.name));
    !results.fixes.is_empty()
        && BTreeSet::from_iter(tried) == findings.iter().map(|it| &it.test.name).collect()
}

impl output::Report for Fixed<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<sarif::Log> {
        Some(self.report.sarif())
    }
}
