//! How the terminal sets text off, and where it cuts it.

use anstyle::{AnsiColor, Style};

/// report.html and report.json have what these limits cut.
pub const LISTED: usize = 10;
pub const MESSAGE_LINES: usize = 6;
const LINE_CHARS: usize = 400;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub fn shortened(line: &str) -> String {
    match line.char_indices().nth(LINE_CHARS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}
