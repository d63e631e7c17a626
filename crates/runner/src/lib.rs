//! Starts JVMs and builds on the shuffled class library.

mod build;
mod cache;
mod changes;
mod command;
mod debug;
pub mod entropy;
mod error;
mod explore;
mod host;
mod java;
mod launch;
mod launcher;
mod leftovers;
mod memory;
mod process;
mod project;
mod replay;
mod scratch;
mod secrets;
mod session;
mod sources;
mod supervise;

pub use cache::Cache;
pub use debug::{DEFAULT_BUDGET, Debugging, debug};
pub use error::Error;
pub use explore::{Exploration, explore};
pub use java::Java;
pub use jriffle_shrink as reduce;
pub use launch::indirect::{Tally, run_indirectly};
pub use launch::{Invocation, Shuffle};
pub use process::hand_over;
pub use project::{Observer, Progress, Project, shell_word};
pub use replay::{IdeFlags, Replay, Replayed, replay, replay_as_tried};
pub use scratch::Scratch;
pub use session::{jvm_arguments, relaunch};
pub use sources::Sources;
