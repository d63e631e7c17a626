//! What the attempts of one goal or task mean, and what is to run again.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use jriffle_history::{Failed, History, Run, is_identifier};
use jriffle_model::TestId;
use jriffle_report::{GatedCase, GatedFailure, GatedSuite, Listing};

const MOST_RETRIES: usize = 3;

pub struct Judge<'a> {
    pub suite: GatedSuite,
    listing: &'a dyn Fn(&TestId) -> Listing,
    /// Whether the build tries tests again by itself. If not, two entries of one name are two tests.
    has_reruns: bool,
    /// It skips the tests that depend on a failed one, in any class.
    may_be_testng: bool,
    places: HashMap<String, usize>,
    /// Of each failed case, the method that its stack shows.
    methods: HashMap<usize, String>,
    attempts: usize,
}

/// The runner has not taken the choice of tests, as TestNG does not if one depends on a test that is left out.
fn is_refusal(failed: &Failed, reports: &History) -> bool {
    reports.entry(failed.test).class.starts_with("Gradle Test ")
        || ["No tests found matching", "TestEngine with ID"]
            .iter()
            .any(|it| failed.message.starts_with(it))
}

impl<'a> Judge<'a> {
    pub fn new(module: &str, has_reruns: bool, listing: &'a dyn Fn(&TestId) -> Listing) -> Self {
        Self {
            suite: GatedSuite {
                module: module.to_owned(),
                ..GatedSuite::default()
            },
            listing,
            has_reruns,
            may_be_testng: false,
            places: HashMap::new(),
            methods: HashMap::new(),
            attempts: 0,
        }
    }

    fn place(&mut self, name: String) -> usize {
        let cases = &mut self.suite.cases;
        *self.places.entry(name).or_insert_with_key(|name| {
            cases.push(GatedCase {
                name: name.clone(),
                ..GatedCase::default()
            });
            cases.len() - 1
        })
    }

    /// Takes the reports of the first run, and then those of each retry.
    pub fn see(&mut self, reports: &History) {
        self.attempts += 1;
        let none = Run::default();
        let run = reports.runs.first().unwrap_or(&none);
        if self.attempts == 1 {
            self.suite.time = run.time;
            self.suite.properties = run
                .machines
                .first()
                .map(|it| it.properties.clone())
                .unwrap_or_default();
        } else if run.failures.iter().any(|it| is_refusal(it, reports)) {
            return;
        }
        self.may_be_testng |= run.failures.iter().any(|failed| {
            // Surefire 2 trims the runner's frames away.
            let has = |name: &str| reports.frames(failed.frames).any(|it| it.contains(name));
            has("org.testng.") || !has("junit.")
        });
        let name = |key| reports.entry(key).test_name();
        let failures = run.failures.iter().into_group_map_by(|it| name(it.test));
        let classes = HashSet::<_>::from_iter(
            run.tests
                .iter()
                .map(|it| reports.entry(*it).class.to_owned()),
        );
        // A class has no entry of its own once its set-up works.
        let mended = classes
            .into_iter()
            .filter(|it| self.places.contains_key(it));
        for name in Vec::from_iter(run.tests.iter().map(|it| name(*it)).chain(mended).unique()) {
            let own = failures.get(&name).map_or(&[][..], Vec::as_slice);
            let at = self.place(name);
            self.take(at, own, reports);
        }
        for &skipped in &run.skipped {
            self.place(name(skipped));
        }
    }

    /// A retry may run a test that was not asked for. That changes nothing about one that has already passed or is not listed.
    fn take(&mut self, at: usize, failures: &[&Failed], reports: &History) {
        let case = &mut self.suite.cases[at];
        if case.attempts > 0 && (case.has_passed || case.listing != Listing::Listed) {
            return;
        }
        case.attempts += 1;
        case.has_passed = failures.iter().all(|it| it.is_hidden && self.has_reruns);
        case.failures.extend(failures.iter().map(|it| GatedFailure {
            exception: it.exception.clone(),
            message: it.message.clone(),
            frames: reports.frames(it.frames).map(str::to_owned).collect(),
        }));
        if case.attempts > 1 || case.has_passed {
            return;
        }
        let test = TestId::new(&self.suite.module, &case.name);
        let class = format!("{}.", test.name.class());
        let mut methods = case.failures.iter().map(|failure| {
            let mut frames = failure.frames.iter().rev();
            frames.find_map(|it| it.strip_prefix(&class))
        });
        // Cases of two methods may have one name.
        let method = methods.all_equal_value().ok().flatten();
        let method = method.filter(|_| !test.name.is_class()).map(str::to_owned);
        // Gradle reports a display name, where the baseline may have the method's.
        let own = test.name.method().split_once('#').map_or("", |it| it.1);
        let shown = method
            .iter()
            .filter(|_| !is_identifier(own))
            .map(|it| test.sibling(&format!("{}#{it}", test.name.class())));
        case.listing = shown
            .chain([test.clone()])
            .map(|it| (self.listing)(&it))
            .max()
            .unwrap_or_default();
        self.methods.extend(method.map(|it| (at, it)));
    }

    /// Each as a class and a method, which is empty for the whole class.
    pub fn to_retry(&self) -> BTreeSet<(&str, &str)> {
        let (cases, mut wanted) = (&self.suite.cases, BTreeSet::new());
        let parts = |at: usize| {
            let (class, name) = cases[at]
                .name
                .split_once('#')
                .unwrap_or((&cases[at].name, ""));
            let name = name.split('[').next().filter(|it| is_identifier(it));
            (
                class,
                name.or(self.methods.get(&at).map(String::as_str))
                    .unwrap_or(""),
            )
        };
        let is_open = |it: &GatedCase| {
            it.has_failed() && it.listing == Listing::Listed && self.attempts <= MOST_RETRIES
        };
        for at in cases.iter().positions(is_open) {
            let (class, method) = parts(at);
            // A name that was taken for the method's may have been none.
            let was_missed = self.attempts > 1 && cases[at].attempts == 1;
            wanted.insert((class, if was_missed { "" } else { method }));
        }
        if self.may_be_testng && !wanted.is_empty() {
            let skipped = cases.iter().positions(|it| it.attempts == 0).map(parts);
            // Each may depend on a test that has passed.
            let is_late = self.attempts > 1;
            wanted
                .extend(skipped.map(|(class, method)| (class, if is_late { "" } else { method })));
        }
        wanted
    }
}

#[cfg(test)]
mod tests {
    use std::time::UNIX_EPOCH;

    use super::*;

    /// Each word of an attempt is a test: `a` has passed, `a!` failed, `a-` was skipped and `a?` not found.
    /// `!` is the class, and `_` a space.
    /// Gives what failed in the end, what was cleared, and what was asked for after each attempt.
    fn judged(attempts: &[&str]) -> [String; 3] {
        let listing = |test: &TestId| match test.name.is_class() || test.name.0.contains("#listed")
        {
            true => Listing::Listed,
            false => Listing::Unlisted,
        };
        let (mut judge, mut asked, folder) = (
            Judge::new("", false, &listing),
            Vec::new(),
            tempfile::tempdir().unwrap(),
        );
        for attempt in attempts {
            let case = |word: &str| {
                let inside = match word.chars().last() {
                    Some('!') => {
                        "<failure>at T.helper(T.java:1)\n at T.listedToo(T.java:2)</failure>"
                    }
                    Some('-') => "<skipped/>",
                    Some('?') => "<error message='No tests found matching listed'/>",
                    _ => "",
                };
                let name = word.trim_end_matches(['!', '-', '?']).replace('_', " ");
                format!("<testcase classname='T' name='{name}'>{inside}</testcase>")
            };
            let cases = String::from_iter(attempt.split_whitespace().map(case));
            std::fs::write(
                folder.path().join("a.xml"),
                format!("<testsuite>{cases}</testsuite>"),
            )
            .unwrap();
            judge.see(&History::written_since(&[folder.path().into()], UNIX_EPOCH));
            asked.push(
                judge
                    .to_retry()
                    .iter()
                    .map(|it| format!("#{}", it.1))
                    .join(""),
            );
        }
        let names = |is: fn(&GatedCase) -> bool| {
            judge
                .suite
                .cases
                .iter()
                .filter(|it| is(it))
                .map(|it| &it.name)
                .join(" ")
        };
        [
            names(GatedCase::has_failed),
            names(GatedCase::is_cleared),
            asked.join(","),
        ]
    }

    #[test]
    fn only_a_listed_test_is_tried_again_and_three_times_at_most() {
        assert_eq!(
            judged(&["a listed! b!", "listed! b", "listed"]),
            ["T#b", "T#listed", "#listed,#listed,"]
        );
        assert_eq!(
            judged(&["listed!"; 4]),
            ["T#listed", "", "#listed,#listed,#listed,"]
        );
    }

    #[test]
    fn a_retry_that_does_not_run_the_test_clears_nothing() {
        assert_eq!(
            judged(&["listed!", "", "listed-", "a"]),
            ["T#listed", "", "#listed,#,#,"]
        );
    }

    #[test]
    fn a_choice_that_the_runner_refuses_is_widened_to_the_class() {
        assert_eq!(
            judged(&["listed!", "?", "listed"]),
            ["", "T#listed", "#listed,#,"]
        );
    }

    #[test]
    fn a_second_test_of_the_same_name_hides_no_failure() {
        assert_eq!(judged(&["a! a"]), ["T#a", "", ""]);
    }

    #[test]
    fn tests_that_a_cleared_failure_had_kept_from_running_must_pass_too() {
        assert_eq!(judged(&["!", "a b!"]), ["T#b", "T", "#,"]);
        assert_eq!(
            judged(&["listed! b-", "listed b!"]),
            ["T#b", "T#listed", "#b#listed,"]
        );
    }

    #[test]
    fn a_display_name_is_listed_and_tried_by_the_method_in_its_stack() {
        assert_eq!(
            judged(&["it_works!", "it_works"]),
            ["", "T#it works", "#listedToo,"]
        );
    }
}
