//! Takes the variables and properties that a replay can do without out of a recording.

use std::collections::BTreeSet;

use jriffle_instrumenter::EntropyKind;
use jriffle_reduce::{Options, Outcome, minimize};
use serde::Serialize;

use super::pin::{Subject, Take};
use super::read::Read;
use crate::Error;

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

pub fn is_local(read: &Read) -> bool {
    read.key.kind == EntropyKind::Sysprop && LOCAL.contains(&read.key.name.as_str())
}

/// Each setting that `read` has a value of, with the text that holds it.
fn settings(read: &Read) -> Vec<(Setting, &str)> {
    let setting = |name: &str| Setting {
        kind: read.key.kind,
        name: name.to_owned(),
    };
    match (read.key.name.as_str(), read.value.strip_prefix('=')) {
        ("", _) | (_, None) => Vec::new(),
        (ALL, Some(all)) if read.key.kind == EntropyKind::Env => {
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
            _ if read.key.name == ALL => format!("={}", left.concat()),
            _ => ABSENT.to_owned(),
        };
        Read {
            key: read.key.clone(),
            value,
        }
    };
    reads
        .iter()
        .filter(|read| !is_local(read))
        .map(hide)
        .collect()
}

/// The reads to store, and the settings whose values are among them.
pub fn fewest<S: Subject>(
    subject: &S,
    take: &Take<S::Outcome>,
) -> Result<(Vec<Read>, Vec<Setting>), Error> {
    let held = take
        .reads
        .iter()
        .filter(|read| !is_local(read))
        .flat_map(settings);
    let held = Vec::from_iter(BTreeSet::from_iter(held.map(|(setting, _)| setting)));
    let test = |kept: &[Setting]| -> Result<Outcome, Error> {
        let again = subject.run(&Vec::from_iter(&hiding_all_but(&take.reads, kept)))?;
        Ok(if again.outcome == take.outcome {
            Outcome::Fail
        } else {
            Outcome::Pass
        })
    };
    let none_needed = held.is_empty() || test(&[])? == Outcome::Fail;
    let needed = if none_needed {
        Vec::new()
    } else {
        minimize(&held, &Options::default(), test)?.items
    };
    Ok((hiding_all_but(&take.reads, &needed), needed))
}
