//! Reads bytecode and runs nothing.

mod affected;
pub mod nulls;
mod pattern;
mod problem;
mod scan;

pub use affected::Affected;
pub use problem::Problem;
pub use scan::{Scan, Site, scan};
