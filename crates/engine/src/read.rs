//! One read of a hidden input, as the runtime's `Reads` writes it.

use std::collections::BTreeMap;
use std::fmt;

use jriffle_model::EntropyKind;
use serde::{Deserialize, Serialize};

/// What tells a read from all others, in any run. Texts keep the runtime's escapes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            class,
            method,
            line,
            source,
            read,
            ..
        } = self;
        write!(
            f,
            "{class}.{method} line {line} ({source}) [read #{read} at this site]"
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    #[serde(flatten)]
    pub key: Key,
    pub value: String,
}

impl Read {
    /// None for a line that a crash cut short.
    pub fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.strip_suffix('\n')?.split('\t').collect();
        let [
            kind,
            source,
            class,
            method,
            file,
            line,
            thread,
            name,
            read,
            value,
        ] = fields[..]
        else {
            return None;
        };
        let key = Key {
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
            read: read.parse().ok()?,
        };
        Some(Self {
            key,
            value: value.into(),
        })
    }

    pub fn line(&self) -> String {
        let Key {
            kind,
            source,
            class,
            method,
            file,
            line,
            thread,
            name,
            read,
        } = &self.key;
        format!(
            "{}\t{source}\t{class}\t{method}\t{file}\t{line}\t{thread}\t{name}\t{read}\t{}\n",
            kind.name(),
            self.value
        )
    }

    /// Whether it can differ between two runs that we start in one environment.
    pub fn is_volatile(&self) -> bool {
        matches!(self.key.kind, EntropyKind::Time | EntropyKind::Random)
    }
}

pub fn by_key(reads: &[Read]) -> BTreeMap<&Key, &str> {
    reads
        .iter()
        .map(|read| (&read.key, read.value.as_str()))
        .collect()
}
