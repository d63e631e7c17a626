//! `junit.xml`. It has a failure or an error exactly when the exit code is not 0.

use std::collections::BTreeMap;
use std::io::{self, Write};

use jriffle_model::{Finding, TestId, Verdict};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{Report, harmless, harmless_lines, words};

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let results = &report.results;
    let gap = report.gap();
    let left_out = report.left_out();

    // From the least to say about a test to the most, as each replaces the one before.
    let mut tests = BTreeMap::new();
    tests.extend(results.suite.iter().map(|test| match gap {
        Some(_) => (test, skipped("no verdict: the results are incomplete")),
        None => (test, TestCaseStatus::success()),
    }));
    tests.extend(left_out.iter().map(|it| (&it.test, skipped(&it.reason))));
    for test in &results.knock_on {
        tests.insert(test, skipped(words::KNOCK_ON));
    }
    tests.extend(results.tests.iter().map(|it| (&it.test, status(it))));
    for remark in &results.unjudged {
        tests.insert(&remark.test, unjudged(&remark.reason));
    }
    tests.extend(report.blamed(false).map(|it| (&it.test, failed(it))));

    let mut suites = BTreeMap::new();
    for (test, status) in tests {
        let suite = suites.entry(&test.module).or_insert_with(|| {
            TestSuite::new(format!("jriffle {}", harmless(&test.module)).trim_end())
        });
        suite.add_test_case(case(test, status));
    }
    let mut document = quick_junit::Report::new("jriffle");
    document.add_test_suites(suites.into_values());
    let mut run = TestSuite::new("jriffle run");
    let about_run = [
        gap.map(|gap| ("the results are complete", error(&gap))),
        words::awaiting_cause(report).map(|note| ("debugging has ended", skipped(&note))),
    ];
    for (name, status) in about_run.into_iter().flatten() {
        let mut case = TestCase::new(name, status);
        case.set_classname("jriffle");
        run.add_test_case(case);
    }
    if run.tests > 0 {
        document.add_test_suite(run);
    }
    document.serialize(out).map_err(io::Error::other)
}

pub fn case(test: &TestId, status: TestCaseStatus) -> TestCase {
    let method = test.name.0.split_once('#');
    let method = method.map_or("(class set-up)", |(_, method)| method);
    let mut case = TestCase::new(harmless(method), status);
    case.set_classname(harmless(test.name.class()));
    case
}

fn status(finding: &Finding) -> TestCaseStatus {
    match finding.verdict {
        Verdict::Flaky => skipped("flaky for a reason that no varied kind explains"),
        Verdict::AlreadyFailing => skipped("already failing without shuffling"),
        blamed if finding.accepted => skipped(&format!("{}, and in the baseline", blamed.name())),
        _ => failed(finding),
    }
}

fn failed(finding: &Finding) -> TestCaseStatus {
    let mut description = Vec::from_iter(words::alias(finding));
    description.extend(words::remarks(finding));
    let replay = finding.replay.iter();
    description.extend(replay.map(|replay| format!("replay: {}", harmless(replay))));
    description.push(harmless_lines(&finding.failure.trace));
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(finding.verdict.name())
        // An attribute cannot keep a line end.
        .set_message(harmless(&words::message(&finding.failure)))
        .set_description(description.join("\n"));
    status
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(harmless(why));
    status
}

fn unjudged(why: &str) -> TestCaseStatus {
    let mut status = error(why);
    status.set_type("unjudged");
    status
}

fn error(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(harmless(why));
    status
}
