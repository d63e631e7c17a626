//! The baseline's `null` entries.

use std::collections::{BTreeSet, HashSet};

use jriffle_analysis::nulls::Site;
use jriffle_model::TestName;

use super::Baseline;
use super::entry::{Entry, spelled};
use crate::nulls::subject;
use crate::{Error, NullsReport};

fn entry(site: &Site) -> Entry {
    Entry::Null(spelled(&subject(site)))
}

impl Baseline {
    /// Marks the sites that this baseline accepts, and names its stale entries.
    pub fn apply_to_nulls(&self, report: &mut NullsReport) {
        let entries: HashSet<_> = self.entries().collect();
        let sites = &mut report.findings.sites;
        for site in sites.iter_mut() {
            site.accepted = entries.contains(&entry(site));
        }
        report.accepted_sites = sites.iter().filter(|site| site.accepted).count();
        report.new_sites = sites.len() - report.accepted_sites;
        report.stale_baseline = self.stale_nulls(report).iter().map(Entry::line).collect();
    }

    /// Adds the new sites, drops the stale entries, and writes the file.
    pub fn update_nulls(&mut self, report: &NullsReport) -> Result<(), Error> {
        let mut new: BTreeSet<_> = report.findings.sites.iter().map(entry).collect();
        self.entries().for_each(|known| _ = new.remove(known));
        let stale = self.stale_nulls(report);
        let new = new.into_iter().map(|entry| (entry, None));
        self.edit(&stale.into_iter().collect(), new.collect());
        self.write()
    }

    /// Only a run that has reported on the class, and has read the callee, says that a site is gone.
    fn stale_nulls(&self, report: &NullsReport) -> Vec<Entry> {
        let findings = &report.findings;
        let found: HashSet<_> = findings
            .sites
            .iter()
            .chain(&report.held_back)
            .map(entry)
            .collect();
        let class = |method: &str| TestName(method.into()).class().trim().to_owned();
        let was_covered = |subject: &str| {
            subject.split_once(" in ").is_some_and(|(callee, caller)| {
                findings.own_classes.contains(&class(caller))
                    && findings.missing.binary_search(&class(callee)).is_err()
            })
        };
        let is_stale = |entry: &&Entry| matches!(entry, Entry::Null(subject) if was_covered(subject) && !found.contains(entry));
        self.entries().filter(is_stale).cloned().collect()
    }
}
