//! One read of a hidden input, as the runtime's `Reads` writes it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use derive_more::Display;
use jriffle_model::EntropyKind;
use serde::{Deserialize, Serialize};

/// What tells a read from all others, in any run. Texts keep the runtime's escapes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[display("{class}.{method} line {line} ({source}) [read #{read} at this site]")]
pub struct Key {
    pub kind: EntropyKind,
    pub source: String,
    pub class: String,
    pub method: String,
    pub file: String,
    /// 0 without a line table.
    pub line: u32,
    pub thread: String,
    /// Of the variable or property.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Counted from 1, at this site and on this thread.
    pub read: u32,
}

impl Key {
    pub fn frame(&self) -> String {
        format!(
            "{}.{}({}:{})",
            self.class, self.method, self.file, self.line
        )
    }
}

/// A run may make millions, so the reads of one place share it, and a copy shares the value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredRead", into = "StoredRead")]
pub struct Read {
    /// The key, with 0 for its number.
    pub place: Arc<Key>,
    pub number: u32,
    pub value: Arc<str>,
}

#[derive(Serialize, Deserialize)]
struct StoredRead {
    #[serde(flatten)]
    key: Key,
    value: String,
}

impl From<StoredRead> for Read {
    fn from(StoredRead { key, value }: StoredRead) -> Self {
        Self {
            number: key.read,
            place: Key { read: 0, ..key }.into(),
            value: value.into(),
        }
    }
}

impl From<Read> for StoredRead {
    fn from(read: Read) -> Self {
        Self {
            key: read.key(),
            value: read.value.to_string(),
        }
    }
}

impl Key {
    fn parse_place(text: &str) -> Option<Self> {
        let fields: Vec<&str> = text.split('\t').collect();
        let [kind, source, class, method, file, line, thread, name] = fields[..] else {
            return None;
        };
        Some(Self {
            kind: EntropyKind::ALL
                .into_iter()
                .find(|known| known.name() == kind)?,
            source: source.into(),
            class: class.into(),
            method: method.into(),
            file: file.into(),
            line: line.parse().ok()?,
            thread: thread.into(),
            name: name.into(),
            read: 0,
        })
    }

    /// All but the number, as the runtime writes it.
    pub fn place_text(&self) -> String {
        let Self {
            kind,
            source,
            class,
            method,
            file,
            line,
            thread,
            name,
            ..
        } = self;
        let kind = kind.name();
        format!("{kind}\t{source}\t{class}\t{method}\t{file}\t{line}\t{thread}\t{name}")
    }
}

/// Turns the lines of a record into reads.
#[derive(Default)]
pub struct ReadParser {
    places: HashMap<String, Arc<Key>>,
}

impl ReadParser {
    /// None for a malformed line.
    pub fn parse(&mut self, line: &str) -> Option<Read> {
        let (key, value) = line.trim_end_matches('\n').rsplit_once('\t')?;
        let (place, number) = key.rsplit_once('\t')?;
        if !self.places.contains_key(place) {
            self.places
                .insert(place.to_owned(), Key::parse_place(place)?.into());
        }
        Some(Read {
            place: self.places[place].clone(),
            number: number.parse().ok()?,
            value: value.into(),
        })
    }
}

impl Read {
    pub fn key(&self) -> Key {
        Key {
            read: self.number,
            ..Key::clone(&self.place)
        }
    }

    pub fn line(&self) -> String {
        format!(
            "{}\t{}\t{}\n",
            self.place.place_text(),
            self.number,
            self.value
        )
    }

    /// Whether it can differ between two runs that we start in one environment.
    pub fn is_volatile(&self) -> bool {
        matches!(self.place.kind, EntropyKind::Time | EntropyKind::Random)
    }
}

/// The reads of one run, to look up those of another in.
pub struct ReadIndex<'r>(HashMap<&'r Key, BTreeMap<u32, &'r str>>);

impl<'r> ReadIndex<'r> {
    pub fn of(reads: &'r [Read]) -> Self {
        let mut places = HashMap::<_, BTreeMap<_, _>>::new();
        for read in reads {
            places
                .entry(&*read.place)
                .or_default()
                .insert(read.number, &*read.value);
        }
        Self(places)
    }

    /// What the read with the same key gave here.
    pub fn value_for(&self, read: &Read) -> Option<&'r str> {
        self.0.get(&*read.place)?.get(&read.number).copied()
    }

    pub fn holds(&self, read: &Read) -> bool {
        self.value_for(read).is_some()
    }
}
