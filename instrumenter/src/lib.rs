//! Catalogue + class library + runtime → boot jar.

use serde::Serialize;
use std::path::{Path, PathBuf};

pub const BUILD_ID: &str = "0";

#[derive(Debug, Default, Clone)]
pub struct Options {
    pub dump: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Jdk {
    pub feature: u16,
    pub runtime_version: String,
    pub source: PathBuf,
}

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub jdk: Jdk,
    pub classes_changed: usize,
    pub runtime_classes: usize,
    pub apis: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot instrument {}", .0.display())]
pub struct Error(PathBuf);

impl Error {
    pub fn help(&self) -> Option<String> {
        None
    }
}

/// Displays and serializes as in the catalogue; `all` when unbounded.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct JdkRange;

impl std::fmt::Display for JdkRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad("all")
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct ApiInfo {
    pub name: String,
    pub also: Vec<String>,
    pub jdk: JdkRange,
    pub why: String,
    pub fix: String,
    pub rules: Vec<RuleInfo>,
}

#[derive(Debug, Clone, Serialize)]
pub struct RuleInfo {
    pub class: Vec<String>,
    pub method: Vec<String>,
    pub kind: &'static str,
    pub hook: Option<String>,
    pub jdk: JdkRange,
}

pub struct Catalogue;

impl Catalogue {
    pub fn apis(&self, _feature: Option<u16>) -> Vec<ApiInfo> {
        Vec::new()
    }
}

pub fn catalogue() -> &'static Catalogue {
    &Catalogue
}

pub fn identify(library: &Path) -> Result<Jdk, Error> {
    Err(Error(library.into()))
}

pub fn instrument(library: &Path, _out: &Path, _options: &Options) -> Result<Summary, Error> {
    Err(Error(library.into()))
}
