//! SARIF 2.1.0, for any command that can point at source lines.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use jriffle_model::{Fix, FixedFile, Replacement, Source};
use serde::Serialize;
use serde_sarif::sarif;

use crate::{harmless, harmless_lines};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Every text is plain: the writer escapes what SARIF would read as markup.
#[derive(Debug, Default)]
pub struct Log {
    pub rules: Vec<Rule>,
    pub results: Vec<Alert>,
    /// Why the results do not cover all that was asked for. Each line is a notification.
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
    /// The baseline holds it, so it is not written.
    pub accepted: bool,
    /// The proved patches for its tests.
    pub fixes: Vec<Fix>,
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
        let driver = sarif::ToolComponent::builder()
            .name("jriffle")
            .version(env!("CARGO_PKG_VERSION"))
            .rules(Vec::from_iter(self.rules.iter().map(Rule::to_sarif)))
            .build();
        let notifications = self.gap.iter().flat_map(|gap| gap.lines()).map(|line| {
            let notification = sarif::Notification::builder().level("error");
            notification.message(message(line)).build()
        });
        let invocation = sarif::Invocation::builder()
            .execution_successful(self.gap.is_none())
            .tool_execution_notifications(Vec::from_iter(notifications))
            .build();
        let results = self.results.iter().zip(self.fingerprints());
        // GitHub ignores a suppression, and would open an alert.
        let results = results.filter(|(alert, _)| !alert.accepted);
        let results = results.map(|(alert, fingerprint)| alert.to_sarif(fingerprint));
        let run = sarif::Run::builder()
            .tool(sarif::Tool::builder().driver(driver).build())
            .invocations([invocation])
            .results(Vec::from_iter(results))
            .build();
        let log = sarif::Sarif::builder()
            .schema(SCHEMA)
            .version(sarif::Version::V2_1_0.to_string())
            .runs([run])
            .build();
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

impl Rule {
    fn to_sarif(&self) -> sarif::ReportingDescriptor {
        let plain = |text: &str| {
            sarif::MultiformatMessageString::builder()
                .text(text)
                .build()
        };
        sarif::ReportingDescriptor::builder()
            .id(&self.id)
            .short_description(plain(&self.summary))
            .full_description(plain(&self.summary))
            .help(plain(&self.help))
            .build()
    }
}

impl Level {
    fn to_sarif(self) -> sarif::ResultLevel {
        match self {
            Self::Error => sarif::ResultLevel::Error,
            Self::Warning => sarif::ResultLevel::Warning,
            Self::Note => sarif::ResultLevel::Note,
        }
    }
}

impl Alert {
    fn to_sarif(&self, fingerprint: String) -> sarif::Result {
        let mut result = sarif::Result::builder()
            .rule_id(&self.rule)
            .level(self.level.to_sarif())
            .message(message(&self.message))
            .locations([self.location.in_a_file().to_sarif()])
            .partial_fingerprints(BTreeMap::from([("jriffle/v1".to_owned(), fingerprint)]))
            .suppressions([])
            .build();
        if !self.related.is_empty() {
            // The schema forbids two equal items, which their IDs rule out.
            let related = self
                .related
                .iter()
                .zip(1..)
                .map(|(location, id)| sarif::Location {
                    id: Some(id),
                    ..location.in_a_file().to_sarif()
                });
            result.related_locations = Some(related.collect());
        }
        result.fixes = (!self.fixes.is_empty()).then(|| self.fixes.iter().map(fix).collect());
        if !self.stack.is_empty() {
            let frame =
                |at: &Location| sarif::StackFrame::builder().location(at.to_sarif()).build();
            let frames = Vec::from_iter(self.stack.iter().map(frame));
            result.stacks = Some(vec![sarif::Stack::builder().frames(frames).build()]);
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

    /// GitHub refuses a whole log for one result with no file. Without the source, the class says what its file is called.
    fn in_a_file(&self) -> Self {
        let guessed = || {
            let name = self
                .name
                .split(['#', '(', '$', ' '])
                .next()
                .unwrap_or_default();
            let parts = Vec::from_iter(name.split('.'));
            let class = parts
                .iter()
                .position(|part| part.starts_with(char::is_uppercase));
            parts[..class.map_or(parts.len(), |class| class + 1)].join("/") + ".java"
        };
        Self {
            file: Some(self.file.clone().unwrap_or_else(guessed)),
            line: Some(self.line.unwrap_or(1).max(1)),
            ..self.clone()
        }
    }

    fn to_sarif(&self) -> sarif::Location {
        let logical = sarif::LogicalLocation::builder().fully_qualified_name(harmless(&self.name));
        let mut location = sarif::Location::builder()
            .logical_locations([logical.build()])
            .build();
        location.physical_location = self.file.as_deref().map(|file| {
            let mut physical = sarif::PhysicalLocation::builder()
                .artifact_location(artifact(file))
                .build();
            physical.region = self.region();
            physical
        });
        location.message = self.message.as_deref().map(message);
        location
    }

    fn region(&self) -> Option<sarif::Region> {
        let line = self.line.filter(|line| *line > 0)?;
        let mut region = sarif::Region::builder().start_line(line).build();
        let content = |text| {
            sarif::ArtifactContent::builder()
                .text(harmless_lines(text))
                .build()
        };
        region.snippet = self.snippet.as_deref().map(content);
        Some(region)
    }
}

fn artifact(file: &str) -> sarif::ArtifactLocation {
    let location = sarif::ArtifactLocation::builder().uri(uri(file));
    location.uri_base_id("%SRCROOT%").build()
}

fn fix(fix: &Fix) -> sarif::Fix {
    let replacement = |it: &Replacement| {
        // Up to the start of the next line, so that the line ends go too.
        let region = sarif::Region::builder()
            .start_line(it.first_line)
            .start_column(1);
        let region = region
            .end_line(it.first_line + it.deleted_lines)
            .end_column(1);
        let inserted = sarif::ArtifactContent::builder().text(&it.inserted).build();
        sarif::Replacement::builder()
            .deleted_region(region.build())
            .inserted_content(inserted)
            .build()
    };
    let change = |it: &FixedFile| {
        let change = sarif::ArtifactChange::builder().artifact_location(artifact(&it.file));
        change
            .replacements(Vec::from_iter(it.replacements.iter().map(replacement)))
            .build()
    };
    sarif::Fix::builder()
        .description(message(&fix.summary))
        .artifact_changes(Vec::from_iter(fix.files.iter().map(change)))
        .build()
}

/// In a message, `[a](b)` is a link and `{0}` a placeholder.
fn message(text: &str) -> sarif::Message {
    let mut escaped = String::new();
    for c in harmless_lines(text).chars() {
        match c {
            '[' | ']' | '\\' => escaped.extend(['\\', c]),
            '{' | '}' => escaped.extend([c, c]),
            _ => escaped.push(c),
        }
    }
    sarif::Message::builder().text(escaped).build()
}

fn uri(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
