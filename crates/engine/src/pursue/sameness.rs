//! Whether a failure here is the one that a report has.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use jriffle_model::{Failure, FailureKind, Verdict};
use regex_lite::Regex;

use crate::ci_run::CiFailure;
use crate::read::Read;
use crate::reordering::shows_reordering;

/// What differs between two runs that fail in one way.
static PASSING_DETAIL: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        // Identity hashes, UUIDs, digests and long counters.
        r"@[0-9a-f]{1,16}\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(0x)?[0-9a-f]{8,}\b|\$\$Lambda[\w$/]*",
        // Dates, times and durations.
        r"\b[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d [\d:]{8} \S+ \d{4}|\b\d{4}-\d\d-\d\dT?",
        r"\d\d?:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?|\b\d+([.,]\d+)? ?([mnµ]?s|(milli|nano)?sec(ond)?s?|millis)\b|\bPT[\d.HMS]+",
        // Paths, ports and the numbers of threads.
        r#"(\b[A-Za-z]:\\|\B/|file:/)[^\s"'<>,;()]+|(localhost|\d\.\d+\.\d+\.\d+):\d+|(?i:pool|thread|worker)-\d+"#,
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});
static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)\bexpected\b(.*?)\bbut:? (?:was|found)\b(.*)").expect("the pattern is valid")
});

/// `others` are the messages with which the test failed in the other runs of the same kind.
/// A kind `is_exact` if it gives the very values that the report has.
pub fn is_same(
    reported: &CiFailure,
    failure: &Failure,
    (verdict, is_exact): (Verdict, bool),
    others: &[&str],
) -> bool {
    if !reported.exception.is_empty() && reported.exception != failure.exception {
        return false;
    }
    let (theirs, ours) = (reported.message.trim(), failure.message.trim());
    if theirs.is_empty() || ours.is_empty() || failure.kind != FailureKind::Exception {
        return true;
    }
    let is_settled = match verdict {
        // Each run draws its own values.
        Verdict::Flaky => return true,
        _ if is_exact => true,
        Verdict::AlreadyFailing => others.iter().all(|other| agrees(other, ours)),
        // JUnit 4 shows only what lies around the difference.
        Verdict::Blamed(_) => {
            shows_reordering(failure) && !ours.contains("...") && !theirs.contains("...")
        }
    };
    let mut messages = others.iter().copied().chain([ours]);
    messages.any(
        |ours| match (COMPARISON.captures(theirs), COMPARISON.captures(ours)) {
            (Some(theirs), Some(ours)) => {
                let [expected, actual] = [1, 2].map(|side| agrees(&theirs[side], &ours[side]));
                // Another order, polluter or delay gives another wrong value, on whichever side the test has put it.
                expected && actual || !is_settled && (expected || actual)
            }
            _ => !is_settled || agrees(theirs, ours),
        },
    )
}

pub fn differs_only_in_numbers(reported: &CiFailure, failure: &Failure) -> bool {
    let [theirs, ours] =
        [&reported.message, &failure.message].map(|it| it.replace(char::is_numeric, ""));
    reported.exception == failure.exception && agrees(&theirs, &ours)
}

/// Whether both have the same words and signs, in any order. Ours may have lost some to a mask or a cut.
fn agrees(theirs: &str, ours: &str) -> bool {
    if ours.contains(Read::MASK) || ours.ends_with("...") {
        let (theirs, ours) = (
            pieces(theirs),
            pieces(ours.trim_end_matches(|c: char| c == '.' || c.is_alphanumeric())),
        );
        return ours
            .keys()
            .all(|piece| piece == "*" || theirs.contains_key(piece));
    }
    pieces(theirs) == pieces(ours)
}

fn pieces(message: &str) -> HashMap<String, usize> {
    // JUnit 4 puts brackets around the difference, and a report may spell out a line end.
    let message = message.replace(['[', ']'], "").replace("\\n", " ");
    let message = PASSING_DETAIL.replace_all(&message, " ");
    let words = message.split(|c: char| !c.is_alphanumeric());
    let signs =
        message.matches(|c: char| !c.is_alphanumeric() && !c.is_whitespace() && !c.is_control());
    let pieces = words.chain(signs).filter(|piece| !piece.is_empty());
    pieces.map(str::to_owned).counts()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_day_gives_other_numbers_and_the_same_words() {
        let reported = CiFailure {
            message: "day ==> expected: <14> but was: <15>".to_owned(),
            ..CiFailure::default()
        };
        let ours = |message: &str| Failure {
            message: message.to_owned(),
            ..Failure::default()
        };
        assert!(differs_only_in_numbers(
            &reported,
            &ours("day ==> expected: <1> but was: <2>")
        ));
        assert!(!differs_only_in_numbers(
            &reported,
            &ours("size ==> expected: <14> but was: <15>")
        ));
    }

    fn same(verdict: Verdict, theirs: &str, ours: &str) -> bool {
        let reported = CiFailure {
            message: theirs.to_owned(),
            ..CiFailure::default()
        };
        let failure = Failure {
            message: ours.to_owned(),
            ..Failure::default()
        };
        let is_exact = verdict == Verdict::Blamed("environment-dependent");
        is_same(&reported, &failure, (verdict, is_exact), &[])
    }

    fn was(value: &str) -> String {
        format!("expected: <12.50> but was: <{value}>")
    }

    #[test]
    fn another_value_is_another_failure() {
        for verdict in [
            Verdict::Blamed("environment-dependent"),
            Verdict::AlreadyFailing,
        ] {
            for theirs in ["12.5", "12", "12 50", "null"] {
                assert!(!same(verdict, &was(theirs), &was("12,50")), "{theirs}");
            }
            assert!(!same(verdict, "no such user", "no such file"));
        }
        let reordered = "expected: <[a, b]> but was: <[b, a]>";
        assert!(!same(
            Verdict::Blamed("order-dependent"),
            "expected: <[a, b]> but was: <[]>",
            reordered
        ));
        assert!(!same(
            Verdict::Blamed("timing-dependent"),
            &was("1"),
            reordered
        ));
    }

    #[test]
    fn hashes_times_paths_orders_and_secrets_make_no_difference() {
        for (theirs, ours) in [
            ("a.Cart@1b6d3586", "a.Cart@7f"),
            (
                "123e4567-e89b-12d3-a456-426614174000",
                "00000000-0000-4000-8000-00000000000a",
            ),
            (
                "2027-03-01T10:15:30.123Z after 12 ms",
                "2026-12-30T03:04:05+01:00 after 3400 ms",
            ),
            (
                "Mon Mar 01 10:15:30 UTC 2027",
                "Wed Dec 30 03:04:05 CET 2026",
            ),
            ("/home/ci/work/a.txt is 1,5", r"C:\Users\me\a.txt is 1,5"),
            (
                "localhost:40111 in pool-1-thread-2",
                "localhost:38222 in pool-3-thread-1",
            ),
            ("[b, c, a]", "[c, a, b]"),
            ("1,5 as s3cr3t", "1,5 as ***"),
        ] {
            assert!(
                same(
                    Verdict::Blamed("environment-dependent"),
                    &was(theirs),
                    &was(ours)
                ),
                "{theirs}"
            );
            assert!(same(Verdict::AlreadyFailing, theirs, ours), "{theirs}");
        }
        for verdict in [
            Verdict::Blamed("order-dependent"),
            Verdict::Blamed("test-order-dependent"),
            Verdict::Flaky,
        ] {
            assert!(same(verdict, &was("3"), &was("4")));
        }
    }
}
