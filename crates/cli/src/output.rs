//! Results on stdout, as text or JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::error::Error;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Output {
    /// How to print the result [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

/// The result of a command. Its fields are the JSON document.
pub trait Report: Serialize {
    /// Styles are dropped when stdout is not a terminal, or under `NO_COLOR`.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;
}

#[derive(Serialize)]
struct Document<'a, R> {
    schema: u64,
    #[serde(flatten)]
    report: &'a R,
}

impl Output {
    pub fn print(&self, report: &impl Report) -> Result<(), Error> {
        self.format_or(None).print(report)
    }

    /// The flag wins over `configured`.
    pub fn format_or(&self, configured: Option<Format>) -> Format {
        self.format.or(configured).unwrap_or_default()
    }
}

impl Format {
    pub fn print(self, report: &impl Report) -> Result<(), Error> {
        let mut out = anstream::stdout().lock();
        let mut write = || {
            match self {
                Self::Text => report.write_text(&mut out)?,
                Self::Json => {
                    let json = serde_json::to_string_pretty(&Document {
                        schema: jriffle_report::SCHEMA,
                        report,
                    })?;
                    writeln!(out, "{json}")?;
                }
            }
            out.flush()
        };
        write().map_err(Error::Stdout)
    }
}
