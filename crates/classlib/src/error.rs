//! What can be wrong with a class library or with bytes in it.

use std::io;
use std::path::PathBuf;

/// Why some bytes cannot be read or edited. The caller knows which file they came from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) String);

impl Malformed {
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// A class library that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is not a JDK class library: {reason}", path.display())]
    Foreign { path: PathBuf, reason: String },
    #[error("{} is truncated or damaged: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("no class can be read from {}: {reason}", path.display())]
    NoClasses { path: PathBuf, reason: String },
    #[error("{} uses {feature}, which is not supported", path.display())]
    Unsupported { path: PathBuf, feature: String },
}
