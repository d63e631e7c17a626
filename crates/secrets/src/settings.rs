//! Reads names and values out of the files that configure a build and its tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use java_properties::PropertiesIter;
use jriffle_layout::is_build_output;
use regex_lite::Regex;
use roxmltree::{Document, Node, ParsingOptions};
use walkdir::{DirEntry, WalkDir};

use super::names::may_hold_a_name;

const LARGEST: u64 = 1 << 20;
const SCRIPTS: [&str; 2] = ["gradle", "kts"];
const PLAIN: [&str; 10] = [
    "yml", "yaml", "env", "config", "conf", "cfg", "ini", "toml", "sh", "cmd",
];
/// Any other JSON file is a test's data.
const JSON_NAMES: [&str; 5] = ["config", "setting", "secret", "credential", "account"];

/// A name and its value. The name is empty for a text that may only hold a secret within it.
pub type Setting = (String, String);

/// What lies under a build's top folder.
#[derive(Default)]
pub struct Tree {
    pub files: Vec<PathBuf>,
    /// The words that its files and folders are named with, in lower case.
    pub words: HashSet<String>,
}

impl Tree {
    pub fn add(&mut self, top: &Path) {
        let is_skipped = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_of_a_tool = name.starts_with('.') && name != ".mvn" || name == "node_modules";
            // The build only copies there what the sources have.
            entry.file_type().is_dir() && (is_of_a_tool || is_build_output(entry.path()))
        };
        let entries = WalkDir::new(top).into_iter();
        for entry in entries
            .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
            .flatten()
        {
            let stem = entry.path().file_stem().unwrap_or_default();
            let stem = stem.to_string_lossy();
            self.words.insert(stem.to_lowercase());
            let mut word = String::new();
            for letter in stem.chars().chain(['.']) {
                if !letter.is_lowercase() {
                    self.words.insert(std::mem::take(&mut word));
                }
                word.extend(letter.to_lowercase().filter(|c| c.is_alphabetic()));
            }
            if !entry.file_type().is_dir() {
                self.files.push(entry.into_path());
            }
        }
    }
}

/// Where Maven and Gradle keep the user's own settings.
pub fn of_build_tools() -> Vec<PathBuf> {
    let Some(home) = env::home_dir() else {
        return Vec::new();
    };
    let gradle = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
    let scripts = fs::read_dir(gradle.join("init.d")).into_iter().flatten();
    let mut files = Vec::from_iter(scripts.flatten().map(|entry| entry.path()));
    files.extend(["gradle.properties", "init.gradle", "init.gradle.kts"].map(|it| gradle.join(it)));
    files.push(home.join(".m2/settings.xml"));
    files
}

/// Whether it holds texts for people, where `password` names a label.
pub fn is_translation(file: &Path) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"(?i:message|label|bundle|i18n).*\.properties$|_[a-z]{2}(_[A-Z]{2})?\.properties$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    NAME.is_match(&file.file_name().unwrap_or_default().to_string_lossy())
}

/// Nothing for a file of another kind, or one that cannot be read: no build could have used it either.
pub fn of_file(file: &Path) -> Vec<Setting> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let ending = name.rsplit('.').next().unwrap_or_default();
    let parse = match ending {
        "xml" => of_xml,
        "properties" => of_properties,
        "json" if JSON_NAMES.iter().any(|it| name.contains(it)) => of_script,
        _ if SCRIPTS.contains(&ending) => of_script,
        _ if PLAIN.contains(&ending) || name.starts_with(".env") => of_lines,
        _ => return Vec::new(),
    };
    let is_small = fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() <= LARGEST);
    let Some(bytes) = is_small.then(|| fs::read(file).ok()).flatten() else {
        return Vec::new();
    };
    // Java reads a properties file as UTF-8 or as Latin-1, as the caller chooses.
    let encodings: &[&Encoding] = match bytes.is_ascii() {
        true => &[UTF_8],
        false => &[UTF_8, WINDOWS_1252],
    };
    let texts = encodings.iter().map(|encoding| encoding.decode(&bytes).0);
    let texts = texts.filter(|text| may_hold_a_name(text) || text.contains('@'));
    texts.flat_map(|text| parse(&text)).collect()
}

fn of_xml(text: &str) -> Vec<Setting> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let Ok(document) = Document::parse_with_options(text, options) else {
        return of_script(text);
    };
    let text_of = |node: Node| {
        let parts = node.children().filter(Node::is_text);
        String::from_iter(parts.filter_map(|it| it.text()))
            .trim()
            .to_owned()
    };
    let mut settings = Vec::new();
    for node in document.descendants().filter(Node::is_element) {
        let part = |name: &str| {
            let child = || node.children().find(|it| it.has_tag_name(name));
            (node.attribute(name).map(str::to_owned)).or_else(|| child().map(text_of))
        };
        settings.push((node.tag_name().name().to_owned(), text_of(node)));
        settings
            .extend((node.attributes()).map(|it| (it.name().to_owned(), it.value().to_owned())));
        if let Some(name) = part("name").or_else(|| part("key")) {
            settings.push((name, part("value").unwrap_or_else(|| text_of(node))));
        }
    }
    settings
}

fn of_properties(text: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    let read =
        PropertiesIter::new_with_encoding(text.as_bytes(), UTF_8).read_into(|name, value| {
            // Java keeps the quotes, and the program may strip them.
            settings.push((name, value.trim().trim_matches(['"', '\'']).to_owned()))
        });
    if read.is_err() {
        settings.extend(of_lines(text));
    }
    settings
}

/// Each string of a script, under the name or the string that stands before it.
pub fn of_script(text: &str) -> Vec<Setting> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#""(?<double>(?:[^"\\]|\\.)*)"|'(?<single>(?:[^'\\]|\\.)*)'|(?<word>[\w.]+)|[;{}]"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut settings = Vec::new();
    for line in text
        .lines()
        .filter(|it| may_hold_a_name(it) || it.contains('@'))
    {
        let mut name = "";
        for piece in PIECE.captures_iter(line) {
            match (
                piece.name("double").or(piece.name("single")),
                piece.name("word"),
            ) {
                (Some(string), _) => {
                    settings.push((name.to_owned(), string.as_str().to_owned()));
                    name = string.as_str();
                }
                (_, Some(word)) if ["to", "as", "String"].contains(&word.as_str()) => {}
                (_, word) => name = word.map_or("", |it| it.as_str()),
            }
        }
    }
    settings
}

/// YAML, variables and options, by lines. A YAML parser would refuse the many files that a build fills in first.
fn of_lines(text: &str) -> Vec<Setting> {
    let (mut settings, mut above) = (Vec::new(), Vec::<(usize, &str)>::new());
    let mut block: Option<(usize, String)> = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let content = line
            .trim()
            .trim_start_matches("- ")
            .trim_start_matches("export ");
        let depth = line.len() - line.trim_start().len();
        block = block.filter(|(outer, _)| *outer < depth);
        settings.extend(
            block
                .iter()
                .map(|(_, name)| (name.clone(), content.to_owned())),
        );
        let words = shlex::split(content).unwrap_or_else(|| vec![content.to_owned()]);
        settings.extend(words.into_iter().map(|word| (String::new(), word)));
        let Some((key, value)) = content.split_once(['=', ':']).filter(|_| block.is_none()) else {
            continue;
        };
        above.retain(|(outer, _)| *outer < depth);
        above.push((depth, key.trim().trim_matches(['"', '\''])));
        let name = Vec::from_iter(above.iter().map(|(_, key)| *key)).join(".");
        let value = value.trim();
        match value.chars().next() {
            Some('|' | '>') if value.len() <= 2 => block = Some((depth, name)),
            Some('{') => settings.extend(value.split([',', '{', '}']).flat_map(of_lines)),
            Some(quote @ ('"' | '\'')) => {
                let inner = value[1..].rsplit_once(quote).map_or(value, |it| it.0);
                settings.push((name, inner.to_owned()));
            }
            _ => {
                let bare = value.split(" #").next().unwrap_or(value);
                settings.push((name, bare.trim_end().to_owned()));
            }
        }
    }
    settings
}
