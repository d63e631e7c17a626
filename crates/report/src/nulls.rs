//! The findings of `jriffle nulls` as text, lists and SARIF.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anstyle::Style;
use itertools::Itertools;
use jriffle_analysis::nulls::{Findings, Nullable, Place, Site, Use};
use jriffle_model::Source;
use serde::Serialize;

use crate::sarif::{Alert, Level, Location, Log, Rule};
use crate::store::replace;
use crate::{Error, harmless};

const RULE: &str = "unchecked-null";
/// How many of a kind a warning names. The JSON has them all.
const NAMED: usize = 5;

#[derive(Serialize)]
pub struct NullsReport {
    #[serde(flatten)]
    pub findings: Findings,
    /// These three count what `--top` has cut too.
    pub nullable_count: usize,
    pub new_sites: usize,
    pub accepted_sites: usize,
    /// Sites that are left out for being unlikely, or below the wanted confidence.
    #[serde(serialize_with = "count")]
    pub held_back: Vec<Site>,
    pub stale_baseline: Vec<String>,
}

fn count<S: serde::Serializer>(sites: &[Site], serializer: S) -> Result<S::Ok, S::Error> {
    sites.len().serialize(serializer)
}

impl NullsReport {
    pub fn new(mut findings: Findings, is_wanted: impl Fn(&Site) -> bool) -> Self {
        Self {
            held_back: findings
                .sites
                .extract_if(.., |site| !is_wanted(site))
                .collect(),
            nullable_count: findings.nullable.len(),
            new_sites: findings.sites.len(),
            accepted_sites: 0,
            stale_baseline: Vec::new(),
            findings,
        }
    }

    pub fn cut_to(&mut self, top: Option<usize>) {
        self.findings.sites.sort_by_key(|site| site.accepted);
        self.findings.sites.truncate(top.unwrap_or(usize::MAX));
        self.findings.nullable.truncate(top.unwrap_or(usize::MAX));
    }

    fn unaccepted(&self) -> impl Iterator<Item = &Site> {
        self.findings.sites.iter().filter(|site| !site.accepted)
    }

    pub fn warnings(&self) -> Vec<String> {
        let findings = &self.findings;
        let mut warnings = Vec::from_iter(findings.problems.iter().map(ToString::to_string));
        if !findings.duplicates.is_empty() {
            let names = findings
                .duplicates
                .iter()
                .map(|it| format!("{} in {}", it.class, it.ignored));
            warnings.push(format!(
                "duplicate classes are ignored: {}",
                first_few(names)
            ));
        }
        let mut packages = BTreeMap::<_, Vec<_>>::new();
        for class in &findings.missing {
            packages
                .entry(class.split('.').take(3).join("."))
                .or_default()
                .push(class);
        }
        if !packages.is_empty() {
            let names = packages.iter().map(|(package, classes)| match classes[..] {
                [only] => only.clone(),
                _ => format!("{} in {package}", classes.len()),
            });
            warnings.push(format!(
                "classes that are not in the input are taken never to return null: {}",
                first_few(names)
            ));
        }
        warnings
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        let bold = Style::new().bold();
        let findings = &self.findings;
        if !findings.nullable.is_empty() {
            writeln!(
                out,
                "{bold}Methods that may return null{bold:#}\n  score  unchecked  checked"
            )?;
            for method in &findings.nullable {
                let (score, unchecked, checked) = (method.score, method.unchecked, method.checked);
                let name = harmless(&format!("{}#{}", method.class, method.method));
                writeln!(
                    out,
                    "  {score:5}  {unchecked:9}  {checked:7}  {name}{}",
                    remark(method)
                )?;
            }
            writeln!(out)?;
        }
        for (index, site) in self.unaccepted().enumerate() {
            if index == 0 {
                writeln!(out, "{bold}Unchecked uses{bold:#}, by confidence")?;
            }
            writeln!(
                out,
                "  {:.2}  {bold}{}{bold:#}",
                site.confidence,
                harmless(&frame(&site.place))
            )?;
            writeln!(
                out,
                "        {}\n        {}\n        why: {}\n",
                harmless(&misuse(site)),
                harmless(&origin(site)),
                harmless(&site.why)
            )?;
        }
        for entry in &self.stale_baseline {
            writeln!(out, "stale in the baseline: {}", harmless(entry))?;
        }
        write!(out, "{bold}unchecked uses: {}{bold:#}", self.new_sites)?;
        if self.accepted_sites > 0 {
            write!(out, ", accepted: {}", self.accepted_sites)?;
        }
        if !self.held_back.is_empty() {
            write!(
                out,
                ", held back as less likely (see --all): {}",
                self.held_back.len()
            )?;
        }
        writeln!(
            out,
            ", nullable methods: {}, classes: {}, missing: {}, duplicate: {}, damaged: {}",
            self.nullable_count,
            findings.classes,
            findings.missing.len(),
            findings.duplicates.len(),
            findings.problems.len()
        )?;
        out.flush()
    }

    /// Tab-separated, in the order of the report.
    pub fn write_lists(&self, nullable: Option<&Path>, sites: Option<&Path>) -> Result<(), Error> {
        let method_row = |it: &Nullable| {
            let name = format!("{}#{}", it.class, it.method);
            [
                name,
                it.score.to_string(),
                it.unchecked.to_string(),
                it.checked.to_string(),
                frame(&it.null_from),
            ]
        };
        let site_row = |it: &Site| {
            [
                caller(it),
                it.place.line.map_or(String::new(), |line| line.to_string()),
                it.callee.clone(),
                format!("{:.2}", it.confidence),
                frame(&it.null_from),
            ]
        };
        write_rows(nullable, self.findings.nullable.iter().map(method_row))?;
        write_rows(sites, self.unaccepted().map(site_row))
    }

    /// `source_of` finds the source line of a stack frame.
    pub fn sarif(&self, source_of: &dyn Fn(&str) -> Option<Source>) -> Log {
        let locate = |place: &Place| {
            let name = format!("{}.{}", place.class, place.method);
            let folder = place
                .class
                .rsplit_once('.')
                .map(|(package, _)| package.replace('.', "/") + "/");
            match source_of(&frame(place)) {
                // With no source at hand, the path below the source root is all that is known.
                None => Location {
                    file: place
                        .file
                        .as_ref()
                        .map(|file| folder.unwrap_or_default() + file),
                    line: place.line.map(u32::from),
                    ..Location::named(name)
                },
                source => Location::at(source.as_ref(), &name),
            }
        };
        let alert = |site: &Site| Alert {
            rule: RULE.to_owned(),
            level: Level::Warning,
            message: format!(
                "{} {}; {} (confidence {:.2}: {})",
                caller(site),
                misuse(site),
                origin(site),
                site.confidence,
                site.why
            ),
            location: locate(&site.place),
            related: vec![Location {
                message: Some(origin(site)),
                ..locate(&site.null_from)
            }],
            fingerprint: subject(site),
            accepted: site.accepted,
            ..Alert::default()
        };
        Log {
            rules: vec![Rule {
                id: RULE.to_owned(),
                summary: "A result that may be null is used without a check".to_owned(),
                help: "Test the result before using it, or have the callee throw or return an empty value.".to_owned(),
            }],
            results: self.findings.sites.iter().map(alert).collect(),
            ..Log::default()
        }
    }
}

/// Names a site from one commit to the next: a lambda's number changes as easily as a line.
pub(crate) fn subject(site: &Site) -> String {
    let method = &site.place.method;
    let enclosing = method
        .strip_prefix("lambda$")
        .and_then(|rest| rest.split('$').next());
    format!(
        "{} in {}#{}",
        site.callee,
        site.place.class,
        enclosing.unwrap_or(method)
    )
}

fn caller(site: &Site) -> String {
    format!("{}#{}", site.place.class, site.place.method)
}

fn frame(place: &Place) -> String {
    let name = format!("{}.{}", place.class, place.method);
    match (&place.file, place.line) {
        (Some(file), Some(line)) => format!("{name}({file}:{line})"),
        (None, Some(line)) => format!("{name}(line {line})"),
        (_, None) => name,
    }
}

fn misuse(site: &Site) -> String {
    let verb = match site.usage {
        Use::Call => "calls a method on",
        Use::Field => "uses a field of",
        Use::Array => "uses as an array",
        Use::Unboxing => "unboxes",
        Use::Throw => "throws",
        Use::Synchronized => "synchronizes on",
        Use::Argument => "passes",
    };
    let receiver = site
        .passed_to
        .as_ref()
        .map(|method| format!(" to {method}, which needs an object"));
    format!(
        "{verb} the result of {}{}",
        site.callee,
        receiver.unwrap_or_default()
    )
}

fn origin(site: &Site) -> String {
    let when = site.when.map(|when| format!(", when {when}"));
    format!(
        "null comes from {}{}",
        frame(&site.null_from),
        when.unwrap_or_default()
    )
}

fn remark(method: &Nullable) -> &'static str {
    match (method.only_for_null_argument, method.from_handler) {
        (true, _) => " (only for a null argument)",
        (_, true) => " (from an exception handler)",
        _ => "",
    }
}

fn first_few(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(NAMED);
    let named = names.take(NAMED).join(", ");
    if more == 0 {
        named
    } else {
        format!("{named}, and {more} more that --format json lists")
    }
}

fn write_rows(
    path: Option<&Path>,
    mut rows: impl Iterator<Item = [String; 5]>,
) -> Result<(), Error> {
    path.map_or(Ok(()), |path| {
        replace(path, |out| {
            rows.try_for_each(|row| writeln!(out, "{}", row.map(|cell| harmless(&cell)).join("\t")))
        })
    })
}
