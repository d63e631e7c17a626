//! The under-determined APIs and their rules. docs/catalogue.md describes the format.

mod range;
pub(crate) mod rule;
mod syntax;

use crate::Error;
use crate::classes::dotted;
use rule::{Action, Rule};
use serde::Serialize;

pub use range::JdkRange;
pub(crate) use syntax::Table;

/// Every entry of some catalogue files, in the order in which they are written.
#[derive(Debug, Default)]
pub struct Catalogue {
    entries: Vec<Entry>,
    pub(crate) tables: Vec<Table>,
}

/// An `[[api]]` or a `[[support]]`.
#[derive(Debug)]
pub(crate) struct Entry {
    pub name: String,
    also: Vec<(String, JdkRange)>,
    jdk: JdkRange,
    why: String,
    /// Only an API has one.
    fix: Option<String>,
    pub rules: Vec<Rule>,
}

/// One API, for listing.
#[derive(Debug, Clone, Serialize)]
pub struct ApiInfo {
    pub name: String,
    /// Further names that select it.
    pub also: Vec<String>,
    pub jdk: JdkRange,
    /// Why the specification leaves the result open.
    pub why: String,
    /// The usual repair of code that depends on it.
    pub fix: String,
    pub rules: Vec<RuleInfo>,
}

/// One rule, for listing. A `field` rule has neither methods nor a hook.
#[derive(Debug, Clone, Serialize)]
pub struct RuleInfo {
    pub class: Vec<String>,
    pub method: Vec<String>,
    pub kind: &'static str,
    pub hook: Option<String>,
    pub jdk: JdkRange,
}

impl Catalogue {
    /// Parses `(file name, TOML text)` pairs.
    pub fn parse(files: &[(&str, &str)]) -> Result<Self, Error> {
        let mut catalogue = Self::default();
        for &(file, text) in files {
            catalogue.add(file, text)?;
        }
        Ok(catalogue)
    }

    fn add(&mut self, file: &str, text: &str) -> Result<(), Error> {
        for entry in parse_file(file, text, &mut self.tables)? {
            entry
                .check_names(&self.entries)
                .map_err(|reason| Error::Catalogue {
                    place: file.to_owned(),
                    reason,
                })?;
            self.entries.push(entry);
        }
        Ok(())
    }

    /// The APIs, with only the names and rules of one JDK release if that is given.
    pub fn apis(&self, feature: Option<u16>) -> Vec<ApiInfo> {
        let wanted = |jdk: JdkRange| feature.is_none_or(|feature| jdk.contains(feature));
        let describe = |entry: &Entry| {
            Some(ApiInfo {
                name: entry.name.clone(),
                also: entry
                    .also
                    .iter()
                    .filter(|(_, jdk)| wanted(*jdk))
                    .map(|(name, _)| name.clone())
                    .collect(),
                jdk: entry.jdk,
                why: entry.why.clone(),
                fix: entry.fix.clone()?,
                rules: entry
                    .rules
                    .iter()
                    .filter(|rule| wanted(rule.jdk))
                    .map(RuleInfo::new)
                    .collect(),
            })
        };
        self.entries
            .iter()
            .filter(|entry| wanted(entry.jdk))
            .filter_map(describe)
            .collect()
    }

    pub(crate) fn entries(&self, feature: u16) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |entry| entry.jdk.contains(feature))
    }

    pub(crate) fn rules(&self, feature: u16) -> impl Iterator<Item = &Rule> {
        self.entries(feature).flat_map(|entry| &entry.rules)
    }

    /// The value of `apis` in `pass`.
    pub(crate) fn selectors(&self, feature: u16) -> String {
        let mut names = Vec::new();
        for entry in self.entries(feature).filter(|entry| entry.is_api()) {
            names.push(entry.name.clone());
            let also = entry.also.iter().filter(|(_, jdk)| jdk.contains(feature));
            names.extend(also.map(|(other, _)| format!("{other}={}", entry.name)));
        }
        names.join(",")
    }
}

impl Entry {
    pub fn is_api(&self) -> bool {
        self.fix.is_some()
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name]
            .into_iter()
            .chain(self.also.iter().map(|(name, _)| name))
    }

    fn check_names(&self, earlier: &[Self]) -> Result<(), String> {
        if !self.is_api() {
            return Ok(());
        }
        // These separate names in `jriffle.include` and in `apis`.
        if let Some(bad) = self
            .names()
            .find(|name| name.is_empty() || name.contains([',', '=', ' ']))
        {
            return Err(format!(
                "the API name {bad:?} is empty or has a comma, a space or an equals sign"
            ));
        }
        if earlier
            .iter()
            .any(|other| other.is_api() && other.name == self.name)
        {
            return Err(format!("there is already an API named {}", self.name));
        }
        Ok(())
    }
}

impl RuleInfo {
    fn new(rule: &Rule) -> Self {
        let (method, hook) = match &rule.action {
            Action::Field { .. } => (Vec::new(), None),
            Action::Hook(hooking) => (
                hooking.methods.iter().map(ToString::to_string).collect(),
                Some(hooking.hook.to_string()),
            ),
        };
        Self {
            class: rule.classes.iter().map(|name| dotted(name)).collect(),
            method,
            kind: rule.kind,
            hook,
            jdk: rule.jdk,
        }
    }
}

fn parse_file(file: &str, text: &str, tables: &mut Vec<Table>) -> Result<Vec<Entry>, Error> {
    let parsed: syntax::File = toml::from_str(text).map_err(|cause| Error::Catalogue {
        place: file.to_owned(),
        reason: cause.to_string().trim_end().to_owned(),
    })?;
    tables.extend(parsed.table);
    let mut entries = Vec::new();
    for api in parsed.api {
        let (position, api) = (api.span().start, api.into_inner());
        let also = api.also.into_iter().map(|alias| match alias {
            syntax::Alias::Always(name) => (name, JdkRange::default()),
            syntax::Alias::Ranged { name, jdk } => (name, jdk),
        });
        let entry = Entry {
            rules: parse_rules(file, &api.name, api.rule)?,
            name: api.name,
            also: also.collect(),
            jdk: api.jdk,
            why: api.why,
            fix: Some(api.fix),
        };
        entries.push((position, entry));
    }
    for support in parsed.support {
        let (position, support) = (support.span().start, support.into_inner());
        let entry = Entry {
            rules: parse_rules(file, &support.name, support.rule)?,
            name: support.name,
            also: Vec::new(),
            jdk: support.jdk,
            why: support.why,
            fix: None,
        };
        entries.push((position, entry));
    }
    entries.sort_by_key(|&(position, _)| position);
    Ok(entries.into_iter().map(|(_, entry)| entry).collect())
}

fn parse_rules(file: &str, entry: &str, tables: Vec<toml::Table>) -> Result<Vec<Rule>, Error> {
    let parse = |(index, table): (usize, toml::Table)| {
        let label = format!("rule {} of {entry} in {file}", index + 1);
        table
            .try_into()
            .map_err(|cause: toml::de::Error| cause.to_string().trim_end().replace('\n', " "))
            .and_then(|raw| Rule::new(label.clone(), raw))
            .map_err(|reason| Error::Catalogue {
                place: label,
                reason,
            })
    };
    tables.into_iter().enumerate().map(parse).collect()
}
