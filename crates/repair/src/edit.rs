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

    /// Its text, with as many line ends as `old` has.
    pub fn in_place_of(&self, old: &str) -> String {
        let lines = self.text.split('\n').map(|line| {
            let line = line.trim_end_matches('\r');
            let comment = line.find("//").filter(|&at| !line[at..].contains('"'));
            &line[..comment.unwrap_or(line.len())]
        });
        let text = Vec::from_iter(lines).join(" ");
        text + &"\n".repeat(old.matches('\n').count())
    }
}
