//! The kind `environment`, and `debug` from a test that is red, rare or failed in CI.

use chrono::{Days, NaiveDate, Utc};
use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, compile, jdks, jriffle};

#[test]
fn every_clock_agrees_and_deadlines_hold_on_each_jdk() {
    let classes = compile("clock", 8, &[]);
    for jdk in jdks() {
        let mut run = jriffle();
        run.args(["run", "--id", "environment-1", "--"])
            .arg(jdk.tool("java"));
        let printed = run
            .args(["-Duser.language=en", "-cp"])
            .arg(&classes)
            .arg("Clocks")
            .succeeds();
        assert_eq!(
            printed.trim_end(),
            "tr_TR Pacific/Auckland 03-31 true",
            "JDK {}",
            jdk.feature
        );
    }
}

/// The test `expires` passes up to `last_day`.
fn run(project: &Project, last_day: NaiveDate, arguments: &[&str], exit: i32) -> Value {
    project
        .jriffle(arguments)
        .env("LAST_DAY", last_day.to_string())
        .exits(exit);
    project.report()
}

#[track_caller]
fn assert_cause(report: &Value, test: &str, subject: &str, line: &str) {
    let causes = &finding(report, test)["debug"]["causes"];
    assert_eq!(
        (&causes[0]["subject"], &causes[1]),
        (&json!(subject), &Value::Null),
        "{causes:#}"
    );
    assert_has(causes[0]["source"]["text"].as_str().unwrap(), line);
}

#[test]
fn the_setting_and_its_line_are_named_and_what_is_pinned_is_not_blamed() {
    let (project, last_day) = (
        Project::new("surroundings"),
        Utc::now().date_naive() + Days::new(60),
    );
    let test = [
        "test",
        "--vary",
        "environment",
        "--runs",
        "1",
        "--debug",
        "--tests",
        "PlacesTest",
    ];
    let report = run(&project, last_day, &test, 1);
    assert_eq!(
        verdicts(&report),
        [
            "e.PlacesTest#expires environment-dependent",
            "e.PlacesTest#lowers environment-dependent"
        ]
    );
    assert_cause(
        &report,
        "e.PlacesTest#lowers",
        "locale tr-TR",
        "// reads the locale",
    );
    assert_cause(
        &report,
        "e.PlacesTest#expires",
        &format!("date {}", last_day + Days::new(1)),
        "// reads the date",
    );
    assert_eq!(
        [0, 1].map(|at| &report["left_out"][at]["name"]),
        ["e.PlacesTest#isFresh", "e.PlacesTest#isNewlyBuilt"]
    );
    assert_has(&report["notes"].to_string(), "not varied: charset");
    let replay = finding(&report, "e.PlacesTest#lowers")["replay"]
        .as_str()
        .unwrap();
    for (command, exit) in [
        (replay.to_owned(), 1),
        (replay.replace("tr-TR", "de-DE"), 0),
    ] {
        project
            .paste(&command)
            .env("LAST_DAY", last_day.to_string())
            .exits(exit);
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn an_expiry_on_the_next_day_is_found() {
    let (project, today) = (Project::new("surroundings"), Utc::now().date_naive());
    let test = [
        "test",
        "--vary",
        "environment",
        "--runs",
        "1",
        "--tests",
        "PlacesTest#expires",
    ];
    let report = run(&project, today + Days::new(1), &test, 1);
    assert_eq!(
        verdicts(&report),
        ["e.PlacesTest#expires environment-dependent"]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_failures_of_a_ci_run_are_explained() {
    let (project, last_day) = (
        Project::new("surroundings"),
        Utc::now().date_naive() - Days::new(2),
    );
    project.write("ci.xml", r#"<testsuite><properties><property name="user.language" value="az"/></properties>
        <testcase classname="e.PlacesTest" name="lowers"><failure type="org.junit.ComparisonFailure"/></testcase>
        <testcase classname="e.PlacesTest" name="expires"><failure type="java.lang.AssertionError"/></testcase>
        <testcase classname="e.PlacesTest" name="gone"><error/></testcase></testsuite>"#);
    let report = run(
        &project,
        last_day,
        &["debug", "--from", "ci.xml", "--tests", "PlacesTest"],
        1,
    );
    assert_cause(
        &report,
        "e.PlacesTest#lowers",
        "locale az",
        "// reads the locale",
    );
    assert_cause(
        &report,
        "e.PlacesTest#expires",
        &format!("date {}", last_day + Days::new(1)),
        "// reads the date",
    );
    assert_eq!(
        finding(&report, "e.PlacesTest#expires")["verdict"],
        "already-failing"
    );
    assert_eq!(report["unjudged"][0]["name"], "e.PlacesTest#gone");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_rare_failure_gets_its_rate_and_its_read() {
    let project = Project::new("surroundings");
    project.jriffle(&["debug", "RareTest#draws"]).exits(1);
    let report = project.report();
    let found = &finding(&report, "e.RareTest#draws")["debug"];
    assert_has(found["remark"].as_str().unwrap(), "runs, about 1 in ");
    let value = found["causes"][0]["failing_value"].as_str().unwrap();
    assert!(value.ends_with("00") && value.len() == 36, "{found:#}");
}
