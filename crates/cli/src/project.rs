//! The flags of every command that runs a project's tests.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use jriffle_model::DelayLimits;
use jriffle_project::Project;

use crate::config::Config;
use crate::error::Error;
use crate::{options, values};

#[derive(clap::Args)]
pub struct DelayArgs {
    #[arg(long, value_name = "MILLIS", value_parser = values::millis, help = options::help("max-delay").unwrap_or_default())]
    max_delay: Option<u32>,
    #[arg(long, value_name = "MILLIS", value_parser = values::millis, help = options::help("max-delay-sum").unwrap_or_default())]
    max_delay_sum: Option<u32>,
}

impl DelayArgs {
    pub fn limits(&self, config: &Config) -> DelayLimits {
        DelayLimits::of(
            self.max_delay.or(config.max_delay),
            self.max_delay_sum.or(config.max_delay_sum),
        )
    }
}

#[derive(clap::Args)]
pub struct ProjectArgs {
    #[arg(long)]
    tests: Vec<String>,
    #[arg(long)]
    include: Vec<String>,
    #[arg(long)]
    api_pattern: Option<String>,
    #[arg(long)]
    exclude: Vec<String>,
    #[arg(long, value_parser = values::seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    delays: DelayArgs,
    #[arg(long, value_parser = values::jobs)]
    jobs: Option<usize>,
    #[arg(long)]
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
        // A printed replay command has its pattern in --include, and that replaces the key.
        let has_pattern = include.iter().any(|entry| entry.starts_with('/'));
        let configured = config.api_pattern.as_ref().filter(|_| !has_pattern);
        include.extend(self.api_pattern.as_ref().or(configured).map(escaped));
        Ok(Project {
            folder: std::env::current_dir().map_err(Error::CurrentFolder)?,
            command,
            filter: list(&self.tests, &config.tests),
            include,
            exclude: list(&self.exclude, &config.exclude),
            timeout: self.timeout.or(config.timeout),
            delay_limits: self.delays.limits(config),
            inputs: Vec::new(),
            jobs: self.jobs.or(config.jobs).unwrap_or(1),
            logs,
        })
    }
}
