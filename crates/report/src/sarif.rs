//! SARIF 2.1.0, for any command that can point at source lines.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use jriffle_model::{Fix, FixedFile, Replacement, Source};
use serde_sarif::sarif;

use crate::numbers::count;
use crate::{harmless, harmless_lines};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a log that is past any of these.
const MOST_RESULTS: usize = 25_000;
const MOST_LOCATIONS: usize = 1_000;
const MOST_GZIPPED_BYTES: usize = 10_000_000;
/// The share of a result's locations that its stack may take.
const MOST_FRAMES: usize = 200;
const MOST_WARNINGS: usize = 1_000;

/// Every text is plain: the writer escapes what SARIF would read as markup.
#[derive(Debug, Default)]
pub struct Log {
    pub rules: Vec<Rule>,
    pub results: Vec<Alert>,
    /// Why the run did not reach its end. It makes the analysis a failed one.
    pub gap: Option<String>,
    /// What a run that did reach its end has left open.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    pub help: String,
}

/// The most severe comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Error,
    Warning,
    Note,
}

/// What SARIF calls a result.
#[derive(Debug, Default)]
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
    /// Leaves out the least severe results, and says so, if GitHub would not take them all.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let alerts = self.results.iter().zip(self.fingerprints());
        // GitHub ignores a suppression, and would open an alert.
        let mut alerts = Vec::from_iter(alerts.filter(|(alert, _)| !alert.accepted));
        let mut room = MOST_RESULTS;
        loop {
            if alerts.len() > room {
                alerts.sort_by_key(|(alert, _)| alert.level);
            }
            let (kept, cut) = alerts.split_at(room.min(alerts.len()));
            let text = serde_json::to_vec_pretty(&self.to_sarif(kept, cut.len()))?;
            // The upload's own compression may do a little worse than ours.
            let (size, most) = (gzipped_size(&text)?, MOST_GZIPPED_BYTES / 10 * 9);
            if size <= most || kept.is_empty() {
                out.write_all(&text)?;
                return writeln!(out);
            }
            room = kept.len() * (most / 10 * 9) / size;
        }
    }

    fn to_sarif(&self, alerts: &[(&Alert, String)], cut: usize) -> sarif::Sarif {
        let driver = sarif::ToolComponent::builder()
            .name("jriffle")
            .version(env!("CARGO_PKG_VERSION"))
            .rules(Vec::from_iter(self.rules.iter().map(Rule::to_sarif)))
            .build();
        let shortened = alerts
            .iter()
            .filter(|(alert, _)| alert.is_too_long())
            .count();
        let unwarned = self.warnings.len().saturating_sub(MOST_WARNINGS);
        let cuts = [
            (cut, "result", "left out"),
            (
                shortened,
                "result",
                "written with only their first locations",
            ),
            (unwarned, "warning", "left out"),
        ];
        let cuts = cuts.into_iter().filter(|(number, ..)| *number > 0);
        let cuts = cuts.map(|(number, noun, how)| {
            format!(
                "To stay within GitHub's limits, this log has {} {how}. `--format json` has all.",
                count(number, noun)
            )
        });
        let warnings = cuts.chain(self.warnings.iter().take(MOST_WARNINGS).cloned());
        let notifications = (self.gap.iter().map(|gap| ("error", gap.clone())))
            .chain(warnings.map(|warning| ("warning", warning)))
            .map(|(level, text)| {
                let notification = sarif::Notification::builder().level(level);
                notification.message(message(&text)).build()
            });
        let invocation = sarif::Invocation::builder()
            .execution_successful(self.gap.is_none())
            .tool_execution_notifications(Vec::from_iter(notifications))
            .build();
        let results = alerts
            .iter()
            .map(|(alert, fingerprint)| alert.to_sarif(fingerprint.clone()));
        let run = sarif::Run::builder()
            .tool(sarif::Tool::builder().driver(driver).build())
            .invocations([invocation])
            .results(Vec::from_iter(results))
            .build();
        sarif::Sarif::builder()
            .schema(SCHEMA)
            .version(sarif::Version::V2_1_0.to_string())
            .runs([run])
            .build()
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

fn gzipped_size(text: &[u8]) -> io::Result<usize> {
    if text.len() < MOST_GZIPPED_BYTES / 2 {
        return Ok(text.len());
    }
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(text)?;
    Ok(gzip.finish()?.len())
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
    /// Its own location and its stack count towards the limit too.
    fn room_for_related(&self) -> usize {
        MOST_LOCATIONS - 1 - self.stack.len().min(MOST_FRAMES)
    }

    fn is_too_long(&self) -> bool {
        self.stack.len() > MOST_FRAMES || self.related.len() > self.room_for_related()
    }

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
                .take(self.room_for_related())
                .zip(1..)
                .map(|(location, id)| sarif::Location {
                    id: Some(id),
                    ..location.in_a_file().to_sarif()
                });
            result.related_locations = Some(related.collect());
        }
        // The new lines of a fix are not stored if they hold a secret.
        let whole = self
            .fixes
            .iter()
            .filter(|it| it.files.iter().all(|file| !file.replacements.is_empty()));
        result.fixes = Some(Vec::from_iter(whole.map(fix))).filter(|fixes| !fixes.is_empty());
        if !self.stack.is_empty() {
            let frame =
                |at: &Location| sarif::StackFrame::builder().location(at.to_sarif()).build();
            let frames = Vec::from_iter(self.stack.iter().take(MOST_FRAMES).map(frame));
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

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use serde_json::Value;

    use super::*;

    fn alert(level: Level, message: String) -> Alert {
        Alert {
            rule: "r".to_owned(),
            level,
            message,
            location: Location::named("a.B"),
            related: Vec::new(),
            stack: Vec::new(),
            fingerprint: String::new(),
            accepted: false,
            fixes: Vec::new(),
        }
    }

    fn written(results: Vec<Alert>) -> (Vec<u8>, Value) {
        let (mut text, log) = (
            Vec::new(),
            Log {
                results,
                ..Log::default()
            },
        );
        log.write(&mut text).unwrap();
        let run = serde_json::from_slice::<Value>(&text).unwrap()["runs"][0].take();
        assert_eq!(run["invocations"][0]["executionSuccessful"], true);
        (text, run)
    }

    #[test]
    fn the_most_severe_results_and_their_first_locations_are_kept() {
        let mut alerts = Vec::from_iter((0..25_002).map(|_| alert(Level::Note, String::new())));
        alerts.push(Alert {
            related: vec![Location::named("a.C"); 1_500],
            stack: vec![Location::named("a.D"); 1_024],
            ..alert(Level::Error, String::new())
        });
        let (_, run) = written(alerts);
        let length = |pointer: &str| run.pointer(pointer).unwrap().as_array().unwrap().len();
        assert_eq!(length("/results"), 25_000);
        let parts = ["locations", "relatedLocations", "stacks/0/frames"];
        assert_eq!(
            parts.map(|it| length(&format!("/results/0/{it}"))),
            [1, 799, 200]
        );
        let said = run["invocations"].to_string();
        assert!(
            said.contains("3 results left out") && said.contains("1 result written with only"),
            "{said}"
        );
    }

    #[test]
    fn a_log_that_compresses_badly_is_cut_to_size() {
        let random = RandomState::new();
        let noise = |at: u64| {
            String::from_iter((0..1_300).map(|n| format!("{:x}", random.hash_one((at, n)))))
        };
        let (text, run) = written((0..1_000).map(|at| alert(Level::Note, noise(at))).collect());
        assert!((5_000_000..10_000_000).contains(&gzipped_size(&text).unwrap()));
        assert!(run["invocations"].to_string().contains("results left out"));
    }
}
