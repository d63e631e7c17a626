//! The executor for a program that is no test.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read as _, Seek};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use jriffle_engine::{
    Ending, Executor, OFF, Observation, ProgramOutcome, Scenario, Step, Variation,
};
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::session::{Exchange, trace};
use jriffle_jvm::{Cache, Java};
use jriffle_model::{TestId, TestName};
use jriffle_process::Tree;
use jriffle_secrets::{Secrets, check_supplied, environment};
use sha2::{Digest, Sha256};

use crate::Error;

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

impl Program {
    pub(super) fn as_step(&self) -> TestId {
        TestId {
            module: String::new(),
            name: TestName(self.main.clone()),
        }
    }

    fn secrets(&self) -> Secrets {
        let words = [&self.jvm_options[..], &self.arguments].concat();
        Secrets::among(&words, env::split_paths(&self.class_path), &environment())
    }

    /// Stands for the arguments in a bundle, as they may be secret.
    pub fn arguments_digest(&self) -> String {
        format!(
            "{:.16x}",
            Sha256::digest(self.arguments.join("\0".as_ref()).as_encoded_bytes())
        )
    }
}

pub struct ProgramLauncher<'a> {
    program: &'a Program,
    java: Java,
    boot_jar: PathBuf,
    /// Derives from the first run, since a served clock may keep a loop going.
    limit: OnceLock<Duration>,
    /// Copies what the program printed to our stderr.
    echoes: bool,
    secrets: Secrets,
}

impl Executor for ProgramLauncher<'_> {
    fn run(&self, scenario: &Scenario) -> jriffle_engine::Result<Observation> {
        let started = Instant::now();
        let (outcome, mut seen) = self.launch(&scenario.variation)?;
        if outcome.exit.is_none() && self.limit.get().is_none() {
            return Err(Box::new(Error::ProgramDidNotStart {
                main: self.program.main.clone(),
                said: "it was killed, or did not end in 10 minutes".to_owned(),
            }));
        }
        self.limit
            .get_or_init(|| Duration::from_secs(10) + 10 * started.elapsed());
        seen.add_jvm(vec![Step::new(
            self.program.as_step(),
            Ending::Exited(outcome),
        )]);
        Ok(seen)
    }
}

impl<'a> ProgramLauncher<'a> {
    pub fn new(program: &'a Program, echoes: bool) -> Result<Self, Error> {
        let java = Java::of_home_or_default(program.java_home.as_deref())?;
        Ok(Self {
            program,
            boot_jar: Cache::for_user()?.boot_jar(&java.jdk)?,
            java,
            limit: program.timeout.map(OnceLock::from).unwrap_or_default(),
            echoes,
            secrets: program.secrets(),
        })
    }

    /// The observation has what the runtime logged, and no step.
    pub fn launch(&self, variation: &Variation) -> Result<(ProgramOutcome, Observation), Error> {
        let program = self.program;
        let variation = &Variation {
            id: variation.id.or(Some(OFF)),
            ..variation.clone()
        };
        let entries = trace::entries(variation, &Default::default());
        let exchange = Exchange::new(&entries)?;
        let mut arguments = program.jvm_options.clone();
        arguments.extend([
            "-cp".into(),
            program.class_path.clone(),
            (&program.main).into(),
        ]);
        arguments.extend(program.arguments.iter().cloned());
        let invocation = Invocation::inheriting(arguments).shuffled(
            self.java.jdk.feature,
            &self.boot_jar,
            &entries,
            Some(&exchange.plan_file()),
        )?;

        let scratch = jriffle_jvm::Error::TemporaryFolder;
        let (mut stdout, mut stderr) = (
            tempfile::tempfile().map_err(scratch)?,
            tempfile::tempfile().map_err(scratch)?,
        );
        let mut command = invocation.command(&self.java.program);
        command
            .stdin(Stdio::null())
            .stdout(stdout.try_clone().map_err(scratch)?)
            .stderr(stderr.try_clone().map_err(scratch)?);
        let mut tree = Tree::start(command)?;
        let status = tree.wait(*self.limit.get().unwrap_or(&FIRST_LIMIT));
        tree.end();
        let exit = status?.and_then(|status| status.code());

        let mut said = start_of(&mut stderr).map_err(scratch)?;
        self.secrets.mask(&mut said);
        exchange.check_intact()?;
        let mut seen = Observation::default();
        if !trace::observe(&exchange, &mut seen)? || exit == Some(1) && is_launcher_error(&said) {
            return Err(Error::ProgramDidNotStart {
                main: program.main.clone(),
                said: said.trim().to_owned(),
            });
        }
        self.secrets.mask_reads(&mut seen.reads);
        check_supplied(variation, &seen.reads)?;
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
                .and_then(|()| self.secrets.copy_masked(printed, io::stderr()));
        }
        let fingerprint = format!("{:.16x}", digest.finalize());
        Ok((ProgramOutcome { fingerprint, exit }, seen))
    }
}

fn start_of(file: &mut File) -> io::Result<String> {
    const SHOWN: usize = 1000;
    let mut start = Vec::new();
    file.rewind()?;
    file.take(SHOWN as u64).read_to_end(&mut start)?;
    let cut = if start.len() == SHOWN { "..." } else { "" };
    Ok(String::from_utf8_lossy(&start).into_owned() + cut)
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
