//! No correct test is blamed, and no test that went unjudged passes for one that was.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, junit4};

fn names(list: &Value) -> Vec<&str> {
    let tests = list.as_array().unwrap().iter();
    tests.map(|test| test["name"].as_str().unwrap()).collect()
}

/// The tests that junit.xml shows as passed.
fn passed(project: &Project) -> Vec<String> {
    let text = fs::read_to_string(project.folder.join(".jriffle/junit.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase") && node.first_element_child().is_none());
    cases
        .map(|case| case.attribute("name").unwrap().to_owned())
        .collect()
}

fn edit(project: &Project, class: &str, old: &str, new: &str) {
    let file = format!("src/test/java/demo/{class}.java");
    let text = fs::read_to_string(project.folder.join(&file)).unwrap();
    assert!(text.contains(old));
    project.write(&file, &text.replace(old, new));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn correct_tests_pass_and_only_the_same_failure_confirms() {
    let project = Project::new("accounting");
    let tests = "BucketTest,CorrectTest,ExtensionsTest,ServiceTest";
    project
        .jriffle(&[
            "test",
            "--runs",
            "10",
            "--exclude",
            "org.somelib",
            "--tests",
            tests,
        ])
        .exits(1);
    let report = project.report();
    let expected = [
        "demo.BucketTest#bothAgree order-dependent",
        "demo.ServiceTest#skipsOnceDown flaky",
        "demo.ServiceTest#throwsOnceDown flaky",
    ];
    assert_eq!(verdicts(&report), expected);
    assert_eq!(report["unjudged"], json!([]));
    assert_eq!(
        passed(&project),
        ["overload", "sums", "databaseStartsFirst"]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_leftover_file_is_named_and_kept() {
    let project = Project::new("accounting");
    let finished = project
        .jriffle(&["test", "--runs", "1", "--tests", "LeftoverTest"])
        .exits(2);
    assert_eq!(
        names(&project.report()["unjudged"]),
        ["demo.LeftoverTest#exports"]
    );
    assert!(
        finished.stdout.contains("target/export.txt"),
        "{finished:?}"
    );
    assert!(project.folder.join("target/export.txt").exists() && passed(&project).is_empty());
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_case_keeps_its_identity_when_its_rows_are_shuffled() {
    let project = Project::new("accounting");
    let test = ["test", "--tests", "RowsTest", "--baseline", "accepted.txt"];
    project.jriffle(&test).arg("--write-baseline").exits(0);
    let report = project.report();
    let expected = [
        "demo.RowsTest#besideABrokenRow[1] already-failing",
        "demo.RowsTest#besideABrokenRow[2] order-dependent",
        "demo.RowsTest#fromASet[4] order-dependent",
    ];
    assert_eq!(verdicts(&report), expected);
    project.jriffle(&["debug", "RowsTest#fromASet"]).exits(0);
    let report = project.report();
    let moved = finding(&report, "demo.RowsTest#fromASet[4]");
    assert_eq!(moved["row"], "bad");
    let causes = moved["debug"]["causes"].as_array().unwrap();
    assert_eq!(
        (causes.len(), &causes[0]["stock_order"]),
        (1, &json!(["p", "q", "r", "s"]))
    );

    edit(&project, "RowsTest", "\"g\"));", "\"g\", \"p\", \"q\"));");
    project.paste(moved["replay"].as_str().unwrap()).exits(1);
    project.jriffle(&test).args(["--runs", "1"]).exits(0);
    assert_eq!(
        finding(&project.report(), "demo.RowsTest#fromASet[6]")["accepted"],
        true
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn code_that_ends_the_jvm_during_discovery_loses_no_test() {
    for more in [
        &[][..],
        &[
            "--timeout",
            "3",
            "--jobs",
            "4",
            "--",
            "mvn",
            "test",
            "-Dhang=600000",
        ],
    ] {
        let project = Project::new("lost-module");
        project
            .jriffle(&["test", "--runs", "1"])
            .args(more)
            .exits(1);
        let report = project.report();
        let expected = [
            "b demo.CasesTest order-dependent",
            "b demo.FirstTest#first order-dependent",
        ];
        assert_eq!(verdicts(&report), expected);
        assert_eq!(names(&report["left_out"]).len(), 2);
        assert_eq!(passed(&project), ["adds"]);
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn replay_never_calls_a_failure_gone_that_it_did_not_try() {
    let project = Project::new("accounting").in_ascii_folder();
    project.jriffle(&["debug", "ReplayTest#größe"]).exits(1);
    let report = project.report();
    let replay = report["tests"][0]["debug"]["replay"].as_str().unwrap();
    project.paste(replay).env("LC_ALL", "C").exits(1);
    edit(
        &project,
        "ReplayTest",
        "class ReplayTest",
        "\nclass ReplayTest",
    );
    project.paste(replay).exits(1);

    let nowhere = project.paste(&replay.replace("@demo.", "@gone.")).exits(2);
    assert!(nowhere.stderr.contains("was never made"), "{nowhere:?}");
    let skipped = project
        .jriffle(&["replay", "reverse-1", "ReplayTest#skips"])
        .exits(2);
    assert!(skipped.stderr.contains("assumption"), "{skipped:?}");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn with_no_results_a_replay_that_passes_alone_is_tried_among_the_others() {
    let project = Project::new("accounting");
    let replay = [
        "replay",
        "reverse-1",
        "CachedTest#second",
        "--tests",
        "CachedTest",
    ];
    let finished = project.jriffle(&replay).exits(1);
    assert!(finished.stderr.contains("it passes alone"), "{finished:?}");
}

fn script(project: &Project, modules: &[&str]) -> Command {
    let mut test = project.jriffle(&["test", "--runs", "1", "--jobs", "2", "--", "sh", "build.sh"]);
    test.args(modules).env("JUNIT", junit4());
    test
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_script_that_fails_beyond_its_tests_says_so() {
    let project = Project::new("script");
    project.write("ordered/Broken.java", "class Broken {");
    let finished = script(&project, &["failing", "ordered"]).exits(2);
    assert!(
        finished.stdout.contains("exit code 1") && finished.stdout.contains("Broken.java"),
        "{finished:?}"
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn tests_of_one_name_in_two_modules_are_told_apart() {
    let project = Project::new("script");
    for (exits, ordered) in [("exits ", "ordered"), ("", "ordered/classes")] {
        script(&project, &["exits", "ordered"]).exits(1);
        let expected = [
            format!("{exits}p.SmokeTest#starts already-failing"),
            format!("{ordered} p.SmokeTest#starts order-dependent"),
        ];
        assert_eq!(verdicts(&project.report()), expected);
        fs::create_dir_all(project.folder.join("shared")).unwrap();
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_child_jvm_does_not_pick_up_our_options() {
    let project = Project::new("script");
    for main in ["org.junit.runner.JUnitCore", "p.ChildTest"] {
        script(&project, &["child"])
            .env("MAIN", main)
            .env_remove("JAVA_TOOL_OPTIONS")
            .exits(0);
        assert_eq!(passed(&project), ["greets"]);
    }
}

#[test]
fn a_temporary_folder_that_fills_up_is_named() {
    let project = Project::new("script");
    let folder = project.folder.join("scratch");
    fs::create_dir(&folder).unwrap();
    // A limit on the size of a file stands in for a full disk.
    let finished = script(&project, &["many"])
        .env("TMPDIR", &folder)
        .env("FILE_BLOCKS", "400")
        .exits(2);
    assert!(
        finished.stderr.contains(folder.to_str().unwrap()),
        "{finished:?}"
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn an_inherited_nested_test_runs_in_each_subclass() {
    let project = Project::new("accounting");
    project
        .jriffle(&["test", "--runs", "1", "--tests", "*ContractTest"])
        .exits(1);
    let report = project.report();
    assert_eq!(
        verdicts(&report),
        ["demo.Contract$View#prints order-dependent"]
    );
    assert_eq!(report["executions"][0]["receipts"][0]["tests"], 3);
}
