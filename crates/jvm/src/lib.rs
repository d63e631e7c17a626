//! Starts and watches JVMs, and talks to the agent inside them.

mod cache;
mod error;
pub mod invocation;
mod java;
pub mod plan;
pub mod scratch;
pub mod session;
pub mod supervise;
pub mod warm;

pub use cache::Cache;
pub use error::Error;
pub use java::Java;
