//! `jriffle debug`.

use std::io::{self, Write};
use std::process::ExitCode;

use jriffle_report::{Debugged, Folder, Report, read, sarif};
use jriffle_runner::{DEFAULT_BUDGET, Debugging, debug};

use crate::conclusion::ConclusionArgs;
use crate::config::Config;
use crate::error::Error;
use crate::output::{self, WITH_SARIF};
use crate::project::ProjectArgs;
use crate::recorder::record;
use crate::values;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle debug
  jriffle debug 'com.example.JsonTest#fields'
  jriffle debug --format sarif > jriffle.sarif

It uses the command, --include and --exclude of the last `jriffle test`, unless you give others.
Without earlier results, it runs the tests first.
Exit codes: 0 nothing new found, 1 order-dependent tests, 2 the job could not be done.")]
pub struct Args {
    /// Tests or classes to debug [default: every order-dependent test of the last results]
    #[arg(value_name = "TEST", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    names: Vec<String>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    conclusion: ConclusionArgs<WITH_SARIF>,
}

#[derive(clap::Args)]
pub struct Budget {
    #[arg(long, value_parser = values::budget)]
    budget: Option<usize>,
}

impl Budget {
    pub fn launches(&self, config: &Config) -> usize {
        self.budget.or(config.budget).unwrap_or(DEFAULT_BUDGET)
    }
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut config = Config::load()?;
    let conclusion = args.conclusion.prepare(&config)?;
    let out = args.project.out(&config);
    let mut folder = Folder::open(&out)?;
    let last = match read(&out) {
        Err(jriffle_report::Error::NoResults(_)) => None,
        last => Some(last?),
    };
    match &last {
        // An execution ID means the same only under the settings that it ran with.
        Some(last) => {
            config.include.clone_from(&last.include);
            config.api_pattern = None;
            config.exclude.clone_from(&last.exclude);
            if !last.command.is_empty() {
                config.command.clone_from(&last.command);
            }
            folder.check_room()?;
        }
        None => folder.clear()?,
    }
    let project = args.project.project(&config, folder.logs()?)?;
    let mut tests = args.names;
    if last.is_some() {
        tests.extend(args.project.wanted_tests());
    }
    let debugging = Debugging {
        project,
        tests,
        budget: args.budget.launches(&config),
    };
    let results = record(&mut folder, &conclusion, |observer| {
        debug(&debugging, last, observer)
    })?;
    let report = conclusion.publish(results.into(), Some(folder), |format, report| {
        format.print(&covered(&debugging, report))
    })?;
    Ok(u8::from(covered(&debugging, &report).has_findings()).into())
}

fn covered<'a>(debugging: &Debugging, report: &'a Report) -> Debugged<'a> {
    let findings = &report.results.tests;
    let passes = |name: &&String| {
        let alone = Debugging {
            tests: vec![(*name).clone()],
            ..debugging.clone()
        };
        !findings.iter().any(|finding| alone.covers(finding))
    };
    Debugged {
        report,
        findings: findings.iter().filter(|f| debugging.covers(f)).collect(),
        passing: debugging.tests.iter().filter(passes).cloned().collect(),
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
