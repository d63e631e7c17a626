//! Takes the variables and properties that a replay can do without out of a recording.

use std::collections::BTreeSet;

use jriffle_model::EntropyKind;
use jriffle_reduce::Outcome;
use serde::Serialize;

use super::pin::{Recording, Replayer};
use crate::executor::Result;
use crate::probe::reduce;
use crate::read::Read;

const ABSENT: &str = "-";
/// The name in a read of all variables, and what follows each of them in its value.
const ALL: &str = "*";
const AFTER_VARIABLE: &str = "\\0000";
/// They describe the machine that replays, so they are never stored.
const LOCAL: [&str; 9] = [
    "user.dir",
    "user.home",
    "java.home",
    "java.io.tmpdir",
    "java.class.path",
    "java.library.path",
    "sun.boot.class.path",
    "file.separator",
    "path.separator",
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Setting {
    pub kind: EntropyKind,
    pub name: String,
}

impl Read {
    /// What stands in the place of a secret, here and in every other text.
    pub const MASK: &str = "***";

    /// Its value held a secret, so a replay gets the live one.
    pub fn is_masked(&self) -> bool {
        self.value.contains(Self::MASK)
    }

    pub fn is_unset(&self) -> bool {
        *self.value == *ABSENT
    }
}

pub fn is_local(read: &Read) -> bool {
    read.place.kind == EntropyKind::Sysprop && LOCAL.contains(&read.place.name.as_str())
}

/// Each setting that `read` has a value of, with the text that holds it.
fn settings(read: &Read) -> Vec<(Setting, &str)> {
    let setting = |name: &str| Setting {
        kind: read.place.kind,
        name: name.to_owned(),
    };
    match (read.place.name.as_str(), read.value.strip_prefix('=')) {
        ("", _) | (_, None) => Vec::new(),
        (ALL, Some(all)) if read.place.kind == EntropyKind::Env => {
            let variables = all.split_inclusive(AFTER_VARIABLE);
            variables
                .map(|text| (setting(text.split('=').next().unwrap_or(text)), text))
                .collect()
        }
        (name, Some(value)) => vec![(setting(name), value)],
    }
}

/// `reads` with every setting but `kept` made out to be unset.
fn hiding_all_but(reads: &[Read], kept: &[Setting]) -> Vec<Read> {
    let hide = |read: &Read| {
        let held = settings(read);
        let left: Vec<&str> = held
            .iter()
            .filter(|(setting, _)| kept.contains(setting))
            .map(|(_, text)| *text)
            .collect();
        let value = match left.len() {
            count if count == held.len() => read.value.clone(),
            _ if read.place.name == ALL => format!("={}", left.concat()).into(),
            _ => ABSENT.into(),
        };
        Read {
            value,
            ..read.clone()
        }
    };
    reads
        .iter()
        .filter(|read| !is_local(read))
        .map(hide)
        .collect()
}

/// The reads to store, and the settings whose values are among them. None if the budget ended before it was
/// known which are needed, since no other value may be stored.
pub fn fewest(replayer: &Replayer, bad: &Recording) -> Result<Option<(Vec<Read>, Vec<Setting>)>> {
    let held = bad
        .reads
        .iter()
        .filter(|read| !is_local(read))
        .flat_map(settings);
    let held = Vec::from_iter(BTreeSet::from_iter(held.map(|(setting, _)| setting)));
    let test = |kept: &[Setting]| {
        let again = (replayer.run)(hiding_all_but(&bad.reads, kept))?;
        Ok(if again.ending.is_same_as(&bad.ending) {
            Outcome::Fail
        } else {
            Outcome::Pass
        })
    };
    if held.is_empty() || test(&[])? == Outcome::Fail {
        return Ok(Some((hiding_all_but(&bad.reads, &[]), Vec::new())));
    }
    let needed = reduce(&held, replayer.budget, 0, 1, test)?;
    Ok(needed
        .minimal
        .then(|| (hiding_all_but(&bad.reads, &needed.items), needed.items)))
}
