//! Results as text, JSON, JUnit XML, HTML and SARIF, and the files that keep them.

mod alerts;
mod baseline;
mod causes;
mod debugged;
mod error;
mod escape;
mod fixes;
mod folder;
mod gated;
mod history;
mod html;
mod identity;
mod json;
mod junit;
mod markdown;
mod merge;
mod nulls;
mod numbers;
mod report;
pub mod sarif;
mod store;
mod text;
mod words;

pub use baseline::{Baseline, Listing};
pub use debugged::Debugged;
pub use error::Error;
pub use escape::{harmless, harmless_lines};
pub use fixes::{Fixed, write_verified};
pub use folder::Folder;
pub use gated::{Gated, GatedCase, GatedFailure, GatedSuite};
pub use history::HistoryReport;
pub use json::{MAX_RUNS, read, write_json};
pub use merge::merge;
pub use nulls::NullsReport;
pub use report::{Outcome, Report};
