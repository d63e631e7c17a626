//! Results on stdout, as text or JSON.

use std::ffi::OsStr;
use std::io::{self, Write};

use serde::Serialize;

use crate::error::Error;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// The result of a command. Its fields are the JSON document.
pub trait Report: Serialize {
    /// Styles are dropped when stdout is not a terminal, or under `NO_COLOR`.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;
}

#[derive(Serialize)]
struct Document<'a, R> {
    schema: u32,
    #[serde(flatten)]
    report: &'a R,
}

impl Output {
    pub fn print(&self, report: &impl Report) -> Result<(), Error> {
        let mut out = anstream::stdout().lock();
        let mut write = || {
            match self.format {
                Format::Text => report.write_text(&mut out)?,
                Format::Json => {
                    let json = serde_json::to_string_pretty(&Document { schema: 1, report })?;
                    writeln!(out, "{json}")?;
                }
            }
            out.flush()
        };
        write().map_err(Error::Stdout)
    }
}

/// `word`, quoted if need be so that it can be pasted into a shell.
pub fn shell_word(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let plain =
        |c: char| c.is_alphanumeric() || "-_=+:,./".contains(c) || (cfg!(windows) && c == '\\');
    if !word.is_empty() && word.chars().all(plain) {
        word.into_owned()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        // Quoting fails only on a NUL, which no argument can hold.
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    }
}
