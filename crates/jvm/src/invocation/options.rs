//! Takes a user's own patches of the JDK, overridden properties and demands for class sharing out of `java` arguments.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;

use super::words::{of_argument_file, of_variable, os_string};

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

/// A patched JDK cannot share classes, and each of these makes that fatal.
const REQUIRES_SHARING: [&str; 3] = ["-Xshare:on", "-XX:+RequireSharedSpaces", "-XX:AOTMode=on"];

const VM_OPTIONS_FILE: &str = "-XX:VMOptionsFile=";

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
    /// Prefixes such as `-Djriffle.plan=`.
    pub overridden: &'a [String],
    /// For each module that we patch, the user's paths that were taken out so far, in the order met.
    pub patches: BTreeMap<String, Vec<OsString>>,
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
        for (module, taken) in &mut self.patches {
            let (patch, count) = if !self.modular {
                (after(option, "-Xbootclasspath/p:"), 1)
            } else if option == "--patch-module" {
                (
                    next.and_then(|value| after(value, &format!("{module}="))),
                    2,
                )
            } else {
                (after(option, &format!("--patch-module={module}=")), 1)
            };
            if let Some(paths) = patch {
                taken.push(paths);
                return count;
            }
        }
        usize::from(self.drops(option))
    }

    fn drops(&self, option: &OsStr) -> bool {
        REQUIRES_SHARING.iter().any(|demand| option == *demand)
            || self
                .overridden
                .iter()
                .any(|prefix| after(option, prefix).is_some())
    }

    /// The words of a `-XX:VMOptionsFile`, which the VM reads in place of that option, if one must be dropped.
    fn read_vm_options(&self, option: &OsStr) -> Option<Vec<OsString>> {
        let words = of_variable(&self.contents(&after(option, VM_OPTIONS_FILE)?)?)?;
        words.iter().any(|word| self.drops(word)).then_some(words)
    }

    fn expand(&self, arguments: &[OsString]) -> Vec<Word> {
        let mut words = Vec::new();
        let mut expanding = self.modular;
        let mut next = Role::Option;
        for (origin, argument) in arguments.iter().enumerate() {
            let from_file = if expanding { self.read(argument) } else { None };
            let mut texts = VecDeque::from(from_file.unwrap_or_else(|| vec![argument.clone()]));
            while let Some(text) = texts.pop_front() {
                if next == Role::Option
                    && let Some(options) = self.read_vm_options(&text)
                {
                    // The VM refuses a file that names another.
                    let options = options
                        .into_iter()
                        .filter(|word| after(word, VM_OPTIONS_FILE).is_none());
                    texts = options.chain(texts).collect();
                    continue;
                }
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
        Some(of_argument_file(&self.contents(&name)?))
    }

    fn contents(&self, name: &OsStr) -> Option<Vec<u8>> {
        let file = self.folder.join(name);
        // Reading a pipe would leave nothing in it for the launcher.
        file.is_file().then(|| fs::read(file).ok())?
    }
}

/// The place of the main class, jar or module among `java` arguments.
pub fn program_at(arguments: &[OsString]) -> Option<usize> {
    let mut next = Role::Option;
    arguments.iter().position(|word| {
        let role;
        (role, next) = step(next, word);
        // An argument file holds options, as a rule.
        if role == Role::Program && after(word, "@").is_some() {
            next = Role::Option;
        }
        next == Role::Program
    })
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
