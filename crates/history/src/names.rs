//! The tests of all runs, each kept once. A run then needs four bytes for a test.

use lasso::{Key as _, Spur, ThreadedRodeo};
use rustc_hash::FxBuildHasher;

const END: char = '\u{1f}';
/// What Surefire, Gradle, JUnit 4 and jriffle itself call a failure of a class's set-up or tear-down.
pub(crate) use jriffle_engine::OF_CLASSES;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(transparent)]
pub struct Key(pub(crate) u32);

/// Whether it can be the name of a method, and is not one for people.
pub fn is_identifier(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|it| it.is_alphanumeric() || "_$".contains(it))
}

/// A test as a report lists it. Each name may be one for people, such as a `@DisplayName`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entry<'a> {
    pub class: &'a str,
    pub name: &'a str,
    /// The names of its suite and of its file, where they are not that of its class.
    pub within: [&'a str; 2],
}

impl<'a> Entry<'a> {
    pub fn is_of_class(&self) -> bool {
        OF_CLASSES.contains(&self.name)
    }

    /// As jriffle names tests: `a.B#c[1]` for `c(String)[1]`, and `a.B` for the class's own failure.
    pub fn test_name(&self) -> String {
        let (class, name) = (self.class, self.name.trim());
        // Surefire 2.22 writes a signature in braces.
        let signature = name
            .split_once(['(', '{'])
            .filter(|(method, _)| is_identifier(method));
        match signature.and_then(|(method, rest)| Some((method, rest.split_once([')', '}'])?.1))) {
            _ if self.is_of_class() || name == class => class.to_owned(),
            Some((method, case)) if case.is_empty() || case.starts_with('[') => {
                format!("{class}#{method}{case}")
            }
            _ => format!("{class}#{name}"),
        }
    }

    fn of(text: &'a str) -> Self {
        let mut parts = text.split(END);
        let [class, name, suite, file] = [(); 4].map(|()| parts.next().unwrap_or(""));
        let within = [suite, file].map(|it| if it.is_empty() { class } else { it });
        Self {
            class,
            name,
            within,
        }
    }
}

pub(crate) struct Names(ThreadedRodeo<Spur, FxBuildHasher>);

impl Default for Names {
    fn default() -> Self {
        Self(ThreadedRodeo::with_hasher(FxBuildHasher))
    }
}

impl Names {
    /// `buffer` saves an allocation for each of millions of tests.
    pub fn key(&self, entry: Entry, buffer: &mut String) -> Key {
        buffer.clear();
        let within = entry
            .within
            .map(|it| if it == entry.class { "" } else { it });
        for part in [entry.class, entry.name, within[0], within[1]] {
            buffer.push_str(part);
            buffer.push(END);
        }
        self.key_of_text(buffer)
    }

    pub fn key_of_text(&self, text: &str) -> Key {
        Key(self.0.get_or_intern(text).into_usize() as u32)
    }

    pub fn text(&self, key: Key) -> &str {
        Spur::try_from_usize(key.0 as usize)
            .and_then(|it| self.0.try_resolve(&it))
            .unwrap_or("")
    }

    pub fn entry(&self, key: Key) -> Entry<'_> {
        Entry::of(self.text(key))
    }

    /// One more than the highest key.
    pub fn end(&self) -> usize {
        self.0
            .iter()
            .map(|(key, _)| key.into_usize() + 1)
            .max()
            .unwrap_or(0)
    }
}
