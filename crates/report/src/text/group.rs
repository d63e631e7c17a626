//! One cause and its tests, in the terminal.

use std::io::{self, Write};

use anstyle::AnsiColor;
use jriffle_model::Cause;

use super::difference::from_difference;
use super::style::{BOLD, LISTED, shortened};
use crate::causes::{self, Group};
use crate::{harmless, numbers, words};

const FRAMES: usize = 6;
const FAILURE_LINES: usize = 3;

pub(super) fn write(out: &mut dyn Write, group: &Group) -> io::Result<()> {
    let cause = group.cause;
    writeln!(out, "\n{BOLD}{}{BOLD:#} ({})", group.title(), group.size())?;
    let mut rows = |label: &str, lines: Vec<String>| {
        let mut label = format!("{label}:");
        let mut lines = lines.iter();
        lines.try_for_each(|line| writeln!(out, "  {:<15}{line}", std::mem::take(&mut label)))
    };
    if let Some((label, subjects)) = group.subjects() {
        let lines = subjects.into_iter().chain(group.subject_line());
        rows(label, lines.map(|line| shortened(&line)).collect())?;
    }
    if let Some(source) = &cause.source {
        let place = format!("{}:{}", harmless(&source.file), source.line);
        rows("source", vec![place, shortened(&harmless(&source.text))])?;
    }
    rows("story", Vec::from_iter(group.story()))?;
    rows("only", Vec::from_iter(group.calls()))?;
    for (label, items) in group.orders() {
        rows(label, vec![shortened(&items)])?;
    }
    let failure = from_difference(words::message(&group.example.failure));
    let failure = failure.lines().filter(|line| !line.trim().is_empty());
    rows(
        "failure",
        failure.take(FAILURE_LINES).map(shortened).collect(),
    )?;
    rows("stack", stack(cause))?;
    rows("fix", cause.fix.lines().map(harmless).collect())?;
    rows("tests", tests(group))?;
    let cyan = AnsiColor::Cyan.on_default();
    let replay = causes::replay(group.example).map(|replay| format!("{cyan}{replay}{cyan:#}"));
    rows("replay", Vec::from_iter(replay))
}

/// The innermost frames, and those two that the user can act on, however deep they are.
fn stack(cause: &Cause) -> Vec<String> {
    let position = |wanted: &String| cause.stack.iter().position(|frame| frame == wanted);
    let source = cause.source.as_ref().and_then(|s| position(&s.frame));
    let kept = [position(&cause.site), source];
    let mut lines = Vec::new();
    let mut skipped = 0;
    let gap = |skipped| (skipped > 0).then(|| format!("... {}", numbers::count(skipped, "frame")));
    for (at, frame) in cause.stack.iter().enumerate() {
        if at < FRAMES || kept.contains(&Some(at)) {
            lines.extend(gap(std::mem::take(&mut skipped)));
            lines.push(harmless(frame));
        } else {
            skipped += 1;
        }
    }
    lines.extend(gap(skipped));
    lines
}

fn tests(group: &Group) -> Vec<String> {
    let mut lines = Vec::new();
    let remarks = words::remarks(group.example);
    let are_alike = group
        .findings
        .iter()
        .all(|finding| words::remarks(finding) == remarks);
    let indented = |remarks: Vec<String>| remarks.into_iter().map(|remark| format!("  {remark}"));
    for finding in group.findings.iter().take(LISTED) {
        lines.push(shortened(&words::label(finding)));
        if !are_alike {
            lines.extend(indented(words::remarks(finding)));
        }
    }
    if let Some(left @ 1..) = group.findings.len().checked_sub(LISTED) {
        lines.push(format!("... and {left} more"));
    }
    if are_alike {
        lines.extend(indented(remarks));
    }
    lines
}
