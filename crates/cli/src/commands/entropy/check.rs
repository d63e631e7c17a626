//! `jriffle entropy check`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use jriffle_engine::{Check, Checked, Setting};
use jriffle_investigate::DEFAULT_BUDGET;
use jriffle_investigate::entropy::{Program, check, for_shell};
use jriffle_report::harmless;
use serde::Serialize;

use super::program::{ProgramArgs, describe};
use crate::error::Error;
use crate::output::{Output, Report};
use crate::progress::{ProgressDisplay, say};
use crate::values;

#[derive(clap::Args)]
#[command(after_help = "Example:
  jriffle entropy check --minimize --class-path app.jar com.example.Main input.txt

Exit codes: 0 the outcomes agree, 1 they differ, 2 the job could not be done.")]
pub struct Args {
    /// How many runs to compare; --minimize stops at the first difference
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    runs: u32,
    /// Narrow the reads that differ to those that decide the outcome
    #[arg(long)]
    minimize: bool,
    /// The most launches to spend on that
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET, value_parser = values::budget)]
    budget: usize,
    /// Store the run that stands out [default with --minimize: jriffle-bundle.json]
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Serialize)]
struct Document {
    #[serde(flatten)]
    checked: Checked,
    replay: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let program = Program::from(args.program);
    let request = Check {
        runs: args.runs as usize,
        minimize: args.minimize,
        budget: args.budget,
        bundle: args
            .bundle
            .or(args.minimize.then(|| "jriffle-bundle.json".into())),
    };
    let checked = check(&program, &request, &ProgressDisplay::start())?;
    if let Some(path) = &checked.bundle {
        let held = Setting::in_words(&checked.bundled_settings);
        let held = held.unwrap_or("holds no variable's or property's value".to_owned());
        say(&format!("{} {held}", path.display()));
    }
    let differs = !checked.agrees();
    let cured = checked
        .cured
        .as_ref()
        .and_then(|(found, _)| found.replay.clone());
    let replay = cured.or_else(|| {
        checked
            .bundle
            .as_deref()
            .map(|bundle| replay_command(&program, bundle))
    });
    args.output
        .print_keeping_code(&Document { checked, replay })?;
    Ok(u8::from(differs).into())
}

fn replay_command(program: &Program, bundle: &Path) -> String {
    let mut words: Vec<OsString> = ["jriffle", "entropy", "replay", "--bundle"]
        .map(Into::into)
        .into();
    words.push(bundle.into());
    if let Some(home) = &program.java_home {
        words.extend(["--java-home".into(), home.into()]);
    }
    for option in &program.jvm_options {
        words.extend(["-J".into(), option.clone()]);
    }
    if let Some(timeout) = program.timeout {
        words.extend(["--timeout".into(), timeout.as_secs_f64().to_string().into()]);
    }
    words.extend([
        "--class-path".into(),
        program.class_path.clone(),
        (&program.main).into(),
    ]);
    for_shell(&[&words[..], &program.arguments].concat())
}

impl Report for Document {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let checked = &self.checked;
        for (run, outcome) in (1..).zip(&checked.outcomes) {
            writeln!(out, "run {run}: {}", describe(outcome))?;
        }
        if checked.agrees() {
            let (runs, reads) = (checked.outcomes.len(), checked.reads);
            writeln!(
                out,
                "\nAll {runs} outcomes agree (clock, random and environment reads in a run: {reads})."
            )?;
            return writeln!(
                out,
                "Agreement is no proof of determinism: a rare outcome may not have come up."
            );
        }
        writeln!(out, "\nThe outcomes differ.")?;
        if let Some((found, _)) = &checked.cured {
            writeln!(
                out,
                "No recorded read explains it, but this does ({} launches):",
                checked.launches
            )?;
            let stories = found.causes.iter().map(|cause| &cause.story);
            for line in stories
                .chain(&found.remark)
                .chain(found.causes.iter().map(|cause| &cause.fix))
            {
                writeln!(out, "  {}", harmless(line))?;
            }
        } else if checked.unattributed {
            writeln!(
                out,
                "Unattributed divergence: they also differ when every recorded read is the same."
            )?;
            writeln!(
                out,
                "No kind of hidden input explains it either. The cause is outside the catalogue, such as a data race, a file, the network or an identity hash."
            )?;
        } else if checked.causes.is_empty() && checked.out_of_budget {
            writeln!(
                out,
                "The budget ran out before a read was confirmed; raise --budget."
            )?;
        } else if checked.causes.is_empty() {
            writeln!(out, "Add --minimize to find the read that decides.")?;
        } else {
            let extent = if checked.minimal {
                ""
            } else {
                "; the budget ran out, so some may not be needed"
            };
            writeln!(
                out,
                "These reads decide the outcome ({} launches{extent}):",
                checked.launches
            )?;
            for cause in &checked.causes {
                writeln!(out, "  {}", harmless(&cause.to_string()))?;
            }
        }
        let replayed = checked
            .cured
            .as_ref()
            .map(|(_, outcome)| outcome)
            .or(checked.bundled.as_ref());
        if let (Some(replay), Some(outcome)) = (&self.replay, replayed) {
            writeln!(
                out,
                "\nReplay {} with:\n  {}",
                describe(outcome),
                harmless(replay)
            )?;
        }
        Ok(())
    }
}
