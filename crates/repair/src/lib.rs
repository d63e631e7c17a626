//! Proposes patches to Java sources for the causes that `jriffle debug` names, and proves them.
//!
//! Java's types are only guessed from the source, so a candidate is a repair only once
//! `fix` has compiled and run it. Only `fix` and `verify` write files and run builds.

mod candidate;
mod change;
mod edit;
mod error;
mod fix;
#[cfg(test)]
mod fixture;
mod helper;
mod java;
mod lead;
mod memo;
mod patch;
mod probe;
mod project;
mod propose;
mod strategy;
mod verify;

use candidate::Candidate;
use change::FileChange;
pub use error::Error;
pub use fix::{Fixing, Repairs, advise, apply, awaiting_cause, fix, need_new_proof};
use lead::Lead;
use memo::Memo;
use patch::Patch;
use project::Project;
use propose::propose;
pub use verify::{Verification, findings_named, verify};
