//! The arguments of every command that runs a project's tests.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use jriffle_project::Project;

use crate::error::Error;
use crate::options::Options;

#[derive(clap::Args, Default)]
pub struct ProjectArgs {
    #[command(flatten)]
    pub options: Options,
    /// The command that runs the tests [default: the Maven or Gradle build in this folder]
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl ProjectArgs {
    /// Empty for the Maven or Gradle build in the current folder.
    pub fn command(&self) -> Vec<OsString> {
        self.options.command(&self.command)
    }

    /// `logs` is the folder for the build's output.
    pub fn project(&self, logs: PathBuf) -> Result<Project, Error> {
        let options = &self.options;
        // The runtime takes a pattern as one more entry of its comma-separated list.
        let escaped =
            |regex: String| format!("/{}/", regex.replace('%', "%25").replace(',', "%2C"));
        let mut include = options.list("include");
        // A printed replay command has its pattern in --include, and that replaces the key.
        if options.has_flag("api-pattern") || !include.iter().any(|entry| entry.starts_with('/')) {
            include.extend(options.get("api-pattern").map(escaped));
        }
        Ok(Project {
            footprints_of: None,
            folder: std::env::current_dir().map_err(Error::CurrentFolder)?,
            command: self.command(),
            filter: options.list("tests"),
            include,
            exclude: options.list("exclude"),
            timeout: options.get("timeout").map(Duration::from_secs_f64),
            deadline: None,
            options: options.of_kinds(),
            inputs: Vec::new(),
            jobs: options.get("jobs").unwrap_or(1),
            logs,
        })
    }
}
