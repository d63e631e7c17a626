//! `jriffle entropy check` and `replay`: the clock, random and environment reads behind a program's outcome.

mod commands;
mod program;
mod shell;

pub use commands::{Served, check, replay};

pub use program::Program;
pub use shell::for_shell;
