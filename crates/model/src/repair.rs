//! What `jriffle verify` and `jriffle fix` found.

use serde::{Deserialize, Serialize};

use crate::{TestId, TestName};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Fixed,
    StillFailing,
    /// It passed on the stock JDK, and fails there now.
    Broken,
    NotRun,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Verified {
    #[serde(flatten)]
    pub test: TestId,
    pub result: Standing,
    /// What was seen, in words that follow "it".
    pub detail: String,
}

/// A patch that has been proved. No two share a file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fix {
    pub tests: Vec<TestName>,
    /// The path of the patch file.
    pub patch: String,
    /// Several are separated by commas.
    pub strategy: String,
    pub summary: String,
    pub changes_main: bool,
    /// The patch, for showing. Its file has the exact bytes.
    pub diff: String,
    pub files: Vec<FixedFile>,
    pub proof: Proof,
}

/// What a patch was proved on. It is empty in results that were stored without it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proof {
    /// A digest of the command, and of the project's files that no patch edits.
    pub project: String,
    /// The digest under which its edits are stored, so that a later call can go on from them.
    pub edits: String,
    /// The tests of the whole suite that failed on the stock JDK with no patch.
    pub already_failing: Vec<TestId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedFile {
    /// Relative to the repository, with `/`.
    pub file: String,
    /// The SHA-256 of the file without the patch, and with it.
    pub before: String,
    pub after: String,
    pub replacements: Vec<Replacement>,
}

/// Whole lines of the original file, and the text that takes their place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    /// Counted from 1. If no line is deleted, the text goes before this one.
    pub first_line: u32,
    pub deleted_lines: u32,
    /// With its line ends.
    pub inserted: String,
}
