//! `jriffle reduce`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_project::Progress;
use jriffle_reduce::{Job, Reduction, Trial, Unit};
use jriffle_report::harmless;
use serde::Serialize;

use crate::error::Error;
use crate::output::{Output, Report};
use crate::progress::{ProgressDisplay, say};
use crate::values;

const SHOWN_RANGES: usize = 8;
const SHOWN_CHARS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "Example:
  jriffle reduce --by xml crash.xml -- sh -c 'java Parser \"$1\" 2>&1 | grep -q NullPointerException' sh {}")]
pub struct Args {
    /// What to drop
    #[arg(long, value_enum, default_value = "lines")]
    by: Unit,
    /// How many copies of the command may run at once; the result is the same
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::jobs)]
    jobs: usize,
    /// End a run after this long, as unresolved [default: 10 times the first run, plus 2]
    #[arg(long, value_name = "SECS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// Where to write the result [default: NAME.reduced.EXT beside the input]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show each step on stderr
    #[arg(long)]
    trace: bool,
    /// Show each step, and wait for Enter after it
    #[arg(long)]
    pause: bool,
    #[command(flatten)]
    format: Output,
    /// The file that shows the failure; it is never changed
    input: PathBuf,
    /// Gets a candidate's path in place of {}. Exit 0: the failure is still there; 125: cannot tell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Reduced<'a> {
    output: String,
    #[serde(flatten)]
    reduction: &'a Reduction,
}

impl Report for Reduced<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Reduction {
            input_bytes,
            output_bytes,
            runs,
            minimal,
            ..
        } = *self.reduction;
        let plural = if runs == 1 { "" } else { "s" };
        let unfinished = if minimal { "" } else { " (the best so far)" };
        let output = harmless(&self.output);
        writeln!(
            out,
            "Reduced {input_bytes} to {output_bytes} bytes in {runs} run{plural}: {output}{unfinished}"
        )
    }
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let output = args
        .output
        .unwrap_or_else(|| jriffle_reduce::default_output(&args.input));
    let job = Job {
        input: &args.input,
        output: &output,
        command: &args.command,
        unit: args.by,
        jobs: args.jobs,
        timeout: args.timeout,
    };
    let reduction = if args.trace || args.pause {
        jriffle_reduce::reduce(&job, &mut tracer(args.pause))
    } else {
        jriffle_reduce::reduce(&job, &mut progress())
    }?;
    if reduction.timeouts > 0 {
        say(&format!(
            "{} of the runs timed out and count as unresolved; if they were only slow, raise --timeout",
            reduction.timeouts
        ));
    }
    if reduction.empty {
        say(
            "the command exits 0 even on an empty file; check that it tests for the failure that you mean",
        );
    }
    args.format.print(&Reduced {
        output: output.display().to_string(),
        reduction: &reduction,
    })?;
    if !reduction.minimal {
        return Err(jriffle_process::Error::Interrupted.into());
    }
    Ok(ExitCode::SUCCESS)
}

fn progress() -> impl FnMut(&Trial) {
    let display = ProgressDisplay::start();
    display.show(Progress::Phase("checking that the input shows the failure"));
    // In a log each report is a line of its own.
    let interval = Duration::from_millis(if io::stderr().is_terminal() {
        200
    } else {
        5000
    });
    let mut shown: Option<Instant> = None;
    move |trial| {
        if shown.is_none_or(|shown| shown.elapsed() > interval) {
            shown = Some(Instant::now());
            display.show(Progress::Phase(&format!(
                "reducing {}: {} bytes after {} runs",
                trial.pieces, trial.best_bytes, trial.runs
            )));
        }
    }
}

fn tracer(mut pause: bool) -> impl FnMut(&Trial) {
    let mut step = 0;
    move |trial| {
        step += 1;
        let outcome = match trial.outcome {
            Outcome::Fail => "fails, so the rest is dropped",
            Outcome::Pass => "passes, so something left out is needed",
            Outcome::Unresolved => "is unresolved, so nothing is dropped",
        };
        let start = String::from_iter(trial.text.chars().take(SHOWN_CHARS));
        let more = if start.len() < trial.text.len() {
            "..."
        } else {
            ""
        };
        say(&format!(
            "step {step}: with {} it {outcome}\n  {}{more}",
            kept(trial),
            harmless(&start)
        ));
        pause = pause && wait_for_enter();
    }
}

/// Such as "lines 1-3, 7", counted from 1 as an editor does.
fn kept(trial: &Trial) -> String {
    let ranges = trial.kept.ranges();
    let shown = ranges
        .iter()
        .take(SHOWN_RANGES)
        .map(|range| match range.len() {
            1 => range.end.to_string(),
            _ => format!("{}-{}", range.start + 1, range.end),
        });
    let list = shown.format(", ");
    match ranges.len() {
        0 => format!("no {}", trial.pieces),
        1..=SHOWN_RANGES => format!("{} {list}", trial.pieces),
        _ => format!("{} {list}, ... ({} in all)", trial.pieces, trial.kept.len()),
    }
}

/// False if there is no point in waiting again.
fn wait_for_enter() -> bool {
    say("press Enter for the next step");
    // Ctrl-C does not break off a read.
    let reader = thread::spawn(|| io::stdin().read_line(&mut String::new()));
    while !reader.is_finished() {
        if jriffle_process::interrupted() {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    matches!(reader.join(), Ok(Ok(1..)))
}
