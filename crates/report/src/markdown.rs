//! The summary for a job's page on GitHub Actions.

use std::io::{self, Write};

use crate::{Outcome, Report, words};

/// GitHub drops a step's summary of more than 1 MiB.
const MOST_BYTES: usize = 200_000;

impl Report {
    /// The headline, and the terminal's summary in a code block, where no name or message can turn into markup.
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut styled = Vec::new();
        self.write_text(&mut styled)?;
        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string();
        let shown = &text[..text.floor_char_boundary(MOST_BYTES)];
        let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let mark = match self.outcome() {
            Outcome::NothingNew => ":white_check_mark:",
            Outcome::Findings => ":x:",
            Outcome::Incomplete => ":warning:",
        };
        writeln!(out, "## {mark} jriffle: {}\n", words::headline(self))?;
        writeln!(out, "{fence}text\n{}\n{fence}", shown.trim_end())?;
        if shown.len() < text.len() {
            writeln!(
                out,
                "\nThe summary is cut short here. report.html has all of it."
            )?;
        }
        Ok(())
    }
}
