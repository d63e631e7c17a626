//! `jriffle entropy scan`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_analysis::{Scan, Site, scan};
use jriffle_model::EntropyKind;
use jriffle_project::sources::Sources;
use jriffle_report::harmless;
use jriffle_report::sarif::{Alert, Level, Location, Log, Rule};

use crate::error::Error;
use crate::output::{Output, Report, WITH_SARIF};
use crate::progress::say;

#[derive(clap::Args)]
pub struct Args {
    /// Class files, jars, and folders of either
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let found = scan(&args.paths)?;
    for problem in &found.problems {
        say(&format!("warning: {problem}"));
    }
    args.output.print(&found)?;
    Ok(ExitCode::SUCCESS)
}

impl Report for Scan {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        for sites in self.sites.chunk_by(|a, b| a.kind == b.kind) {
            writeln!(out, "{} ({})", sites[0].kind.name(), sites.len())?;
            for site in sites {
                writeln!(out, "  {}", harmless(&describe(site)))?;
            }
            writeln!(out)?;
        }
        writeln!(
            out,
            "call sites: {}, classes: {}, warnings: {}",
            self.sites.len(),
            self.classes,
            self.problems.len()
        )?;
        out.flush()
    }

    fn sarif(&self) -> Option<Log> {
        let rule = |kind: EntropyKind| Rule {
            id: kind.name().to_owned(),
            summary: format!("A read of a hidden input of the kind {}", kind.name()),
            help:
                "`jriffle entropy check --minimize` says whether it changes the program's outcome."
                    .to_owned(),
        };
        let sources = Sources::under(&std::env::current_dir().unwrap_or_default());
        let alert = |site: &Site| {
            let name = format!("{}.{}", site.class, site.method);
            let source = site
                .file
                .as_ref()
                .zip(site.line)
                .and_then(|(file, line)| sources.of(&format!("{name}({file}:{line})"), ""));
            Alert {
                rule: site.kind.name().to_owned(),
                level: Level::Note,
                message: describe(site),
                location: Location {
                    line: site.line.map(u32::from),
                    ..Location::at(source.as_ref(), &name)
                },
                fingerprint: format!("{} at {name}", site.source),
                ..Alert::default()
            }
        };
        Some(Log {
            rules: EntropyKind::ALL.map(rule).into(),
            results: self.sites.iter().map(alert).collect(),
            gap: None,
            warnings: self.problems.iter().map(ToString::to_string).collect(),
        })
    }
}

fn describe(site: &Site) -> String {
    let line = site.line.map_or("?".to_owned(), |line| line.to_string());
    let how = if site.reference { ", by reference" } else { "" };
    // A multi-release jar has the class once for each release.
    let release = site
        .origin
        .split_once("META-INF/versions/")
        .and_then(|(_, rest)| rest.split('/').next());
    let release = release
        .map(|release| format!(" for JDK {release}"))
        .unwrap_or_default();
    format!(
        "{}.{} line {line} ({}{how}){release}",
        site.class, site.method, site.source
    )
}
