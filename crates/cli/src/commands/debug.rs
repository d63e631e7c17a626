//! `jriffle debug`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_engine::CiRun;
use jriffle_history::History;
use jriffle_investigate::Debugging;
use jriffle_model::{Finding, TestId, Verdict};
use jriffle_project::Project;
use jriffle_project::build::recover_reports;
use jriffle_report::{Debugged, Folder, Report, read, sarif};

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::output::{self, Output, WITH_SARIF};
use crate::progress::say;
use crate::project::ProjectArgs;
use crate::recorder::record;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle debug
  jriffle debug 'com.example.JsonTest#fields'
  jriffle debug --from target/surefire-reports
  jriffle debug --from reports/run-*
  jriffle debug --format sarif > jriffle.sarif

It uses the command, --include and --exclude of the last `jriffle test`, unless you give others.
Without earlier results, it runs the tests first.
Exit codes: 0 nothing new found, 1 new findings, 2 unjudged tests, incomplete results, or the job could not be done.")]
pub struct Args {
    /// Tests or classes to debug [default: every test that failed in the last results]
    #[arg(value_name = "TEST", value_parser = clap::builder::NonEmptyStringValueParser::new(), conflicts_with = "from")]
    names: Vec<String>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.project.options.read_keys()?;
    let options = &mut args.project.options;
    let conclusion = Conclusion::prepare(options, args.output.format(options))?;
    let (from, inputs) = read_reports(&options.paths("from"))?.unzip();
    let (inputs, out) = (inputs.unwrap_or_default(), options.out());
    let mut folder = Folder::open(&out)?;
    if let Some(kept) = folder.spare(&inputs) {
        say(&format!(
            "{} is the input, so it stays as it is",
            kept.display()
        ));
    }
    let last = match read(&out) {
        Err(jriffle_report::Error::NoResults(_)) => None,
        last => Some(last?),
    };
    match &last {
        Some(last) => {
            options.follow(last);
            folder.check_room()?;
        }
        None => folder.clear()?,
    }
    let project = Project {
        inputs,
        ..args.project.project(folder.logs()?)?
    };
    let mut tests = args.names;
    if last.is_some() && from.is_none() && args.project.options.has_flag("tests") {
        let wanted = project.filter.iter().filter(|it| !it.starts_with('!'));
        tests.extend(wanted.cloned());
    }
    let debugging = Debugging {
        project,
        tests,
        from,
        budget: args.project.options.budget(),
    };
    let (mut results, reported) = record(&mut folder, &conclusion, |observer| {
        debugging.run(last, observer)
    })?;
    jriffle_repair::advise(&debugging.project, &mut results);
    let reported = reported.as_deref();
    let report = conclusion.publish(results.into(), Some(folder), |format, report| {
        format.print_keeping_code(&covered(&debugging, reported, report))
    })?;
    let debugged = covered(&debugging, reported, &report);
    match (
        debugged.has_findings(),
        debugged.gap(),
        debugged.unjudged.len(),
    ) {
        (true, ..) => Ok(ExitCode::FAILURE),
        (false, Some(gap), _) => Err(Error::Incomplete(gap)),
        (false, None, 0) => Ok(ExitCode::SUCCESS),
        (false, None, unjudged) => Err(Error::Unjudged(unjudged)),
    }
}

/// What to look for, and the files that say so.
fn read_reports(runs: &[PathBuf]) -> Result<Option<(CiRun, Vec<PathBuf>)>, Error> {
    if runs.is_empty() {
        return Ok(None);
    }
    recover_reports(&std::env::current_dir().map_err(Error::CurrentFolder)?)?;
    let history = History::for_debugging(runs)?;
    let leads = history.leads()?;
    for unread in &history.unread {
        say(&format!("not read: {}: {}", unread.file, unread.problem));
    }
    Ok(Some((leads, history.files)))
}

/// `reported` are the tests that the report of `--from` has led to.
fn covered<'a>(
    debugging: &Debugging,
    reported: Option<&[TestId]>,
    report: &'a Report,
) -> Debugged<'a> {
    let is_reported = |test: &TestId| reported.is_none_or(|tests| tests.contains(test));
    let (findings, unjudged) = (&report.results.tests, &report.results.unjudged);
    let never_failed = report.results.never_failed.iter();
    let passes = |name: &&String| {
        let alone = Debugging {
            tests: vec![(*name).clone()],
            ..debugging.clone()
        };
        !findings.iter().any(|finding| alone.covers(finding))
            && !unjudged
                .iter()
                .any(|remark| alone.covers_test(&remark.test))
    };
    let was_taken = |finding: &&Finding| {
        let was_left = finding.verdict == Verdict::AlreadyFailing && finding.debug.is_none();
        is_reported(&finding.test)
            && debugging.covers(finding)
            && !(was_left && debugging.tests.is_empty())
    };
    let unjudged = unjudged
        .iter()
        .filter(|it| is_reported(&it.test) && debugging.covers_test(&it.test));
    Debugged {
        report,
        findings: findings.iter().filter(was_taken).collect(),
        passing: match debugging.from {
            Some(_) => never_failed.map(|it| it.test.name.0.clone()).collect(),
            None => debugging.tests.iter().filter(passes).cloned().collect(),
        },
        unjudged: unjudged.cloned().collect(),
        is_selection: debugging.from.is_some() || !debugging.tests.is_empty(),
    }
}

impl output::Report for Debugged<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<sarif::Log> {
        Some(Self::sarif(self))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_named_unjudged_test_is_covered_and_does_not_pass() {
        let sample = include_str!("../../../../tests/data/formats/report-1.json");
        let mut report =
            Report::from(serde_json::from_str::<jriffle_model::Results>(sample).unwrap());
        let unjudged =
            json!(["a.B#lost", "a.B#other"].map(|name| json!({"name": name, "reason": "Lost."})));
        report.results.unjudged = serde_json::from_value(unjudged).unwrap();
        let debugging = Debugging {
            project: ProjectArgs::default().project("logs".into()).unwrap(),
            tests: vec!["B#lost".to_owned(), "PriceTest".to_owned()],
            from: None,
            budget: 1,
        };
        let debugged = covered(&debugging, None, &report);
        assert_eq!(debugged.unjudged, report.results.unjudged[..1]);
        assert_eq!(debugged.passing, ["PriceTest"]);
    }
}
