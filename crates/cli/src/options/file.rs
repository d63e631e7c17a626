//! `jriffle.toml`: a project's defaults for the flags.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::{fs, io};

use itertools::Itertools;
use toml::{Spanned, Value};

use super::setting::{Setting, Shape};
use super::table::settings;
use crate::error::Error;

const FILE: &str = "jriffle.toml";
/// The key for what follows `--`.
pub const COMMAND: &str = "command";

/// By option, the words that would follow its flag. A switch that is on has none.
pub type Words = BTreeMap<String, Vec<OsString>>;

/// From the current folder. Without the file, nothing is set.
pub fn load() -> Result<Words, Error> {
    match fs::read_to_string(FILE) {
        Ok(text) => parse(text.trim_start_matches('\u{feff}')),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Words::new()),
        Err(cause) => Err(Error::ReadConfig { file: FILE, cause }),
    }
}

pub fn parse(text: &str) -> Result<Words, Error> {
    let line_at = |offset| text.bytes().take(offset).filter(|b| *b == b'\n').count() + 1;
    let wrong = |line, problem| Error::Config {
        file: FILE,
        line,
        problem,
    };
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let line = line_at(error.span().map_or(0, |span| span.start));
        let source = text.lines().nth(line - 1).unwrap_or_default().trim();
        wrong(line, format!("{}, in `{source}`", error.message()))
    })?;
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    let mut keys = Words::new();
    for (key, value) in entries {
        let (line, key) = (line_at(key.span().start), key.into_inner());
        let words = words(&key, &value).map_err(|it| wrong(line, format!("key `{key}`: {it}")))?;
        if value.as_bool() != Some(false) {
            keys.insert(key, words.into_iter().map(Into::into).collect());
        }
    }
    Ok(keys)
}

fn words(key: &str, value: &Value) -> Result<Vec<String>, String> {
    let keys = || settings().filter(Setting::is_key);
    let Some(setting) = keys().find(|setting| setting.name == key) else {
        let names = keys().map(|setting| setting.name).join(", ");
        return match (key, value) {
            (COMMAND, Value::Array(items)) => items.iter().map(string).collect(),
            (COMMAND, _) => Err(r#"expected a list, such as ["mvn", "verify"]"#.to_owned()),
            _ => Err(format!("no such key; the keys are {names}, {COMMAND}")),
        };
    };
    let words = match (setting.shape(), value) {
        (Shape::Switch, Value::Boolean(_)) => Vec::new(),
        (Shape::Switch, _) => return Err(format!("expected true or false, found {value}")),
        (Shape::List, Value::Array(items)) => items.iter().map(string).collect::<Result<_, _>>()?,
        (Shape::Path, _) => vec![path(value)?],
        (Shape::List | Shape::Text, _) | (_, Value::String(_)) => vec![string(value)?],
        (_, Value::Integer(number)) => vec![number.to_string()],
        (_, Value::Float(number)) => vec![number.to_string()],
        _ => return Err(format!("expected a number, found {value}")),
    };
    words.iter().try_for_each(|word| (setting.check)(word))?;
    Ok(words)
}

fn string(value: &Value) -> Result<String, String> {
    let text = value.as_str().map(str::to_owned);
    text.ok_or_else(|| format!("expected a string, found {value}"))
}

fn path(value: &Value) -> Result<String, String> {
    match string(value)? {
        path if path.is_empty() => Err("the path is empty".to_owned()),
        // TOML reads the `\t` of "build\test" as a tab.
        path if path.contains(char::is_control) => {
            Err("the path has a control character; write `/` for `\\`".to_owned())
        }
        path => Ok(path),
    }
}
