//! The compiled Java classes that hooks live in.

use crate::embedded;
use std::collections::BTreeMap;

/// Class files by internal name, such as `dev/jriffle/runtime/Results`.
#[derive(Debug, Clone)]
pub struct Runtime<'a>(BTreeMap<&'a str, &'a [u8]>);

impl<'a> Runtime<'a> {
    pub fn new(classes: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self(classes.into_iter().collect())
    }

    /// The classes of `runtime-java/src`.
    pub fn embedded() -> Self {
        Self::new(embedded::RUNTIME.iter().copied())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a [u8]> {
        self.0.get(name).copied()
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(&name, &bytes)| (name, bytes))
    }
}
