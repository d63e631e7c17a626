//! The summary for a job's page on GitHub Actions.

use std::io::{self, Write};

use crate::{Outcome, Report, words};

/// GitHub drops a step's summary of more than 1 MiB.
const MOST_BYTES: usize = 200_000;

impl Report {
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        write(out, self.outcome(), &words::headline(self), |out| {
            self.write_text(out)
        })
    }
}

/// The headline, and the terminal's summary in a code block, where no name or message can turn into markup.
pub(crate) fn write(
    out: &mut dyn Write,
    outcome: Outcome,
    headline: &str,
    summary: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut styled = Vec::new();
    summary(&mut styled)?;
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string();
    let shown = &text[..text.floor_char_boundary(MOST_BYTES)];
    let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mark = match outcome {
        Outcome::NothingNew => ":white_check_mark:",
        Outcome::Findings => ":x:",
        Outcome::Incomplete => ":warning:",
    };
    writeln!(out, "## {mark} jriffle: {headline}\n")?;
    writeln!(out, "{fence}text\n{}\n{fence}", shown.trim_end())?;
    if shown.len() < text.len() {
        writeln!(
            out,
            "\nThe summary is cut short here. The results folder has all of it."
        )?;
    }
    Ok(())
}
