//! Proposes patches to Java sources for the causes that `jriffle debug` names.
//!
//! Nothing here writes a file or runs a build. Java's types are only guessed from the
//! source, so a candidate is a repair only once the caller has compiled and run it.

mod candidate;
mod change;
mod edit;
mod error;
#[cfg(test)]
mod fixture;
mod java;
mod lead;
mod patch;
mod probe;
mod project;
mod propose;
mod strategy;

pub use candidate::Candidate;
pub use change::{FileChange, Replacement};
pub use error::Error;
pub use lead::Lead;
pub use patch::Patch;
pub use project::Project;
pub use propose::propose;
