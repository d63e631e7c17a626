//! `jriffle gate`: runs the real build, and has it try again the failing tests that the baseline lists.
//!
//! The build tool does the retries itself, right after each goal or task that runs tests. So a failure that is
//! not cleared stops it as any failure does, and one that is cleared lets it go on.

mod command;
mod error;
mod judge;
mod run;
mod session;

pub use error::Error;
pub use run::{Gate, step};
