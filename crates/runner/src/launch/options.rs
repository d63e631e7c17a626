//! Takes a user's own patches of the core library, and overridden properties, out of `java` arguments.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use super::words::{of_argument_file, os_string};

/// Launcher options whose value is the next argument, which is then not the main class.
const TAKES_VALUE: [&str; 16] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--upgrade-module-path",
    "--add-modules",
    "--enable-native-access",
    "--limit-modules",
    "--add-exports",
    "--add-opens",
    "--add-reads",
    "--patch-module",
    "-d",
    "--describe-module",
    "--source",
];

/// One argument as the launcher sees it, after `@argfile` expansion.
struct Word {
    text: OsString,
    /// The index of the argument that it came from.
    origin: usize,
    /// Whether the launcher would expand it, if it stood on the command line and began with `@`.
    expandable: bool,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Option,
    Value,
    /// The main class, jar or module, and all that follows.
    Program,
}

pub struct Sieve<'a> {
    pub modular: bool,
    /// Where relative argument files are.
    pub folder: &'a Path,
    /// Prefixes such as `-Djriffle.id=`.
    pub overridden: &'a [String],
    /// The patch paths taken out so far, in the order met.
    pub patches: Vec<OsString>,
}

impl Sieve<'_> {
    /// Returns what is left of `arguments`. An argument file is inlined only if something was taken from it.
    pub fn sift(&mut self, arguments: &[OsString]) -> Vec<OsString> {
        let words = self.expand(arguments);
        let mut taken = vec![false; words.len()];
        for (at, word) in words.iter().enumerate() {
            if word.role == Role::Option {
                let count = self.take(&word.text, words.get(at + 1).map(|next| &*next.text));
                taken[at..at + count].fill(true);
            }
        }

        let mut left = Vec::new();
        let mut words = words.into_iter().zip(taken).peekable();
        for (origin, argument) in arguments.iter().enumerate() {
            let own: Vec<_> =
                std::iter::from_fn(|| words.next_if(|(word, _)| word.origin == origin)).collect();
            if own.iter().any(|(_, taken)| *taken) {
                left.extend(
                    own.into_iter()
                        .filter(|(_, taken)| !taken)
                        .map(|(word, _)| word.escaped()),
                );
            } else {
                left.push(argument.clone());
            }
        }
        left
    }

    /// Returns how many words, from `option` on, to leave out.
    fn take(&mut self, option: &OsStr, next: Option<&OsStr>) -> usize {
        let (patch, count) = if !self.modular {
            (after(option, "-Xbootclasspath/p:"), 1)
        } else if option == "--patch-module" {
            (next.and_then(|value| after(value, "java.base=")), 2)
        } else {
            (after(option, "--patch-module=java.base="), 1)
        };
        match patch {
            Some(paths) => {
                self.patches.push(paths);
                count
            }
            None => usize::from(
                self.overridden
                    .iter()
                    .any(|prefix| after(option, prefix).is_some()),
            ),
        }
    }

    fn expand(&self, arguments: &[OsString]) -> Vec<Word> {
        let mut words = Vec::new();
        let mut expanding = self.modular;
        let mut next = Role::Option;
        for (origin, argument) in arguments.iter().enumerate() {
            let from_file = if expanding { self.read(argument) } else { None };
            for text in from_file.unwrap_or_else(|| vec![argument.clone()]) {
                let role;
                (role, next) = step(next, &text);
                let expandable = expanding;
                expanding &= role != Role::Program && text != "--disable-@files";
                words.push(Word {
                    text,
                    origin,
                    expandable,
                    role,
                });
            }
        }
        words
    }

    /// The words of an `@file` argument. The launcher itself reports a file that cannot be read.
    fn read(&self, argument: &OsStr) -> Option<Vec<OsString>> {
        let name = after(argument, "@").filter(|name| after(name, "@").is_none())?;
        let file = self.folder.join(name);
        // Reading a pipe would leave nothing in it for the launcher.
        let text = file.is_file().then(|| fs::read(file).ok())??;
        Some(of_argument_file(&text))
    }
}

/// The role of `word` where `expected` was due, and the role that is due after it.
fn step(expected: Role, word: &OsStr) -> (Role, Role) {
    match expected {
        Role::Value => (Role::Value, Role::Option),
        Role::Option if TAKES_VALUE.iter().any(|option| word == *option) => {
            (Role::Option, Role::Value)
        }
        Role::Option if after(word, "-").is_some() && after(word, "--module=").is_none() => {
            (Role::Option, Role::Option)
        }
        Role::Option | Role::Program => (Role::Program, Role::Program),
    }
}

impl Word {
    /// Argument files do not nest, so a word from one must not become a reference to another.
    fn escaped(self) -> OsString {
        if self.expandable && after(&self.text, "@").is_some() {
            os_string(&[b"@", self.text.as_encoded_bytes()].concat())
        } else {
            self.text
        }
    }
}

pub fn after(text: &OsStr, prefix: &str) -> Option<OsString> {
    text.as_encoded_bytes()
        .strip_prefix(prefix.as_bytes())
        .map(os_string)
}

/// How many of `arguments`, which hold no argument file, are the launcher's own.
pub fn count_before_program(arguments: &[OsString]) -> usize {
    let mut next = Role::Option;
    arguments
        .iter()
        .take_while(|word| {
            next = step(next, word).1;
            next != Role::Program
        })
        .count()
}
