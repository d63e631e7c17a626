//! How we talk to the agent and the runtime during one run. See docs/agent.md.

mod events;
mod exchange;
mod folder;
mod log;
pub mod trace;

pub use events::{Jvm, Launch, Start};
pub use exchange::{Exchange, ITEM_END, LogLine, entry};
pub use folder::{Plan, RELAUNCHED, Session, TOOL_OPTIONS};
pub use log::{JvmLog, Record};
