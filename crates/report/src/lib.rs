//! Results as text, JSON, JUnit XML and HTML, and the files that keep them.

mod baseline;
mod error;
mod folder;
mod html;
mod json;
mod junit;
mod merge;
mod report;
mod store;
mod text;
mod words;

pub use baseline::Baseline;
pub use error::Error;
pub use folder::Folder;
pub use json::{MAX_RUNS, SCHEMA, read};
pub use merge::merge;
pub use report::{Outcome, Report};
pub use words::{harmless, harmless_lines};
