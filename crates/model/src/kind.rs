//! The names of kinds and verdicts. Which there are is for the registry of kinds to say.

use std::collections::BTreeSet;
use std::str::FromStr;

use derive_more::Display;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::ParseError;

/// One sort of hidden input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub struct KindName(pub &'static str);

impl KindName {
    /// The kind whose IDs start with a mode, and the one that results mean if they name none.
    pub const WITH_MODES: Self = Self("collections");
    /// Not a kind: it starts the ID of an execution that varies several.
    pub const ALL: Self = Self("all");
}

/// The verdicts that blame a test come first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Display)]
#[display("{}", self.name())]
pub enum Verdict {
    /// With the word that its kind has for that, such as `timing-dependent`.
    Blamed(&'static str),
    /// For a reason that no varied kind explains.
    #[default]
    Flaky,
    AlreadyFailing,
}

impl Verdict {
    pub fn blames(self) -> bool {
        matches!(self, Self::Blamed(_))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blamed(word) => word,
            Self::Flaky => "flaky",
            Self::AlreadyFailing => "already-failing",
        }
    }
}

/// Each spelling is kept once and for good, so that names are as cheap to copy as numbers.
fn word(text: &str) -> Result<&'static str, ParseError> {
    static WORDS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase());
    if !text.split('-').all(is_word) {
        return Err(ParseError::Name(text.to_owned()));
    }
    let mut words = WORDS.lock();
    let known = words.get(text).copied();
    let word = known.unwrap_or_else(|| text.to_owned().leak());
    words.insert(word);
    Ok(word)
}

impl FromStr for KindName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        word(text).map(Self)
    }
}

impl FromStr for Verdict {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut unblamed = [Self::Flaky, Self::AlreadyFailing].into_iter();
        let unblamed = unblamed.find(|verdict| verdict.name() == text);
        unblamed.map_or_else(|| word(text).map(Self::Blamed), Ok)
    }
}

/// What a clock, random or environment read is a read of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum EntropyKind {
    Time,
    Random,
    Env,
    Sysprop,
}

impl EntropyKind {
    pub const ALL: [Self; 4] = [Self::Time, Self::Random, Self::Env, Self::Sysprop];

    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "TIME",
            Self::Random => "RANDOM",
            Self::Env => "ENV",
            Self::Sysprop => "SYSPROP",
        }
    }
}
