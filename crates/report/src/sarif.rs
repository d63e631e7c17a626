//! SARIF 2.1.0, for any command that can point at source lines.

use std::collections::HashMap;
use std::io::{self, Write};

use jriffle_model::Source;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{harmless, harmless_lines};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Every text is plain: the writer escapes what SARIF would read as markup.
#[derive(Debug, Default)]
pub struct Log {
    pub rules: Vec<Rule>,
    pub results: Vec<Alert>,
    /// Why the results do not cover all that was asked for.
    pub gap: Option<String>,
}

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    pub help: String,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// What SARIF calls a result.
#[derive(Debug)]
pub struct Alert {
    /// The ID of one of the log's rules.
    pub rule: String,
    pub level: Level,
    pub message: String,
    pub location: Location,
    pub related: Vec<Location>,
    /// Innermost first.
    pub stack: Vec<Location>,
    /// Names it from one commit to the next, so it must hold no line number.
    pub fingerprint: String,
    /// The baseline holds it.
    pub accepted: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Location {
    /// The class, method or test.
    pub name: String,
    /// Relative to the repository, with `/`.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub snippet: Option<String>,
    pub message: Option<String>,
}

impl Log {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let rules = self.rules.iter().map(|rule| {
            json!({
                "id": rule.id,
                "shortDescription": {"text": rule.summary},
                "fullDescription": {"text": rule.summary},
                "help": {"text": rule.help},
            })
        });
        let results = self.results.iter().zip(self.fingerprints());
        let results = results.map(|(alert, fingerprint)| alert.to_json(&fingerprint));
        let gap = self.gap.iter();
        let gap = gap.map(|gap| json!({"level": "error", "message": message(gap)}));
        let log = json!({
            "$schema": SCHEMA,
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "jriffle",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Vec::from_iter(rules),
                }},
                "invocations": [{
                    "executionSuccessful": self.gap.is_none(),
                    "toolExecutionNotifications": Vec::from_iter(gap),
                }],
                "results": Vec::from_iter(results),
            }],
        });
        serde_json::to_writer_pretty(&mut *out, &log)?;
        writeln!(out)
    }

    /// Alerts with one fingerprint are numbered by line, an order that most edits keep.
    fn fingerprints(&self) -> Vec<String> {
        let mut by_line = Vec::from_iter(self.results.iter().enumerate());
        by_line.sort_by_key(|(_, alert)| (alert.location.line, &alert.location.name));
        let mut seen = HashMap::<_, usize>::new();
        let mut fingerprints = vec![String::new(); by_line.len()];
        for (position, alert) in by_line {
            let count = seen.entry((&alert.rule, &alert.fingerprint)).or_default();
            *count += 1;
            fingerprints[position] = format!("{}:{count}", harmless(&alert.fingerprint));
        }
        fingerprints
    }
}

impl Alert {
    fn to_json(&self, fingerprint: &str) -> Value {
        let mut result = json!({
            "ruleId": self.rule,
            "level": self.level,
            "message": message(&self.message),
            "locations": [self.location.to_json()],
            "partialFingerprints": {"jriffle/v1": fingerprint},
            "suppressions": Vec::from_iter(self.accepted.then(|| json!({"kind": "external"}))),
        });
        if !self.related.is_empty() {
            // The schema forbids two equal items, which their IDs rule out.
            let related = self.related.iter().zip(1..).map(|(location, id)| {
                let mut location = location.to_json();
                location["id"] = json!(id);
                location
            });
            result["relatedLocations"] = related.collect();
        }
        if !self.stack.is_empty() {
            let frames = self.stack.iter().map(|f| json!({"location": f.to_json()}));
            result["stacks"] = json!([{"frames": Vec::from_iter(frames)}]);
        }
        result
    }
}

impl Location {
    pub fn at(source: Option<&Source>, name: &str) -> Self {
        Self {
            file: source.map(|source| source.file.clone()),
            line: source.map(|source| source.line),
            snippet: source.map(|source| source.text.clone()),
            ..Self::named(name)
        }
    }

    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    fn to_json(&self) -> Value {
        let name = harmless(&self.name);
        let mut location = json!({"logicalLocations": [{"fullyQualifiedName": name}]});
        if let Some(file) = &self.file {
            let physical = &mut location["physicalLocation"];
            physical["artifactLocation"] = json!({"uri": uri(file), "uriBaseId": "%SRCROOT%"});
            if let Some(line @ 1..) = self.line {
                physical["region"] = json!({"startLine": line});
                if let Some(snippet) = &self.snippet {
                    physical["region"]["snippet"] = json!({"text": harmless_lines(snippet)});
                }
            }
        }
        if let Some(text) = &self.message {
            location["message"] = message(text);
        }
        location
    }
}

/// In a message, `[a](b)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for c in harmless_lines(text).chars() {
        match c {
            '[' | ']' | '\\' => escaped.extend(['\\', c]),
            '{' | '}' => escaped.extend([c, c]),
            _ => escaped.push(c),
        }
    }
    json!({"text": escaped})
}

fn uri(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
