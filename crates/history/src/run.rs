//! What is kept of one CI run.

use std::collections::BTreeMap;

use chrono::DateTime;
use serde::{Deserialize, Serialize};

use crate::Key;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    pub name: String,
    /// Of its reports. It is the same wherever they are, and however they are packed.
    pub digest: String,
    /// When it began, in milliseconds since 1970.
    pub time: i64,
    /// Those that ran, in their order.
    pub tests: Vec<Key>,
    pub skipped: Vec<Key>,
    pub failures: Vec<Failed>,
    /// One for each report with a failure, without repeats.
    pub machines: Vec<Machine>,
}

/// One failed attempt at a test. The store has these as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failed {
    pub test: Key,
    /// The test passed when it was tried again, so it did not fail the run.
    pub is_hidden: bool,
    /// Each is empty if the report does not say.
    pub exception: String,
    pub message: String,
    /// The frames of its stack, each as `a.B.c` on a line of its own.
    pub frames: Key,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// Only those that tell its surroundings, since others may hold secrets.
    pub properties: BTreeMap<String, String>,
    /// As `2028-02-29T12:00` in its own zone, or with seconds and a `Z`.
    pub time: Option<String>,
}

impl Run {
    /// As `2027-03-01 12:00`.
    pub fn when(&self) -> String {
        let time = DateTime::from_timestamp_millis(self.time).unwrap_or_default();
        time.format("%Y-%m-%d %H:%M").to_string()
    }
}
