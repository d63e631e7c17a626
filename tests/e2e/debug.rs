//! `jriffle debug` names the guilty line.

mod from;

use std::fs;

use serde_json::{Value, json};

use crate::support::Run;
use crate::support::project::{Project, finding};

fn causes() -> Project {
    Project::new("causes").with("maven", "3.9.16", 8)
}

fn debugged(project: &Project, arguments: &[&str], code: i32) -> Value {
    let mut debug = project.jriffle(&["debug", "--format", "json"]);
    serde_json::from_str(&debug.args(arguments).exits(code).stdout).unwrap()
}

/// "API tag" for each cause, with the tag that the fixture has on the blamed line.
fn blamed(diagnosis: &Value) -> Vec<String> {
    let describe = |cause: &Value| {
        let line = cause["source"]["text"].as_str().unwrap_or_default();
        let tag = line.split_once("// guilty: ").map_or(line, |(_, tag)| tag);
        format!("{} {tag}", cause["api"].as_str().unwrap())
    };
    let mut blamed: Vec<_> = diagnosis["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect();
    blamed.sort();
    blamed
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_finding_gets_its_minimal_cause() {
    let project = causes();
    project
        .jriffle(&["test", "--runs", "1", "--tests", "CausesTest"])
        .exits(1);
    let report = debugged(&project, &[], 1);
    let of = |name: &str| finding(&report, &format!("c.CausesTest#{name}"));
    assert_eq!(
        blamed(of("needsTwoMaps")),
        ["ConcurrentHashMap other", "HashMap one"]
    );
    assert_eq!(blamed(of("underEverySeed")), ["HashMap always"]);
    assert_eq!(blamed(of("cReadsTheCache")), ["HashMap cache"]);
    let needs = &finding(&project.report(), "c.CausesTest#cReadsTheCache")["needs"].clone();
    assert_eq!(needs, &json!(["c.CausesTest#bFillsACache"]));

    let among = of("oneAmongThousands");
    assert_eq!(blamed(among), ["HashMap loop"]);
    let cause = &among["causes"][0];
    assert_eq!(cause["calls"], json!([7777]));
    assert_eq!(
        (&cause["stock_order"], &cause["failing_order"]),
        (&json!(["1", "2", "3"]), &json!(["3", "2", "1"]))
    );
    assert!(
        cause["stack"][0]
            .as_str()
            .unwrap()
            .starts_with("java.util.HashMap$KeySet.iterator(")
    );
    assert!(
        cause["source"]["file"]
            .as_str()
            .unwrap()
            .ends_with("src/test/java/c/CausesTest.java")
    );
    assert!(among["launches"].as_u64().unwrap() <= 20, "{among:#}");

    let replay = among["replay"].as_str().unwrap();
    project.paste(replay).exits(1);
    project
        .paste(&replay.replace("#7777", "#1-7776,7778-10000"))
        .exits(0);
    let file = fs::read_to_string(project.folder.join(".jriffle/reverse-1/debug")).unwrap();
    assert!(file.contains(replay) && file.contains(cause["site"].as_str().unwrap()));

    let cut_short = debugged(
        &project,
        &["--budget", "6", "CausesTest#oneAmongThousands"],
        1,
    );
    assert_eq!(blamed(&cut_short["tests"][0]), ["HashMap loop"]);
    assert_eq!(cut_short["tests"][0]["minimal"], false);
    // A trial in a warm JVM is no launch.
    let launches = cut_short["tests"][0]["launches"].as_u64().unwrap();
    assert!((1..=6).contains(&launches), "{launches}");

    let source = project.folder.join("src/test/java/c/CausesTest.java");
    fs::write(
        &source,
        fs::read_to_string(&source)
            .unwrap()
            .replace("new HashSet<>()", "new TreeSet<>()"),
    )
    .unwrap();
    let fixed = debugged(&project, &["CausesTest#underEverySeed"], 1);
    assert_eq!(fixed["tests"][0]["causes"], json!([]));
    assert!(
        fixed["tests"][0]["remark"]
            .as_str()
            .unwrap()
            .contains("flaky for another reason")
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn one_accepted_cause_covers_all_of_its_tests() {
    let project = causes();
    let test = [
        "test",
        "--runs",
        "1",
        "--tests",
        "JsonTest",
        "--baseline",
        "accepted.txt",
    ];
    let first = project
        .jriffle(&test)
        .args(["--debug", "--write-baseline"])
        .exits(0);
    let baseline = fs::read_to_string(project.folder.join("accepted.txt")).unwrap();
    assert!(
        baseline
            .ends_with("\ncause Class.getDeclaredFields at c.Mapper.toJson for c.JsonTest$Point\n"),
        "{baseline}{first:?}"
    );

    project
        .jriffle(&test)
        .args(["--", "mvn", "test", "-Dcases=6"])
        .exits(0);
    let report = project.report();
    let tests = report["tests"].as_array().unwrap();
    assert_eq!(tests.len(), 6);
    for test in tests {
        assert_eq!(blamed(&test["debug"]), ["Class.getDeclaredFields fields"]);
        assert_eq!(
            test["debug"]["causes"][0]["failing_order"],
            json!(["y", "x"])
        );
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_cause_in_a_library_has_its_subject_in_the_project() {
    let project = Project::new("subjects");
    let test = ["test", "--debug", "--runs", "1"];
    let summary = project.jriffle(&test).exits(1).stdout;
    let report = project.report();
    let cause = |name: &str| {
        let causes = &finding(&report, &format!("s.TextsTest#{name}"))["debug"]["causes"];
        assert_eq!(causes.as_array().unwrap().len(), 1, "{causes:#}");
        &causes[0]
    };
    for name in [
        "query", "cookies", "sessions", "headers", "paths", "parcel", "route",
    ] {
        let line = cause(name)["subject_source"]["text"]
            .as_str()
            .unwrap_or_default();
        assert!(
            line.ends_with(&format!("// subject: {name}")),
            "{:#}",
            cause(name)
        );
        let subject = cause(name)["subject"].as_str().unwrap();
        assert!(
            summary.contains(&format!(" for {subject} (1 test)\n")),
            "{summary}"
        );
    }
    let fix = cause("route")["fix"].as_str().unwrap();
    assert!(
        fix.contains("@JsonPropertyOrder on s.TextsTest$Route,"),
        "{fix}"
    );
    let shown = ["b", "a"].map(|end| format!("...{}{end}", "x".repeat(20)));
    assert_eq!(cause("paths")["failing_order"], json!(shown));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn an_identity_hash_can_be_the_cause() {
    let project = causes();
    project.write("learning", "");
    project
        .jriffle(&["replay", "reverse-1", "HashTest"])
        .exits(0);
    fs::remove_file(project.folder.join("learning")).unwrap();
    project
        .jriffle(&["test", "--debug", "--runs", "1", "--tests", "HashTest"])
        .exits(1);
    let report = project.report();
    let of = |name: &str| &finding(&report, &format!("c.HashTest#{name}"))["debug"];
    assert_eq!(blamed(of("ofAKey")), ["Object.hashCode key"]);
    assert_eq!(blamed(of("ofAConstant")), ["Enum.hashCode constant"]);
    assert!(blamed(of("readDirectly"))[0].starts_with("Object.hashCode assertTrue("));
    project
        .paste(of("ofAKey")["replay"].as_str().unwrap())
        .exits(1);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn named_jupiter_tests_are_debugged_without_earlier_results() {
    let project = Project::new("verdicts");
    let names = [
        "v.PlainTest#oneArgument[2]",
        "v.PlainTest#printsASet",
        "v.PlainTest$Inner#nested",
    ];
    let report = debugged(&project, &names, 1);
    for name in names {
        let causes = &finding(&report, name)["causes"];
        assert_eq!(causes.as_array().unwrap().len(), 1, "{report:#}");
        assert!(
            causes[0]["site"]
                .as_str()
                .unwrap()
                .starts_with("v.Order.ofSet(Order.java:")
        );
    }
}

#[test]
fn a_flaky_test_gets_its_read_and_a_replay() {
    let project = causes();
    project.write("loaded", "");
    project
        .jriffle(&["test", "--runs", "1", "--tests", "DiceTest"])
        .exits(0);
    fs::remove_file(project.folder.join("loaded")).unwrap();
    let cut_short = debugged(&project, &["--budget", "2"], 0);
    assert_eq!(cut_short["tests"][0]["launches"], 2);
    let finished = project.jriffle(&["debug"]).exits(1);
    assert!(
        finished
            .stdout
            .contains("DiceTest.rolls depends on Math.random at "),
        "{finished:?}"
    );
    let report = project.report();
    let flaky = finding(&report, "c.DiceTest#rolls");
    assert_eq!(flaky["verdict"], "flaky");
    assert_eq!(blamed(&flaky["debug"]), ["Math.random dice"]);
    project
        .paste(flaky["debug"]["replay"].as_str().unwrap())
        .exits(1);
}
