//! Takes the variables, properties and secure random bytes that a replay can do without out of a recording.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_model::EntropyKind;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::Serialize;

use super::pin::Recording;
use crate::executor::Result;
use crate::probe::{Probe, fails_if, reduce};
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
    /// Of the variable or property. For secure random bytes, their generator and where they were drawn.
    pub name: String,
    /// It holds a secret, so its value is not stored.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub masked: bool,
}

impl Setting {
    /// What a bundle with these does, to follow its name in a sentence.
    pub fn in_words(settings: &[Self]) -> Option<String> {
        let clause = |(is_drawn, masked), start: &str, end: &str| {
            let alike =
                |it: &&Self| (it.kind == EntropyKind::Random, it.masked) == (is_drawn, masked);
            let names = Vec::from_iter(settings.iter().filter(alike).map(|it| it.name.as_str()));
            (!names.is_empty()).then(|| format!("{start} {}, {end}", names.join(", ")))
        };
        let (plain, drawn, secret) = ((false, false), (true, false), (false, true));
        let parts = [
            clause(plain, "holds the values of", "which the replay needs"),
            clause(drawn, "holds the bytes of", "which decide the outcome"),
            clause(
                secret,
                "does not hold the secrets in",
                "so the replay needs them set",
            ),
        ];
        Some(parts.iter().flatten().join(", and ")).filter(|words| !words.is_empty())
    }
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

/// They may have become a key.
fn is_secure_draw(read: &Read) -> bool {
    read.place.source.starts_with("SecureRandom")
}

/// As many other bytes as `read` drew, the same ones each time.
fn stand_in(read: &Read) -> String {
    let mut bytes = BASE64_STANDARD.decode(&*read.value).unwrap_or_default();
    let seed = u64::from(read.place.line) << 32 | u64::from(read.number);
    ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut bytes);
    BASE64_STANDARD.encode(bytes)
}

/// Each setting that `read` has a value of, with the text that holds it.
fn settings(read: &Read) -> Vec<(Setting, &str)> {
    let place = &read.place;
    let named = match (place.name.as_str(), read.value.strip_prefix('=')) {
        _ if is_secure_draw(read) => {
            vec![(
                format!("{} at {}", place.source, place.frame()),
                &*read.value,
            )]
        }
        ("", _) | (_, None) => Vec::new(),
        (ALL, Some(all)) if place.kind == EntropyKind::Env => {
            let variables = all.split_inclusive(AFTER_VARIABLE);
            variables
                .map(|text| (text.split('=').next().unwrap_or(text).to_owned(), text))
                .collect()
        }
        (name, Some(value)) => vec![(name.to_owned(), value)],
    };
    let setting = |name, text: &str| Setting {
        kind: place.kind,
        name,
        masked: text.contains(Read::MASK),
    };
    let each = named
        .into_iter()
        .map(|(name, text)| (setting(name, text), text));
    each.collect()
}

/// `reads` with every setting but `kept` made out to be unset, or to be other bytes.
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
            _ if is_secure_draw(read) => stand_in(read).into(),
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
pub fn fewest(probe: &Probe, bad: &Recording) -> Result<Option<(Vec<Read>, Vec<Setting>)>> {
    let stored = bad.reads.iter().filter(|read| !is_local(read));
    let held = stored.flat_map(settings).map(|(setting, _)| setting);
    let held = Vec::from_iter(held.sorted().dedup());
    let test = |kept: &[Setting]| {
        let again = probe.serve(hiding_all_but(&bad.reads, kept))?;
        Ok(fails_if(again.ending.is_same_as(&bad.ending)))
    };
    if held.is_empty() || test(&[])? == Outcome::Fail {
        return Ok(Some((hiding_all_but(&bad.reads, &[]), Vec::new())));
    }
    let needed = reduce(&held, &probe.budget, 0, 1, test)?;
    Ok(needed
        .minimal
        .then(|| (hiding_all_but(&bad.reads, &needed.items), needed.items)))
}
