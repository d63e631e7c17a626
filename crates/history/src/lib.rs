//! Reads the test reports of CI runs, keeps them, and tells what they say of each test. It starts no JVM.

mod error;
mod files;
mod history;
mod leads;
mod names;
mod read;
mod record;
mod report;
mod run;
mod store;
mod testng;
#[cfg(test)]
mod tests;

pub use error::{Error, Unread};
pub use history::{History, tests_in};
pub use names::{Entry, Key, is_identifier};
pub use record::{Kind, Mark, Record, Records, Status};
pub use run::{Failed, Run};
pub use store::is_store;
