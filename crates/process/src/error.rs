use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start {}: {cause}", program.display())]
    Start { program: PathBuf, cause: io::Error },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn starting(program: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| {
            let program = program.into();
            Self::Start { program, cause }
        }
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Interrupted)
    }

    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = "check that the file is complete, and built for this machine";
        matches!(self, Self::Start { .. }).then(|| help.to_owned())
    }
}
