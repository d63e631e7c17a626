//! Runs the user's program once.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read as _, Seek};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::pin::{Subject, Take};
use super::read::Read;
use super::tape::Tape;
use crate::process::Tree;
use crate::suite::CONTROL;
use crate::{Cache, Error, Invocation, Java};

/// For a run that nothing has been measured for.
pub const FIRST_LIMIT: Duration = Duration::from_secs(600);

#[derive(Debug, Clone)]
pub struct Program {
    pub java_home: Option<PathBuf>,
    pub jvm_options: Vec<OsString>,
    pub class_path: OsString,
    pub main: String,
    pub arguments: Vec<OsString>,
    pub timeout: Option<Duration>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Of the exit code and stdout.
    pub fingerprint: String,
    /// Null after a signal or a timeout.
    pub exit: Option<i32>,
}

impl Program {
    /// Stands for the arguments in a bundle, as they may be secret.
    pub fn arguments_digest(&self) -> String {
        format!(
            "{:.16x}",
            Sha256::digest(self.arguments.join("\0".as_ref()).as_encoded_bytes())
        )
    }
}

pub struct Launcher<'a> {
    program: &'a Program,
    java: Java,
    boot_jar: PathBuf,
    launches: AtomicUsize,
    pub limit: Duration,
    /// Copies what the program printed to our stderr.
    pub echoes: bool,
}

impl<'a> Launcher<'a> {
    pub fn new(program: &'a Program) -> Result<Self, Error> {
        let java = Java::of_home_or_default(program.java_home.as_deref())?;
        Ok(Self {
            program,
            boot_jar: Cache::for_user()?.entropy_boot_jar(&java.jdk)?,
            java,
            launches: AtomicUsize::new(0),
            limit: program.timeout.unwrap_or(FIRST_LIMIT),
            echoes: false,
        })
    }

    /// Also sets the time limit of later runs, in which a served clock may keep a loop going.
    pub fn first_run(&mut self) -> Result<Take<Outcome>, Error> {
        let started = Instant::now();
        let take = self.run(&[])?;
        self.limit = self
            .program
            .timeout
            .unwrap_or(Duration::from_secs(10) + 10 * started.elapsed());
        Ok(take)
    }
}

impl Subject for Launcher<'_> {
    type Outcome = Outcome;

    fn run(&self, serve: &[&Read]) -> Result<Take<Outcome>, Error> {
        let program = self.program;
        let tape = Tape::new(serve.iter().copied())?;
        let mut arguments = program.jvm_options.clone();
        arguments.extend([
            tape.flag().into(),
            "-cp".into(),
            program.class_path.clone(),
            (&program.main).into(),
        ]);
        arguments.extend(program.arguments.iter().cloned());
        let invocation = Invocation::inheriting(arguments).shuffled(
            self.java.jdk.feature,
            &self.boot_jar,
            &CONTROL.into(),
        )?;

        let scratch = |cause| Error::Write {
            path: std::env::temp_dir(),
            cause,
        };
        let (mut stdout, mut stderr) = (
            tempfile::tempfile().map_err(scratch)?,
            tempfile::tempfile().map_err(scratch)?,
        );
        let mut command = invocation.command(&self.java.program);
        command
            .stdin(Stdio::null())
            .stdout(stdout.try_clone().map_err(scratch)?)
            .stderr(stderr.try_clone().map_err(scratch)?);
        self.launches.fetch_add(1, Ordering::Relaxed);
        let mut tree = Tree::start(command)?;
        let status = tree.wait(self.limit);
        tree.end();
        let exit = status?.and_then(|status| status.code());

        let said = start_of(&mut stderr).map_err(scratch)?;
        let reads = tape
            .recorded()
            .filter(|_| exit != Some(1) || !is_launcher_error(&said));
        let reads = reads.ok_or_else(|| Error::ProgramDidNotStart {
            main: program.main.clone(),
            said: said.trim().to_owned(),
        })?;
        let mut digest = Sha256::new_with_prefix(format!("{exit:?}\n"));
        // How much a program has printed when it is ended is chance.
        if exit.is_some() {
            stdout
                .rewind()
                .and_then(|()| io::copy(&mut stdout, &mut digest))
                .map_err(scratch)?;
        }
        for printed in [&mut stdout, &mut stderr]
            .into_iter()
            .filter(|_| self.echoes)
        {
            // A closed stderr must not change the result.
            let _ = printed
                .rewind()
                .and_then(|()| io::copy(printed, &mut io::stderr()));
        }
        Ok(Take {
            outcome: Outcome {
                fingerprint: format!("{:.16x}", digest.finalize()),
                exit,
            },
            reads,
        })
    }

    fn launches(&self) -> usize {
        self.launches.load(Ordering::Relaxed)
    }
}

fn start_of(file: &mut File) -> io::Result<String> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(1000).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).into_owned())
}

/// A main class that cannot be run fails alike every time, which must not pass for agreement.
fn is_launcher_error(stderr: &str) -> bool {
    let openings = [
        "Could not find or load main class",
        "Main method not found",
        "Main method is not",
        "LinkageError occurred",
        "A JNI error",
        "Unable to initialize main class",
    ];
    stderr
        .lines()
        .filter_map(|line| line.strip_prefix("Error: "))
        .any(|line| openings.iter().any(|opening| line.starts_with(opening)))
}
