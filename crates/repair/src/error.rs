use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Project(#[from] jriffle_project::Error),
    #[error("cannot read {file}: {source}")]
    Read { file: String, source: io::Error },
    #[error("{file} is not among the project's Java sources")]
    NotASource { file: String },
    #[error("{file} is larger than the limit of {limit} bytes")]
    TooLarge { file: String, limit: u64 },
    #[error("{file} is nested deeper than the limit of {limit} levels")]
    TooDeep { file: String, limit: usize },
    #[error("{file}:{line} cannot be parsed as Java")]
    Syntax { file: String, line: u32 },
    #[error("{file} has no line {line}")]
    NoSuchLine { file: String, line: u32 },
    #[error("the patch was made for another version of {file}")]
    Stale { file: String },
    #[error("the patch would leave a syntax error at {file}:{line}")]
    BrokenSyntax { file: String, line: u32 },
    #[error("the patch would remove an assertion from {file}")]
    LostAssertion { file: String },
    #[error("the last results have no finding that matches {0}")]
    NoSuchFinding(String),
    #[error("{} has changed since the patches were proved, so none was applied", .0.display())]
    ChangedSinceProof(PathBuf),
}

impl From<jriffle_jvm::Error> for Error {
    fn from(error: jriffle_jvm::Error) -> Self {
        Self::Project(error.into())
    }
}

impl From<jriffle_engine::Error> for Error {
    fn from(error: jriffle_engine::Error) -> Self {
        Self::Project(error.into())
    }
}

impl Error {
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Project(error) if error.is_interruption())
    }

    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Project(error) => return error.help(),
            Self::Read { .. }
            | Self::NotASource { .. }
            | Self::TooLarge { .. }
            | Self::TooDeep { .. }
            | Self::Syntax { .. }
            | Self::NoSuchLine { .. }
            | Self::Stale { .. }
            | Self::BrokenSyntax { .. }
            | Self::LostAssertion { .. } => "check that the project's sources are readable",
            Self::NoSuchFinding(_) => {
                "`jriffle report` lists the findings, and `jriffle test` looks for new ones"
            }
            Self::ChangedSinceProof(_) => {
                "run `jriffle fix` without --apply, to prove patches for today's code"
            }
        };
        Some(help.to_owned())
    }
}
