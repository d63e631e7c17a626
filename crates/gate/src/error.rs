#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Project(#[from] jriffle_project::Error),
    #[error(transparent)]
    Report(#[from] jriffle_report::Error),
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
