//! How we talk to the agent and the runtime during one run. See docs/agent.md.

mod events;
mod folder;
mod log;

mod trace;

pub use events::{Jvm, Launch, Start};
pub use folder::{Plan, RELAUNCHED, Session, TOOL_OPTIONS};
pub use log::{JvmLog, Record};

pub use trace::Trace;
