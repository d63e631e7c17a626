//! Puts holds in words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use jriffle_model::{Cause, Details, FailureKind, Moment, line_of};
use serde::Deserialize;

use super::hold::{self, NAME, is_sleep, waits_of};
use super::timeline::{self, DEADLOCK, Timeline};
use jriffle_engine::{Atom, Entry, Observation, Probe};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    #[serde(default)]
    story: String,
    fix: String,
}

static WORDS: LazyLock<BTreeMap<String, Words>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../specs/timing/words.toml"))
        .unwrap_or_else(|error| panic!("this build embeds a bad specs/timing/words.toml: {error}"))
});

/// The first half of the story, and the advice.
fn words(point: &str, frame: &str, millis: u32) -> (String, String) {
    WORDS.get(point).map_or_else(Default::default, |words| {
        let story = words
            .story
            .replace("{late}", &format!("{millis} ms"))
            .replace("{line}", line_of(frame));
        (story, words.fix.clone())
    })
}

/// The place of `call`, as far as that is the same for every cause.
fn at(probe: &Probe, call: &Entry) -> Cause {
    let in_project = |frame: &String| probe.suite.host.source(frame, &probe.test.module);
    Cause {
        kind: NAME.to_string(),
        api: call.atom.api.clone(),
        site: hold::frame(call).to_owned(),
        source: call.stack.iter().find_map(in_project),
        stack: call.stack.clone(),
        ..Cause::default()
    }
}

/// The key of specs/timing/words.toml that the advice is from. `jriffle fix` tells a missing wait from a race by it.
fn pattern(key: &str) -> Details {
    let mut details = Details::default();
    details.set("pattern", key);
    details
}

pub fn deed(cause: &Cause) -> String {
    match cause.subject.strip_prefix("delay ") {
        Some(delay) => format!("may be {delay} late with its work"),
        None if cause.subject == DEADLOCK => "can end in a deadlock".to_owned(),
        None => format!("races with another thread over {}", cause.what()),
    }
}

/// The frame that the user should look at.
fn own_frame(cause: &Cause) -> &str {
    cause.source.as_ref().map_or(&cause.site, |it| &it.frame)
}

fn timeline_of(probe: &Probe, seen: &Observation) -> Timeline {
    let mut tests = vec![probe.test.clone()];
    tests.extend(
        probe
            .earlier
            .iter()
            .filter(|_| probe.finding.runs_beside)
            .cloned(),
    );
    timeline::of(seen, &tests, |entry| {
        own_frame(&at(probe, entry)).to_owned()
    })
}

/// `seen` has the failure that `call` led to.
pub fn of_delay(probe: &Probe, call: &Entry, least: u32, seen: &Observation) -> Cause {
    let cause = at(probe, call);
    let (start, fix) = words(&call.atom.api, own_frame(&cause), least);
    let Timeline {
        moments, subject, ..
    } = timeline_of(probe, seen);
    let first = match ending(probe, call, seen).filter(|_| subject != DEADLOCK) {
        Some(ending) => format!("{start}, and {ending}."),
        None => start + ".",
    };
    let story = [first].into_iter().chain(sentences(&moments)).join(" ");
    Cause {
        subject: if subject == DEADLOCK {
            subject
        } else {
            format!("delay {least} ms")
        },
        calls: Vec::from_iter(call.atom.calls.iter().copied().filter(|call| *call > 1)),
        story,
        timeline: moments,
        fix,
        details: pattern(&call.atom.api),
        ..cause
    }
}

/// `seen` has the failure that `holds` led to.
pub fn of_holds(probe: &Probe, holds: &[Atom], seen: &Observation) -> Cause {
    let Timeline {
        mut moments,
        subject,
        has_looked_early,
    } = timeline_of(probe, seen);
    let (orders, at_sites): (Vec<_>, Vec<_>) = holds.iter().partition(|it| hold::is_order(it));
    let made = |hold: &&Atom| seen.log_of(NAME).find(|it| it.atom.anytime() == **hold);
    let call = at_sites.iter().chain(&orders).find_map(made);
    let cause = call.map_or_else(Cause::default, |call| at(probe, call));
    let mut story = Vec::new();
    if at_sites.iter().all(|it| hold::is_point(it)) {
        let key = match holds.last() {
            Some(order) if order.value.ends_with("last-first") => "last-first",
            _ => &cause.api,
        };
        let start = words(key, own_frame(&cause), holds.last().map_or(0, hold::millis)).0;
        story.extend((!start.is_empty()).then(|| start + "."));
    }
    story.extend(sentences(&moments));
    let failure = probe
        .failing
        .failure()
        .filter(|it| it.kind == FailureKind::Exception);
    if let Some(failure) = failure {
        let after_waiting = call
            .filter(|_| has_looked_early)
            .and_then(|call| ending(probe, call, seen));
        let ending = after_waiting.unwrap_or_else(|| plain_ending(&failure.place));
        story.push(capitalised(&ending) + ".");
        moments.push(Moment {
            thread: timeline::name_of_test(&probe.test, probe.finding.runs_beside),
            text: "fails".to_owned(),
            frame: failure.place.clone(),
        });
    }
    let advice = match failure {
        _ if hold::has_cycle(seen, &probe.test) => DEADLOCK,
        None => "stuck",
        _ if probe.finding.runs_beside => hold::TEST,
        _ if hold::INSIDE.contains(&&*cause.api) => hold::INSIDE[0],
        _ if has_looked_early => "early",
        _ if WORDS.contains_key(&cause.api) => &cause.api,
        _ => "race",
    };
    Cause {
        kind: NAME.to_string(),
        subject: if subject.is_empty() {
            "the order of threads".to_owned()
        } else {
            subject
        },
        story: story.join(" "),
        fix: words(advice, "", 0).1,
        details: pattern(advice),
        timeline: moments,
        ..cause
    }
}

/// One for each stretch in which the same thread goes on.
fn sentences(moments: &[Moment]) -> impl Iterator<Item = String> {
    moments
        .chunk_by(|a, b| a.thread == b.thread)
        .map(|stretch| {
            let lines = stretch.chunk_by(|a, b| a.frame == b.frame).map(|on_line| {
                let deeds = on_line.iter().map(|it| &it.text).join(" and ");
                format!("{deeds} at {}", line_of(&on_line[0].frame))
            });
            let thread = &stretch[0].thread;
            // The name of a test has no space, and is left as it is.
            let subject = if thread.contains(' ') {
                capitalised(thread)
            } else {
                thread.clone()
            };
            format!("{subject} {}.", lines.format(", then "))
        })
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

fn plain_ending(place: &str) -> String {
    match line_of(place) {
        "" => "the test then fails".to_owned(),
        line => format!("the test then fails at {line}"),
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
    let place = line_of(&failure.place);
    let is_other_late = !["starter", "signal"].contains(&call.atom.api.as_str());
    Some(match nearest.or(waits.first()) {
        _ if matches!(failure.kind, FailureKind::Timeout | FailureKind::Deadlock) => {
            "the test then hangs".to_owned()
        }
        _ if place.is_empty() => plain_ending(place),
        Some(wait) if !is_sleep(wait) => {
            let (site, millis) = (line_of(&wait.site), &wait.value);
            format!("the test gives up waiting at {site} after {millis} ms")
        }
        Some(wait) if is_other_late && wait.site != hold::frame(call) => {
            let millis = &wait.value;
            format!("the test reads its result at {place} after sleeping {millis} ms")
        }
        _ => plain_ending(place),
    })
}
