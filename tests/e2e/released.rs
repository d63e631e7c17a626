//! What release 31c9915 stored and printed still works.

use std::fs;

use serde_json::Value;

use crate::support::Run;
use crate::support::project::{Project, finding};

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn results_a_baseline_and_a_bundle_open_and_their_commands_replay() {
    let project = Project::new("../../data/formats/project-31c9915");
    fs::rename(
        project.folder.join("results"),
        project.folder.join(".jriffle"),
    )
    .unwrap();
    let stored = project.report();
    let shown = project.jriffle(&["report", "--format", "json"]).exits(1);
    let shown: Value = serde_json::from_str(&shown.stdout).unwrap();
    for key in ["tests", "suite", "stock", "executions"] {
        assert_eq!(shown[key], stored[key], "{key}");
    }

    let tests = stored["tests"].as_array().unwrap().iter();
    let commands = tests.flat_map(|test| [&test["replay"], &test["debug"]["replay"]]);
    let commands = Vec::from_iter(commands.filter_map(Value::as_str));
    for part in ["--bundle", "--after", "--only", "replay stable-", "row["] {
        assert!(commands.iter().any(|command| command.contains(part)));
    }
    for command in commands {
        project.paste(command).exits(1);
    }

    project
        .jriffle(&["debug", "ReleasedTest#reads", "ReleasedTest#row[4]"])
        .exits(1);
    assert_eq!(
        finding(&project.report(), "r.ReleasedTest#row[4]")["debug"]["minimal"],
        true
    );
    let site = |report: &Value| {
        finding(report, "r.ReleasedTest#reads")["debug"]["causes"][0]["site"].clone()
    };
    assert_eq!(site(&project.report()), site(&stored));
    project
        .jriffle(&["report", "--baseline", "baseline.txt"])
        .exits(0);
    // That release wrote the place that a case was shuffled to.
    project.write("moved.txt", "version 1\ntest r.ReleasedTest#row[4]\n");
    project
        .jriffle(&[
            "test",
            "--runs",
            "1",
            "--tests",
            "ReleasedTest#row",
            "--baseline",
            "moved.txt",
        ])
        .exits(0);
}
