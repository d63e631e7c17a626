//! Puts a delay in words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jriffle_model::{Cause, FailureKind};
use serde::Deserialize;

use super::delay::{self, NAME, is_sleep, waits_of};
use jriffle_engine::{Entry, Observation, Probe};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    story: String,
    fix: String,
}

static WORDS: LazyLock<BTreeMap<String, Words>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../specs/timing/words.toml"))
        .unwrap_or_else(|error| panic!("this build embeds a bad specs/timing/words.toml: {error}"))
});

/// `B.java:12` for `a.B.c(B.java:12)`.
fn line(frame: &str) -> &str {
    let inside = frame
        .strip_suffix(')')
        .and_then(|frame| frame.rsplit_once('('));
    inside
        .map(|(_, line)| line)
        .filter(|line| line.contains(':'))
        .unwrap_or(frame)
}

/// The first half of the story, and the advice.
fn words(point: &str, frame: &str, millis: u32) -> (String, String) {
    WORDS.get(point).map_or_else(Default::default, |words| {
        let story = words
            .story
            .replace("{late}", &format!("{millis} ms"))
            .replace("{line}", line(frame));
        (story, words.fix.clone())
    })
}

/// `seen` has the failure that `call` led to.
pub fn cause(probe: &Probe, call: &Entry, least: u32, seen: &Observation) -> Cause {
    let in_project = |frame: &String| probe.suite.host.source(frame, &probe.test.module);
    let source = call.stack.iter().find_map(in_project);
    let frame = source
        .as_ref()
        .map_or(delay::frame(call), |source| &source.frame);
    let (start, fix) = words(&call.atom.api, frame, least);
    Cause {
        kind: NAME.to_string(),
        subject: format!("delay {least} ms"),
        api: call.atom.api.clone(),
        site: delay::frame(call).to_owned(),
        calls: Vec::from_iter(call.atom.calls.iter().copied().filter(|call| *call > 1)),
        stack: call.stack.clone(),
        story: match ending(probe, call, seen) {
            Some(ending) => format!("{start}, and {ending}."),
            None => start + ".",
        },
        source,
        fix,
        ..Cause::default()
    }
}

/// None for a program.
fn ending(probe: &Probe, call: &Entry, seen: &Observation) -> Option<String> {
    let failure = probe.failing.failure()?;
    let method = |frame: &str| frame.split('(').next().unwrap_or_default().to_owned();
    let waits = Vec::from_iter(waits_of(seen, &probe.test));
    // One in another method may belong to the tear-down.
    let nearest = waits
        .iter()
        .rfind(|wait| method(&wait.site) == method(&failure.place));
    let place = line(&failure.place);
    let is_other_late = !["starter", "signal"].contains(&call.atom.api.as_str());
    Some(match nearest.or(waits.first()) {
        _ if failure.kind == FailureKind::Timeout => "the test then hangs".to_owned(),
        _ if place.is_empty() => "the test then fails".to_owned(),
        Some(wait) if !is_sleep(wait) => {
            let (site, millis) = (line(&wait.site), &wait.value);
            format!("the test gives up waiting at {site} after {millis} ms")
        }
        Some(wait) if is_other_late && wait.site != delay::frame(call) => {
            let millis = &wait.value;
            format!("the test reads its result at {place} after sleeping {millis} ms")
        }
        _ => format!("the test then fails at {place}"),
    })
}
