use std::path::PathBuf;

use serde::Serialize;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {}", .0.file, .0.problem)]
    NoRun(Unread),
    #[error("cannot use the store {}: {problem}", path.display())]
    Store { path: PathBuf, problem: String },
    #[error("{} has format {found}, and this jriffle knows only {known}", path.display())]
    NewerStore {
        path: PathBuf,
        found: i32,
        known: i32,
    },
    #[error("no test is flaky in these {0} runs")]
    NoneFlaky(usize),
}

/// A file that does not count, and why.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unread {
    pub file: String,
    pub problem: String,
}

impl Unread {
    pub(crate) fn new(file: impl ToString, problem: impl ToString) -> Self {
        Self {
            file: file.to_string(),
            problem: problem.to_string(),
        }
    }
}

impl Error {
    /// What the user can do next.
    pub fn help(&self) -> &'static str {
        match self {
            Self::NoRun(_) => {
                "a run is a JUnit or TestNG XML file, or a folder or zip archive of them, such as target/surefire-reports or build/test-results"
            }
            Self::Store { .. } => {
                "name a file that `jriffle history --store` has made, or a new one in a folder that you can write to"
            }
            Self::NewerStore { .. } => "upgrade jriffle",
            Self::NoneFlaky(_) => {
                "`jriffle history` lists the broken and mended tests. To debug the failures of one run, give only that run"
            }
        }
    }
}
