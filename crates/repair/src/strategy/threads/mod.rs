//! Mends a test that does not wait for another thread, or whose own threads share what is not safe for that.

mod safe;
mod scene;
mod wait;

use jriffle_model::Cause;

use crate::Candidate;
use crate::lead::Inquiry;
use crate::project::is_test_source;
use scene::Scene;

/// The patterns of specs/timing/words.toml in which the test has looked before the other thread was done.
const LATE: [&str; 8] = [
    "thread", "task", "stage", "timer", "signal", "waking", "early", "start",
];

fn pattern(cause: &Cause) -> Option<String> {
    cause
        .details
        .get("pattern")
        .filter(|_| cause.kind == "timing")
}

fn is_in_main(cause: &Cause) -> bool {
    cause
        .source
        .as_ref()
        .is_some_and(|it| !is_test_source(&it.file))
}

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    match pattern(cause).as_deref() {
        Some("race" | "inside") => Vec::from_iter(safe::propose(inquiry, cause)),
        Some(pattern) if LATE.contains(&pattern) => {
            Scene::of(inquiry).map_or(Vec::new(), |it| wait::propose(&it))
        }
        _ => Vec::new(),
    }
}

pub(super) fn programs_fault(inquiry: Inquiry, cause: &Cause) -> Option<String> {
    let words = match pattern(cause).filter(|_| is_in_main(cause))?.as_str() {
        "deadlock" | "stuck" => "its threads can wait for ever",
        "test" => return None,
        pattern if !LATE.contains(&pattern) => "its threads race",
        _ if Scene::of(inquiry).is_some_and(|it| it.expects_late_work()) => return None,
        _ => {
            "the test goes on only when the program lets it, and the program's work may not be done by then"
        }
    };
    Some(words.to_owned())
}

#[cfg(test)]
mod tests;
