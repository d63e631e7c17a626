//! Clock, random and environment reads. They are no kind, since nothing varies them: they explain what varies by itself.

mod flaky;
mod pin;
mod program;
mod rare;
mod secrets;
mod values;

pub(crate) use flaky::{explain, explain_rare};
pub use program::{Check, Checked, check};
pub(crate) use rare::{Repeated, repeat};
pub use secrets::{Setting, is_local};
