//! Brings the reports of a run with TestNG into the form that others have.

use std::collections::{HashMap, HashSet};

use crate::names::{Entry, Names};
use crate::report::{Report, Writer};

pub fn reconcile(reports: &mut [&mut Report], names: &Names) {
    give_configurations_to_classes(reports, names);
    if reports.iter().any(|it| it.writer != Writer::Build) {
        drop_repeats(reports, names);
    }
}

/// A set-up method is listed only when it fails, so as a test it would never be seen to pass.
fn give_configurations_to_classes(reports: &mut [&mut Report], names: &Names) {
    let method_of = |key| (names.entry(key).class, names.entry(key).name);
    let methods = reports.iter().flat_map(|it| &it.configurations);
    let methods = HashSet::<_>::from_iter(methods.copied().map(method_of));
    if methods.is_empty() {
        return;
    }
    for Report {
        tests, failures, ..
    } in reports.iter_mut().map(|it| &mut **it)
    {
        for key in (tests.iter_mut()).chain(failures.iter_mut().map(|it| &mut it.test)) {
            if methods.contains(&method_of(*key)) {
                let entry = names.entry(*key);
                *key = names.key(Entry { name: "", ..entry }, &mut String::new());
            }
        }
    }
}

/// Of a report whose classes a better one has, only the failures that a retry hid are left. The build lists those as skipped.
fn drop_repeats(reports: &mut [&mut Report], names: &Names) {
    let mut best = HashMap::new();
    for report in reports.iter() {
        for &test in &report.tests {
            let writer = best.entry(names.entry(test).class).or_insert(report.writer);
            *writer = report.writer.min(*writer);
        }
    }
    for report in reports {
        let is_bettered = |&test: &_| best[names.entry(test).class] < report.writer;
        if report.tests.iter().any(is_bettered) {
            report.failures.retain(|it| it.is_hidden);
            report.tests = report.failures.iter().map(|it| it.test).collect();
            report.skipped.clear();
        }
    }
}
