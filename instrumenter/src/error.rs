//! Why a boot jar could not be made, and what to do about it.

use crate::OLDEST_JDK;
use jriffle_classlib::{Error as LibraryError, Malformed};
use std::io;
use std::path::PathBuf;

/// Each message is complete: it names the file and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is unreadable, foreign, truncated or in an unsupported format.
    #[error(transparent)]
    Library(#[from] LibraryError),
    #[error("{} is already instrumented", path.display())]
    AlreadyInstrumented { path: PathBuf },
    #[error("{} is from JDK {feature}, which is too old", path.display())]
    TooOld { path: PathBuf, feature: u16 },
    #[error("the output {} is the input {}", out.display(), input.display())]
    OutputIsInput { out: PathBuf, input: PathBuf },
    #[error("the output {} is a JDK's class library", out.display())]
    OutputIsLibrary { out: PathBuf },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    /// A catalogue file is wrong whatever the JDK. `place` is the file, and the rule if known.
    #[error("{place}: {reason}")]
    Catalogue { place: String, reason: String },
    #[error("{rule} does not fit {}: {reason}", library.display())]
    Rule {
        rule: String,
        library: PathBuf,
        reason: String,
    },
    #[error("the runtime class {class} does not fit {}: {reason}", library.display())]
    Runtime {
        class: String,
        library: PathBuf,
        reason: String,
    },
    #[error("cannot hook the test framework's class {class}: {reason}")]
    Framework { class: String, reason: String },
}

impl Error {
    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::Library(LibraryError::Unreadable { .. } | LibraryError::Foreign { .. } | LibraryError::NoClasses { .. }) => {
                "pass a JDK's home folder, or its rt.jar, java.base.jmod, jmods folder or lib/modules".into()
            }
            Self::Library(LibraryError::Damaged { .. }) => "copy the file again, or reinstall the JDK".into(),
            Self::Library(LibraryError::Unsupported { .. }) => "pass the full JDK that this one was made from".into(),
            Self::AlreadyInstrumented { .. } => "pass the JDK's own rt.jar, or its home folder".into(),
            Self::TooOld { .. } => format!("use JDK {OLDEST_JDK} or later"),
            Self::OutputIsInput { .. } | Self::OutputIsLibrary { .. } => {
                "name a new file, such as out.jar: the boot jar is used beside the JDK's classes".into()
            }
            Self::Unwritable { .. } => "name a file in a folder that exists and that you can write to".into(),
            Self::Framework { .. } => "docs/agent.md lists the versions that jriffle knows".into(),
            Self::Catalogue { .. } => "docs/catalogue.md describes the format".into(),
            Self::Rule { .. } | Self::Runtime { .. } => {
                "this JDK differs from those that the catalogue knows: update jriffle, or see docs/catalogue.md".into()
            }
        })
    }
}

/// A failure inside one rule or runtime class, before it is known which.
#[derive(Debug, derive_more::From)]
pub(crate) enum Problem {
    #[from]
    Library(LibraryError),
    Mismatch(String),
}

impl Problem {
    pub fn into_error(self, mismatch: impl FnOnce(String) -> Error) -> Error {
        match self {
            Self::Library(error) => error.into(),
            Self::Mismatch(reason) => mismatch(reason),
        }
    }

    /// Says where a mismatch is.
    pub fn within(self, place: &str) -> Self {
        match self {
            Self::Mismatch(reason) => Self::Mismatch(format!("in {place}, {reason}")),
            library @ Self::Library(_) => library,
        }
    }
}

impl From<Malformed> for Problem {
    fn from(reason: Malformed) -> Self {
        Self::Mismatch(reason.to_string())
    }
}

/// A [`Problem::Mismatch`] from format arguments.
macro_rules! mismatch {
    ($($reason:tt)*) => { $crate::error::Problem::Mismatch(format!($($reason)*)) };
}
pub(crate) use mismatch;
