//! Starts JVMs on the shuffled class library.

mod cache;
mod error;
mod java;
mod launch;
mod process;

pub use cache::Cache;
pub use error::Error;
pub use java::Java;
pub use launch::{Invocation, Shuffle};
pub use process::hand_over;
