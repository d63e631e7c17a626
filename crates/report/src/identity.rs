//! What names a finding from one run to the next.

use jriffle_model::{Finding, TestId};

/// A case of a parameterized test goes by its row, since its number changes with the other rows.
pub(crate) fn of(finding: &Finding) -> TestId {
    match &finding.row {
        Some(row) => finding.test.sibling(&finding.test.name.with_row(row).0),
        None => finding.test.clone(),
    }
}
