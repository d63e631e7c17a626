//! The flags of every command that runs a project's tests.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use jriffle_runner::Project;

use crate::config::Config;
use crate::error::Error;
use crate::values;

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// Run only these tests: names, with `*` for any text and a leading `!` to exclude
    #[arg(long, value_name = "FILTER")]
    tests: Vec<String>,
    /// Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers
    #[arg(long, value_name = "NAMES")]
    include: Vec<String>,
    /// Shuffle only the APIs, or the JDK methods, whose whole name this Java regex matches
    #[arg(long, value_name = "REGEX")]
    api_pattern: Option<String>,
    /// Leave these unshuffled; names as for --include
    #[arg(long, value_name = "NAMES")]
    exclude: Vec<String>,
    /// How long one test may take before it counts as hanging [default: from the stock run]
    #[arg(long, value_name = "SECS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// Executions to run side by side, up to 1024; the tests must share no port or file [default: 1]
    #[arg(long, value_name = "N", value_parser = values::jobs)]
    jobs: Option<usize>,
    /// The results folder [default: .jriffle]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The command that runs the tests [default: the Maven or Gradle build in this folder]
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl ProjectArgs {
    pub fn out(&self, config: &Config) -> PathBuf {
        config.out(self.out.as_ref())
    }

    /// The patterns of `--tests` that do not exclude.
    pub fn wanted_tests(&self) -> impl Iterator<Item = String> {
        values::split(&self.tests)
            .into_iter()
            .filter(|pattern| !pattern.starts_with('!'))
    }

    /// A flag replaces the key of its name. `logs` is the folder for the build's output.
    pub fn project(&self, config: &Config, logs: PathBuf) -> Result<Project, Error> {
        let list = |flag: &[String], key| values::split(if flag.is_empty() { key } else { flag });
        let command = if self.command.is_empty() {
            config.command.iter().map(Into::into).collect()
        } else {
            self.command.clone()
        };
        // The runtime takes a pattern as one more entry of its comma-separated list.
        let escaped =
            |regex: &String| format!("/{}/", regex.replace('%', "%25").replace(',', "%2C"));
        let mut include = list(&self.include, &config.include);
        include.extend(self.api_pattern.as_ref().map(escaped));
        Ok(Project {
            folder: std::env::current_dir().map_err(Error::CurrentFolder)?,
            command,
            filter: list(&self.tests, &config.tests),
            include,
            exclude: list(&self.exclude, &config.exclude),
            timeout: self.timeout.or(config.timeout),
            jobs: self.jobs.or(config.jobs).unwrap_or(1),
            logs,
        })
    }
}
