//! Steps of the clock as atoms, such as `read@a.B.c(B.java:12)#1=next-second`, and in words.
//!
//! After a read that is named `same-millisecond`, the clock stands still. Every other step comes just before its read.

use chrono::DateTime;
use itertools::Itertools;
use jriffle_engine::{Atom, Entry, Observation, Probe};
use jriffle_model::{Cause, Finding, KindName, Moment, line_of};
use serde::Serialize;

use crate::forced::{answers, cause_of, concerns};

pub const NAME: KindName = KindName("clock");
pub const VERDICT: &str = "clock-dependent";
pub const SAME: &str = "same-millisecond";
const NEXT: &str = "next-millisecond";
/// From the likeliest to the rarest. The last is also the end of each of the others.
pub const BOUNDARIES: [&str; 4] = ["next-second", "next-minute", "next-day", "next-month"];
/// The field of a finding that has the fewest steps which make it fail.
const FIELD: &str = "steps";
const FIX_FOR_SAME: &str = "Do not rely on the clock to move: pass the code a Clock that the test advances, allow equal times, or tell things apart by a counter.";
const FIX: &str = "Read the clock once and use that value in both places, or pass the code a Clock that the test fixes.";

pub fn admit(atom: Atom) -> Result<Atom, String> {
    let steps = [&[SAME, NEXT][..], &BOUNDARIES].concat();
    match atom.api == "read" && !atom.site.is_empty() && steps.contains(&&*atom.value) {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not a step of the clock; a step is read@SITE#CALL=STEP, and the steps are {}",
            steps.join(", ")
        )),
    }
}

pub fn stored(finding: &Finding) -> Vec<Atom> {
    let texts: Vec<String> = finding.details.get(FIELD).unwrap_or_default();
    texts.iter().flat_map(|it| it.parse()).collect()
}

pub fn store(finding: &mut Finding, atoms: &[Atom]) {
    let texts = Vec::from_iter(atoms.iter().map(Atom::to_string));
    finding.details.set(FIELD, texts);
}

pub fn remarks(finding: &Finding) -> Vec<String> {
    let first = stored(finding).into_iter().next();
    let told = first.filter(|_| finding.debug.is_none()).map(|step| {
        let (line, when) = (line_of(&step.site), step.value.replace('-', " "));
        match step.value == SAME {
            true => format!("Fails if the read at {line} and a later one fall in the {when}."),
            false => format!("Fails if the read at {line} falls in the {when}."),
        }
    });
    Vec::from_iter(told)
}

/// One of the two in a cause's field `reads`.
#[derive(Serialize)]
struct Reading {
    site: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    caller: Option<String>,
    value: String,
}

/// In the zone of the boundary, or else in UTC.
fn millis(read: &Entry) -> i64 {
    read.extra(0).parse().unwrap_or_default()
}

/// The read on the other side of `step`: the nearest, or the nearest in the project's own code.
fn partner<'o>(probe: &Probe, seen: &'o Observation, step: &Entry) -> Option<&'o Entry> {
    let reads = seen
        .log_of(NAME)
        .filter(|it| concerns(it, &probe.test, &probe.earlier));
    let reads = Vec::from_iter(reads);
    let at = reads.iter().position(|it| std::ptr::eq(*it, step))?;
    let unit = if step.atom.value == NEXT { 1 } else { 1000 };
    let others = match step.atom.value == SAME {
        true => Vec::from_iter(
            reads[at + 1..]
                .iter()
                .filter(|it| millis(it) == millis(step)),
        ),
        false => Vec::from_iter(
            (reads[..at].iter().rev()).filter(|it| millis(it) / unit < millis(step) / unit),
        ),
    };
    let is_own = |it: &&&&Entry| {
        probe
            .suite
            .host
            .source(&it.atom.site, &probe.test.module)
            .is_some()
    };
    others.iter().find(is_own).or(others.first()).map(|it| **it)
}

/// One for each step that `seen` has forced.
pub fn causes(probe: &Probe, seen: &Observation) -> Vec<Cause> {
    let cause = |step: &Entry| {
        let is_same = step.atom.value == SAME;
        let mut pair = Vec::from_iter(partner(probe, seen, step).into_iter().chain([step]));
        if is_same {
            pair.reverse();
        }
        let in_project = |it: &&String| probe.suite.host.source(it, &probe.test.module).is_some();
        let lines = Vec::from_iter(
            pair.iter()
                .map(|it| Vec::from_iter(it.stack.iter().filter(in_project))),
        );
        // Two reads at one line are told apart by their callers.
        let depth = lines[0]
            .iter()
            .zip(&lines[lines.len() - 1])
            .position(|(first, second)| first != second);
        let reads = Vec::from_iter(pair.iter().zip(&lines).map(|(read, lines)| {
            let time = DateTime::from_timestamp_millis(millis(read)).unwrap_or_default();
            Reading {
                site: lines.first().map_or(&read.atom.site, |it| *it).clone(),
                caller: depth.filter(|it| *it > 0).map(|it| lines[it].clone()),
                value: time.format("%Y-%m-%d %H:%M:%S%.3f").to_string(),
            }
        }));
        let told = reads.iter().map(|it| {
            let from = it
                .caller
                .as_ref()
                .map(|it| format!(" from {}", line_of(it)));
            format!(
                "{} at {}{}",
                it.value,
                line_of(&it.site),
                from.unwrap_or_default()
            )
        });
        let moments = reads
            .iter()
            .zip(["first read", "second read"])
            .map(|(read, which)| Moment {
                thread: which.to_owned(),
                text: read.value.clone(),
                frame: read.site.clone(),
            });
        let mut cause = Cause {
            subject: step.atom.value.replace('-', " "),
            story: format!(
                "The clock shows {}.",
                Vec::from_iter(told).join(", and then ")
            ),
            timeline: moments.collect(),
            fix: if is_same { FIX_FOR_SAME } else { FIX }.to_owned(),
            ..cause_of(probe.suite, &probe.test, step)
        };
        cause.details.set("reads", reads);
        cause
    };
    // The cases of one method each get the step.
    let steps = answers(NAME, probe, seen).into_iter().rev();
    let mut causes = Vec::from_iter(steps.unique_by(|it| it.atom.anytime()).map(cause));
    causes.reverse();
    causes
}
