//! Whether a loosened assertion still checks what it did. The agent's `AssertionVisit` writes the logs that tell.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use jriffle_model::TestName;

/// In a longer list, each item is paired with only this many of those after it.
const NEIGHBOURS: usize = 256;
const LABEL_END: char = '\u{1f}';

/// One collection or JSON object, at one visit of one test to one assertion.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    site: String,
    test: String,
    visit: usize,
    group: String,
    size: usize,
}

struct Pairs {
    labels: Vec<String>,
    /// Two positions in the expected value, and whether they came in that order: those cases that no run has shown yet.
    unseen: BTreeSet<(usize, usize, bool)>,
}

pub struct Meaning {
    orders: BTreeMap<Place, Pairs>,
    /// For each assertion, in words that follow "it".
    objections: BTreeMap<String, String>,
}

fn lines(log: &str) -> impl Iterator<Item = Vec<&str>> {
    log.lines().map(|line| line.split('\t').collect())
}

/// Each place of `log`, with its expected and its actual labels.
fn orders(log: &str) -> impl Iterator<Item = (Place, Vec<&str>, Vec<&str>)> {
    let mut visits = HashMap::new();
    lines(log).filter_map(move |fields| {
        let (&[event, site, test], details) = fields.split_first_chunk()?;
        // The cases of a parameterized test may change places.
        let test = TestName(test.to_owned()).method().to_owned();
        let visit = visits.entry((site, test.clone())).or_insert(0);
        *visit += usize::from(event == "began");
        let ("order", &[group, expected, actual]) = (event, details) else {
            return None;
        };
        let [expected, actual] =
            [expected, actual].map(|it| Vec::from_iter(it.split_terminator(LABEL_END)));
        let place = Place {
            site: site.to_owned(),
            test,
            visit: *visit,
            group: group.to_owned(),
            size: expected.len(),
        };
        Some((place, expected, actual))
    })
}

/// `B.java:12` for `src/a/B.java:12:345`.
fn in_words(site: &str) -> &str {
    let line = site.rsplit_once(':').map_or(site, |(line, _)| line);
    line.rsplit('/').next().unwrap_or(line)
}

impl Meaning {
    /// `log` is that of the whole suite on the stock JDK.
    pub fn of(sites: &[String], log: &str) -> Self {
        let mut objections = BTreeMap::new();
        for site in sites {
            let own = Vec::from_iter(lines(log).filter(|it| it.get(1) == Some(&site.as_str())));
            let count = |event| own.iter().filter(|it| it[0] == event).count();
            let accepted = own.iter().find(|it| it[0] == "accepted");
            let at = in_words(site);
            let objection = match accepted.and_then(|it| it.get(3)) {
                Some(damage) => format!("leaves an assertion at {at} that accepts {damage}"),
                None if count("began") == 0 => {
                    format!("loosens an assertion at {at} that no test gets through")
                }
                None if count("began") != count("checked") => {
                    format!("loosens an assertion at {at} that cannot be tried with wrong values")
                }
                None => continue,
            };
            objections.insert(site.clone(), objection);
        }
        let open = orders(log).filter(|(place, ..)| !objections.contains_key(&place.site));
        let orders = open
            .map(|(place, expected, _)| (place, Pairs::of(&expected)))
            .collect();
        let mut meaning = Self { orders, objections };
        meaning.see(log);
        meaning
    }

    /// Takes in the log of one more run. False if that shows nothing new.
    pub fn see(&mut self, log: &str) -> bool {
        let mut has_news = false;
        for (place, expected, actual) in orders(log) {
            if let Some(pairs) = self.orders.get_mut(&place) {
                has_news |= pairs.see(&expected, &actual);
            }
        }
        self.orders.retain(|_, pairs| !pairs.unseen.is_empty());
        has_news
    }

    /// The methods and classes in which some pair has not swapped yet.
    pub fn open_tests(&self) -> BTreeSet<&str> {
        self.orders.keys().map(|it| it.test.as_str()).collect()
    }

    /// Against each assertion that now checks less than the cause calls for, in words that follow "it".
    pub fn into_objections(mut self) -> BTreeMap<String, String> {
        for (Place { site, test, .. }, pairs) in self.orders {
            let Some(&(a, b, _)) = pairs.unseen.first() else {
                continue;
            };
            let (at, a, b) = (in_words(&site), &pairs.labels[a], &pairs.labels[b]);
            let objection = format!(
                "would stop checking an order that the program makes: at {at}, {a} and {b} never change places in {test}"
            );
            self.objections.entry(site).or_insert(objection);
        }
        self.objections
    }
}

impl Pairs {
    fn of(labels: &[&str]) -> Self {
        let later = |a: usize| (a + 1..labels.len()).take(NEIGHBOURS).map(move |b| (a, b));
        let differing = (0..labels.len())
            .flat_map(later)
            .filter(|&(a, b)| labels[a] != labels[b]);
        Self {
            unseen: differing
                .flat_map(|(a, b)| [(a, b, false), (a, b, true)])
                .collect(),
            labels: labels.iter().map(|it| (*it).to_owned()).collect(),
        }
    }

    fn see(&mut self, expected: &[&str], actual: &[&str]) -> bool {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (at, label) in actual.iter().enumerate() {
            free.entry(label).or_default().push_back(at);
        }
        let places = expected
            .iter()
            .map(|label| free.get_mut(label)?.pop_front());
        let Some(places) = places.collect::<Option<Vec<_>>>() else {
            return false;
        };
        let before = self.unseen.len();
        self.unseen
            .retain(|&(a, b, is_kept)| (places[a] < places[b]) != is_kept);
        self.unseen.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "src/B.java:7:99";

    /// Each letter is an item.
    fn visit(test: &str, expected: &str, actual: &str) -> String {
        let labels = |items: &str| String::from_iter(items.chars().flat_map(|it| [it, LABEL_END]));
        let (expected, actual, from) =
            (labels(expected), labels(actual), format!("{SITE}\t{test}"));
        format!("began\t{from}\norder\t{from}\t\t{expected}\t{actual}\nchecked\t{from}\n")
    }

    fn objection(logs: &[String]) -> String {
        let mut meaning = Meaning::of(&[SITE.to_owned()], &logs[0]);
        logs[1..].iter().for_each(|log| _ = meaning.see(log));
        meaning.into_objections().remove(SITE).unwrap_or_default()
    }

    #[test]
    fn every_pair_of_differing_items_must_swap() {
        let after = |runs: &[&str]| {
            objection(&Vec::from_iter(
                runs.iter().map(|it| visit("B#c", runs[0], it)),
            ))
        };
        assert_eq!(after(&["abc", "cba"]), "");
        assert_eq!(after(&["abc", "bca", "acb"]), "");
        assert_eq!(after(&["aab", "baa"]), "");
        assert_eq!(
            after(&["dbca", "dcba"]),
            "would stop checking an order that the program makes: at B.java:7, d and b never change places in B#c"
        );
    }

    #[test]
    fn each_test_and_each_visit_counts_for_itself() {
        for other in ["B#c", "Sorted#c"] {
            let run = |hashed| visit("B#c", "ab", hashed) + &visit(other, "ab", "ab");
            assert!(objection(&[run("ab"), run("ba")]).ends_with(&format!("places in {other}")));
        }
    }

    #[test]
    fn damage_must_have_been_tried_and_noticed() {
        let single = visit("B#c", "a", "a");
        for (log, words) in [
            (
                format!("{single}accepted\t{SITE}\tB#c\ta wrong value\n"),
                "accepts a wrong value",
            ),
            (
                single.replace("checked", "began"),
                "cannot be tried with wrong values",
            ),
            (String::new(), "no test gets through"),
        ] {
            assert!(objection(&[log]).ends_with(words), "{words}");
        }
        assert_eq!(objection(&[single]), "");
    }
}
