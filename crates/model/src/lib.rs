//! The words that every other crate shares.

mod execution;
mod mode;

pub use execution::{ExecutionId, Seed};
pub use mode::Mode;

/// Text that does not name a mode, a seed or an execution.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("`{0}` is not a mode; the modes are off, reverse, stable and full")]
    Mode(String),
    #[error("`{0}` is not a seed; a seed is a decimal integer of 64 bits")]
    Seed(String),
    #[error("`{0}` is not an execution ID; an ID is MODE-SEED, such as stable-42")]
    ExecutionId(String),
}
