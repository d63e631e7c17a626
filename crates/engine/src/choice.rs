//! The choices that a run made, as the runtime's `Recorder` writes them, and the way to ask for some of them.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The site of the identity hashes that no hook sees being drawn.
pub const ANYWHERE: &str = "*";
/// The runtime's limit.
const LAST_CALL: u32 = 1 << 24;
const FRAMEWORKS: [&str; 7] = [
    "org.junit.",
    "junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.surefire.",
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    pub api: String,
    pub frame: String,
}

/// Whether `frame` is in no code of the project or its libraries.
pub fn is_in_framework(frame: &str) -> bool {
    !frame.contains('(') || FRAMEWORKS.iter().any(|prefix| frame.starts_with(prefix))
}

impl Site {
    /// Whether the two differ at most in their line.
    pub fn is_in_same_method(&self, other: &Self) -> bool {
        self.api == other.api && self.frame.split(':').next() == other.frame.split(':').next()
    }
}

/// Some calls at one site; with no numbers, all of them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub site: Site,
    pub calls: Vec<u32>,
}

impl From<Site> for Choice {
    fn from(site: Site) -> Self {
        Self {
            site,
            calls: Vec::new(),
        }
    }
}

/// As an atom.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.site.api, self.site.frame)?;
        for (index, run) in self.calls.chunk_by(|a, b| a + 1 == *b).enumerate() {
            write!(f, "{}{}", if index == 0 { '#' } else { ',' }, run[0])?;
            if let [_, .., last] = run {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong =
            || format!("`{text}` is not API@SITE or API@SITE#1,5-9, as `jriffle debug` prints it");
        let (site, ranges) = text
            .split_once('#')
            .map_or((text, None), |(site, ranges)| (site, Some(ranges)));
        let (api, frame) = site.split_once('@').ok_or_else(wrong)?;
        let mut calls = Vec::new();
        for range in ranges.into_iter().flat_map(|ranges| ranges.split(',')) {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            match (first.parse(), last.parse()) {
                (Ok(first @ 1..), Ok(last @ ..=LAST_CALL)) if first <= last => {
                    calls.extend(first..=last)
                }
                _ => return Err(wrong()),
            }
        }
        let (api, frame) = (api.to_owned(), frame.to_owned());
        let site = Site { api, frame };
        Ok(Self { site, calls })
    }
}

impl Choice {
    pub fn was_made(&self, log: &ChoiceLog) -> bool {
        log.get(&self.site).is_some_and(|visits| {
            (self.site.frame == ANYWHERE || !visits.shuffled.is_empty())
                && self.calls.iter().all(|&call| call <= visits.most_calls)
        })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Visits {
    /// No call has a higher number.
    pub most_calls: u32,
    /// For each test method, the line of the record at which it last came here.
    pub last_in: HashMap<String, usize>,
    pub last: usize,
    /// The first call that was shuffled, and where few sites were chosen, the first for each test and subject.
    pub shuffled: Vec<ShuffledCall>,
}

#[derive(Debug, Clone, Default)]
pub struct ShuffledCall {
    /// The name of the test or class that was running.
    pub during: String,
    pub stack: Vec<String>,
    pub stock_order: Vec<String>,
    pub failing_order: Vec<String>,
    /// The class whose members were listed, if that is what was ordered.
    pub listed_class: String,
    /// The stack that created the map, if it is known.
    pub origin: Vec<String>,
}

pub type ChoiceLog = BTreeMap<Site, Visits>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_print_as_ranges() {
        let site = Site {
            api: "HashMap".into(),
            frame: "a.B.c(B.java:1)".into(),
        };
        let choice = Choice {
            site,
            calls: vec![1, 3, 4, 5, 9],
        };
        assert_eq!(choice.to_string(), "HashMap@a.B.c(B.java:1)#1,3-5,9");
        assert_eq!(choice.to_string().parse(), Ok(choice));
        for wrong in ["HashMap", "A@b#", "A@b#0", "A@b#3-2", "A@b#1-4000000000"] {
            assert!(wrong.parse::<Choice>().is_err(), "{wrong}");
        }
    }
}
