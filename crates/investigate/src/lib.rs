//! The work of `jriffle test`, `debug`, `replay` and `entropy`, between the engine and a project.

mod debug;
pub mod entropy;
mod explore;
mod replay;

pub use debug::{DEFAULT_BUDGET, Debugging};
pub use explore::{Exploration, explore};
pub use replay::{IdeFlags, Replay, Replayed, replay};
