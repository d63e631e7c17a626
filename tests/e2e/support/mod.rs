//! What the end-to-end tests share.

mod fixtures;
mod jdks;
pub mod package;
mod process;
pub mod project;
pub mod sarif;
mod scratch;

pub use fixtures::{class_path, compile, junit4, maven_jar};
pub use jdks::{Jdk, jdks, newest, oldest_and_newest};
pub use process::{Run, instrument, jriffle};
pub use scratch::temp_dir;
