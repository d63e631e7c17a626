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

    /// Both as one, or `None` if their edits overlap.
    pub fn and(&self, other: &Self) -> Option<Self> {
        let patch = self.patch.merge(&other.patch)?;
        if patch == self.patch {
            return Some(self.clone());
        }
        let ours = self.sabotage.iter().map(|it| it.merge(&other.patch));
        let theirs = other.sabotage.iter().map(|it| it.merge(&self.patch));
        let (initial, remainder) = other.summary.split_at_checked(1)?;
        let so_far = self.summary.trim_end_matches('.');
        Some(Self {
            strategy: match self.strategy == other.strategy {
                true => self.strategy,
                false => "combined",
            },
            summary: format!("{so_far}; {}{remainder}", initial.to_lowercase()),
            patch,
            sabotage: ours.chain(theirs).collect::<Option<_>>()?,
        })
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
