//! A patch that may mend a test, and what it costs to review.

use crate::Patch;

/// What reviewing any patch costs, in bytes, so that a few bytes more or less decide nothing.
const BASE_COST: usize = 40;
const MAIN_CODE_FACTOR: usize = 3;
/// A rewritten assertion mends one test, and leaves the cause to the next.
const ASSERTION_FACTOR: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// In kebab case. A merged candidate has the strategy of its parts, or `combined` if they differ.
    pub strategy: &'static str,
    /// One sentence.
    pub summary: String,
    pub patch: Patch,
    /// For each rewritten assertion, `patch` with that assertion's expected value made wrong.
    /// The test must fail with each of them, or the assertion no longer checks anything.
    pub sabotage: Vec<Patch>,
}

impl Candidate {
    pub(crate) fn new(strategy: &'static str, summary: String, patch: Patch) -> Self {
        Self {
            strategy,
            summary,
            patch,
            sabotage: Vec::new(),
        }
    }

    pub(crate) fn cost(&self) -> usize {
        let main = if self.patch.changes_main() {
            MAIN_CODE_FACTOR
        } else {
            1
        };
        let assertion = if self.sabotage.is_empty() {
            1
        } else {
            ASSERTION_FACTOR
        };
        (BASE_COST + self.patch.size()) * main * assertion
    }
}
