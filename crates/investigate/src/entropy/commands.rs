//! The two commands, between the engine and a bundle.

use std::path::Path;

use jriffle_engine::{
    Check, Checked, Key, OFF, ProgramOutcome, Read, ReadIndex, Scenario, is_local,
};
use jriffle_kinds::KINDS;
use jriffle_project::bundle::{self, Bundle};
use jriffle_project::{Error, Observer, Progress};
use serde::Serialize;

use super::program::{Program, ProgramLauncher};

pub fn check(program: &Program, check: &Check, observer: &dyn Observer) -> Result<Checked, Error> {
    if let Some(path) = &check.bundle {
        Bundle::check_destination(path)?;
    }
    let launcher = ProgramLauncher::new(program, false)?;
    let (main, runs) = (&program.main, check.runs);
    observer.progress(Progress::Phase(&format!(
        "running {main} up to {runs} times"
    )));
    let mut checked =
        jriffle_engine::check(KINDS, &launcher, &launcher, &program.as_step(), check)?;
    if let (Some(path), Some(outcome)) = (&checked.bundle, &checked.bundled) {
        let bundle = Bundle {
            program: main.clone(),
            arguments_digest: program.arguments_digest(),
            outcome: outcome.clone(),
            reads: std::mem::take(&mut checked.bundled_reads),
        };
        bundle.write(path)?;
    }
    Ok(checked)
}

#[derive(Debug, Serialize)]
pub struct Served {
    pub reproduced: bool,
    pub expected: String,
    pub outcome: ProgramOutcome,
    pub reads_served: usize,
    /// The first read that the recording lacks, which got a live value.
    pub left_recording_at: Option<Key>,
    /// The first recorded read that the program did not make.
    pub first_unread: Option<Key>,
}

/// `expect` is a fingerprint or its start, in place of the bundle's.
pub fn replay(program: &Program, path: &Path, expect: Option<&str>) -> Result<Served, Error> {
    let bundle = Bundle::read(path)?;
    let recorded = &bundle.program;
    if *recorded != program.main {
        let problem = format!("it was recorded for {recorded}, not for {}", program.main);
        return Err(bundle::bad(path, problem));
    }
    if bundle.arguments_digest != program.arguments_digest() {
        let problem = format!("it was recorded for {recorded} with other arguments");
        return Err(bundle::bad(path, problem));
    }
    let serving = Scenario {
        reads: Some(bundle.reads.clone()),
        variation: OFF.into(),
        ..Scenario::default()
    };
    let (outcome, seen) = ProgramLauncher::new(program, true)?.launch(&serving)?;
    let reads = seen.reads;

    let (recorded, made) = (ReadIndex::of(&bundle.reads), ReadIndex::of(&reads));
    let live = reads
        .iter()
        .find(|read| !recorded.holds(read) && !is_local(read));
    let unread = bundle.reads.iter().find(|read| !made.holds(read));
    let expected = expect
        .unwrap_or(&bundle.outcome.fingerprint)
        .to_ascii_lowercase();
    Ok(Served {
        reproduced: outcome.fingerprint.starts_with(&expected),
        expected,
        reads_served: reads.iter().filter(|read| recorded.holds(read)).count(),
        left_recording_at: live.map(Read::key),
        first_unread: unread.map(Read::key),
        outcome,
    })
}
