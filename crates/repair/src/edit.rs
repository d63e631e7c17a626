//! One replacement in a text.

use serde::{Deserialize, Serialize};

/// Offsets are those of the file's decoded text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Edit {
    pub fn insertion(start: usize, text: String) -> Self {
        let end = start;
        Self { start, end, text }
    }
}
