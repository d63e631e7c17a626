//! The user's project: its build, its sources, and the executor for its tests.

pub mod build;
pub mod bundle;
mod changes;
mod class_path;
pub mod command;
mod error;
mod host;
mod launcher;
mod leftovers;
mod memory;
mod project;
mod relaunch;
pub mod sources;

pub use changes::{Changes, Unaffected};
pub use class_path::Compilation;
pub use error::Error;
pub use host::with_suite;
pub use launcher::{Launcher, PatchedClasses, PatchedSource, StockRun};
pub use memory::{known_libraries, sources_digest};
pub use project::{Observer, Progress, Project, shell_word};
pub use relaunch::{jvm_arguments, relaunch};
