//! Reads bytecode and runs nothing.

mod compiled;
pub mod nulls;
mod pattern;
mod problem;
mod scan;

pub use compiled::{Compiled, closure};
pub use problem::Problem;
pub use scan::{Scan, Site, scan};
