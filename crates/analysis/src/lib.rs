//! Reads bytecode and runs nothing.

mod scan;

pub use jriffle_classlib::Error;
pub use scan::{Problem, Scan, Site, scan};
