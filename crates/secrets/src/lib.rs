//! The passwords and tokens that a build and its tests can get at, which nothing that jriffle prints or stores may hold.

mod decoded;
mod names;
mod search;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jriffle_engine::{Observation, Read, Scenario};
use parking_lot::RwLock;
use regex_lite::Regex;
use serde_json::Value;

pub use names::{in_command, is_secret};
use search::Search;
use settings::{Setting, Tree};

const MASK: &str = Read::MASK;

/// Holds the names of the variables.
#[derive(Debug, thiserror::Error)]
#[error("the command needs a secret that jriffle does not store: set {}", .0.join(" and "))]
pub struct Missing(pub Vec<String>);

#[derive(Default)]
pub struct Secrets {
    /// The words that the project's files are named with.
    everyday: HashSet<String>,
    known: RwLock<Known>,
}

#[derive(Default)]
struct Known {
    values: BTreeSet<String>,
    search: Search,
}

pub fn environment() -> BTreeMap<String, String> {
    let text = |word: OsString| word.to_string_lossy().into_owned();
    let variables = std::env::vars_os().map(|(name, value)| (text(name), text(value)));
    variables.collect()
}

impl Secrets {
    /// Those of `command`, of the files that it names, of this process's environment, of the build at `root` and of its tool.
    pub fn of(command: &[OsString], root: &Path) -> Self {
        let words = command.iter().filter_map(|word| word.to_str());
        let named = words.filter_map(|word| word.rsplit(['=', '@']).next());
        let files = named.map(PathBuf::from).filter(|path| path.is_file());
        let places = [root.to_owned()].into_iter().chain(files);
        Self::among(
            command,
            places.chain(settings::of_build_tools()),
            &environment(),
        )
    }

    /// `places` are files and folders.
    pub fn among(
        command: &[OsString],
        places: impl IntoIterator<Item = PathBuf>,
        environment: &BTreeMap<String, String>,
    ) -> Self {
        let mut tree = Tree::default();
        places.into_iter().for_each(|place| tree.add(&place));
        let secrets = Self {
            everyday: tree.words,
            known: RwLock::default(),
        };
        let of_files = tree.files.iter().flat_map(|file| {
            let found = in_file(&settings::of_file(file), environment).into_iter();
            found.filter(|value| names::looks_drawn(value) || !settings::is_translation(file))
        });
        secrets.add(of_files);
        let words = command
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        secrets.learn(&Vec::from_iter(words), environment);
        secrets
    }

    /// Adds those of a process: its arguments, and its variables or properties.
    pub fn learn(&self, arguments: &[String], settings: &BTreeMap<String, String>) {
        let in_words =
            |words: &[String]| {
                let found = in_command(words).zip(words);
                Vec::from_iter(found.flat_map(|(found, word)| {
                    found.into_iter().map(|it| word[it.value].to_owned())
                }))
            };
        let mut found = in_words(arguments);
        for (name, value) in settings {
            if is_secret(name, value) {
                found.push(value.clone());
            }
            found.extend(
                names::within(value)
                    .into_iter()
                    .map(|it| value[it.value].to_owned()),
            );
            if value.starts_with('-') {
                found.extend(in_words(&shlex::split(value).unwrap_or_default()));
            }
        }
        self.add(found);
    }

    fn add(&self, values: impl IntoIterator<Item = String>) {
        // Such a setting says where the secret is.
        let is_file = |value: &str| value.starts_with('/') && Path::new(value).exists();
        let mut known = self.known.write();
        let before = known.values.len();
        let values = values
            .into_iter()
            .filter(|it| !is_file(it) && !it.contains(MASK));
        known.values.extend(values);
        if known.values.len() > before {
            known.search = Search::new(&known.values, &self.everyday);
        }
    }

    /// For messages and output. A frame of a stack is left as it is, since it holds no value.
    pub fn mask(&self, text: &mut String) {
        let mut found = self.known.read().search.any_in(text);
        found.retain(|range| {
            let start = text.floor_char_boundary(range.start);
            let line = text[..start].rfind('\n').map_or(0, |end| end + 1);
            !text[line..].lines().next().is_some_and(is_frame)
        });
        hide(text, found);
    }

    /// For a test's arguments. A baseline goes by them, so a made-up URL among them stays as it is.
    pub fn mask_name(&self, text: &mut String) {
        let found = self.known.read().search.known_in(text);
        hide(text, found);
    }

    /// For a line of source code, which may itself set a secret.
    pub fn mask_source(&self, line: &mut String) {
        let mut own = in_file(&settings::of_script(line), &BTreeMap::new());
        own.retain(|value| names::looks_drawn(value));
        let found = own.iter().flat_map(|value| line.match_indices(value));
        let found = Vec::from_iter(found.map(|(at, value)| at..at + value.len()));
        hide(line, found);
        self.mask(line);
    }

    /// For the value of a field or a property, in words.
    pub fn mask_setting(&self, name: &str, value: &mut String) {
        let text = value.trim_matches('"');
        if names::looks_drawn(text) && is_secret(name.trim_end_matches(['"', ']']), text) {
            *value = value.replace(text, MASK);
        }
        self.mask(value);
    }

    /// For what a program read of variables and properties. The runtime puts `=` before a value that is set.
    fn mask_reads(&self, reads: &mut [Read]) {
        for read in reads.iter_mut().filter(|read| !read.is_volatile()) {
            let mut value = read.value.to_string();
            match value.strip_prefix('=') {
                Some(set) if is_secret(&read.place.name, set) => value = format!("={MASK}"),
                _ => self.mask(&mut value),
            }
            read.value = value.into();
        }
    }

    /// Copies the lines of `from`. One with no secret keeps its bytes, in whichever encoding.
    pub fn copy_masked(&self, from: impl io::Read, to: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(to);
        for bytes in BufReader::new(from).split(b'\n') {
            let bytes = bytes?;
            let line = String::from_utf8_lossy(&bytes);
            let mut masked = line.to_string();
            self.mask(&mut masked);
            out.write_all(if masked == line {
                &bytes
            } else {
                masked.as_bytes()
            })?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }

    /// Adds the lines of `from` to `log`.
    pub fn append_masked(&self, from: &Path, log: &Path) -> io::Result<()> {
        let out = File::options().create(true).append(true).open(log)?;
        self.copy_masked(File::open(from)?, out)
    }

    /// Whether `value` holds one of these, or anything under a name that secrets have.
    pub fn may_be_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => !self.known.read().search.known_in(text).is_empty(),
            Value::Array(items) => items.iter().any(|item| self.may_be_in(item)),
            Value::Object(fields) => fields.iter().any(|(key, field)| {
                let holds_one = |value: &Value| {
                    value
                        .as_str()
                        .is_some_and(|it| !names::within(it).is_empty())
                };
                let is_named = match (key.as_str(), field) {
                    ("arguments", Value::Array(words)) => words.iter().any(holds_one),
                    ("properties" | "environment", Value::Object(settings)) => {
                        settings.iter().any(|(name, value)| {
                            is_secret(name, value.as_str().unwrap_or_default()) || holds_one(value)
                        })
                    }
                    _ => false,
                };
                is_named || self.may_be_in(field)
            }),
            _ => false,
        }
    }
}

impl Secrets {
    /// Masks what the JVMs of `scenario` have logged.
    pub fn mask_log(&self, scenario: &Scenario, seen: &mut Observation) -> Result<(), Missing> {
        for entry in &mut seen.log {
            let name = entry.subject.clone() + entry.extra.last().map_or("", String::as_str);
            for value in entry.stock.iter_mut().chain(&mut entry.varied) {
                match entry.atom.site.is_empty() {
                    // A test may have put a secret into a field or a property that no setting has.
                    true => self.mask_setting(&name, value),
                    false => self.mask(value),
                }
            }
            if entry.atom.site.is_empty() {
                entry.extra.iter_mut().for_each(|text| self.mask(text));
            }
        }
        self.mask_reads(&mut seen.reads);
        check_supplied(scenario.reads.as_deref().unwrap_or_default(), &seen.reads)
    }
}

/// A masked value is never served, so a run that was to get one needs its variable or property to be set.
fn check_supplied(asked: &[Read], made: &[Read]) -> Result<(), Missing> {
    let masked = asked.iter().filter(|read| read.is_masked());
    let unset = masked.filter(|old| {
        made.iter()
            .any(|new| new.place == old.place && new.is_unset())
    });
    match BTreeSet::from_iter(unset.map(|read| read.place.name.clone())) {
        missing if missing.is_empty() => Ok(()),
        missing => Err(Missing(missing.into_iter().collect())),
    }
}

/// Whether `value` would be masked wherever it stands.
pub fn is_distinctive(value: &str) -> bool {
    search::is_distinctive(value) && !Path::new(value).exists()
}

/// The secret values among a file's settings. One that refers to another setting or to a variable stands for that.
fn in_file(settings: &[Setting], environment: &BTreeMap<String, String>) -> Vec<String> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^\$\{?(?:env\.)?(?<name>[\w.-]+)(?::-?(?<default>.*))?\}$|^\$(?<bare>[A-Z_]+|[a-z]+(?:[A-Z][a-z]+)*)$|^@[\w.-]+@$|\$\{";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut found = Vec::new();
    for (name, value) in settings {
        let within = names::within(value).into_iter();
        let mut values = Vec::from_iter(within.map(|it| &value[it.value]));
        // `password.length=1000` and `getProperty("password", "db.password")` set no secret.
        let is_sure = names::is_own_name(name) || names::looks_drawn(value);
        let is_name = names::is_own_name(value) && value.contains(['.', '_']);
        if is_secret(name, value) && is_sure && !is_name {
            values.push(value);
        }
        for value in values {
            let Some(reference) = REFERENCE.captures(value) else {
                found.push(value.to_owned());
                continue;
            };
            let other = reference.name("name").or(reference.name("bare"));
            let is_meant = |name: &String| other.is_some_and(|it| it.as_str() == name);
            let all = settings.iter().map(|(name, value)| (name, value));
            let meant = all.chain(environment).filter(|(name, _)| is_meant(name));
            found.extend(meant.map(|(_, value)| value.clone()));
            found.extend(reference.name("default").map(|it| it.as_str().to_owned()));
        }
    }
    found
}

fn is_frame(line: &str) -> bool {
    let frame = line.trim().strip_prefix("at ");
    let parts = frame.and_then(|it| it.strip_suffix(')')?.split_once('('));
    parts.is_some_and(|(method, place)| {
        !method.contains([' ', ':', '=']) && !place.contains(['(', '=', '@'])
    })
}

fn hide(text: &mut String, mut found: Vec<Range<usize>>) {
    if found.is_empty() {
        return;
    }
    found.sort_by_key(|range| range.start);
    let (mut masked, mut done) = (String::new(), 0);
    for range in found {
        let start = text.floor_char_boundary(range.start);
        if start > done || masked.is_empty() {
            masked.extend([&text[done..start], MASK]);
        }
        done = done.max(text.ceil_char_boundary(range.end));
    }
    *text = masked + &text[done..];
}
