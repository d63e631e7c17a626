//! Finds the tests of a report among those of the stock run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use jriffle_model::TestId;

use crate::ci_run::{CiTest, OF_CLASSES};
use crate::observation::Observation;

const OF_SET_UP: [&str; 6] = ["setup", "teardown", "before", "after", "init", "clean"];

pub enum Match {
    Methods(BTreeSet<TestId>),
    /// The set-up or teardown of these classes failed.
    Classes(BTreeSet<TestId>),
    None,
}

pub struct Names<'a> {
    classes: BTreeMap<&'a str, BTreeSet<TestId>>,
    /// The methods under every name that a report may give them.
    methods: HashMap<String, BTreeSet<TestId>>,
    /// The report's tests by their file and their name for the class.
    listed: HashMap<(&'a [String; 2], &'a str), Vec<&'a CiTest>>,
}

impl<'a> Names<'a> {
    pub fn of(stock: &'a Observation, report: &'a [CiTest]) -> Self {
        let mut classes = BTreeMap::<_, BTreeSet<_>>::new();
        let mut methods = HashMap::<_, BTreeSet<_>>::new();
        let ran = BTreeSet::from_iter(stock.tests().map(TestId::method));
        for step in stock.steps() {
            let (method, class) = (step.test.method(), step.test.name.class());
            classes
                .entry(class)
                .or_default()
                .insert(method.sibling(class));
            let Some((_, name)) = method
                .name
                .0
                .split_once('#')
                .filter(|_| ran.contains(&method))
            else {
                continue;
            };
            // Surefire's phrased name for a case begins with that of its method.
            let outer = stock.step(&method).and_then(|it| it.display.as_ref());
            let phrase = outer
                .zip(step.display.as_ref())
                .map(|(a, b)| format!("{a} {b}"));
            let spellings = [bare(name).to_owned()]
                .into_iter()
                .chain(step.display.clone());
            for spelling in spellings.chain(phrase) {
                methods
                    .entry(spelling.trim().to_owned())
                    .or_default()
                    .insert(method.clone());
            }
        }
        let listed = report
            .iter()
            .into_group_map_by(|&test| (&test.within, &*test.class));
        Self {
            classes,
            methods,
            listed,
        }
    }

    pub fn find(&self, test: &CiTest) -> Match {
        let frames = Vec::from_iter(test.failures.iter().flat_map(|it| &it.frames));
        let is_in_stack = |method: &TestId| frames.contains(&&method.name.0.replace('#', "."));
        let mut methods = self.named(test);
        if methods.is_empty() && !self.is_set_up(test) {
            // The name may be made from values that differ from run to run.
            let last = frames
                .iter()
                .filter_map(|it| self.methods.get(it.rsplit('.').next()?));
            let own = last
                .flatten()
                .filter(|it| is_in_stack(it) && self.may_hold(test, it));
            methods = own.cloned().collect();
        }
        if methods.len() > 1 {
            methods = best(methods, |it| (is_in_stack(it), self.fit(test, it)));
        }
        if !methods.is_empty() {
            return Match::Methods(methods);
        }
        let is_method = test
            .name
            .trim_end_matches("()")
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_');
        if is_method && !self.is_set_up(test) {
            return Match::None;
        }
        // A set-up may call a helper of another test class, so the outermost frame counts.
        let height = |class: &TestId| {
            frames.iter().rposition(|frame| {
                frame
                    .rsplit_once('.')
                    .is_some_and(|it| it.0 == class.name.0)
            })
        };
        let is_sure = self.classes.contains_key(&*test.class) || self.outermost(test).is_some();
        let classes = self.classes.values().flatten().filter(|class| {
            self.may_hold(test, class)
                && (is_sure || height(class).is_some() || self.fit(test, class) > 0)
        });
        let depth = |class: &TestId| class.name.0.matches('$').count();
        let rank = |it: &TestId| (self.fit(test, it), height(it), usize::MAX - depth(it));
        match best(classes.cloned().collect(), rank) {
            classes if classes.is_empty() => Match::None,
            classes => Match::Classes(classes),
        }
    }

    /// The methods that have the name of `test`, in any class that it may be in.
    fn named(&self, test: &CiTest) -> BTreeSet<TestId> {
        let mut each = [test.name.trim(), bare(&test.name)]
            .into_iter()
            .map(|name| {
                let methods = self.methods.get(name).filter(|_| !name.is_empty());
                let own = methods
                    .into_iter()
                    .flatten()
                    .filter(|it| self.may_hold(test, it));
                BTreeSet::from_iter(own.cloned())
            });
        each.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The class that the file of `test` is named after.
    fn outermost<'t>(&self, test: &'t CiTest) -> Option<&'t str> {
        let known = test
            .within
            .iter()
            .find(|it| self.classes.contains_key(it.as_str()));
        known.map(|class| jriffle_model::outermost(class))
    }

    fn may_hold(&self, test: &CiTest, candidate: &TestId) -> bool {
        let class = candidate.name.class();
        // JUnit 4's runner for parameters may put the case after the class.
        let given = bare(&test.class);
        if self.classes.contains_key(given) {
            return class == given;
        }
        match self.outermost(test) {
            _ if is_class_name(given) => false,
            Some(outermost) => jriffle_model::outermost(class) == outermost,
            None => true,
        }
    }

    /// How many of the tests that the report lists with `test` the class of `candidate` has.
    fn fit(&self, test: &CiTest, candidate: &TestId) -> usize {
        if self.classes.contains_key(&*test.class) {
            return 0;
        }
        let has = |other: &&&CiTest| {
            self.named(other)
                .iter()
                .any(|it| it.name.class() == candidate.name.class())
        };
        self.listed[&(&test.within, &*test.class)]
            .iter()
            .filter(has)
            .count()
    }

    /// TestNG names the method of a failed set-up, which a test that is gone must not be taken for.
    fn is_set_up(&self, test: &CiTest) -> bool {
        let name = test.name.to_lowercase();
        let mut frames = test.failures.iter().flat_map(|it| &it.frames);
        let by_frames = match frames.clone().any(|it| it.starts_with("org.testng.")) {
            true => frames.any(|it| it.contains(".invokeConfigurationMethod")),
            false if frames.any(|it| it.starts_with("org.junit.")) => false,
            // The stack is trimmed.
            false => {
                let mut others = self.listed[&(&test.within, &*test.class)].iter();
                OF_SET_UP.iter().any(|it| name.starts_with(it))
                    || others.any(|it| it.is_skipped && !self.named(it).is_empty())
            }
        };
        OF_CLASSES.contains(&test.name.trim()) || test.name == test.class || by_frames
    }
}

/// Without the parameters and the number of a case.
fn bare(name: &str) -> &str {
    name.split(['(', '[', '{']).next().unwrap_or(name).trim()
}

fn is_class_name(text: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "._$".contains(c);
    text.starts_with(char::is_lowercase) && text.contains('.') && text.chars().all(is_part)
}

fn best<R: Ord>(tests: BTreeSet<TestId>, rank: impl Fn(&TestId) -> R) -> BTreeSet<TestId> {
    BTreeSet::from_iter(tests.into_iter().max_set_by_key(rank))
}

#[cfg(test)]
mod tests {
    use jriffle_model::TestName;

    use super::*;
    use crate::observation::{Ending, Step};
    use crate::pursue::CiFailure;

    /// Each of `report` is `FILE|CLASS|NAME|FRAMES`. Gives what the first is matched with.
    fn found(report: &[&str]) -> String {
        let step = |line: &str| {
            let (name, display) = line.split_once('|').unwrap_or((line, line));
            let test = TestId {
                module: String::new(),
                name: TestName(name.to_owned()),
            };
            Step {
                display: Some(display.to_owned()),
                ..Step::new(test, Ending::Passed)
            }
        };
        let steps = "a.Cart;a.Cart#total|total();a.Cart#named|shows it (nicely);a.Cart#rows|Named rows;\
            a.Cart#rows[1]|[1] 5;a.Cart#more[1]|[1] 5;a.Cart$Empty;a.Cart$Empty#total|total();\
            a.Cart$Empty#zero|zero();a.Bag;a.Bag#total|total();a.Bag#own|own()";
        let mut stock = Observation::default();
        stock.add_jvm(steps.split(';').map(step).collect());
        let report = Vec::from_iter(report.iter().map(|line| {
            let parts = Vec::from_iter(line.split('|').map(str::to_owned));
            let frames = parts[3].split_whitespace().map(str::to_owned).collect();
            CiTest {
                within: [parts[0].clone(), String::new()],
                class: parts[1].clone(),
                name: parts[2].clone(),
                is_skipped: parts[3] == "skipped",
                rate: None,
                failures: vec![CiFailure {
                    frames,
                    ..CiFailure::default()
                }],
            }
        }));
        match Names::of(&stock, &report).find(&report[0]) {
            Match::Methods(tests) | Match::Classes(tests) => {
                Vec::from_iter(tests.iter().map(ToString::to_string)).join(" ")
            }
            Match::None => String::new(),
        }
    }

    #[test]
    fn a_test_is_found_under_any_name_that_a_reporter_gives_it() {
        for (report, expected) in [
            (&["a.Cart|a.Cart|total|"][..], "a.Cart#total"),
            (&["a.Cart|A cart|total|a.Cart.total"], "a.Cart#total"),
            (
                &["a.Cart|when empty|total|", "a.Cart|when empty|zero|"],
                "a.Cart$Empty#total",
            ),
            (
                &["A bag|A bag|total|a.Base.total", "A bag|A bag|own|"],
                "a.Bag#total",
            ),
            (&["a.Cart$Empty|A cart|rows(int)[1] 5|"], "a.Cart#rows"),
            (&["A cart|A cart|Named rows [1] 5|"], "a.Cart#rows"),
            (&["A cart|a.Cart|shows it (nicely)|"], "a.Cart#named"),
            (&["A cart|a.Cart|[1] 5|a.Cart.more"], "a.Cart#more"),
            (
                &["A cart|a.Cart|[7] at noon|a.Help.check a.Cart.rows"],
                "a.Cart#rows",
            ),
            (&["a.Cart|a.Cart|gone|a.Cart.gone org.junit.Run.it"], ""),
            (&["a.Gone|a.Gone|total|"], ""),
        ] {
            assert_eq!(found(report), expected, "{report:?}");
        }
    }

    #[test]
    fn a_failed_set_up_stands_for_its_class() {
        for (report, expected) in [
            (&["a.Cart|A cart||"][..], "a.Cart"),
            (&["a.Cart|when empty||a.Cart$Empty.up"], "a.Cart$Empty"),
            (&["A bag|A bag||a.Cart.help a.Bag.up"], "a.Bag"),
            (&["x|a.Bag|classMethod|"], "a.Bag"),
            (&["x|a.Bag|initializationError|"], "a.Bag"),
            (&["x|a.Bag|a.Bag|"], "a.Bag"),
            (
                &["x|a.Bag|open|a.Bag.open org.testng.Invoker.invokeConfigurationMethod"],
                "a.Bag",
            ),
            (&["x|a.Bag|open|a.Bag.open", "x|a.Bag|own|skipped"], "a.Bag"),
            (&["x|a.Bag|setUp|"], "a.Bag"),
            (
                &["x|a.Bag|setUpIsGone|org.testng.Invoker.invokeTestMethod"],
                "",
            ),
            (&["Unknown|Unknown||"], ""),
        ] {
            assert_eq!(found(report), expected, "{report:?}");
        }
    }
}
