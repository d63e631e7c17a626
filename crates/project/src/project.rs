//! What the user asked to have tested, and how we tell them about it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use itertools::Itertools;
use jriffle_engine::{OFF, Scenario};
use jriffle_kinds::KINDS;
use jriffle_model::{Options, Results, TestName, is_named};

use crate::command::portable;

#[derive(Debug, Clone)]
pub struct Project {
    pub folder: PathBuf,
    /// Empty to find the Maven or Gradle build in `folder`.
    pub command: Vec<OsString>,
    /// Patterns of test names.
    pub filter: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// How long one test may take. Without it, the limit derives from the stock run.
    pub timeout: Option<Duration>,
    /// When `--time-limit` is up.
    pub deadline: Option<Instant>,
    /// Those that belong to kinds.
    pub options: Options,
    pub jobs: usize,
    /// Reports that the user has given us, which no build may change or clean away.
    pub inputs: Vec<PathBuf>,
    /// Receives the output of builds and test JVMs.
    pub logs: PathBuf,
    /// If set, the stock run records what each test class runs of these packages and of the classes in folders.
    pub footprints_of: Option<Vec<String>>,
}

pub enum Progress<'a> {
    Phase(&'a str),
    /// While confirming and debugging. The total is an estimate, and may change.
    Launches {
        done: u64,
        total: u64,
    },
    /// Over the whole schedule. The total is known after the stock run.
    Tests {
        done: u64,
        total: Option<u64>,
    },
    /// Worth keeping on the screen.
    Line(&'a str),
}

pub trait Observer: Sync {
    fn progress(&self, progress: Progress);
    fn save(&self, results: &Results) -> io::Result<()>;
}

impl Project {
    /// The output of its build.
    pub fn stock_log(&self) -> PathBuf {
        self.logs.join("stock.log")
    }

    /// The command that replays `scenario`, from a fresh clone too. `bundle` holds its reads.
    pub(crate) fn replay_command(
        &self,
        scenario: &Scenario,
        target: &TestName,
        bundle: Option<PathBuf>,
    ) -> String {
        let id = scenario.variation.id().unwrap_or(OFF).to_string();
        let mut words: Vec<OsString> = ["jriffle", "replay", &id, &target.0].map(Into::into).into();
        let mut option = |name: &str, value: &str| words.extend([name.into(), value.into()]);
        let steps = scenario.steps.iter().map(|step| step.name.clone());
        let earlier = Vec::from_iter(steps.filter(|step| !is_named(step, None, target.method())));
        let is_arranged = KINDS.arranged(&scenario.variation).is_some();
        // There the order of the names is the order of the tests.
        let in_order = earlier.iter().map(TestName::method).unique();
        for pattern in if is_arranged {
            in_order.collect()
        } else {
            patterns(&earlier)
        } {
            // A name may be a sentence, whose comma would end the pattern.
            option("--after", &pattern.replace(',', "*"));
        }
        for (name, list) in [("--include", &self.include), ("--exclude", &self.exclude)] {
            if !list.is_empty() {
                option(name, &list.join(","));
            }
        }
        if let Some(timeout) = self.timeout {
            option("--timeout", &timeout.as_secs_f64().to_string());
        }
        let mut parts = scenario.variation.parts.iter();
        if let Some(part) = parts.next() {
            for atom in part.atoms() {
                let options = KINDS.of(part.id).options;
                match options.iter().any(|it| it.name == atom.api) {
                    true => option(&format!("--{}", atom.api), &atom.value),
                    false => option("--only", &atom.to_string()),
                }
            }
        }
        parts.for_each(|part| option("--with", &part.id.to_string()));
        if let Some(bundle) = bundle {
            option("--bundle", &bundle.to_string_lossy());
        }
        if !self.command.is_empty() {
            words.push("--".into());
            let command = portable(&self.command, &self.folder);
            words.extend(command.into_iter().map_into());
        }
        words.iter().map(|word| shell_word(word)).join(" ")
    }
}

/// The tests by name, else by class, else all of them: the first that is short enough to read.
fn patterns(tests: &[TestName]) -> Vec<&str> {
    const READABLE: usize = 6;
    [TestName::method, TestName::class]
        .into_iter()
        .map(|part| Vec::from_iter(tests.iter().map(part).dedup()))
        .find(|names| names.len() <= READABLE)
        .unwrap_or(vec!["*"])
}

/// `word`, quoted if need be so that it can be pasted into a shell.
pub fn shell_word(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let plain =
        |c: char| c.is_alphanumeric() || "-_=+:,./".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(plain) {
        word.into_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        // Quoting fails only on a NUL, which no argument can hold.
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    }
}
