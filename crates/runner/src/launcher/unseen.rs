//! Checks the tests that the agent saw against the build's own reports.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use jriffle_engine::is_named;
use jriffle_model::TestName;

use crate::build::junit_xml;
use crate::session::{JvmLog, Record};

/// A test that ran, as a report has it.
pub struct Reported {
    pub class: String,
    pub name: String,
    pub has_passed: bool,
}

/// The tests that the build ran and the agent did not follow, as far as `filter` wants them.
pub fn unseen(jvms: &[JvmLog], reports: &[PathBuf], filter: &[String]) -> BTreeSet<TestName> {
    // A file that cannot be read shows no test.
    let cases = reports.iter().flat_map(|file| junit_xml::cases(file));
    let reported = Vec::from_iter(cases.map(|(class, name, has_passed)| Reported {
        class,
        name,
        has_passed,
    }));
    let records = Vec::from_iter(jvms.iter().flat_map(|jvm| &jvm.records));
    let mut unseen = surplus(&records, &reported, filter);
    unseen.extend(jvms.iter().flat_map(|jvm| jvm.unseen.iter().cloned()));
    unseen
}

/// Reports may call a class by any display name, so a name that we do not know counts only if the numbers differ too.
fn surplus(records: &[&Record], reported: &[Reported], filter: &[String]) -> BTreeSet<TestName> {
    let mut tests_of: HashMap<&str, BTreeSet<&TestName>> = HashMap::new();
    let mut started = 0;
    for Record { start, ending, .. } in records {
        let tests = tests_of.entry(start.name.class()).or_default();
        // A class that fails stands in a report as a test.
        if !start.name.is_class() || ending.failure().is_some() {
            tests.insert(&start.name);
            started += 1;
        }
    }
    let mut unnamed: HashMap<&str, usize> = tests_of
        .iter()
        .map(|(class, tests)| (*class, tests.len()))
        .collect();
    let (mut strangers, mut passed) = (Vec::new(), Vec::new());
    for case in reported {
        match unnamed.get_mut(without_suffix(&case.class)) {
            Some(left) => *left = left.saturating_sub(1),
            None if is_wanted(&case.test_name(), filter) => strangers.push(case),
            None => continue,
        }
        passed.extend(case.has_passed.then_some(case));
    }
    let suspects = if strangers.len() > unnamed.values().sum() {
        strangers
    } else if passed.len() > started {
        // A class of a known name has run elsewhere too, as in another module.
        let mut left: HashMap<&str, usize> = HashMap::new();
        records
            .iter()
            .filter(|it| !it.start.name.is_class())
            .for_each(|it| *left.entry(it.start.name.class()).or_default() += 1);
        passed.retain(|case| {
            let left = left.entry(without_suffix(&case.class)).or_default();
            std::mem::replace(left, left.saturating_sub(1)) == 0
        });
        passed
    } else {
        Vec::new()
    };
    let displays = BTreeSet::from_iter(records.iter().flat_map(|it| it.start.display.as_deref()));
    let (doubtful, sure): (Vec<_>, Vec<_>) = suspects
        .into_iter()
        .partition(|case| displays.contains(&*case.class) || displays.contains(&*case.name));
    let named = if sure.is_empty() { doubtful } else { sure };
    named.into_iter().map(Reported::test_name).collect()
}

impl Reported {
    fn test_name(&self) -> TestName {
        TestName(format!(
            "{}#{}",
            without_suffix(&self.class),
            self.name.trim_end_matches("()")
        ))
    }
}

/// Surefire's `reportNameSuffix` follows the class in parentheses.
fn without_suffix(class: &str) -> &str {
    let bare = class.split_once('(').map(|(bare, _)| bare);
    bare.filter(|bare| !bare.contains(' ')).unwrap_or(class)
}

fn is_wanted(test: &TestName, filter: &[String]) -> bool {
    let (excluded, included): (Vec<_>, Vec<_>) = filter.iter().partition(|it| it.starts_with('!'));
    (included.is_empty() || included.iter().any(|it| is_named(test, None, it)))
        && !excluded.iter().any(|it| is_named(test, None, &it[1..]))
}

#[cfg(test)]
mod tests {
    use jriffle_engine::Ending;

    use super::*;
    use crate::session::Start;

    fn unseen(seen: &[&str], reported: &[(&str, &str)], filter: &[&str]) -> Vec<String> {
        let record = |name: &&str| Record {
            start: Start {
                name: TestName((*name).to_owned()),
                ..Start::default()
            },
            ending: Ending::Passed,
            millis: 0,
        };
        let records = Vec::from_iter(seen.iter().map(record));
        let case = |(class, name): &(&str, &str)| Reported {
            class: (*class).to_owned(),
            name: (*name).to_owned(),
            has_passed: true,
        };
        let filter = Vec::from_iter(filter.iter().map(|it| (*it).to_owned()));
        let found = surplus(
            &Vec::from_iter(&records),
            &Vec::from_iter(reported.iter().map(case)),
            &filter,
        );
        found.into_iter().map(|name| name.0).collect()
    }

    #[test]
    fn other_names_for_the_same_tests_raise_no_alarm() {
        let seen = ["a.A", "a.A#x", "a.A$N#y", "a.B#z[1]", "a.B#z[2]"];
        let renamed = [
            ("a.A(jdk8)", "x"),
            ("When empty", "it is"),
            ("a.A", "z"),
            ("Rows", "two"),
        ];
        assert_eq!(unseen(&seen, &renamed, &[]), [""; 0]);
    }

    #[test]
    fn a_test_that_only_the_build_knows_is_named_unless_the_filter_leaves_it_out() {
        // The report of a class that ran twice holds only the second run.
        let seen = ["a.A#x", "a.A#x"];
        let reported = [("a.A", "x"), ("a.Old", "testIt")];
        assert_eq!(unseen(&seen, &reported, &[]), ["a.Old#testIt"]);
        assert_eq!(unseen(&seen, &reported, &["!Old"]), [""; 0]);
        assert_eq!(unseen(&seen, &reported, &["A#x"]), [""; 0]);
    }

    #[test]
    fn a_class_of_the_same_name_in_another_module_is_counted() {
        assert_eq!(
            unseen(&["a.A#x"], &[("a.A", "x"), ("a.A", "x")], &[]),
            ["a.A#x"]
        );
    }
}
