//! `jriffle entropy check` and `replay`: the clock, random and environment reads behind a program's outcome.

mod bundle;
pub(crate) mod flaky;
mod pin;
mod program;
mod read;
mod secrets;
mod tape;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Error, Observer, Progress};
use bundle::Bundle;
use pin::{Subject, pin};
use program::Launcher;
pub use program::{Outcome, Program};
pub use read::Key;
use read::by_key;
pub use secrets::Setting;

#[derive(Debug, Clone)]
pub struct Check {
    pub runs: usize,
    pub minimize: bool,
    /// Launches for the search.
    pub budget: usize,
    /// Where to store the run that stands out, if outcomes differ.
    pub bundle: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize)]
pub struct Checked {
    /// One for each run.
    pub outcomes: Vec<Outcome>,
    pub bundle: Option<PathBuf>,
    /// The outcome that the bundle replays.
    pub bundled: Option<Outcome>,
    /// The variables and properties whose values the bundle holds.
    pub bundled_settings: Vec<Setting>,
    pub causes: Vec<Key>,
    /// False if the budget ran out, so that some causes may be innocent.
    pub minimal: bool,
    /// The outcomes differ for a reason that no recorded read explains.
    pub unattributed: bool,
    /// In the first run.
    pub reads: usize,
    pub launches: usize,
}

impl Checked {
    pub fn agrees(&self) -> bool {
        self.outcomes.windows(2).all(|pair| pair[0] == pair[1])
    }
}

pub fn check(program: &Program, check: &Check, observer: &dyn Observer) -> Result<Checked, Error> {
    check
        .bundle
        .as_deref()
        .map(Bundle::check_destination)
        .transpose()?;
    let mut launcher = Launcher::new(program)?;
    observer.progress(Progress::Phase(&format!(
        "running {} up to {} times",
        program.main, check.runs
    )));
    let first = launcher.first_run()?;
    if first.outcome.exit.is_none() && program.timeout.is_none() {
        return Err(Error::ProgramDidNotStart {
            main: program.main.clone(),
            said: "it was killed, or did not end in 10 minutes".to_owned(),
        });
    }
    let mut checked = Checked {
        outcomes: vec![first.outcome.clone()],
        reads: first.reads.len(),
        ..Checked::default()
    };
    let mut other = None;
    while checked.outcomes.len() < check.runs && !(check.minimize && other.is_some()) {
        let take = launcher.run(&[])?;
        checked.outcomes.push(take.outcome.clone());
        other = other.or(Some(take).filter(|take| take.outcome != first.outcome));
    }

    if let Some(other) = other {
        let first_is_bad = first.outcome.exit != Some(0) && other.outcome.exit == Some(0);
        let (good, bad) = if first_is_bad {
            (other, first)
        } else {
            (first, other)
        };
        if check.minimize {
            observer.progress(Progress::Phase("narrowing the reads that differ"));
            let pinned = pin(&launcher, &good, &bad, check.budget)?;
            checked.unattributed = pinned.is_none();
            checked.minimal = pinned.as_ref().is_some_and(|pinned| pinned.minimal);
            checked.causes = pinned
                .into_iter()
                .flat_map(|pinned| pinned.reads)
                .map(|read| read.key)
                .collect();
        } else if check.bundle.is_some() {
            checked.unattributed =
                launcher.run(&Vec::from_iter(&bad.reads))?.outcome != bad.outcome;
        }
        if let Some(path) = check.bundle.as_ref().filter(|_| !checked.unattributed) {
            let reads;
            (reads, checked.bundled_settings) = secrets::fewest(&launcher, &bad)?;
            let (main, outcome) = (program.main.clone(), bad.outcome.clone());
            Bundle {
                program: main,
                arguments_digest: program.arguments_digest(),
                outcome,
                reads,
            }
            .write(path)?;
            (checked.bundle, checked.bundled) = (Some(path.clone()), Some(bad.outcome));
        }
    }
    checked.launches = launcher.launches();
    Ok(checked)
}

#[derive(Debug, Serialize)]
pub struct Served {
    pub reproduced: bool,
    pub expected: String,
    pub outcome: Outcome,
    pub reads_served: usize,
    /// The first read that the recording lacks, which got a live value.
    pub left_recording_at: Option<Key>,
    /// The first recorded read that the program did not make.
    pub first_unread: Option<Key>,
}

/// `expect` is a fingerprint or its start, in place of the bundle's.
pub fn replay(program: &Program, path: &Path, expect: Option<&str>) -> Result<Served, Error> {
    let bundle = Bundle::read(path)?;
    if bundle.program != program.main {
        return Err(bundle::bad(
            path,
            format!(
                "it was recorded for {}, not for {}",
                bundle.program, program.main
            ),
        ));
    }
    if bundle.arguments_digest != program.arguments_digest() {
        return Err(bundle::bad(
            path,
            format!(
                "it was recorded for {} with other arguments",
                bundle.program
            ),
        ));
    }
    let mut launcher = Launcher::new(program)?;
    launcher.echoes = true;
    let take = launcher.run(&Vec::from_iter(&bundle.reads))?;

    let recorded = by_key(&bundle.reads);
    let made: BTreeSet<&Key> = take.reads.iter().map(|read| &read.key).collect();
    let live = take
        .reads
        .iter()
        .find(|read| !recorded.contains_key(&read.key) && !secrets::is_local(read));
    let expected = expect
        .unwrap_or(&bundle.outcome.fingerprint)
        .to_ascii_lowercase();
    Ok(Served {
        reproduced: take.outcome.fingerprint.starts_with(&expected),
        expected,
        reads_served: made
            .iter()
            .filter(|key| recorded.contains_key(*key))
            .count(),
        left_recording_at: live.map(|read| read.key.clone()),
        first_unread: bundle
            .reads
            .iter()
            .map(|read| &read.key)
            .find(|key| !made.contains(key))
            .cloned(),
        outcome: take.outcome,
    })
}
