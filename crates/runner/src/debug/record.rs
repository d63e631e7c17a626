//! The choices that a run made, as the runtime's `Recorder` writes them, and the way to ask for some of them.

use std::collections::HashMap;
use std::fmt;

/// Past this many calls at a site, the runtime writes only each multiple of it.
const SAMPLING: u32 = 64;
const ITEM_SEPARATOR: char = '\u{1f}';
/// The site of the identity hashes that no hook sees being drawn.
pub const ANYWHERE: &str = "*";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub api: String,
    pub frame: String,
}

/// Some calls at one site; with no numbers, all of them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// An entry of `jriffle.only`.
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

#[derive(Debug, Clone, Default)]
pub struct Visits {
    /// No call has a higher number.
    pub most_calls: u32,
    /// The line of the record at which the failing test last came here.
    pub last_in_test: Option<usize>,
    pub last: usize,
    /// Of the first call that was shuffled.
    pub stack: Vec<String>,
    pub stock_order: Vec<String>,
    pub failing_order: Vec<String>,
}

pub type Record = HashMap<Site, Visits>;

/// A line that a crash cut short is left out.
pub fn parse(text: &str, test: &str) -> Record {
    let mut record = Record::new();
    for (position, line) in text.split_inclusive('\n').enumerate() {
        let fields: Vec<&str> = line
            .strip_suffix('\n')
            .unwrap_or_default()
            .split('\t')
            .collect();
        let [api, frame, call, scope, details @ ..] = &fields[..] else {
            continue;
        };
        let call: u32 = call.parse().unwrap_or(1);
        let visits = record
            .entry(Site {
                api: api.to_string(),
                frame: frame.to_string(),
            })
            .or_default();
        let unwritten = if call < SAMPLING {
            0
        } else {
            SAMPLING - 1 - call % SAMPLING
        };
        visits.most_calls = visits.most_calls.max(call.saturating_add(unwritten));
        visits.last = position;
        if *scope == test {
            visits.last_in_test = Some(position);
        }
        for (list, field) in [
            &mut visits.stack,
            &mut visits.stock_order,
            &mut visits.failing_order,
        ]
        .into_iter()
        .zip(details)
        {
            *list = field
                .split_terminator(ITEM_SEPARATOR)
                .map(str::to_owned)
                .collect();
        }
    }
    record
}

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
    }

    #[test]
    fn sampled_calls_are_bounded_and_a_cut_line_is_ignored() {
        let record = parse("A\tf\t1\tt\tx\u{1f}y\u{1f}\nA\tf\t128\t\nB\tg\t1\tt", "t");
        let visits = Vec::from_iter(record.values());
        assert_eq!(visits.len(), 1);
        assert_eq!(
            (visits[0].most_calls, visits[0].last_in_test),
            (191, Some(0))
        );
        assert_eq!(visits[0].stack, ["x", "y"]);
    }
}
