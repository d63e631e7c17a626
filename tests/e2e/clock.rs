//! The kind `clock`.

use std::fs;

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, compile, jdks, jriffle};

#[test]
fn every_clock_agrees_on_a_step_and_waits_take_their_time_on_each_jdk() {
    let classes = compile("steps", 8, &[]);
    for jdk in jdks() {
        for (only, expected) in [
            ("read@Steps.read(Steps.java:12)#1=same-millisecond", "same"),
            ("read@Steps.read(Steps.java:13)#1=next-month", "month"),
        ] {
            let mut run = jriffle();
            run.args(["run", "--id", "clock-1", "--only", only, "--"]);
            run.arg(jdk.tool("java")).args(["-Xverify:all", "-cp"]);
            let printed = run.arg(&classes).arg("Steps").succeeds();
            assert_eq!(printed.trim_end(), expected, "JDK {}", jdk.feature);
        }
    }
}

#[test]
fn a_race_across_midnight_shows_both_reads_and_is_replayed_and_verified() {
    let (project, name) = (Project::new("steps"), "steps.FaultyTest#sameDayAsTheClass");
    let test = [
        "test",
        "--vary",
        "clock",
        "--debug",
        "--tests",
        "FaultyTest#sameDay*,TwinTest#allows*",
    ];
    let printed = project.jriffle(&test).exits(1).stdout;
    let report = project.report();
    assert_eq!(verdicts(&report), [format!("{name} clock-dependent")]);
    assert_has(
        &printed,
        "FaultyTest.sameDayAsTheClass can read the clock in the next day at ",
    );
    assert_has(&printed, " at FaultyTest.java:11, and then ");
    assert_has(&printed, " 00:00:00.001 at FaultyTest.java:");
    project
        .paste(finding(&report, name)["replay"].as_str().unwrap())
        .exits(1);
    assert_has(&project.jriffle(&["verify"]).exits(1).stdout, "next-day");
}

fn each_step_is_found_and_no_twin_is_blamed(feature: u32) {
    let project = Project::new("steps").with("maven", "3.9.16", feature);
    project
        .jriffle(&["test", "--vary", "clock", "--debug"])
        .exits(1);
    let report = project.report();
    let expected = [
        ("sameDayAsTheClass", "next day"),
        ("sameMonthAtTheThirdRead", "next month"),
        ("sameSecond", "next second"),
        ("stampsDiffer", "same millisecond"),
    ];
    let expected = expected.map(|(name, subject)| (format!("steps.FaultyTest#{name}"), subject));
    assert_eq!(
        verdicts(&report),
        expected.clone().map(|it| it.0 + " clock-dependent")
    );
    for (name, subject) in expected {
        let cause = &finding(&report, &name)["debug"]["causes"][0];
        assert_eq!(cause["subject"], subject);
        assert_eq!(cause["reads"].as_array().unwrap().len(), 2, "{cause:#}");
    }

    let file = "src/test/java/steps/FaultyTest.java";
    let text = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(file, &text.replace("first == Instant", "first <= Instant"));
    assert_has(
        &project
            .jriffle(&["verify", "FaultyTest#sameSecond"])
            .exits(0)
            .stdout,
        "fixed",
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_step_is_found_on_the_oldest_jdk() {
    each_step_is_found_and_no_twin_is_blamed(8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_step_is_found_on_the_newest_jdk() {
    each_step_is_found_and_no_twin_is_blamed(25);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_test_that_a_step_always_fails_here_gets_that_step() {
    let project = Project::new("steps");
    let file = "src/test/java/steps/FaultyTest.java";
    let text = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(
        file,
        &text.replace("getTime() > first", "getTime() == first"),
    );
    project.jriffle(&["debug", "FaultyTest#stampsDiffer"]).run();
    let report = project.report();
    let found = &finding(&report, "steps.FaultyTest#stampsDiffer")["debug"];
    assert_eq!(
        found["causes"][0]["subject"], "next millisecond",
        "{found:#}"
    );
}
