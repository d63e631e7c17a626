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
    pub strategy: String,
    /// One sentence.
    pub summary: String,
    pub patch: Patch,
    /// It is tried only after all others.
    pub is_last_resort: bool,
}

impl Candidate {
    pub(crate) fn new(strategy: &'static str, summary: String, patch: Patch) -> Self {
        Self {
            strategy: strategy.to_owned(),
            summary,
            patch,
            is_last_resort: false,
        }
    }

    pub(crate) fn last_resort(self, is_last_resort: bool) -> Self {
        Self {
            is_last_resort,
            ..self
        }
    }

    /// Both as one, or `None` if their edits overlap.
    pub fn and(&self, other: &Self) -> Option<Self> {
        let patch = self.patch.merge(&other.patch)?;
        if patch == self.patch {
            return Some(self.clone());
        }
        let (initial, remainder) = other.summary.split_at_checked(1)?;
        let so_far = self.summary.trim_end_matches('.');
        Some(Self {
            strategy: match self.strategy == other.strategy {
                true => self.strategy.clone(),
                false => "combined".to_owned(),
            },
            summary: format!("{so_far}; {}{remainder}", initial.to_lowercase()),
            is_last_resort: self.is_last_resort || other.is_last_resort,
            patch,
        })
    }

    pub(crate) fn cost(&self) -> usize {
        let main = if self.patch.changes_main() {
            MAIN_CODE_FACTOR
        } else {
            1
        };
        let assertion = if self.patch.loosened().is_empty() {
            1
        } else {
            ASSERTION_FACTOR
        };
        (BASE_COST + self.patch.size()) * main * assertion
    }
}
