//! The executor for a program that is no test.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read as _};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use jriffle_engine::{Ending, Executor, Host, Observation, ProgramOutcome, Scenario, Step};
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::plan::{Chosen, Plan};
use jriffle_jvm::session::Exchange;
use jriffle_jvm::supervise::{Limits, supervise};
use jriffle_jvm::{Cache, Java};
use jriffle_model::TestId;
use jriffle_project::Error;
use jriffle_secrets::{Secrets, environment};
use sha2::{Digest, Sha256};

use super::shell::for_shell;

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
        TestId::new("", &format!("{}#main", self.main))
    }

    /// What follows `java`.
    fn java_arguments(&self) -> Vec<OsString> {
        let main = ["-cp".into(), self.class_path.clone(), (&self.main).into()];
        [&self.jvm_options[..], &main, &self.arguments].concat()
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
        let (outcome, mut seen) = self.launch(scenario)?;
        if outcome.exit.is_none() && self.limit.get().is_none() {
            return Err(Box::new(Error::ProgramDidNotStart {
                main: self.program.main.clone(),
                said: "it was killed, or did not end in 10 minutes".to_owned(),
            }));
        }
        self.limit
            .get_or_init(|| Duration::from_secs(10) + 10 * started.elapsed());
        seen.launches = 1;
        seen.add_jvm(vec![Step::new(
            self.program.as_step(),
            Ending::Exited(outcome),
        )]);
        Ok(seen)
    }
}

impl Host for ProgramLauncher<'_> {
    fn replay_command(&self, scenario: &Scenario, _: &TestId) -> jriffle_engine::Result<String> {
        let mut words = vec!["jriffle".to_owned(), "run".to_owned()];
        for part in &scenario.variation.parts {
            words.extend(["--id".to_owned(), part.id.to_string()]);
            words.extend(
                part.atoms()
                    .flat_map(|atom| ["--only".to_owned(), atom.to_string()]),
            );
        }
        let home = self.program.java_home.as_ref();
        let java = home.map_or("java".into(), |home| home.join("bin").join("java").into());
        let words = words.into_iter().map(Into::into).chain(["--".into(), java]);
        Ok(for_shell(&Vec::from_iter(
            words.chain(self.program.java_arguments()),
        )))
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
    pub fn launch(&self, scenario: &Scenario) -> Result<(ProgramOutcome, Observation), Error> {
        // Recording opens the log, which shows that the program has started.
        let reads = Some(scenario.reads.clone().unwrap_or_default());
        let recording = Scenario {
            variation: scenario.variation.clone(),
            reads,
            ..Scenario::default()
        };
        let plan = Plan::of(&recording, &Chosen::default());
        let exchange = Exchange::new(&plan.entries)?;
        let (java, file) = (&self.java, exchange.plan_file());
        let invocation = Invocation::inheriting(self.program.java_arguments());
        let invocation =
            invocation.shuffled(java.jdk.feature, &self.boot_jar, &plan, Some(&file))?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| exchange.folder.path().join(name));
        let limits = Limits {
            test: None,
            command: Some(*self.limit.get().unwrap_or(&FIRST_LIMIT)),
        };
        let ended = supervise(
            invocation.command(&java.program),
            &exchange.logs(),
            [&stdout, &stderr],
            limits,
            &|_| {},
        )?;
        let exit = ended.status.and_then(|status| status.code());

        let scratch = jriffle_jvm::Error::TemporaryFolder;
        let mut said = start_of(&stderr).map_err(scratch)?;
        self.secrets.mask(&mut said);
        exchange.check_intact()?;
        let mut seen = Observation::default();
        if !exchange.observe(&mut seen)? || exit == Some(1) && is_launcher_error(&said) {
            return Err(Error::ProgramDidNotStart {
                main: self.program.main.clone(),
                said: said.trim().to_owned(),
            });
        }
        self.secrets.mask_log(scenario, &mut seen)?;

        let mut digest = Sha256::new_with_prefix(format!("{exit:?}\n"));
        // How much a program has printed when it is ended is chance.
        if exit.is_some() {
            (File::open(&stdout).and_then(|mut file| io::copy(&mut file, &mut digest)))
                .map_err(scratch)?;
        }
        for printed in [stdout, stderr].iter().filter(|_| self.echoes) {
            // A closed stderr must not change the result.
            let _ = File::open(printed)
                .and_then(|mut file| self.secrets.copy_masked(&mut file, io::stderr()));
        }
        let fingerprint = format!("{:.16x}", digest.finalize());
        Ok((ProgramOutcome { fingerprint, exit }, seen))
    }
}

fn start_of(file: &Path) -> io::Result<String> {
    const SHOWN: usize = 1000;
    let mut start = Vec::new();
    File::open(file)?
        .take(SHOWN as u64)
        .read_to_end(&mut start)?;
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
