//! Clock, random and environment reads. They have no executions: they explain what varies by itself.

mod flaky;
mod pin;
mod program;
mod secrets;

pub(crate) use flaky::explain;
pub use program::{Check, Checked, check};
pub use secrets::{Setting, is_local};
