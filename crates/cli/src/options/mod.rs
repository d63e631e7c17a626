//! The values of the options in `table`. A flag replaces the key of its name.

mod file;

pub mod setting;
pub mod table;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use jriffle_investigate::DEFAULT_BUDGET;
use jriffle_kinds::KINDS;
use jriffle_model::Results;
use jriffle_report::Folder;

use crate::error::Error;
use crate::values;
use file::{COMMAND, Words};

/// Flattened into a command's arguments, it adds that command's flags.
#[derive(Default)]
pub struct Options {
    flags: Words,
    keys: Words,
}

impl Options {
    pub fn read_keys(&mut self) -> Result<(), Error> {
        self.keys = file::load()?;
        Ok(())
    }

    pub fn ignore_key(&mut self, name: &str) {
        self.keys.remove(table::named(name).name);
    }

    /// Puts the settings of `last` over the keys, since an execution ID means the same only under those.
    pub fn follow(&mut self, last: &Results) {
        self.ignore_key("api-pattern");
        let mut set = |name: &str, words: &[String]| {
            let words = words.iter().map(Into::into).collect();
            self.keys.insert(name.to_owned(), words);
        };
        set("include", &last.include);
        set("exclude", &last.exclude);
        for (name, value) in &last.options.0 {
            set(name, std::slice::from_ref(value));
        }
        if !last.command.is_empty() {
            set(COMMAND, &last.command);
        }
    }

    fn words(&self, name: &str) -> Option<&Vec<OsString>> {
        let name = table::named(name).name;
        self.flags.get(name).or(self.keys.get(name))
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.contains_key(table::named(name).name)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.words(name).is_some()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.words(name)?.first().map(Into::into)
    }

    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.words(name)
            .into_iter()
            .flatten()
            .map(Into::into)
            .collect()
    }

    /// One for each time that the flag was given, or for each item of the key.
    pub fn each(&self, name: &str) -> Vec<String> {
        let words = self.words(name).into_iter().flatten();
        Vec::from_iter(words.map(|word| word.to_string_lossy().into_owned()))
    }

    /// As [`Self::each`], and split at commas.
    pub fn list(&self, name: &str) -> Vec<String> {
        values::split(&self.each(name))
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        let parsed = self.each(name).first()?.parse().ok();
        Some(parsed.unwrap_or_else(|| panic!("the check of {name} lets too much through")))
    }

    /// The values of the kinds' own options, by name.
    pub fn of_kinds(&self) -> jriffle_model::Options {
        let values = table::of_kinds().map(|it| Some((it.name.to_owned(), self.get(it.name)?)));
        KINDS.completed(jriffle_model::Options(values.flatten().collect()))
    }

    /// `typed` is what follows `--`.
    pub fn command(&self, typed: &[OsString]) -> Vec<OsString> {
        let configured = self.keys.get(COMMAND).filter(|_| typed.is_empty());
        configured.map_or(typed, Vec::as_slice).to_vec()
    }

    /// The results folder.
    pub fn out(&self) -> PathBuf {
        self.path("out").unwrap_or_else(|| Folder::DEFAULT.into())
    }

    pub fn budget(&self) -> usize {
        self.get("budget").unwrap_or(DEFAULT_BUDGET)
    }
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        let name = command.get_name().to_owned();
        // `Output` adds that one, with the formats that the command has.
        let own = table::settings().filter(|it| it.applies_to(&name) && it.name != "format");
        command.args(own.map(|setting| setting.flag()))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for name in table::settings().map(|setting| setting.name) {
            if let Ok(Some(words)) = matches.try_get_raw(name)
                && matches.value_source(name) == Some(ValueSource::CommandLine)
            {
                let words = words.map(Into::into).collect();
                self.flags.insert(name.to_owned(), words);
            }
        }
        Ok(())
    }
}
