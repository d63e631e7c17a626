//! Progress on stderr: a bar with an estimate on a terminal, and plain lines elsewhere.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jriffle_model::Results;
use jriffle_project::{Observer, Progress};
use jriffle_report::harmless;

const COUNTING: &str = "{spinner} {msg}: {human_pos} tests, {elapsed}";
const ESTIMATING: &str = "{spinner} {msg} [{wide_bar}] {human_pos}/{human_len}, about {eta} left";
const LAUNCHING: &str =
    "{spinner} {msg} [{wide_bar}] {pos} of about {len} launches, about {eta} left";
const WAITING: &str = "{spinner} {msg}, {elapsed}";

/// The bar goes away when this is dropped.
pub struct ProgressDisplay {
    bar: Option<ProgressBar>,
    unit: AtomicU8,
}

enum Unit {
    Tests,
    Launches,
}

impl ProgressDisplay {
    pub fn start() -> Self {
        let in_ci = env::var_os("CI").is_some_and(|ci| !ci.is_empty() && ci != "false");
        let bar = (io::stderr().is_terminal() && !in_ci)
            .then(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
            // As it is on a dumb terminal.
            .filter(|bar| !bar.is_hidden());
        if let Some(bar) = &bar {
            bar.set_style(style(WAITING));
            bar.set_message("starting");
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        let unit = AtomicU8::new(Unit::Tests as u8);
        Self { bar, unit }
    }

    /// The pace in one unit says nothing of the pace in the other.
    fn count_in(&self, bar: &ProgressBar, unit: Unit, done: u64) {
        bar.set_position(done);
        let unit = unit as u8;
        if self.unit.swap(unit, Ordering::Relaxed) != unit {
            bar.reset_eta();
        }
    }

    pub fn show(&self, progress: Progress) {
        match (&self.bar, progress) {
            (None, Progress::Phase(phase)) => say(&format!("{phase}...")),
            (None, Progress::Line(line)) => say(line),
            (None, Progress::Tests { .. } | Progress::Launches { .. }) => {}
            (Some(bar), Progress::Phase(phase)) => bar.set_message(harmless(phase)),
            (Some(bar), Progress::Line(line)) => bar.suspend(|| say(line)),
            (Some(bar), Progress::Launches { done, total }) => {
                self.count_in(bar, Unit::Launches, done);
                bar.set_length(total);
                bar.set_style(style(LAUNCHING));
            }
            (Some(bar), Progress::Tests { done, total }) => {
                if let Some(total) = total {
                    bar.set_length(total);
                }
                self.count_in(bar, Unit::Tests, done);
                bar.set_style(style(match total {
                    None => COUNTING,
                    Some(total) if done < total => ESTIMATING,
                    Some(_) => WAITING,
                }));
            }
        }
    }
}

/// For commands that keep no results.
impl Observer for ProgressDisplay {
    fn progress(&self, progress: Progress) {
        self.show(progress);
    }

    fn save(&self, _: &Results) -> io::Result<()> {
        Ok(())
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    style.progress_chars("=> ")
}

/// A line on stderr. A closed stderr must not stop the run.
pub fn say(text: &str) {
    for line in text.lines() {
        let _ = writeln!(io::stderr(), "jriffle: {}", harmless(line));
    }
}
