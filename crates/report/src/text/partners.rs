//! Tests that depend on the same earlier tests, in the terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use jriffle_kinds::KINDS;
use jriffle_model::Finding;

use super::style::{LISTED, shortened};
use crate::{numbers, words};

/// A finding of a kind that needs no other tests is a group of its own. The largest comes first.
pub(super) fn groups<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for finding in findings {
        let partners = (&finding.test.module, &finding.needs, finding.setters());
        let place = match finding.kind() {
            Some(kind) if KINDS.get(kind).nature.needs_others => {
                *places.entry(partners).or_insert(groups.len())
            }
            _ => groups.len(),
        };
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(finding);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

pub(super) fn write_others(out: &mut dyn Write, others: &[&Finding]) -> io::Result<()> {
    if !others.is_empty() {
        writeln!(
            out,
            "  The same holds for {}:",
            numbers::count(others.len(), "more test")
        )?;
    }
    for finding in others.iter().take(LISTED) {
        writeln!(out, "    {}", shortened(&words::label(finding)))?;
    }
    match others.len().saturating_sub(LISTED) {
        0 => Ok(()),
        left => writeln!(out, "    ... and {left} more"),
    }
}
