//! `junit.xml`. It has a failure or an error exactly when the exit code is not 0.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use jriffle_model::{Finding, TestId, Verdict};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::{Report, harmless, harmless_lines, words};

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let results = &report.results;
    let mut tests: BTreeMap<_, _> = results.suite.iter().map(|test| (test, None)).collect();
    tests.extend(results.tests.iter().map(|f| (&f.test, Some(f))));
    let knock_on = HashSet::<_>::from_iter(&results.knock_on);
    let gap = report.gap();

    let mut suites = BTreeMap::new();
    for (test, finding) in tests {
        let status = match finding {
            Some(finding) => status(finding),
            None if knock_on.contains(test) => skipped(words::KNOCK_ON),
            None if gap.is_some() => skipped("no verdict: the results are incomplete"),
            None => TestCaseStatus::success(),
        };
        let suite = suites.entry(&test.module).or_insert_with(|| {
            TestSuite::new(format!("jriffle {}", harmless(&test.module)).trim_end())
        });
        suite.add_test_case(case(test, status));
    }
    let mut document = quick_junit::Report::new("jriffle");
    document.add_test_suites(suites.into_values());
    if let Some(gap) = gap {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(gap);
        let mut case = TestCase::new("the results are complete", status);
        case.set_classname("jriffle");
        let mut suite = TestSuite::new("jriffle run");
        suite.add_test_case(case);
        document.add_test_suite(suite);
    }
    document.serialize(out).map_err(io::Error::other)
}

fn case(test: &TestId, status: TestCaseStatus) -> TestCase {
    let method = test.name.0.split_once('#');
    let method = method.map_or("(class set-up)", |(_, method)| method);
    let mut case = TestCase::new(harmless(method), status);
    case.set_classname(harmless(test.name.class()));
    case
}

fn status(finding: &Finding) -> TestCaseStatus {
    match finding.verdict {
        Verdict::OrderDependent if finding.accepted => {
            skipped("order-dependent, and in the baseline")
        }
        Verdict::OrderDependent => failed(finding),
        Verdict::Flaky => skipped("flaky for a reason other than order"),
        Verdict::AlreadyFailing => skipped("already failing without shuffling"),
    }
}

fn failed(finding: &Finding) -> TestCaseStatus {
    let mut description = words::remarks(finding);
    let replay = finding.replay.iter();
    description.extend(replay.map(|replay| format!("replay: {}", harmless(replay))));
    description.push(harmless_lines(&finding.failure.trace));
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type("order-dependent")
        // An attribute cannot keep a line end.
        .set_message(harmless(&words::message(&finding.failure)))
        .set_description(description.join("\n"));
    status
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(why);
    status
}
