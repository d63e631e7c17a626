//! How we talk to the agent and the runtime during one run. See docs/agent.md.

mod events;
mod exchange;
mod folder;
mod log;

pub use events::{Fitness, Jvm, Launch, Start};
pub use exchange::Exchange;
pub use folder::{RELAUNCHED, Session, Setup, TOOL_OPTIONS};
pub use log::{JvmLog, Record};
