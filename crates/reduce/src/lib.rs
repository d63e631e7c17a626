//! `jriffle reduce`: shrinks a file while a command still shows a failure on it.

mod command;
mod encoding;
mod error;
mod files;
mod limits;
mod pieces;
mod xml;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use jriffle_ddmin::{Options, Outcome, Selection, Step, minimize_indices};
use jriffle_process::interrupted;
use sha2::{Digest, Sha256};

use command::Command;
use encoding::Encoding;
pub use error::Error;
pub use files::default_output;
use pieces::{Flat, Pieces};
use xml::{Outline, Problem};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Unit {
    Lines,
    Chars,
    Bytes,
    Tokens,
    Xml,
}

pub struct Job<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub command: &'a [OsString],
    pub unit: Unit,
    pub jobs: usize,
    pub timeout: Option<Duration>,
}

/// One step of the search.
pub struct Trial<'a> {
    /// What the pieces are, such as "lines".
    pub pieces: &'a str,
    pub kept: &'a Selection,
    pub text: &'a str,
    pub outcome: Outcome,
    pub runs: usize,
    pub best_bytes: usize,
}

#[derive(serde::Serialize)]
pub struct Reduction {
    /// Every run of the command, the first included.
    pub runs: usize,
    pub timeouts: usize,
    pub input_bytes: usize,
    pub output_bytes: usize,
    /// The output is as the input would be with every piece gone.
    #[serde(skip)]
    pub empty: bool,
    /// False after Ctrl-C.
    pub minimal: bool,
}

/// From the first run on, the output file holds the best result so far.
pub fn reduce(job: &Job, watch: &mut dyn FnMut(&Trial)) -> Result<Reduction, Error> {
    jriffle_process::catch_interrupts();
    let input = files::read(job.input)?;
    let output = files::Output::new(job.output, job.input, input.permissions.clone())?;
    let decoded = match job.unit {
        Unit::Bytes => Encoding::raw(&input.bytes),
        _ => Encoding::decode(&input.bytes),
    };
    let (encoding, text) = decoded.ok_or_else(|| Error::Encoding(job.input.into()))?;
    if let Unit::Xml = job.unit {
        outline(job, &text)?;
    }
    let input_bytes = input.bytes.len();
    let command = Command::first_run(job.command, job.input, input, job.timeout)?;
    output.save(&encoding.encode(&text))?;
    let mut reducer = Reducer {
        job,
        command,
        encoding,
        output,
        known: Mutex::default(),
        best_bytes: input_bytes,
        watch,
    };
    let result = match job.unit {
        Unit::Lines => reducer.shrink("lines", &Flat::lines(&text)),
        Unit::Chars => reducer.shrink("characters", &Flat::chars(&text)),
        Unit::Bytes => reducer.shrink("bytes", &Flat::bytes(&text)),
        Unit::Tokens => reducer.shrink("tokens", &Flat::tokens(&text)),
        Unit::Xml => reducer.shrink_xml(text),
    };
    let finished = match result {
        Err(Error::Process(jriffle_process::Error::Interrupted)) => None,
        result => Some(result?),
    };
    Ok(Reduction {
        runs: reducer.command.runs(),
        timeouts: reducer.command.timeouts(),
        input_bytes,
        output_bytes: reducer.best_bytes,
        minimal: finished.is_some(),
        empty: finished.is_some_and(|text| text.is_empty()),
    })
}

fn outline(job: &Job, text: &str) -> Result<Outline, Error> {
    let path = job.input.into();
    Outline::of(text).map_err(|problem| match problem {
        Problem::Malformed(problem) => Error::NotXml { path, problem },
        Problem::TooDeep => Error::TooDeep(path),
    })
}

struct Reducer<'a> {
    job: &'a Job<'a>,
    command: Command<'a>,
    encoding: Encoding,
    output: files::Output,
    /// By content: equal lines, and later searches, lead to the same file again.
    known: Mutex<HashMap<[u8; 32], Outcome>>,
    best_bytes: usize,
    watch: &'a mut dyn FnMut(&Trial),
}

impl Reducer<'_> {
    /// From the top level down, then the tags around what is left, until a round changes nothing.
    fn shrink_xml(&mut self, mut text: String) -> Result<String, Error> {
        loop {
            let before = text.len();
            for depth in 0.. {
                let Some(nodes) = outline(self.job, &text)?.nodes(&text, depth) else {
                    break;
                };
                text = self.shrink(&format!("level-{depth} nodes"), &nodes)?;
            }
            text = self.shrink("tag pairs", &outline(self.job, &text)?.wrappers(&text))?;
            if text.len() == before {
                return Ok(text);
            }
        }
    }

    fn shrink(&mut self, name: &str, pieces: &dyn Pieces) -> Result<String, Error> {
        let options = Options {
            jobs: self.job.jobs,
            test_empty: true,
            ..Options::default()
        };
        let known = || self.known.lock().expect("no holder panics");
        let test = |kept: &Selection| {
            if interrupted() {
                return Err(Error::Process(jriffle_process::Error::Interrupted));
            }
            let Some(text) = pieces.render(kept) else {
                return Ok(Outcome::Unresolved);
            };
            let key: [u8; 32] = Sha256::digest(&text).into();
            if let Some(&outcome) = known().get(&key) {
                return Ok(outcome);
            }
            let outcome = self.command.test(&self.encoding.encode(&text))?;
            known().insert(key, outcome);
            Ok(outcome)
        };
        let mut best = Selection::all(pieces.count());
        minimize_indices(
            pieces.count(),
            &options,
            test,
            |Step { candidate, outcome }| {
                let Some(text) = pieces.render(candidate) else {
                    return Ok(());
                };
                if outcome == Outcome::Fail {
                    let bytes = self.encoding.encode(&text);
                    self.output.save(&bytes)?;
                    self.best_bytes = bytes.len();
                    best = candidate.clone();
                }
                (self.watch)(&Trial {
                    pieces: name,
                    kept: candidate,
                    text: &text,
                    outcome,
                    runs: self.command.runs(),
                    best_bytes: self.best_bytes,
                });
                Ok(())
            },
        )?;
        Ok(pieces.render(&best).expect("the command has seen it"))
    }
}
