//! `jriffle report` on stored and generated results.

mod accounting;
mod baseline;
mod causes;
mod folder;
mod formats;
mod history;
mod page;
mod rows;
mod sarif;
mod shards;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, jriffle, temp_dir};

pub const BASELINE: &str = include_str!("../data/formats/baseline-1.txt");
const MARKUP: &str = "<b>\"'&amp;]]></script><!--<script>\u{1b}[2J\u{0}\r\u{202e}\u{ffff} #é";
/// How every format but JSON shows [`MARKUP`].
const MARKUP_SHOWN: &str =
    r#"<b>"'&amp;]]></script><!--<script>\u{1b}[2J\u{0}\r\u{202e}\u{ffff} #é"#;

/// Nine tests: three order-dependent, one flaky, one already failing and one knock-on.
pub fn sample() -> Value {
    serde_json::from_str(include_str!("../data/formats/report-1.json")).unwrap()
}

/// The sample after `jriffle debug`: one test has two causes, one shares the second, and one has none.
fn debugged() -> Value {
    serde_json::from_str(include_str!("../data/formats/report-1-debugged.json")).unwrap()
}

/// Without the flags and the command, which may hide a finding of the baseline.
fn with_defaults(mut results: Value) -> Value {
    for key in ["include", "exclude", "command"] {
        results[key] = json!([]);
    }
    results
}

fn without_findings() -> Value {
    let mut results = sample();
    list(&mut results["tests"]).retain(|test| test["verdict"] != "order-dependent");
    results
}

/// `jriffle debug` looks into flaky tests too.
fn with_nothing_to_debug() -> Value {
    let mut results = without_findings();
    list(&mut results["tests"]).retain(|test| test["verdict"] != "flaky");
    results
}

/// The sample, with [`MARKUP`] in every text that comes from the user's tests.
fn with_markup() -> Value {
    marked(
        &sample(),
        &[
            "#evicts",
            "#warms",
            "<a>",
            "two fields",
            "no tests",
            "21.0.5",
        ],
    )
}

fn debugged_with_markup() -> Value {
    let mut results = marked(
        &debugged(),
        &[
            "#evicts",
            "Mapper.write",
            "(value);",
            "by name.",
            "src/",
            "come back.",
        ],
    );
    results["tests"][3]["debug"]["causes"][0]["stock_order"][0] = json!(MARKUP);
    results
}

/// With [`MARKUP`] after each of `places`.
fn marked(results: &Value, places: &[&str]) -> Value {
    let quoted = json!(MARKUP).to_string();
    let markup = &quoted[1..quoted.len() - 1];
    let mut text = results.to_string();
    for place in places {
        text = text.replace(place, &format!("{place}{markup}"));
    }
    serde_json::from_str(&text).unwrap()
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// A project folder in which jriffle runs.
pub struct Place(TempDir);

impl Place {
    pub fn empty() -> Self {
        Self(temp_dir())
    }

    pub fn with(results: &Value) -> Self {
        let place = Self::empty();
        place.write(".jriffle/report.json", results.to_string());
        place
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `arguments` are split at spaces.
    pub fn jriffle(&self, arguments: &str) -> Command {
        let mut command = jriffle();
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '));
        command
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        let printed = self
            .jriffle(arguments)
            .args(["--format", "json"])
            .exits(code);
        serde_json::from_str(&printed.stdout).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, why: &str) {
        assert_has(&self.jriffle(arguments).exits(2).stderr, why);
    }
}
