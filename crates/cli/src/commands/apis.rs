//! `jriffle apis`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::Style;
use itertools::Itertools;
use jriffle_instrumenter::{ApiInfo, Jdk, catalogue, identify};
use serde::Serialize;

use crate::error::Error;
use crate::output::{Output, Report};

const WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// List only the APIs that this JDK has
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Listing {
    jdk: Option<Jdk>,
    apis: Vec<ApiInfo>,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let jdk = args.java_home.as_deref().map(identify).transpose()?;
    let apis = catalogue().apis(jdk.as_ref().map(|jdk| jdk.feature));
    args.output.print(&Listing { jdk, apis })?;
    Ok(ExitCode::SUCCESS)
}

impl Report for Listing {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let bold = Style::new().bold();
        for api in &self.apis {
            writeln!(out, "{bold}{}{bold:#}", api.name)?;
            let kinds = api.rules.iter().map(|rule| rule.kind).sorted();
            for (label, text) in [
                ("also", &api.also.join(", ")),
                ("JDK", &api.jdk.to_string()),
                ("rules", &kinds.dedup().join(", ")),
                ("why", &api.why),
                ("fix", &api.fix),
            ] {
                write_field(out, label, text)?;
            }
            writeln!(out)?;
        }
        match &self.jdk {
            Some(jdk) => writeln!(
                out,
                "{} APIs on JDK {}",
                self.apis.len(),
                jdk.runtime_version
            ),
            None => writeln!(out, "{} APIs", self.apis.len()),
        }
    }
}

fn write_field(out: &mut dyn Write, label: &str, text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let first = format!("  {label:<7}");
    let rest = " ".repeat(first.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(&first)
        .subsequent_indent(&rest);
    writeln!(out, "{}", textwrap::fill(text.trim(), options))
}
