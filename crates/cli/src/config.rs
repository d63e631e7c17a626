//! `jriffle.toml`: a project's defaults for the flags.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use clap::ValueEnum;
use jriffle_model::{Mode, Shard};
use jriffle_report::Folder;
use toml::{Spanned, Value};

use crate::error::Error;
use crate::options;
use crate::output::Format;
use crate::values::{self, Kinds, SeedChoice};

const FILE: &str = "jriffle.toml";

#[derive(Default)]
pub struct Config {
    pub runs: Option<usize>,
    pub seed: Option<SeedChoice>,
    pub mode: Option<Mode>,
    pub vary: Vec<Kinds>,
    pub shard: Option<Shard>,
    pub changed_since: Option<String>,
    pub tests: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub api_pattern: Option<String>,
    pub timeout: Option<Duration>,
    pub max_delay: Option<u32>,
    pub max_delay_sum: Option<u32>,
    pub jobs: Option<usize>,
    pub debug: bool,
    pub budget: Option<usize>,
    pub baseline: Option<PathBuf>,
    pub write_baseline: bool,
    pub out: Option<PathBuf>,
    pub format: Option<Format>,
    pub packages: Vec<String>,
    pub min_confidence: Option<f64>,
    pub list_unlikely: bool,
    pub top: Option<usize>,
    pub command: Vec<String>,
}

impl Config {
    /// Takes the settings of `last`, since an execution ID means the same only under those.
    pub fn follow(&mut self, last: &jriffle_model::Results) {
        self.include.clone_from(&last.include);
        self.api_pattern = None;
        self.exclude.clone_from(&last.exclude);
        if !last.delay_limits.is_default() {
            (self.max_delay, self.max_delay_sum) =
                (Some(last.delay_limits.one), Some(last.delay_limits.sum));
        }
        if !last.command.is_empty() {
            self.command.clone_from(&last.command);
        }
    }

    /// From the current folder. Without the file, nothing is set.
    pub fn load() -> Result<Self, Error> {
        match fs::read_to_string(FILE) {
            Ok(text) => Self::parse(text.trim_start_matches('\u{feff}')),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(Error::ReadConfig { file: FILE, cause }),
        }
    }

    /// The results folder, given the value of `--out`.
    pub fn out(&self, flag: Option<&PathBuf>) -> PathBuf {
        let out = flag.or(self.out.as_ref()).cloned();
        out.unwrap_or_else(|| Folder::DEFAULT.into())
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let line_at = |offset| text.bytes().take(offset).filter(|b| *b == b'\n').count() + 1;
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            let source = text.lines().nth(line - 1).unwrap_or_default().trim();
            let problem = format!("{}, in `{source}`", error.message());
            Error::Config {
                file: FILE,
                line,
                problem,
            }
        })?;
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut config = Self::default();
        for (key, value) in entries {
            config
                .set(key.get_ref(), &value)
                .map_err(|problem| Error::Config {
                    file: FILE,
                    line: line_at(key.span().start),
                    problem: format!("key `{}`: {problem}", key.get_ref()),
                })?;
        }
        Ok(config)
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        match key {
            "runs" => self.runs = Some(values::runs(&scalar(value)?)?),
            "seed" => self.seed = Some(values::seed(&scalar(value)?)?),
            "mode" => self.mode = Some(values::parsed(&string(value)?)?),
            "vary" => self.vary = vec![values::kinds(&strings(value)?.join(","))?],
            "shard" => self.shard = Some(values::shard(&string(value)?)?),
            "changed-since" => self.changed_since = Some(string(value)?),
            "tests" => self.tests = strings(value)?,
            "include" => self.include = strings(value)?,
            "exclude" => self.exclude = strings(value)?,
            "api-pattern" => self.api_pattern = Some(string(value)?),
            "timeout" => self.timeout = Some(values::seconds(&scalar(value)?)?),
            "max-delay" => self.max_delay = Some(values::millis(&scalar(value)?)?),
            "max-delay-sum" => self.max_delay_sum = Some(values::millis(&scalar(value)?)?),
            "jobs" => self.jobs = Some(values::jobs(&scalar(value)?)?),
            "debug" => self.debug = boolean(value)?,
            "budget" => self.budget = Some(values::budget(&scalar(value)?)?),
            "baseline" => self.baseline = Some(path(value)?),
            "write-baseline" => self.write_baseline = boolean(value)?,
            "out" => self.out = Some(path(value)?),
            "format" => self.format = Some(Format::from_str(&string(value)?, false)?),
            "packages" => self.packages = values::split(&strings(value)?),
            "min-confidence" => self.min_confidence = Some(values::confidence(&scalar(value)?)?),
            "list-unlikely" => self.list_unlikely = boolean(value)?,
            "top" => self.top = Some(values::top(&scalar(value)?)?),
            "command" if value.is_array() => self.command = strings(value)?,
            "command" => return Err(r#"expected a list, such as ["mvn", "verify"]"#.to_owned()),
            _ => {
                let keys = Vec::from_iter(options::keys()).join(", ");
                return Err(format!("no such key; the keys are {keys}"));
            }
        }
        Ok(())
    }
}

/// The value as it would be typed after its flag.
fn scalar(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => Err(format!("expected a number, found {value}")),
    }
}

fn boolean(value: &Value) -> Result<bool, String> {
    let flag = value.as_bool();
    flag.ok_or_else(|| format!("expected true or false, found {value}"))
}

fn string(value: &Value) -> Result<String, String> {
    let text = value.as_str().map(str::to_owned);
    text.ok_or_else(|| format!("expected a string, found {value}"))
}

fn path(value: &Value) -> Result<PathBuf, String> {
    match string(value)? {
        path if path.is_empty() => Err("the path is empty".to_owned()),
        // TOML reads the `\t` of "build\test" as a tab.
        path if path.contains(char::is_control) => {
            Err("the path has a control character; write `/` for `\\`".to_owned())
        }
        path => Ok(path.into()),
    }
}

fn strings(value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(items) => items.iter().map(string).collect(),
        _ => Ok(vec![string(value)?]),
    }
}
