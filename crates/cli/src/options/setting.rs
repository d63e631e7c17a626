//! What there is to know of one option.

use clap::{Arg, ArgAction, value_parser};
use heck::ToLowerCamelCase;

#[derive(Clone, Copy)]
pub struct Setting {
    /// The flag without its dashes, which is also the key. The plugins write it in camel case.
    pub name: &'static str,
    /// What the value stands for, which also decides its [`Shape`]. A switch has none.
    pub value: Option<&'static str>,
    pub commands: &'static [&'static str],
    pub help: &'static str,
    /// In words, for the help.
    pub default: Option<&'static str>,
    /// For a value, or for each item of a list.
    pub check: fn(&str) -> Result<(), String>,
    /// Adds what only the flag has.
    pub refine: fn(Arg) -> Arg,
}

/// The type of a value in jriffle.toml and in a Gradle script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Switch,
    Count,
    Fraction,
    NumberOrWord,
    Text,
    Path,
    List,
}

impl Setting {
    /// A switch, until it is given a value to take.
    pub const fn new(name: &'static str, commands: &'static [&'static str]) -> Self {
        Self {
            name,
            value: None,
            commands,
            help: "",
            default: None,
            check: |_| Ok(()),
            refine: |flag| flag,
        }
    }

    pub const fn taking(mut self, value: &'static str) -> Self {
        self.value = Some(value);
        self
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn by_default(mut self, default: &'static str) -> Self {
        self.default = Some(default);
        self
    }

    pub const fn check(self, check: fn(&str) -> Result<(), String>) -> Self {
        Self { check, ..self }
    }

    pub const fn refine(self, refine: fn(Arg) -> Arg) -> Self {
        Self { refine, ..self }
    }

    pub fn shape(&self) -> Shape {
        match self.value {
            None => Shape::Switch,
            Some("N" | "SECS" | "MILLIS" | "PORT") => Shape::Count,
            Some("C") => Shape::Fraction,
            Some("SEED") => Shape::NumberOrWord,
            Some("DIR" | "FILE" | "REPORTS") => Shape::Path,
            Some("KINDS" | "FILTER" | "NAMES" | "PREFIXES" | "API@SITE[#CALLS]") => Shape::List,
            Some(_) => Shape::Text,
        }
    }

    pub fn applies_to(&self, command: &str) -> bool {
        self.commands.contains(&command)
    }

    /// Whether a project can set it for good.
    pub fn is_key(&self) -> bool {
        self.applies_to("test") || self.applies_to("nulls")
    }

    pub fn camel_case(&self) -> String {
        self.name.to_lower_camel_case()
    }

    pub fn description(&self) -> String {
        match self.default {
            Some(default) => format!("{} [default: {default}]", self.help),
            None => self.help.to_owned(),
        }
    }

    pub fn flag(&self) -> Arg {
        let check = self.check;
        let checked = move |text: &str| check(text).map(|()| text.to_owned());
        let flag = Arg::new(self.name).long(self.name).help(self.description());
        let flag = match self.shape() {
            Shape::Switch => return (self.refine)(flag.action(ArgAction::SetTrue)),
            Shape::Path => flag.value_parser(value_parser!(std::path::PathBuf)),
            Shape::List => flag.action(ArgAction::Append).value_parser(checked),
            _ => flag.value_parser(checked),
        };
        (self.refine)(flag.value_names(self.value))
    }
}
