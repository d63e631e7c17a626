//! Results on stdout, as text, JSON or SARIF.

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_report::sarif;
use serde::Serialize;

use crate::error::Error;
use crate::options::{Options, table};
use crate::values::Format;

/// For the [`Output`] of a command whose result has [`Report::sarif`].
pub const WITH_SARIF: bool = true;

#[derive(clap::Args)]
pub struct Output<const SARIF: bool = false> {
    #[arg(long, help = table::named("format").description(), value_parser = formats(SARIF))]
    format: Option<Format>,
}

fn formats(sarif: bool) -> impl TypedValueParser<Value = Format> {
    let names = ["text", "json"].into_iter().chain(sarif.then_some("sarif"));
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// The result of a command. Its fields are the JSON document.
pub trait Report: Serialize {
    /// Styles are dropped when stdout is not a terminal, or under `NO_COLOR`.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;

    fn sarif(&self) -> Option<sarif::Log> {
        None
    }
}

impl<const SARIF: bool> Output<SARIF> {
    pub fn print(&self, report: &impl Report) -> Result<(), Error> {
        self.format.unwrap_or_default().print(report)
    }

    pub fn print_keeping_code(&self, report: &impl Report) -> Result<(), Error> {
        self.format.unwrap_or_default().print_keeping_code(report)
    }

    /// The flag wins over the key, which is for every command and so may not suit this one.
    pub fn format(&self, options: &Options) -> Format {
        let configured = options
            .get("format")
            .filter(|format| SARIF || !matches!(format, Format::Sarif));
        self.format.or(configured).unwrap_or_default()
    }
}

impl Format {
    /// For a command whose exit code is a result: a closed pipe must not turn that into success.
    pub fn print_keeping_code(self, report: &impl Report) -> Result<(), Error> {
        match self.print(report) {
            Err(Error::Stdout(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            printed => printed,
        }
    }

    pub fn print(self, report: &impl Report) -> Result<(), Error> {
        let mut out = anstream::stdout().lock();
        let mut write = || {
            match self {
                Self::Text => report.write_text(&mut out)?,
                Self::Sarif => {
                    let log = report.sarif().ok_or(io::ErrorKind::Unsupported)?;
                    log.write(&mut out)?;
                }
                Self::Json => {
                    // Stdout would make a call to the system for each line.
                    let mut json = Vec::new();
                    jriffle_report::write_json(report, &mut json)?;
                    out.write_all(&json)?;
                }
            }
            out.flush()
        };
        write().map_err(Error::Stdout)
    }
}
