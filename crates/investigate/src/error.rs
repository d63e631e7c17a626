#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Project(#[from] jriffle_project::Error),
    #[error("bad --only: {0}")]
    BadChoice(String),
    #[error("the replay proves nothing: {0}")]
    Inconclusive(String),
    #[error("cannot run {main}: {said}")]
    ProgramDidNotStart { main: String, said: String },
}

impl From<jriffle_jvm::Error> for Error {
    fn from(error: jriffle_jvm::Error) -> Self {
        Self::Project(error.into())
    }
}

impl From<jriffle_process::Error> for Error {
    fn from(error: jriffle_process::Error) -> Self {
        Self::Project(error.into())
    }
}

impl From<jriffle_secrets::Missing> for Error {
    fn from(error: jriffle_secrets::Missing) -> Self {
        Self::Project(error.into())
    }
}

/// The engine hands back what an executor or a host gave it.
impl From<jriffle_engine::Error> for Error {
    fn from(error: jriffle_engine::Error) -> Self {
        error
            .downcast()
            .map_or_else(|other| Self::Project(other.into()), |ours| *ours)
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
            Self::BadChoice(_) => return None,
            Self::Inconclusive(_) => "run `jriffle debug` for a command that fits today's code",
            Self::ProgramDidNotStart { .. } => {
                "check that `java -cp CP MAIN` runs, and ends by itself"
            }
        };
        Some(help.to_owned())
    }
}
