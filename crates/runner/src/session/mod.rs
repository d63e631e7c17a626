//! How we talk to the agent and the runtime during one run. See docs/agent.md.

mod events;
mod folder;
mod log;
mod relaunch;
mod trace;

pub use events::{Jvm, Launch, Start};
pub use folder::{Plan, Session};
pub use log::{JvmLog, Record};
pub use relaunch::{jvm_arguments, relaunch};
pub use trace::Trace;
