//! What names a finding from one run to the next.

use jriffle_model::{Finding, TestId};

/// A case of a parameterized test goes by its row, since its number changes with the other rows.
pub(crate) fn of(finding: &Finding) -> TestId {
    let TestId { module, name } = &finding.test;
    let by_row = finding.row.as_ref().map(|row| name.with_row(row));
    TestId {
        module: module.clone(),
        name: by_row.unwrap_or_else(|| name.clone()),
    }
}
