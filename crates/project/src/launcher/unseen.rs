//! Checks the tests that the agent saw against the build's own reports.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jriffle_history::tests_in;
use jriffle_jvm::session::JvmLog;
use jriffle_model::{TestName, passes_filter};
use sha2::{Digest, Sha256};

/// A test that ran, as a report has it.
struct Reported<'a> {
    file: &'a Path,
    class: String,
    name: String,
}

/// The tests that the build ran and the agent did not follow, as far as `filter` wants them.
pub fn unseen(jvms: &[JvmLog], reports: &[PathBuf], filter: &[String]) -> BTreeSet<TestName> {
    // TestNG reports its tests a second time, and a script may collect copies.
    let mut contents = HashSet::new();
    let originals = reports.iter().filter(|file| {
        !file
            .parent()
            .is_some_and(|folder| folder.ends_with("junitreports"))
            && fs::read(file).is_ok_and(|bytes| contents.insert(Sha256::digest(bytes)))
    });
    let reported = originals.flat_map(|file| {
        tests_in(file).into_iter().map(|test| Reported {
            file,
            class: test.class,
            name: test.name,
        })
    });
    let mut unseen = surplus(jvms, &Vec::from_iter(reported), filter);
    unseen.extend(jvms.iter().flat_map(|jvm| jvm.unseen.iter().cloned()));
    unseen
}

/// What the agent saw of one class or suite.
#[derive(Default)]
struct Seen<'a> {
    tests: BTreeSet<&'a TestName>,
    jvms: BTreeSet<usize>,
}

fn surplus(jvms: &[JvmLog], reported: &[Reported], filter: &[String]) -> BTreeSet<TestName> {
    let mut seen: HashMap<&str, Seen> = HashMap::new();
    for (at, jvm) in jvms.iter().enumerate() {
        for record in &jvm.records {
            let (name, root) = (&record.start.name, record.start.root.as_deref());
            for class in root.into_iter().chain([name.class()]) {
                seen.entry(class).or_default().jvms.insert(at);
            }
            // A class that fails stands in a report as a test.
            let is_test = !name.is_class() || record.ending.failure().is_some();
            seen.entry(name.class())
                .or_default()
                .tests
                .extend(is_test.then_some(name));
        }
    }
    let (mut known, mut strangers) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for case in reported {
        match case.class_name() {
            Some(class) if seen.contains_key(class) => known.entry(class).or_default().push(case),
            Some(_) if passes_filter(&case.test_name(), None, filter) => strangers.push(case),
            _ => {}
        }
    }
    // A framework may report a test under another class than the agent does, so the numbers must differ too.
    let unreported = seen.iter().map(|(class, it)| {
        it.tests
            .len()
            .saturating_sub(known.get(class).map_or(0, Vec::len))
    });
    if strangers.len() <= unreported.sum() {
        strangers.clear();
    }
    // A class of a known name may have run in one more place, such as another module.
    let twins = known.into_iter().filter(|(class, cases)| {
        cases.iter().unique_by(|case| case.file.parent()).count() > seen[class].jvms.len()
    });
    strangers.extend(twins.flat_map(|(_, cases)| cases));
    strangers.into_iter().map(Reported::test_name).collect()
}

impl Reported<'_> {
    /// A report may give a display name for the class, and then the file's name tells. None for a feature file's title.
    fn class_name(&self) -> Option<&str> {
        let of_file = self.file.file_stem()?.to_str()?.strip_prefix("TEST-")?;
        // Surefire's `reportNameSuffix` follows in parentheses, and in the file's name after a dash.
        let names =
            [&self.class, of_file].map(|name| name.split(['(', '-']).next().unwrap_or(name));
        names.into_iter().find(|name| {
            let simple = name.rsplit_once('.').map(|(_, simple)| simple);
            simple.is_some_and(|it| it.starts_with(char::is_uppercase))
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "._$".contains(c))
        })
    }

    fn test_name(&self) -> TestName {
        let class = self.class_name().unwrap_or(&self.class);
        // With no framework, Surefire puts the class in front of the method.
        let method = self
            .name
            .strip_prefix(class)
            .and_then(|rest| rest.strip_prefix('.'));
        TestName(format!(
            "{class}#{}",
            method.unwrap_or(&self.name).trim_end_matches("()")
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jriffle_jvm::session::Start;

    /// Each of `reported` is a file, a class and a name.
    fn unseen(seen: &[&str], reported: &[[&str; 3]], filter: &[&str]) -> Vec<String> {
        let mut jvm = JvmLog::default();
        for name in seen {
            jvm.start(Start {
                name: TestName((*name).to_owned()),
                ..Start::default()
            });
        }
        let cases = reported.iter().map(|[file, class, name]| Reported {
            file: Path::new(file),
            class: (*class).to_owned(),
            name: (*name).to_owned(),
        });
        let filter = Vec::from_iter(filter.iter().map(|it| (*it).to_owned()));
        let found = surplus(&[jvm], &Vec::from_iter(cases), &filter);
        found.into_iter().map(|name| name.0).collect()
    }

    #[test]
    fn other_names_and_second_reports_of_the_same_tests_raise_no_alarm() {
        let seen = ["a.A", "a.A#x", "a.A$N#y", "a.B#z[1]", "a.B#z[2]"];
        let renamed = [
            ["r/TEST-a.A-jdk8.xml", "a.A(jdk8)", "x"],
            ["r/TEST-a.A.xml", "When empty", "it is"],
            ["r/TEST-a.B.xml", "a.Base", "z"],
            ["r/TEST-a.B.xml", "a.Base", "z"],
            ["s/TEST-cucumber.xml", "Login", "It works"],
        ];
        assert_eq!(unseen(&seen, &renamed, &[]), [""; 0]);
    }

    #[test]
    fn a_test_that_only_the_build_knows_is_named_unless_the_filter_leaves_it_out() {
        // The report of a class that ran twice holds only the second run.
        let seen = ["a.A#x", "a.A#x"];
        let reported = [
            ["r/TEST-a.A.xml", "a.A", "x"],
            ["s/TEST-a.Old.xml", "An old one", "testIt"],
        ];
        assert_eq!(unseen(&seen, &reported, &[]), ["a.Old#testIt"]);
        assert_eq!(unseen(&seen, &reported, &["!Old"]), [""; 0]);
        assert_eq!(unseen(&seen, &reported, &["A#x"]), [""; 0]);
    }

    #[test]
    fn a_class_of_the_same_name_in_another_module_is_counted() {
        let reported = [
            ["r/TEST-a.A.xml", "a.A", "x"],
            ["s/TEST-a.A.xml", "a.A", "x"],
        ];
        assert_eq!(unseen(&["a.A#x"], &reported, &[]), ["a.A#x"]);
    }
}
