//! The catalogue's files as TOML has them, before any check that spans keys.

use super::JdkRange;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(default)]
    pub api: Vec<toml::Spanned<Api>>,
    #[serde(default)]
    pub support: Vec<toml::Spanned<Support>>,
    #[serde(default)]
    pub table: Vec<Table>,
}

/// The array behind a collection whose walks are rewritten.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub class: String,
    pub field: String,
    /// Methods that loop over it and need no rule, as `Class#method` without the package.
    pub known: Vec<String>,
}

// Rules stay tables at first, so that an error in one can name its entry.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    pub name: String,
    #[serde(default)]
    pub also: Vec<Alias>,
    #[serde(default)]
    pub jdk: JdkRange,
    pub why: String,
    pub fix: String,
    #[serde(default)]
    pub rule: Vec<toml::Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    pub name: String,
    #[serde(default)]
    pub jdk: JdkRange,
    pub why: String,
    #[serde(default)]
    pub rule: Vec<toml::Table>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a name, or { name = \"...\", jdk = \"...\" }"
)]
pub enum Alias {
    Always(String),
    Ranged {
        name: String,
        #[serde(default)]
        jdk: JdkRange,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub module: Option<String>,
    pub class: Names,
    pub method: Option<Names>,
    pub kind: Kind,
    pub hook: Option<String>,
    pub exit: Option<String>,
    pub call: Option<String>,
    pub field: Option<String>,
    pub pass: Option<Vec<String>>,
    #[serde(default)]
    pub jdk: JdkRange,
    pub os: Option<Os>,
    #[serde(default)]
    pub optional: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Many(names) => names,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Result,
    Before,
    After,
    Around,
    Takeover,
    Redirect,
    Field,
    Store,
    Write,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Before => "before",
            Self::After => "after",
            Self::Around => "around",
            Self::Takeover => "takeover",
            Self::Redirect => "redirect",
            Self::Field => "field",
            Self::Store => "store",
            Self::Write => "write",
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Os {
    Unix,
    Windows,
}
