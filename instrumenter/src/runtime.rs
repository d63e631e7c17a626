//! The compiled Java classes that hooks live in.

use crate::embedded;
use jriffle_classlib::{ClassFile, Malformed};
use memchr::memmem;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Class files by internal name, such as `dev/jriffle/runtime/Results`.
#[derive(Debug, Clone)]
pub struct Runtime<'a>(BTreeMap<&'a str, Cow<'a, [u8]>>);

impl<'a> Runtime<'a> {
    pub fn new(classes: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self(
            classes
                .into_iter()
                .map(|(name, bytes)| (name, bytes.into()))
                .collect(),
        )
    }

    /// The classes of `runtime-java/src`.
    pub fn embedded() -> Self {
        Self::new(embedded::RUNTIME.iter().copied())
    }

    /// JDK 8 has `Unsafe` in another package.
    pub(crate) fn fitted_to(mut self, feature: u16) -> Self {
        const UNSAFE: &str = "jdk/internal/misc/Unsafe";
        let renamed = |bytes: &[u8]| -> Result<_, Malformed> {
            let mut class = ClassFile::parse(bytes)?;
            class.pool.rename(UNSAFE, "sun/misc/Unsafe")?;
            class.to_bytes()
        };
        for bytes in self.0.values_mut() {
            if feature == 8 && memmem::find(bytes, UNSAFE.as_bytes()).is_some() {
                *bytes = renamed(bytes).expect("javac wrote this class").into();
            }
        }
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(AsRef::as_ref)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(&name, bytes)| (name, bytes.as_ref()))
    }
}
